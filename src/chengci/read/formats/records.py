"""JSON and JSON Lines, as flat records."""

import re
from collections.abc import Iterator
from itertools import chain
from typing import Any

from chengci.read.formats.content import Grid, Record, Records
from chengci.read.formats.json_values import read_values
from chengci.read.sources.streams import Stream
from chengci.read.tables.cells import as_text
from chengci.read.tables.names import TIMES, plain

_START = re.compile(r'\s*(?:\[\s*)?\{\s*"[^"\n]*"\s*:')


def recognises(stream: Stream) -> bool:
    return _START.match(stream.start) is not None


def read(stream: Stream) -> Records | Grid:
    """From one value a line, an array, or an object that wraps an array."""
    batches: Iterator[list[Any]] = filter(None, read_values(stream))
    first, second = next(batches, []), next(batches, [])
    if len(first) == 1 and not second:
        first = _unwrap(first[0])
    batches = chain([first, second], batches)
    if first and _is_a_page(first[0]):
        batches = ([record for page in pages for record in _unwrap(page)] for pages in batches)
    if _are_rows(first):
        return Grid([list(map(as_text, row if isinstance(row, list) else [row])) for row in rows] for rows in batches)
    if 2 * sum(isinstance(value, dict) for value in first[:100]) < len(first[:100]):
        return Records([{"text": value} for value in values] for values in batches)
    return Records(_records(values, stream) for values in batches)


def _records(values: list[Any], stream: Stream) -> list[Record]:
    if odd := [value for value in values if not isinstance(value, dict)]:
        stream.reader.notes.count(len(odd), "value", f"of {stream.name} left out for being no record")
    return [flatten(value) if isinstance(value, dict) else {} for value in values]


def _is_a_page(value: Any) -> bool:
    """Whether a value is one answer of a site's API: dated records, and beside them at most a short status."""
    if not isinstance(value, dict) or not (records := _unwrap(value)) or not isinstance(records[0], dict):
        return False
    is_dated, has_own_date = (
        any(time.fullmatch(plain(key)) for key in each for time in TIMES) for each in (records[0], value)
    )
    beside = [cell for cell in flatten(value).values() if isinstance(cell, str) and not cell.isascii()]
    return is_dated and not has_own_date and len(beside) < 2 and "title" not in value and _characters(beside) < 8


def _are_rows(values: Any) -> bool:
    """Lists of one length. Lists of many lengths are dialogues."""
    if not isinstance(values, list) or not all(isinstance(value, list) for value in values):
        return False
    return len(set(map(len, values))) == 1 and dict not in map(type, values[0])


def _unwrap(value: Any) -> list[Any]:
    """The records in a file's only value."""
    if not isinstance(value, dict):
        return [value]
    inner = list(value.values())
    # pandas writes a frame as its columns and data, or as each column's values by row number.
    if isinstance(value.get("columns"), list) and _are_rows(value.get("data")):
        return [dict(zip(map(str, value["columns"]), row, strict=False)) for row in value["data"]]
    if (
        inner
        and all(isinstance(column, dict) and "".join(column).isdecimal() for column in inner)
        and not any(isinstance(cell, dict) for cell in inner[0].values())
    ):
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


def _are_keyed_by_id(value: Record) -> bool:
    return len(value) > 1 and all(isinstance(item, dict) and re.search(r"\d", key) for key, item in value.items())


def flatten(record: Record) -> Record:
    if dict not in map(type, record.values()):
        return record
    flat: Record = {}
    for key, value in record.items():
        if isinstance(value, dict) and _are_keyed_by_id(value):
            flat[key] = list(value.values())
        elif isinstance(value, dict):
            flat |= {f"{key}.{inner}": item for inner, item in flatten(value).items()}
        else:
            flat[key] = value
    return flat
