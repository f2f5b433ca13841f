"""Bytes become text."""

import codecs
import io
import re
from collections.abc import Callable
from typing import IO

import chardet

from chengci.errors import ChengciError, spelled
from chengci.read.notes import Notes, Unreadable

BLOCK_BYTES = 2**21
#: Damage is "a few bytes" up to this many, plus this share of the characters read.
_FEW, _FEW_SHARE = 2, 0.002
_ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "gb18030", "big5hkscs", "cp932", "euc_jis_2004"]
#: Only bytes outside ASCII tell encodings apart. One that is damaged defeats detection, so few are shown.
_SAMPLE = re.compile(rb"(?:[\x80-\xff][\0-\x7f]*+){1,600}")
_BIG5_PUNCTUATION = re.compile("[\ue4c6-\ue525]")
#: A noncharacter, which tells our replacements from a U+FFFD that was in the file.
_DAMAGE = "\uffff"
codecs.register_error("chengci", lambda error: (_DAMAGE, error.end))


def detect(head: bytes, name: str) -> str:
    start, stop = found.span() if (found := _SAMPLE.search(head)) else (0, 1500)
    start = max(0, start - 64) & ~1  # UTF-16 comes in pairs of bytes.
    guess = chardet.detect(
        head[start:],
        max_bytes=stop - start,
        include_encodings=_ENCODINGS,
        no_match_encoding="gb18030",
        compat_names=False,
    )
    if guess["encoding"] is None:
        raise Unreadable(f"{name} is a binary file, or else needs {spelled('encoding')}")
    return guess["encoding"]


def is_whole(start: str) -> bool:
    """Whether a first block is so short that it must be all the text."""
    return len(start) < BLOCK_BYTES // 4


class Decoder:
    """Gives a file's text with `\\n` line ends. A damaged byte becomes U+FFFD, which is a boundary."""

    def __init__(self, file: IO[bytes], name: str, encoding: str, notes: Notes) -> None:
        self._file, self._name, self._notes = io.TextIOWrapper(file, encoding, "chengci"), name, notes
        self._damaged = self._characters = 0
        #: The first block, which `read` also gives.
        self.start = self._ahead = self._checked(self._file.read, BLOCK_BYTES // 2).lstrip("\ufeff")
        # Big5 decodes as GB18030 without an error, but its punctuation lands in the private use area.
        if encoding == "gb18030" and len(_BIG5_PUNCTUATION.findall(self.start)) > _FEW + len(self.start) / 100:
            raise self._refusal(f"is not {encoding}")

    def read(self, at_least: int = 0, whole_lines: bool = False) -> str:
        block, self._ahead = self._ahead or self._checked(self._file.read, max(at_least, BLOCK_BYTES // 2)), ""
        return block + self._checked(self._file.readline, -1) if whole_lines else block

    def _checked(self, read: Callable[[int], str], size: int) -> str:
        try:
            text = read(size)
        except UnicodeError as error:
            raise self._refusal(f"is not {self._file.encoding} ({error})") from error
        self._characters += len(text)
        if _DAMAGE not in text:
            return text
        self._damaged += text.count(_DAMAGE)
        if self._damaged > min(_FEW, self._characters / 20) + self._characters * _FEW_SHARE:
            raise self._refusal(f"has {self._damaged:,} bytes or more that are not {self._file.encoding}")
        self._notes.count(text.count(_DAMAGE), "damaged byte", f"read as a boundary in {self._name}")
        return text.replace(_DAMAGE, "\ufffd")

    def _refusal(self, fault: str) -> ChengciError:
        advice = f"name the right one, as in {spelled('encoding', 'utf-8')}"
        return ChengciError(f"{self._name} {fault}: it is damaged or in another encoding; {advice}")
