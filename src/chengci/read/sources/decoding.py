"""Bytes become text."""

import codecs
import io
import re
from collections.abc import Callable, Iterator

import chardet

from chengci.errors import ChengciError, spelled
from chengci.read.notes import Malformed, Notes, Unreadable

BLOCK_BYTES = 2**21
#: Damage is "a few bytes" up to this many, plus this share of the characters read.
_FEW, _FEW_SHARE = 2, 0.002
_ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "gb18030", "big5hkscs", "cp932", "euc_jis_2004"]
#: Only bytes outside ASCII tell encodings apart. One that is damaged defeats detection, so few are shown.
_SAMPLE = re.compile(rb"(?:[\x80-\xff][\0-\x7f]*+){1,600}")
#: A noncharacter, which tells our replacements from a U+FFFD that was in the file.
_DAMAGE = "\uffff"
codecs.register_error("chengci", lambda error: (_DAMAGE, error.end))


def detect(head: bytes, name: str) -> str:
    start, stop = found.span() if (found := _SAMPLE.search(head)) else (0, 1500)
    start = max(0, start - 64) & ~1  # UTF-16 comes in pairs of bytes.
    guess = chardet.detect(
        head[start:], max_bytes=stop - start, include_encodings=_ENCODINGS, no_match_encoding=None, compat_names=False
    )
    if guess["encoding"] is None:
        raise (Unreadable if guess["confidence"] else Malformed)(
            f"{name} is a binary file, or its encoding cannot be told: name it, as in {spelled('encoding', 'gbk')}"
        )
    return guess["encoding"]


def decode(head: bytes, read: Callable[[int], bytes], name: str, encoding: str | None, notes: Notes) -> Iterator[str]:
    """Blocks of text with `\\n` line ends. A damaged byte becomes U+FFFD, which is a boundary."""
    encoding = encoding or detect(head, name)
    decoder = io.IncrementalNewlineDecoder(codecs.getincrementaldecoder(encoding)("chengci"), translate=True)
    damaged = characters = 0
    data = head
    while True:
        try:
            text = decoder.decode(data, final=not data)
        except UnicodeError as error:
            raise ChengciError(f"{name} is not {encoding} ({error}): set another {spelled('encoding')}") from error
        if not characters:
            text = text.lstrip("\ufeff")
        characters += len(text)
        if _DAMAGE in text:
            damaged += text.count(_DAMAGE)
            text = text.replace(_DAMAGE, "\ufffd")
        if damaged > min(_FEW, characters / 20) + characters * _FEW_SHARE:
            raise ChengciError(
                f"{name} has {damaged:,} bytes or more that are not {encoding}: it is damaged or in "
                f"another encoding; name the right one, as in {spelled('encoding', 'utf-8')}"
            )
        if text:
            yield text
        if not data:
            break
        data = read(BLOCK_BYTES)
    notes.count(damaged, "damaged byte", f"read as a boundary in {name}")
