"""Telegram's JSON export, of one chat or of a whole account."""

from collections.abc import Iterator
from itertools import chain
from typing import Any

from chengci.read.formats.content import Record, Records, batched
from chengci.read.formats.json_values import read_values
from chengci.read.sources.streams import Stream


def recognises(stream: Stream) -> bool:
    start = stream.start
    return (
        (stream.suffix == ".json" or start[:100].lstrip().startswith("{"))
        and '"messages"' in start
        and ('"from_id"' in start or '"text_entities"' in start or '"date_unixtime"' in start)
    )


def read(stream: Stream) -> Records:
    return Records(batched(chain.from_iterable(map(_messages, read_values(stream)))))


def _messages(value: Any) -> Iterator[Record]:
    if isinstance(value, dict) and "text" in value:
        if value.get("type") != "service":
            time = value.get("date_unixtime") or value.get("date")
            yield {"text": _joined(value["text"]), "time": time, "author": value.get("from") or value.get("from_id")}
    elif isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _messages(item)


def _joined(text: Any) -> str:
    """A message with any styling is a list of pieces, which may part in the middle of a word."""
    if isinstance(text, list):
        return "".join(map(_joined, text))
    if isinstance(text, dict):
        is_address = text.get("type") in ("link", "mention", "mention_name", "email", "bot_command")
        return f"\t{_joined(text.get('text'))}\t" if is_address else _joined(text.get("text"))
    return str(text or "")
