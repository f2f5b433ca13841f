"""JSON and JSON Lines, as flat records."""

import json
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain
from typing import Any

from chengci.errors import ChengciError

#: One record, or one object that wraps all the records, is held in memory whole.
MOST_VALUE_CHARACTERS = 2**30
_BETWEEN = re.compile(r"(?:[\s,\[\]\ufeff]+|```\w*|(?:#|//)[^\n]*\n)*")
_DECODER = json.JSONDecoder(strict=False, parse_int=str, parse_float=str, parse_constant=lambda _: None)

Record = dict[str, Any]


def starts_like_json(text: str) -> bool:
    return re.match(r'\s*(?:\[\s*)?\{\s*"[^"\n]*"\s*:', text) is not None


def read_records(blocks: Iterable[str], name: str) -> Iterator[list[Record]]:
    """Records from one value a line, an array, or an object that wraps an array."""
    batches = filter(None, _read_values(blocks, name))
    first, second = next(batches, []), next(batches, [])
    try:
        if len(first) == 1 and not second:
            first = _unwrap(first[0])
        for values in chain([first, second], batches):
            yield [_flatten(value) if isinstance(value, dict) else {"text": value} for value in values]
    except RecursionError:
        raise _too_deep(name) from None


def _too_deep(name: str) -> ChengciError:
    return ChengciError(f"{name} is nested hundreds of levels deep, which no table is")


def _read_values(blocks: Iterable[str], name: str) -> Iterator[list[Any]]:
    pending: list[str] = []
    waiting = parsed_at = lines_before = 0
    for block in chain(blocks, [""]):
        pending.append(block)
        waiting += len(block)
        if waiting > MOST_VALUE_CHARACTERS:
            raise ChengciError(f"{name} has one JSON value of over a billion characters: save it as JSON Lines")
        # An unfinished value is parsed again only when it has doubled, which keeps the time linear.
        if block and waiting < 2 * parsed_at:
            continue
        text = "".join(pending)
        try:
            values, position = _whole_lines(text)
            while (start := _BETWEEN.match(text, position).end()) < len(text):  # type: ignore[union-attr]
                value, position = _DECODER.raw_decode(text, start)
                values.append(value)
        except json.JSONDecodeError as error:
            may_go_on = error.msg.startswith("Unterminated") or "\n" not in text[error.pos :]
            if not (block and may_go_on):
                raise ChengciError(f"{name}, line {lines_before + error.lineno}: not JSON ({error.msg})") from None
        except RecursionError:
            raise _too_deep(name) from None
        lines_before += text.count("\n", 0, position)
        pending = [text[position:]]
        waiting = parsed_at = len(pending[0])
        yield values


def _whole_lines(text: str) -> tuple[list[Any], int]:
    """Parse all complete lines in one call if each holds an object, which is twice as fast as one by one."""
    end = text.rfind("}\n") + 1
    if text.lstrip()[:1] == "{":
        with suppress(json.JSONDecodeError):
            return _DECODER.decode("[" + text[:end].replace("}\n{", "},\n{") + "]"), end
    return [], 0


def _unwrap(value: Any) -> list[Any]:
    """The records in a file's only value."""
    if not isinstance(value, dict):
        return [value]
    inner = list(value.values())
    if inner and all(isinstance(column, dict) and "0" in column for column in inner):  # As pandas writes.
        return [{key: column.get(row) for key, column in value.items()} for row in inner[0]]
    are_columns = len(inner) > 1 and all(isinstance(each, list) and len(each) == len(inner[0]) for each in inner)
    if are_columns and not any(isinstance(cell, dict) for column in inner for cell in column[:1]):
        return [dict(zip(value, row, strict=True)) for row in zip(*inner, strict=True)]
    # Every list that is like the largest one counts, as in {"train": [...], "test": [...]}.
    lists = sorted(_lists_in(value), key=lambda items: -_characters(items))
    like_largest = {id(items) for items in lists if _shape(items[0]) & _shape(lists[0][0])}
    records = [record for items in _lists_in(value) if id(items) in like_largest for record in items]
    if 2 * _characters(records) > _characters(value):
        return records
    while len(inner) == 1 and isinstance(inner[0], dict):
        inner = list(inner[0].values())
    by_key = [item for item in inner if isinstance(item, dict)]
    if len(by_key) > 1 and all(_shape(record) & _shape(by_key[0]) for record in by_key):
        return by_key
    return [value]


def _lists_in(value: Any) -> Iterator[list[Any]]:
    if isinstance(value, dict):
        yield from chain.from_iterable(map(_lists_in, value.values()))
    elif isinstance(value, list) and value:
        yield value


def _shape(record: Any) -> set[str | None]:
    return set(record) if isinstance(record, dict) else {None}


def _characters(value: Any) -> int:
    if isinstance(value, dict | list):
        return sum(map(_characters, value.values() if isinstance(value, dict) else value))
    return len(value) if isinstance(value, str) else 0


def _flatten(record: Record) -> Record:
    if dict not in map(type, record.values()):
        return record
    flat: Record = {}
    for key, value in record.items():
        if isinstance(value, dict):
            flat |= {f"{key}.{inner}": item for inner, item in _flatten(value).items()}
        else:
            flat[key] = value
    return flat
