"""Open compressed files and archives, within limits, and tell what format each file in them has."""

import bz2
import gzip
import io
import lzma
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import PurePath
from typing import IO, Any

from chengci.errors import ChengciError
from chengci.read.sources.decoding import BLOCK_BYTES, detect
from chengci.read.sources.listing import READABLE_SUFFIXES, File, is_hidden, natural_order

#: Text packs about 3 to 1, and the dullest tables 50 to 1.
MOST_EXPANSION = 200
ALWAYS_ALLOWED_BYTES = 2**28
MOST_NESTING = 4
#: Workbooks, documents and archives inside archives are held in memory whole.
MOST_WHOLE_BYTES = 2**32

_COMPRESSIONS: dict[bytes, Callable[[IO[bytes]], Any]] = {
    b"\x1f\x8b": gzip.open,
    b"\xfd7zXZ\0": lzma.open,
    **{b"BZh%d1AY" % level: bz2.open for level in range(1, 10)},
}
_BINARY_FORMATS = {b"PAR1": "parquet", b"%PDF-": "pdf", b"\xd0\xcf\x11\xe0": "excel"}
_ZIPPED_FORMATS = {"xl/workbook.xml": "excel", "word/document.xml": "docx", "META-INF/container.xml": "epub"}
_TEXT_FORMATS = {
    **dict.fromkeys([".csv", ".tsv", ".tab", ".xls", ".xlsx"], "csv"),
    **dict.fromkeys([".json", ".jsonl", ".ndjson"], "json"),
    **dict.fromkeys([".html", ".htm", ".xhtml"], "html"),
}


class Limited:
    """A stream whose bytes count against what its file may unpack to, and whose faults name the file."""

    def __init__(self, stream: IO[bytes], name: str, allowance: "Allowance", size: int = 2**63) -> None:
        self._stream, self._name, self._allowance, self._left = stream, name, allowance, size

    def read(self, size: int) -> bytes:
        with _naming_faults(self._name):
            data = self._stream.read(min(self._left, size))
        self._left -= len(data)
        self._allowance.spend(len(data))
        return data


class Allowance:
    def __init__(self, file: File) -> None:
        self._name, self._most = file.name, max(ALWAYS_ALLOWED_BYTES, MOST_EXPANSION * file.size)
        self._spent = 0

    def check(self, size: int) -> None:
        if self._spent + size > self._most:
            raise ChengciError(
                f"{self._name} unpacks to over {self._most >> 20:,} MB, more than {MOST_EXPANSION} times "
                "its size; if that is right, unpack it first"
            )

    def spend(self, size: int) -> None:
        self.check(size)
        self._spent += size


@dataclass(frozen=True)
class Opened:
    name: str
    #: "text" when only the content can tell prose from a table.
    format: str
    head: bytes
    rest: Any
    optional: bool
    #: The file itself, if it is neither compressed nor in an archive.
    plain: File | None

    def whole(self) -> bytes:
        blocks = [self.head]
        while block := self.rest.read(BLOCK_BYTES):
            blocks.append(block)
            _check_whole(self.name, len(blocks) * BLOCK_BYTES)
        return b"".join(blocks)


def open_file(file: File) -> Iterator[Opened]:
    """The file, or each file inside it. Each must be read before the next is asked for."""
    with _naming_faults(file.name):
        stream = file.path.open("rb")
    with stream:
        allowance = Allowance(file)
        start, stop = file.span or (0, file.size or 2**63)  # A pipe has no size.
        if start:
            stream.seek(start)
        rest = Limited(stream, file.name, allowance, stop - start)
        yield from _unpack(file.name, PurePath(file.name), rest, allowance, file.optional, file, 0)


def _unpack(
    name: str, path: PurePath, rest: Any, allowance: Allowance, optional: bool, plain: File | None, depth: int
) -> Iterator[Opened]:
    if depth > MOST_NESTING:
        raise ChengciError(f"{name} is packed more than {MOST_NESTING} layers deep: unpack it first")
    suffix = path.suffix.lower()
    if optional and suffix not in READABLE_SUFFIXES and len(suffix) < 6 and suffix[1:2].isalpha() and suffix.isascii():
        yield Opened(name, "unknown", b"", rest, optional, plain)
        return
    head = rest.read(BLOCK_BYTES)
    format = next((format for magic, format in _BINARY_FORMATS.items() if head.startswith(magic)), None)
    opened = Opened(name, format or _TEXT_FORMATS.get(suffix, "text"), head, rest, optional, plain)
    for magic, decompress in _COMPRESSIONS.items():
        if head.startswith(magic):
            inner = Limited(decompress(_Rewound(head, rest)), name, allowance)  # type: ignore[arg-type]
            inner_path = path.with_suffix("") if suffix in (".gz", ".xz", ".bz2") else path
            yield from _unpack(name, inner_path, inner, allowance, optional, None, depth + 1)
            return
    if head.startswith((b"PK\3\4", b"PK\5\6")):
        yield from _unzip(opened, allowance, depth)
    else:
        yield Opened(name, "tar", head, rest, optional, plain) if head[257:262] == b"ustar" else opened


def _unzip(opened: Opened, allowance: Allowance, depth: int) -> Iterator[Opened]:
    data = None if opened.plain else opened.whole()
    with _naming_faults(opened.name):
        archive = zipfile.ZipFile(opened.plain.path if opened.plain else io.BytesIO(data or b""))
    with archive:
        unpacked = sum(member.file_size for member in archive.infolist())
        allowance.check(unpacked)
        for telltale, format in _ZIPPED_FORMATS.items():
            if telltale in archive.NameToInfo:
                _check_whole(opened.name, unpacked)
                yield Opened(opened.name, format, data or opened.head, opened.rest, opened.optional, opened.plain)
                return
        members = _member_names(archive, opened.name)
        for path, member in sorted(members, key=lambda pair: natural_order(pair[0])):
            if member.is_dir() or any(map(is_hidden, path.parts)):
                continue
            name = f"{opened.name}/{path}"
            with _naming_faults(name):
                stream = archive.open(member)
            with stream:
                yield from _unpack(name, path, Limited(stream, name, allowance), allowance, True, None, depth + 1)


def _member_names(archive: zipfile.ZipFile, name: str) -> list[tuple[PurePath, zipfile.ZipInfo]]:
    """Windows writes names in its own code page, which zipfile reads as cp437."""
    utf8_flag = 0x800
    raw = {m: m.filename.encode("cp437", "replace") for m in archive.infolist() if not m.flag_bits & utf8_flag}
    try:
        encoding = detect(b" ".join(raw.values()), name)
    except ChengciError:
        encoding = "cp437"
    return [
        (PurePath(raw[member].decode(encoding, "replace") if member in raw else member.filename), member)
        for member in archive.infolist()
    ]


def _check_whole(name: str, size: int) -> None:
    if size > MOST_WHOLE_BYTES:
        raise ChengciError(f"{name} unpacks to over {MOST_WHOLE_BYTES >> 30} GB: save it as text or CSV")


class _Rewound:
    """A stream with the bytes that were already read put back."""

    def __init__(self, head: bytes, rest: IO[bytes]) -> None:
        self._head, self._rest = io.BytesIO(head), rest

    def read(self, size: int) -> bytes:
        return self._head.read(size) or self._rest.read(size)


@contextmanager
def _naming_faults(name: str) -> Iterator[None]:
    try:
        yield
    except (OSError, EOFError, RuntimeError, zipfile.BadZipFile, lzma.LZMAError, zlib.error) as error:
        raise ChengciError(f"cannot read {name}: {getattr(error, 'strerror', None) or error}") from error
