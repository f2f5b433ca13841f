"""How time is cut into periods, and what each is compared with."""

import re

from chengci.options.contrast import ContrastOptions
from chengci.options.declaration import Kind, option
from chengci.options.kinds import whole

CHAPTER = "chapter"


def _period(value: str) -> str:
    """A length of time is kept as polars spells it: `10m`, `1h`, `1d`, `1w`, `1mo`, `1y`."""
    if value.lower().removesuffix("s") == CHAPTER:
        return CHAPTER
    number, name = re.findall(r"^([1-9]\d{0,3})? ?([a-z]+?)s?$", value.lower())[0]
    names = {"m": "minute min", "h": "hour", "d": "day", "w": "week", "mo": "month", "y": "year"}
    [unit] = [unit for unit, spellings in names.items() if name in (unit, *spellings.split())]
    return f"{number or 1}{unit}"


class PeriodOptions(ContrastOptions):
    every: str | None = option(
        Kind("PERIOD", "a period such as 10m, hour, day, week, month or chapter", _period),
        "Period: 10m, hour, day, week, month, year or chapter. Default: day, or hour for under three days.",
    )
    baseline: int = option(whole(1, 100_000), "How many earlier periods to compare with.", 90)
