"""The day that a written date names, once its clock is taken out. A table has few days, so this can be Python."""

import re
from datetime import date, datetime, timedelta
from functools import lru_cache

from chengci.errors import spelled

MONTH_NAME = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
_WEEK = re.compile(r"(\d{4})(?:-?w|年第?)(\d\d?)(?:-?([1-7])|[周週])?")
_WITH_UNITS = re.compile(r"(?:(\d+) ?年 ?)?(\d\d?) ?月(?: ?(\d\d?)(?!\d))?|(\d{4})年$")
_WITH_MARKS = re.compile(r"\D*(\d+) ?[-/.]+ ?(\d+)(?: ?[-/.]+ ?(\d+))?(?![-/.\d]*\d)")
#: A day that was a number in one column, with its clock in another.
_SERIAL, _COMPACT = re.compile(r"[1-7]\d{4}"), re.compile(r"^([12]\d{3})(\d\d)(\d\d)$")
SERIAL_ZERO = date(1899, 12, 30)
_NUMERAL = re.compile("[〇零○一二三四五六七八九十]+(?=[年月日号])")
_DIGITS = str.maketrans("〇零○一二三四五六七八九", "000123456789")
#: A leap year that no table has, which shows that dateutil found none.
_NO_YEAR = 4
_REPUBLIC_ERA = 1911
#: 光绪24年 is not 2024.
_REIGN = re.compile(r"(?<![于於])(?<=[\u4e00-\u9fff])\d\d?年")


class Ambiguous(Exception):
    """A date that an option must settle. The message has `{}` for an example."""


@lru_cache(maxsize=2**15)
def parse_day(text: str, order: str | None, year: int | None) -> date | None:
    """`text` is in lower case. `order` and `year` stand in for what it does not say.

    >>> parse_day("2024-w05-3", None, None), parse_day("二〇二四年一月三十一日", None, None)
    (datetime.date(2024, 1, 31), datetime.date(2024, 1, 31))
    """
    text = _COMPACT.sub(r"\1-\2-\3", _NUMERAL.sub(_in_digits, text.strip()))
    try:
        if (week := _WEEK.fullmatch(text)) and re.search("[w周週]", text):
            return date.fromisocalendar(int(week[1]), int(week[2]), int(week[3] or 1))
        if _SERIAL.fullmatch(text):
            return SERIAL_ZERO + timedelta(days=int(text))
        if not (numbers := _numbers(text, order)):
            return None
        written_year, month, day = numbers
        if written_year is None:
            date(_NO_YEAR, month, day)
            if year is None:
                raise Ambiguous("has dates without a year, such as {!r}: give it with " + spelled("year"))
            return date(year, month, day)
        if re.search("民[国國]", text):
            written_year += _REPUBLIC_ERA
        elif _REIGN.search(text):
            return None
        elif written_year < 100:
            written_year += 2000 if written_year < 69 else 1900
        return date(written_year, month, day) if written_year >= 1000 else None
    except (ValueError, OverflowError):
        return None


def _numbers(text: str, order: str | None) -> tuple[int | None, int, int] | None:
    """The year if there is one, the month and the day."""
    if text.endswith(("前", "ago")):
        return None
    if found := _WITH_UNITS.search(text):
        year = found[1] or found[4]
        return int(year) if year else None, int(found[2] or 1), int(found[3] or 1)
    if re.search(MONTH_NAME, text) and re.search(r"\d", text) and not re.search(r"\d[-/.]\d+[-/.]\d", text):
        from dateutil.parser import parse

        moment = parse(text, default=datetime(_NO_YEAR, 1, 1), fuzzy=True, ignoretz=True)
        return None if moment.year == _NO_YEAR else moment.year, moment.month, moment.day
    # dateutil is not asked about bare numbers: it swaps day and month wherever the order given does not fit.
    if not (found := _WITH_MARKS.match(text)):
        return None
    a, b, c = (int(number or 1) for number in found.groups())
    if found[1].startswith("000") or a == b == 0:
        return None  # Databases write 0000-00-00 or 0001-01-01 for no date.
    if a > 31:
        return a, b, c
    if not found[3]:
        return (b, a, 1) if b > 31 else (None, b, a) if order == "dmy" else (None, a, b)
    if order is None:
        raise Ambiguous(
            "has dates such as {!r} whose day and month could be either way round: "
            f"say which with {spelled('date_order', 'dmy')}, mdy or ymd"
        )
    place = dict(zip(order, (a, b, c), strict=True))
    return place["y"], place["m"], place["d"]


def _in_digits(numeral: re.Match[str]) -> str:
    tens, ten, units = numeral[0].translate(_DIGITS).partition("十")
    return (tens or "1") + (units or "0") if ten else tens
