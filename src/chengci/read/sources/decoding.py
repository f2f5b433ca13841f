"""Bytes become text."""

import codecs
import io
import re
from collections.abc import Callable, Iterator

import chardet

from chengci.errors import ChengciError, spelled
from chengci.read.notes import Notes, Unreadable

BLOCK_BYTES = 2**21
#: Damage is "a few bytes" up to this many, plus this share of the characters read.
_FEW, _FEW_SHARE = 2, 0.002
_ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "gb18030", "big5hkscs", "cp932", "euc_jis_2004"]
#: One damaged byte in the sample defeats detection, so the sample is no longer than it must be.
_SAMPLE_BYTES = 1500
_NO_MATCH_CONFIDENCE = 0.1
_CHINESE_UTF8 = re.compile(rb"(?:[\t-~]*+[\xe2-\xef][\x80-\xbf]{2}){16}")
#: A noncharacter, which tells our replacements from a U+FFFD that was in the file.
_DAMAGE = "\uffff"
codecs.register_error("chengci", lambda error: (_DAMAGE, error.end))


def detect(head: bytes, name: str) -> str:
    # chardet takes 0.3 ms to say the same, which is five times all else that a small file costs.
    if _CHINESE_UTF8.match(head, 0, _SAMPLE_BYTES):
        return "utf-8"
    first_wide = re.search(rb"[\x80-\xff]", head)
    start = max(0, first_wide.start() - 64) & ~1 if first_wide else 0
    guess = chardet.detect(
        head[start:],
        max_bytes=_SAMPLE_BYTES,
        include_encodings=_ENCODINGS,
        no_match_encoding="gb18030",
        compat_names=False,
    )
    if guess["encoding"] is None:
        raise Unreadable(f"{name} is a binary file, or else needs {spelled('encoding')}")
    if guess["confidence"] <= _NO_MATCH_CONFIDENCE:
        # Big5 decodes as GB18030 without an error, but its punctuation lands in the private use area.
        sample = head[start : start + _SAMPLE_BYTES].decode(guess["encoding"], "replace")
        if len(re.findall("[\ue000-\uf8ff]", sample)) > _FEW + len(sample) / 100:
            raise ChengciError(f"cannot tell the encoding of {name}: name it, as in {spelled('encoding', 'big5hkscs')}")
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
