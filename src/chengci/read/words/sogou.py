"""Sogou's cell dictionaries (.scel)."""

import struct
from collections.abc import Iterator

from chengci.errors import ChengciError

_GROUP_COUNT, _SYLLABLES = 0x120, 0x1540


def is_scel(head: bytes) -> bool:
    return head.startswith((b"\x40\x15\0\0DCS", b"\x40\x15\0\0ECS"))


def read_scel(data: bytes, name: str) -> list[str]:
    try:
        return list(_words(data))
    except (struct.error, UnicodeDecodeError):
        raise ChengciError(f"{name} is a Sogou dictionary that is damaged or cut short") from None


def _words(data: bytes) -> Iterator[str]:
    """A table of syllables comes first. Each group then has its pinyin, and the words that are typed so."""
    position = _SYLLABLES + 4

    def take(size: int) -> bytes:
        nonlocal position
        position += size
        return bytes(struct.unpack_from(f"{size}s", data, position - size)[0])

    def number() -> int:
        return int.from_bytes(take(2), "little")

    for _ in range(struct.unpack_from("<I", data, _SYLLABLES)[0]):
        number()
        take(number())
    for _ in range(struct.unpack_from("<I", data, _GROUP_COUNT)[0]):
        words = number()
        take(number())
        for _ in range(words):
            yield take(number()).decode("utf-16-le")
            take(number())  # Its rank.
