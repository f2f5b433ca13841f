"""What the user passed becomes a list of files, texts and frames."""

import glob
import os
import re
import shutil
import sys
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, TypeAlias

import polars as pl

from chengci.errors import ChengciError
from chengci.read.notes import Notes
from chengci.read.tables.cells import is_empty, strings
from chengci.run.store import Store

#: Text, a Path, a polars or pandas frame, or an iterable of those.
Input: TypeAlias = Any
STANDARD_INPUT = Path("-")
READABLE_SUFFIXES = frozenset(
    ".txt .text .md .markdown .utf8 .csv .tsv .tab .xlsx .xlsm .xls .json .jsonl .ndjson .parquet "
    ".gz .xz .bz2 .zip .docx .epub .html .htm .xhtml .pdf".split()
)
_TEXTS_AT_ONCE = 2**19
_ROWS_AT_ONCE = 2**15


@dataclass(frozen=True)
class File:
    name: str
    path: Path
    size: int
    #: Found in a folder, so it is skipped if it cannot be read.
    optional: bool = False
    #: A part of a large file: its bytes, and the whole file's encoding.
    span: tuple[int, int] | None = None
    encoding: str | None = None


@dataclass(frozen=True)
class Text:
    """Documents from Python, each ending with a line end."""

    text: str
    is_one_document: bool
    name = "the text"

    @property
    def size(self) -> int:
        return 3 * len(self.text)


@dataclass(frozen=True)
class Frame:
    frame: pl.DataFrame
    name = "the frame"

    @property
    def size(self) -> int:
        return int(self.frame.estimated_size())

    def slices(self) -> Iterator[pl.DataFrame]:
        return self.frame.iter_slices(_ROWS_AT_ONCE)


Source: TypeAlias = File | Text | Frame


def list_sources(inputs: Input, store: Store, notes: Notes) -> Iterator[Source]:
    """Lazily, so that a generator of texts is never held whole."""
    if hasattr(inputs, "to_frame"):  # A column of a table is a table: its posts are cleaned.
        inputs = pl.DataFrame({"text": strings(inputs.to_list())})
    if isinstance(inputs, str | os.PathLike | bytes) or is_frame(inputs) or not isinstance(inputs, Iterable):
        inputs = [inputs]
    texts: list[str] = []
    length = 0
    seen: set[Path] = set()
    for position, item in enumerate(inputs):
        item = "" if is_empty(item) else item
        if isinstance(item, str):
            if position == 0:
                _refuse_file_name(item)
            texts += [item, "\n"]
            length += len(item) + 1
        if texts and (length >= _TEXTS_AT_ONCE or not isinstance(item, str)):
            yield Text("".join(texts), is_one_document=len(texts) == 2)
            texts, length = [], 0
        if isinstance(item, os.PathLike):
            for file in _list_files(Path(item), store, notes):
                if file.path not in seen:
                    seen.add(file.path)
                    yield file
        elif is_frame(item):
            yield Frame(_to_polars(item))
        elif isinstance(item, File | Text | Frame):
            yield item
        elif not isinstance(item, str):
            raise ChengciError(f"input must be text, a Path or a frame, not {type(item).__name__}")
    if texts:
        yield Text("".join(texts), is_one_document=len(texts) == 2)


def looks_like_file_name(text: str) -> bool:
    """
    >>> looks_like_file_name("西游记.txt"), looks_like_file_name("西游记")
    (True, False)
    """
    if len(text) > 260 or re.search("[\n\0，。！？]|://", text):
        return False
    has_suffix = Path(text).suffix.lower() in READABLE_SUFFIXES | {".chengci"}
    return has_suffix or (re.search(r"\w[/\\]|[/\\]\w", text) is not None and os.path.exists(text))  # noqa: PTH110


def _refuse_file_name(text: str) -> None:
    if looks_like_file_name(text):
        raise ChengciError(f"{text!r} looks like a file name, but a str is read as text: pass Path({text!r})")


def is_frame(item: object) -> bool:
    return isinstance(item, pl.DataFrame | pl.LazyFrame) or hasattr(item, "itertuples")


def _to_polars(frame: Any) -> pl.DataFrame:
    if isinstance(frame, pl.DataFrame | pl.LazyFrame):
        return frame.lazy().collect()
    # pl.from_pandas would need pyarrow, and refuses columns of mixed types.
    if any(frame.index.names):
        frame = frame.reset_index(allow_duplicates=True)
    return pl.DataFrame({str(name): strings(column.tolist()) for name, column in frame.items()})


def is_hidden(name: str) -> bool:
    """Dot files, Office's lock files and the resource forks of macOS."""
    return name.startswith((".", "~$", "__MACOSX"))


def natural_order(name: object) -> list[str | int]:
    """Chapter 2 comes before chapter 10."""
    return [int(part) if index % 2 else part for index, part in enumerate(re.split(r"(\d+)", str(name)))]


def _list_files(path: Path, store: Store, notes: Notes) -> Iterator[File]:
    path = Path(os.path.expanduser(path))  # noqa: PTH111
    try:
        if path != STANDARD_INPUT and path.is_file():
            yield File(_printable(path), path.resolve(), path.stat().st_size)
        elif path.is_dir():
            yield from _found_files(_walk(path), notes)
        elif path == STANDARD_INPUT or path.exists():
            # A pipe can be read only once, and only here.
            copy = store.new_file()
            with sys.stdin.buffer if path == STANDARD_INPUT else path.open("rb") as pipe, copy.open("wb") as file:
                shutil.copyfileobj(pipe, file, 2**20)
            yield File("standard input" if path == STANDARD_INPUT else str(path), copy, copy.stat().st_size)
        elif matches := [Path(match) for match in glob.glob(str(path), recursive=True)]:  # noqa: PTH207
            inside = (file for match in matches for file in (_walk(match) if match.is_dir() else [match]))
            yield from _found_files(inside, notes)
        else:
            raise ChengciError(f"{_printable(path)}: no such file or folder")
    except (PermissionError, NotADirectoryError) as error:
        raise ChengciError(f"cannot read {error.filename}: {error.strerror}") from error


def _walk(folder: Path) -> Iterator[Path]:
    for path in folder.iterdir():
        if not is_hidden(path.name):
            yield from _walk(path) if path.is_dir() and not path.is_symlink() else [path]


def _found_files(paths: Iterable[Path], notes: Notes) -> Iterator[File]:
    resolve_folder = cache(Path.resolve)
    for path in sorted(paths, key=natural_order):
        if path.is_file():
            resolved = path.resolve() if path.is_symlink() else resolve_folder(path.parent) / path.name
            yield File(_printable(path), resolved, path.stat().st_size, optional=True)
        else:
            notes.skipped.append(f"{_printable(path)} is not a file")


def _printable(path: Path) -> str:
    return os.fsencode(path).decode("utf-8", "replace")
