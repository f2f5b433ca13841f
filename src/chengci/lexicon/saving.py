"""The saved lexicon: a Parquet file of the listed words, with everything else in its metadata."""

import base64
import io
import json
import zlib
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import IO, Any

import polars as pl

from chengci.errors import ChengciError
from chengci.lexicon import privacy
from chengci.lexicon.selection import REVISED, Selection, mark, rank, select
from chengci.measure.distribution import Distribution
from chengci.options.thresholds import TermFilterOptions
from chengci.output.tables import write_table
from chengci.run.kernel import Array
from chengci.segmentation.vocabulary import UNIT_SCHEMA

#: Version 2 added terms. A lexicon of words is still written as version 1, so that the first release can open it.
FORMAT_VERSION = 2
_KEY = "chengci"
NO_WORDS = pl.Series("word", dtype=pl.String)


@dataclass(frozen=True)
class Origin:
    """What a lexicon was learned from. All zero for one read from a plain table."""

    names: list[str] = field(default_factory=list)
    units: int = 0
    candidates: int = 0
    #: The pool holds nothing under these, so a filter cannot go lower.
    floors: dict[str, float] = field(default_factory=dict)
    distribution: Distribution | None = None


@dataclass(frozen=True)
class Contents:
    pool: pl.DataFrame
    options: dict[str, Any]
    units: pl.DataFrame = field(default_factory=lambda: pl.DataFrame(schema=UNIT_SCHEMA))
    origin: Origin = field(default_factory=Origin)
    #: Where the pool holds terms: the lexicon of words.
    words: "Contents | None" = None
    #: Never saved: the files it was learned from, which it refuses to write over, and the words of `exclude`.
    guarded: tuple[Path, ...] = ()
    excluded: pl.Series = field(default_factory=NO_WORDS.clone)


def write(contents: Contents, selection: Selection, rows: Array, file: IO[bytes]) -> None:
    """The table is the pool's listed `rows`. They are stored once: the metadata has only what the table lacks."""
    pool, table, units, excluded = contents.pool, selection.table(rows), contents.units, contents.excluded
    is_unlisted = pl.repeat(True, pool.height, eager=True).scatter(pl.Series(rows, dtype=pl.UInt32), False)
    if len(excluded):
        is_kept, units = privacy.without_excluded(pool, units, rows, excluded)
        is_unlisted &= is_kept
        if "is_known" in selection.pool.columns and not units.is_empty():
            pool = pool.with_columns(selection.pool[name].alias(kept) for name, kept in REVISED.items())
    # Dictionaries revise these two in the table.
    shared = [name for name in table.columns if name not in REVISED or "weight" not in pool.columns]
    extra = pool.drop(shared)
    header = {
        "version": FORMAT_VERSION if contents.words else 1,
        "options": privacy.shareable_options(contents.options, excluded),
        "origin": asdict(replace(contents.origin, names=privacy.bare_names(contents.origin.names))),
        "checksum": _checksum(table),
    }
    frames = {"listed": extra[rows] if extra.width else extra, "unlisted": pool.filter(is_unlisted), "units": units}
    metadata = {f"{_KEY}.{name}": _pack(frame) for name, frame in frames.items() if frame.width}
    if contents.words:
        metadata[f"{_KEY}.words"] = _pack_words(contents.words)
    write_table(table, file, "parquet", {_KEY: json.dumps(header, default=str), **metadata})


def read(path: Path) -> Contents | None:
    """None for any file that `write` did not write."""
    try:
        with path.open("rb") as file:
            if file.read(4) != b"PAR1":
                return None
        return _parse(path.read_bytes(), path)
    except ChengciError:
        raise
    except OSError as error:
        raise ChengciError(f"cannot read {path}: {error.strerror or error}") from error
    except (pl.exceptions.PolarsError, ValueError, KeyError, TypeError) as error:
        raise ChengciError(f"{path} is a damaged lexicon: run discover again") from error


def _parse(data: bytes, path: Path) -> Contents | None:
    metadata = pl.read_parquet_metadata(data)
    if _KEY not in metadata:
        return None
    header = json.loads(metadata[_KEY])
    if header["version"] > FORMAT_VERSION:
        raise ChengciError(f"{path} has format version {header['version']}: upgrade chengci to read it")
    table, unlisted = _in_saved_order(pl.read_parquet(data), header), _unpack(metadata[f"{_KEY}.unlisted"])
    extra = _unpack(metadata[f"{_KEY}.listed"]) if f"{_KEY}.listed" in metadata else table
    if extra.height != table.height or not _is_intact(table, header):
        raise ChengciError(
            f"another program has changed the rows of {path}, so its weights no longer fit them: "
            "save the table as CSV or XLSX and use that, or filter the original with chengci"
        )
    table = table.with_columns(extra.get_columns())
    origin = header["origin"]
    origin["distribution"] = origin["distribution"] and Distribution(**origin["distribution"])
    pool = pl.concat([table.select(unlisted.columns), unlisted])
    # The first release saved the excluded words too.
    excluded = pool.filter(mark(pool, "exclude"))["word"]
    units = _unpack(metadata[f"{_KEY}.units"])
    words = _parse(base64.b64decode(metadata[f"{_KEY}.words"]), path) if f"{_KEY}.words" in metadata else None
    return Contents(pool, header["options"], units, Origin(**origin), words, excluded=excluded)


def _checksum(table: pl.DataFrame) -> int:
    return zlib.crc32(table["word"].str.join("\n").item().encode())


def _is_intact(table: pl.DataFrame, header: dict[str, Any]) -> bool:
    return "checksum" not in header or bool(header["checksum"] == _checksum(table))


def _in_saved_order(table: pl.DataFrame, header: dict[str, Any]) -> pl.DataFrame:
    """Another program may have sorted the rows and kept the metadata, which goes by position."""
    key = header["options"].get("sort", "score")
    if key not in table.columns or ("checksum" in header and _is_intact(table, header)):
        return table
    return table.sort(key, "word", descending=[True, False], nulls_last=True)


def _pack(frame: pl.DataFrame) -> str:
    buffer = io.BytesIO()
    frame.write_parquet(buffer)
    return base64.b64encode(buffer.getbuffer()).decode()


def _pack_words(contents: Contents) -> str:
    buffer, chosen = io.BytesIO(), select(contents.pool, contents.units, TermFilterOptions.among(contents.options))
    write(contents, chosen, rank(chosen), buffer)
    return base64.b64encode(buffer.getbuffer()).decode()


def _unpack(text: str) -> pl.DataFrame:
    return pl.read_parquet(base64.b64decode(text))
