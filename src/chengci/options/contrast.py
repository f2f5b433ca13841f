"""How posts are put into groups, and how surprising a word must be there."""

from chengci.options.dates import TimeOptions
from chengci.options.declaration import Parsed, option
from chengci.options.kinds import COLUMNS, SHARE, Columns, whole


class ContrastOptions(TimeOptions):
    by: Parsed[Columns, tuple[str | int, ...]] = option(
        COLUMNS,
        "Group by COLUMN, by bins as in age:18,30,45, by COLUMN:decade of birth, or by hour, weekday or file.",
        (),
    )
    top: int | None = option(whole(1), "Keep the first N rows of each period or group.")
    fdr: float = option(SHARE, "The share of false discoveries to allow.", 0.05)
