"""Dates in the spellings that crawlers and spreadsheets write, as local times in the user's zone."""

from typing import Literal

import polars as pl

from chengci.errors import ChengciError
from chengci.options import TimeOptions

_TIME = pl.Datetime("ms")
_MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]
_CLOCK = (
    r"t?(?P<hour>[0-9]{1,2})[:时点] ?(?P<minute>[0-9]{1,2})?分?(?::?(?P<second>[0-9]{1,2})秒?(?:[.,][0-9]+)?)?"
    r" ?(?:[ap]\.?m\.?)? ?(?P<utc>z|utc|gmt)?(?:(?P<sign>[+-])(?P<hours>[0-9]{1,2}):?(?P<minutes>[0-9]{2})?)?"
)
_COMPACT = r"^((?:19|20)\d\d)([01]\d)([0-3]\d)(?:[t ]?([0-2]\d)(\d\d)?(\d\d)?)?(?:\.0)?(z|[+-][\d:]+)?$"
_EXCEL_DAYS_AT_EPOCH = 25569
_DAY_MS = 86_400_000
_value = pl.col("value")


def parse_times(values: pl.Series, options: TimeOptions, name: str) -> pl.Series:
    """Null where a value holds no date. Dates that could be read two ways are an error.

    >>> spellings = pl.Series(["2020年1月3日 12:00", "Fri Jan 03 04:00:00 +0000 2020", "1578024000"])
    >>> parse_times(spellings, TimeOptions(), "posts.csv").unique().to_list()
    [datetime.datetime(2020, 1, 3, 12, 0)]
    """
    # Chrono would also take "20-01-03" for the year 20.
    times = values.str.to_datetime("%Y-%m-%d %H:%M:%S", time_unit="ms", strict=False, cache=False)
    is_other = (times.is_null() | (times.dt.year() < 1000)) & values.is_not_null()
    if not is_other.any():
        return times
    others = values.filter(is_other)
    spellings = others.unique(maintain_order=True)
    parsed = _parse_spellings(spellings, options, name)
    return times.scatter(is_other.arg_true(), others.replace_strict(spellings, parsed, return_dtype=_TIME))


def evident_order(values: pl.Series) -> Literal["dmy", "mdy"] | None:
    """What a day over 12 shows of dates such as 03/01/2020."""
    rest = r"[-/.]\d{4}"
    day = "(?:1[3-9]|2[0-9]|3[01])"
    day_first, month_first = (
        values.str.contains(rf"^\s*{start}{rest}").any() for start in (rf"{day}[-/.]\d\d?", rf"\d\d?[-/.]{day}")
    )
    return None if day_first == month_first else "dmy" if day_first else "mdy"


def looks_like_dates(values: pl.Series) -> bool:
    """Whether most values spell a date. Bare numbers do not count: they may be ids."""
    spelled = r"(?i)\d{1,4}[-/.年]+\d{1,2}[-/.月]+\d|\d月\d+日|\d:\d\d.* \d{4}|(?:" + "|".join(_MONTHS) + r")\w*[ -]\d"
    values = values.drop_nulls()
    is_date = values.str.contains(spelled) & (values.str.len_chars() <= 40)
    return bool(2 * is_date.sum() > len(values))


def _parse_spellings(spellings: pl.Series, options: TimeOptions, name: str) -> pl.Series:
    tidy = _value.str.normalize("NFKC").str.to_lowercase().str.strip_chars(" \t'").str.replace_all(r"\s+", " ")
    is_month = _value.str.contains(r"^\d{4}\.(0?[1-9]|1[0-2])$")
    frame = (
        pl.DataFrame({"original": spellings, "value": spellings})
        .with_columns(tidy.str.replace(_COMPACT, "${1}-${2}-${3} ${4}:${5}:${6}${7}").str.replace(" ::$", ""))
        .with_columns(number=pl.when(~is_month).then(_value.str.replace(",", ".").cast(pl.Float64, strict=False)))
        .with_columns(pl.when(pl.col("number").is_null()).then(_value.str.replace("::?$", ":00")).alias("value"))
    )
    number, zone = pl.col("number"), options["timezone"]
    # Excel's scientific notation has lost the digits that tell the day.
    exact = ~pl.col("original").str.contains("[eE]")
    epoch = pl.coalesce(
        pl.when(exact & number.is_between(1e8 * scale, 4e9 * scale)).then(number * 1000 / scale)
        for scale in (1, 1e3, 1e6, 1e9)
    )
    serial = pl.when(number.is_between(10_000, 80_000)).then((number - _EXCEL_DAYS_AT_EPOCH) * _DAY_MS)
    bare_year = pl.when(number.is_between(1000, 2999)).then(pl.format("{}-01-01", number.cast(pl.Int64, strict=False)))
    return frame.select(
        pl.coalesce(
            _local(epoch.cast(pl.Int64).cast(_TIME), zone),
            ((serial / 1000).round() * 1000).cast(pl.Int64).cast(_TIME),
            bare_year.str.to_datetime("%Y-%m-%d", time_unit="ms", strict=False),
            _parse_written(frame, options, name),
        )
    ).to_series()


def _local(utc: pl.Expr, zone: str) -> pl.Expr:
    return utc.dt.replace_time_zone("UTC").dt.convert_time_zone(zone).dt.replace_time_zone(None)


def _parse_written(frame: pl.DataFrame, options: TimeOptions, name: str) -> pl.Series:
    """Take out the clock; what is left is a month's name and two numbers, or up to three numbers."""
    numbers = _value.str.replace(_CLOCK, " ").str.extract_all("[0-9]+")
    parts = frame.with_columns(
        _value.str.extract_groups(_CLOCK).struct.unnest(),
        numbers=numbers,
        named_month=_value.str.extract(f"({'|'.join(_MONTHS)})").replace_strict(_MONTHS, range(1, 13), default=None),
    ).with_columns(
        pl.col("hour", "minute", "second", "hours", "minutes").cast(pl.Int64).fill_null(0),
        size=pl.col("numbers").list.len(),
        **{
            place: pl.col("numbers").list.get(index, null_on_oob=True).cast(pl.Int64, strict=False)
            for index, place in enumerate("abc")
        },
    )
    year, month, day = _calendar_date(parts, options, name)
    hour, says = pl.col("hour"), _value.str.contains
    is_midnight = says("晚上") & (hour == 12)
    is_afternoon = says(r"\d ?p\.?m|下午|晚上") | (says("中午") & (hour < 6))
    is_morning = says(r"\d ?a\.?m|上午|凌晨")
    hour = pl.when(is_midnight | is_morning).then(hour % 12).when(is_afternoon).then(hour % 12 + 12).otherwise(hour)
    year = pl.when(year < 69).then(year + 2000).when(year < 100).then(year + 1900).otherwise(year)
    written = pl.format("{}-{}-{} {}:{}:{}", year, month, day, hour, "minute", "second").str.to_datetime(
        "%Y-%m-%d %H:%M:%S", time_unit="ms", strict=False, cache=False
    )
    written += pl.duration(days=is_midnight.cast(pl.Int64), time_unit="ms")
    offset = (pl.col("hours") * 60 + pl.col("minutes")) * pl.when(pl.col("sign") == "-").then(-1).otherwise(1)
    return parts.select(
        pl.when(pl.col("sign").is_not_null() | pl.col("utc").is_not_null())
        .then(_local(written - pl.duration(minutes=offset, time_unit="ms"), options["timezone"]))
        .otherwise(written)
    ).to_series()


def _calendar_date(parts: pl.DataFrame, options: TimeOptions, name: str) -> tuple[pl.Expr, pl.Expr, pl.Expr]:
    a, b, c, size, named = (pl.col(column) for column in ("a", "b", "c", "size", "named_month"))
    has_name = named.is_not_null()
    is_numeric = ~has_name & _value.str.contains(r"[0-9] ?[-/.年月]+ ?[0-9]")
    year_first = is_numeric & ((a > 31) | _value.str.contains("年"))
    undecided = is_numeric & (size == 3) & ~year_first & (a + b > 0)  # Databases write 0000-00-00 for no date.
    yearless = (has_name & (size == 1) & (a <= 31)) | (is_numeric & (size == 2) & ~year_first & (b <= 31))

    if not options["year"] and (example := _first(parts, yearless)):
        raise ChengciError(f"{name} has dates without a year, such as {example!r}: give it with --year")
    order = options["date_order"]
    if not order and (example := _first(parts, undecided)):
        raise ChengciError(
            f"{name} has dates such as {example!r} whose day and month could be either way round: "
            "say which with --date-order dmy, mdy or ymd"
        )
    place = dict(zip(order or "ymd", (a, b, c), strict=True))
    given_year = pl.lit(options["year"], pl.Int64)
    is_day_first = pl.lit(order == "dmy") & ~_value.str.contains("月")
    readings = [
        (has_name & yearless, given_year, named, a),
        (has_name & (size == 1), a, named, pl.lit(1)),
        (has_name & (size == 2) & (a > 31), a, named, b),
        (has_name & (size == 2), b, named, a),
        (yearless & is_day_first, given_year, b, a),
        (yearless, given_year, a, b),
        (year_first & (size <= 3), a, b, c.fill_null(1)),
        (undecided, place["y"], place["m"], place["d"]),
    ]
    year, month, day = (pl.coalesce(pl.when(row[0]).then(row[part]) for row in readings) for part in (1, 2, 3))
    return year, month, day


def _first(parts: pl.DataFrame, condition: pl.Expr) -> str | None:
    return parts.select(pl.col("original").filter(condition).first()).item()  # type: ignore[no-any-return]
