"""The saved lexicon: a Parquet file of the listed words, with everything else in its metadata."""

import base64
import io
import json
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import IO, Any

import polars as pl

from chengci.errors import ChengciError
from chengci.measure.distribution import Distribution
from chengci.output.tables import write_table
from chengci.run.kernel import Array
from chengci.segmentation.vocabulary import UNIT_SCHEMA

FORMAT_VERSION = 1
_KEY = "chengci"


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
    #: The files it was learned from, which it refuses to write over. They are never saved.
    guarded: tuple[Path, ...] = ()


def write(contents: Contents, table: pl.DataFrame, rows: Array, file: IO[bytes]) -> None:
    """`table` has the pool's `rows`. They are stored once: the metadata has only what the table lacks of them."""
    pool = contents.pool
    # Dictionaries revise these two in the table.
    shared = [name for name in table.columns if name not in ("score", "confidence") or "weight" not in pool.columns]
    extra = pool.drop(shared)
    is_unlisted = pl.repeat(True, pool.height, eager=True).scatter(pl.Series(rows, dtype=pl.UInt32), False)
    header = {"version": FORMAT_VERSION, "options": contents.options, "origin": asdict(contents.origin)}
    frames = {
        "listed": extra[rows] if extra.width else extra,
        "unlisted": pool.filter(is_unlisted),
        "units": contents.units,
    }
    metadata = {f"{_KEY}.{name}": _pack(frame) for name, frame in frames.items() if frame.width}
    write_table(table, file, "parquet", {_KEY: json.dumps(header, default=str), **metadata})


def read(path: Path) -> Contents | None:
    """None for any file that `write` did not write."""
    try:
        with path.open("rb") as file:
            if file.read(4) != b"PAR1":
                return None
        data = path.read_bytes()
        metadata = pl.read_parquet_metadata(data)
        if _KEY not in metadata:
            return None
        header = json.loads(metadata[_KEY])
        if header["version"] > FORMAT_VERSION:
            raise ChengciError(f"{path} has format version {header['version']}: upgrade chengci to read it")
        table, unlisted = pl.read_parquet(data), _unpack(metadata[f"{_KEY}.unlisted"])
        if f"{_KEY}.listed" in metadata:
            table = table.with_columns(_unpack(metadata[f"{_KEY}.listed"]).get_columns())
        origin = header["origin"]
        origin["distribution"] = origin["distribution"] and Distribution(**origin["distribution"])
        pool = pl.concat([table.select(unlisted.columns), unlisted])
        return Contents(pool, header["options"], _unpack(metadata[f"{_KEY}.units"]), Origin(**origin))
    except ChengciError:
        raise
    except OSError as error:
        raise ChengciError(f"cannot read {path}: {error.strerror or error}") from error
    except (pl.exceptions.PolarsError, ValueError, KeyError, TypeError) as error:
        raise ChengciError(f"{path} is a damaged lexicon: run discover again") from error


def _pack(frame: pl.DataFrame) -> str:
    buffer = io.BytesIO()
    frame.write_parquet(buffer)
    return base64.b64encode(buffer.getbuffer()).decode()


def _unpack(text: str) -> pl.DataFrame:
    return pl.read_parquet(base64.b64decode(text))
