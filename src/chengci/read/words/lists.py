"""Word lists: plain ones, the dictionaries of other tools, and the tables that chengci writes."""

import os
import re
from collections.abc import Iterable
from pathlib import Path

import polars as pl

from chengci.errors import ChengciError
from chengci.read.formats import delimited, records
from chengci.read.notes import Notes
from chengci.read.sources import decoding
from chengci.read.sources.containers import Opened, open_file
from chengci.read.sources.listing import File, looks_like_file_name
from chengci.read.tables import frames as tables
from chengci.read.tables.columns import plain

#: The columns that segmenting and exporting can use.
_FIGURES = {"count": pl.Int64, "cohesion": pl.Float64, "freedom": pl.Float64, "left_entropy": pl.Float64,
            "right_entropy": pl.Float64, "score": pl.Float64, "uses": pl.Int64, "confidence": pl.Float64}  # fmt: skip
_WORD_HEADERS = ("word", "words", "词语", "词条", "词汇", "关键词")
_HEADER_WITHIN = 10


def read_words(lists: Iterable[str | Path]) -> pl.Series:
    """The words of files, and words given directly, in one series."""
    words: list[str] = []
    for item in lists:
        if isinstance(item, os.PathLike):
            words += read_word_table(Path(item))["word"].to_list()
        elif not isinstance(item, str) or looks_like_file_name(item):
            raise ChengciError(f"{item!r} is not a word: pass words as str and files as Path")
        else:
            words.append(item.strip())
    return pl.Series("word", words, pl.String)


def read_word_table(path: Path) -> pl.DataFrame:
    """A `word` column, and whichever figures the file has."""
    if not path.exists() or path.is_dir():
        raise ChengciError(f"{path}: no such file")
    notes = Notes()
    frames = [_read(opened, notes) for opened in open_file(File(str(path), path, path.stat().st_size))]
    notes.say()
    table = pl.concat([pl.DataFrame(schema={"word": pl.String}), *frames], how="diagonal_relaxed")
    figures = (
        pl.col(name).cast(pl.String).str.strip_chars().str.replace(",", "." if kind == pl.Float64 else "")
        .cast(pl.Float64, strict=False).cast(kind, strict=False)
        for name, kind in _FIGURES.items()
        if name in table.columns
    )  # fmt: skip
    table = table.select(pl.col("word").cast(pl.String).str.strip_chars(), *figures)
    words = pl.col("word")
    return table.filter(words != "", ~words.str.contains(r"[\r\n]")).unique("word", keep="first", maintain_order=True)


def _read(opened: Opened, notes: Notes) -> pl.DataFrame:
    if opened.format == "parquet":
        table = pl.concat([pl.DataFrame(), *tables.read_parquet(opened.whole(), opened.name)], how="diagonal")
        return table if "word" in table.columns else _from_rows([list(map(str, row)) for row in table.rows()])
    if opened.format == "excel":
        sheets = tables.read_sheets(opened.whole(), opened.name)
        notes.skipped += [f"{name} is not the first sheet" for name in list(sheets)[1:]]
        return _from_rows(tables.as_rows(next(iter(sheets.values()), [])))
    if opened.format not in ("text", "csv", "json"):
        raise ChengciError(f"{opened.name} is not a word list")
    text = "".join(decoding.decode(opened.head, opened.rest, opened.name, None, notes))
    if opened.format == "json" or re.match(r'\s*(\[\s*["{]|\[\s*\]\s*$|\{\s*")', text):
        return _from_records(
            [each for batch in records.read_records([text], opened.name) for each in batch], opened.name
        )
    separator = delimited.sniff(text)
    top = [line.split(separator or "\n") for line in text[:4096].split("\n")]
    if opened.format == "csv" or _header_row(top) is not None:
        return _from_rows(delimited.read_all(text, separator))
    return pl.DataFrame({"word": _from_lines(text)}, schema={"word": pl.String})


def _from_records(found: list[records.Record], name: str) -> pl.DataFrame:
    """Rows with a word, a list of strings, or one object whose keys are the words."""
    keys = list(found[0]) if found else ["word"]
    if len(found) == 1 and not all(map(str.isascii, keys)) and _header_row([keys]) is None:
        return _from_rows([["word"], *([key] for key in keys)])
    header = ["word"] if len(keys) == 1 else keys
    if _header_row([header]) is None:
        raise ChengciError(f'{name} has no "word" among its keys ({", ".join(keys)})')
    return _from_rows([header, *([str(record.get(key) or "") for key in keys] for record in found)])


def _header_row(rows: list[list[str]]) -> int | None:
    for index, row in enumerate(rows[:_HEADER_WITHIN]):
        names = [plain(cell) for cell in row]
        if any(name in _WORD_HEADERS for name in names) and (index == 0 or "count" in names):
            return index
    return None


def _from_rows(rows: list[list[str]]) -> pl.DataFrame:
    header = _header_row(rows)
    # Without a header, the words are in the first column that has Chinese.
    chinese = (at for row in rows[:100] for at, cell in enumerate(row) if not cell.isascii())
    places = {"word": min(chinese, default=0)}
    if header is not None:
        spellings = {plain(name): name for name in _FIGURES} | dict.fromkeys(_WORD_HEADERS, "word")
        places = {spellings[plain(cell)]: at for at, cell in enumerate(rows[header]) if plain(cell) in spellings}
        rows = rows[header + 1 :]
    columns = {name: [row[at] if at < len(row) else None for row in rows] for name, at in places.items()}
    return pl.DataFrame(columns, schema=dict.fromkeys(columns, pl.String))


def _from_lines(text: str) -> list[str]:
    """A line is a word with its frequency, tag or pinyin after it, or else several words."""
    rime_header, *body = re.split(r"(?m)^\.\.\. *$", text, maxsplit=1)
    if body and re.search("(?m)^name:", rime_header):
        text = body[0]
    words = []
    for line in re.sub(r"[,，、\[\]\"]|(?<!\w)'|'(?!\w)", " ", text).split("\n"):
        cells = line.split()
        if cells and not cells[0].startswith("#"):
            words += cells[:1] if all(map(str.isascii, cells[1:])) or cells[1].isdigit() else cells
    return words
