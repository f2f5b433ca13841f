"""Every cell of a table is read as a string."""

from contextlib import suppress
from typing import Any

import numpy as np
import polars as pl

from chengci.read.tables.names import holds_text


def is_empty(value: object) -> bool:
    """None, NaN, and pandas' NA and NaT."""
    return (
        value is None or (isinstance(value, float) and value != value) or type(value).__name__ in ("NAType", "NaTType")
    )


def strings(values: list[Any]) -> pl.Series:
    try:
        return pl.Series(values, dtype=pl.String)
    except (TypeError, ValueError):  # Numbers, lists, and the halves of emoji that crawlers leave.
        texts = [None if is_empty(value) else as_text(value).encode(errors="replace").decode() for value in values]
        return pl.Series(texts, dtype=pl.String)


def as_strings(column: pl.Series) -> pl.Series:
    if column.dtype.is_nested() or column.dtype == pl.Object:
        return strings([None if value is None else as_text(value) for value in column.to_list()])
    with suppress(pl.exceptions.PolarsError):  # Hive writes text as bytes. Pictures and durations are no strings.
        return column.cast(pl.String)
    return pl.repeat(None, len(column), dtype=pl.String, eager=True)


def as_text(value: Any) -> str:
    """The items of a list, such as the turns of a chat, go on lines of their own, unless they are characters."""
    if isinstance(value, str):
        return value
    if isinstance(value, dict):
        is_said = "system" not in (value.get("role"), value.get("from"))
        value = [item for key, item in value.items() if is_said and (holds_text(str(key)) or _are_objects(item))]
    if isinstance(value, list | tuple | np.ndarray):
        items = list(filter(None, map(as_text, value)))
        are_characters = len(items) > 3 and sum(len(item) == 1 for item in items) > 0.9 * len(items)
        return ("" if are_characters else "\n").join(items)
    return "" if value is None else str(value)


def _are_objects(value: Any) -> bool:
    return isinstance(value, list) and dict in map(type, value[:1])
