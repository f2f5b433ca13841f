"""The saved lexicon: a Parquet file of the listed words, with everything else in its metadata."""

import base64
import io
import json
import zlib
from dataclasses import asdict, replace
from pathlib import Path
from typing import IO, Any

import polars as pl

from chengci.errors import ChengciError
from chengci.lexicon import privacy
from chengci.lexicon.contents import Contents
from chengci.lexicon.pool import MARKS, REVIEWED, Origin, Pool
from chengci.lexicon.terms import Terms
from chengci.lexicon.words import SCORE, Words
from chengci.measure.distribution import Distribution
from chengci.output.tables import ROWS_AT_ONCE, write_table, write_text
from chengci.segmentation.vocabulary import UNIT_SCHEMA

#: Version 2 added terms, and version 3 a review. A file has the lowest that holds it, for the sake of older releases.
FORMAT_VERSION = 3
_KEY = "chengci"
#: A file has the judge's own figures for words. It keeps their revision only if it lacks rows that went into that.
_REVISED = {"confidence": "revised_confidence", "score": "revised_score"}


def write(contents: Contents, file: IO[bytes], format: str) -> None:
    """As tsv, csv, xlsx, json, jsonl or parquet. All but the last hold only the listed rows."""
    pool = contents.main
    if format == "parquet":
        words = contents.terms and {f"{_KEY}.words": _pack_words(contents.words)}
        _write_pool(pool, file, words or {})
    elif format == "xlsx":
        write_table(pool.table, file, format)
    else:  # A part at a time, so that a list of millions is not held twice.
        starts = range(0, max(len(pool.order), 1), ROWS_AT_ONCE)
        write_text((pool.part(slice(start, start + ROWS_AT_ONCE)) for start in starts), file, format)


def _write_pool(pool: Pool, file: IO[bytes], more: dict[str, str]) -> None:
    """The listed rows are the table, and are stored once: the metadata has only what the table lacks."""
    rows, excluded, shared = _stored_rows(pool), pool.excluded, list(pool.columns)
    units = pool.units if isinstance(pool, Words) else pl.DataFrame(schema=UNIT_SCHEMA)
    is_unlisted = pl.repeat(True, rows.height, eager=True).scatter(pl.Series(pool.order, dtype=pl.UInt32), False)
    if len(excluded):
        is_unlisted &= privacy.may_be_kept(pool.rows, pool.order, excluded)
        units = privacy.units_without(units, excluded)
    extra = rows.drop(name for name in shared if name not in _REVISED or units.is_empty())
    header = {
        "version": 3 if pool.rows["verdict"].count() else 2 if more else 1,
        "options": privacy.shareable_options(pool.options, excluded),
        "origin": asdict(replace(pool.origin, names=privacy.bare_names(pool.origin.names))),
        "checksum": _checksum(pool.table),
        "barred": pool.barred_by(excluded) if isinstance(pool, Words) else None,
    }
    frames = {
        "listed": extra[pool.order] if extra.width else extra,
        "unlisted": rows.filter(is_unlisted),
        "units": units,
    }
    metadata = {f"{_KEY}.{name}": _pack(frame) for name, frame in frames.items() if frame.width}
    write_table(pool.table, file, "parquet", {_KEY: json.dumps(header, default=str), **metadata, **more})


def _stored_rows(pool: Pool) -> pl.DataFrame:
    rows, names = pool.rows, [*pool.columns, *(mark for mark in MARKS.values() if pool.rows[mark].any())]
    names += [name for name in (*REVIEWED, "judged_type") if rows["verdict"].count() and name in rows.columns]
    if not isinstance(pool, Words):
        return rows.select(*names, "prior", "rules", "neighbours")
    if not pool.is_judged:
        return rows.select(names)
    revised = [
        rows[name].alias(kept) for name, kept in _REVISED.items() if len(pool.excluded) and rows["is_known"].any()
    ]
    return rows.with_columns(confidence="prior").with_columns(score=SCORE).select(*names, "posts", "weight", *revised)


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
    rows = pl.concat([table.select(unlisted.columns), unlisted])
    # The first release saved the excluded words too.
    excluded = rows.filter(rows.get_column("excluded", default=False))["word"]
    fields = {"options": header["options"], "origin": Origin(**origin), "excluded": excluded}
    if words := f"{_KEY}.words" in metadata and _parse(base64.b64decode(metadata[f"{_KEY}.words"]), path):
        return Contents(words.words, Terms.of(rows, **fields))
    units = _unpack(metadata[f"{_KEY}.units"])
    if units.is_empty():
        return Contents(Words.of(rows, **fields))
    revised = {name: kept for name, kept in _REVISED.items() if kept in rows.columns}
    # A file that does not say what is barred might get its excluded words back from the general dictionary.
    barred = None if header.get("barred") is None else tuple(header["barred"])
    judged = Words.of(rows.with_columns(prior="confidence", **revised), units=units, barred=barred, **fields)
    return Contents(judged if revised else judged.revised())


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


def _pack_words(words: Words) -> str:
    _write_pool(words, buffer := io.BytesIO(), {})
    return base64.b64encode(buffer.getbuffer()).decode()


def _unpack(text: str) -> pl.DataFrame:
    return pl.read_parquet(base64.b64decode(text))
