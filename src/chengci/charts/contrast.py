"""Charts of hot words, events, time series and group words."""

from typing import Any

import numpy as np
import polars as pl

from chengci.charts.chart import ACCENT, SECOND, Chart, literal, new_figure, tidy
from chengci.charts.lexicon import draw_bars
from chengci.charts.wording import say

_BURSTS, _GROUPS, _WORDS, _COLUMNS, _CURVES, _EVENT_WORDS = 36, 12, 12, 4, 10, 3
_CHINESE_DATES = ["%Y年", "%m月", "%d日", "%H:%M", "%H:%M", "%S秒"]


def trends_chart(table: pl.DataFrame, lang: str) -> Chart:
    """The strongest rises or falls in the order of time: a row for each word, and a dot wherever it stood out."""
    is_falling = bool((table["score"] < 0).any())
    table = table.with_columns(pl.col("score").abs())
    peaks = table.sort("score", "word", descending=[True, False]).unique("word", keep="first", maintain_order=True)
    words = peaks.head(_BURSTS).sort("period", "word")["word"].to_list()
    dots = table.filter(pl.col("word").is_in(words))
    axes = _timeline(words, table["period"], lang)
    rows = [words.index(word) for word in dots["word"]]
    axes.scatter(_places(dots["period"]), rows, _areas(dots), SECOND if is_falling else ACCENT, alpha=0.7, linewidths=0)
    rose = "The {} hottest of {:,} words (a larger dot is a higher score)"
    fell = "The {} sharpest falls of {:,} words"
    axes.set_title(say(lang, fell if is_falling else rose, len(words), peaks.height))
    return Chart(axes.figure)


def events_chart(table: pl.DataFrame, lang: str) -> Chart:
    """A line from each event's start to its end, with a dot at its peak."""
    shown = table.sort("score", "words", descending=[True, False]).head(_BURSTS).sort("start", "peak", "words")
    names = shown["words"].str.split("、").list.head(_EVENT_WORDS).list.join("、").to_list()
    axes, rows = _timeline(names, table["peak"], lang), np.arange(shown.height)
    axes.hlines(rows, _places(shown["start"]), _places(shown["end"]), ACCENT, alpha=0.35, linewidth=5)
    axes.scatter(_places(shown["peak"]), rows, _areas(shown), ACCENT, alpha=0.85, linewidths=0)
    axes.set_title(say(lang, "The {} strongest of {:,} events (the dot is the peak)", shown.height, table.height))
    return Chart(axes.figure)


def series_chart(table: pl.DataFrame, lang: str) -> Chart:
    axes = new_figure(10, 4.5).subplots()
    tidy(axes)
    curves = table.partition_by([name for name in ("word", "group") if name in table.columns], as_dict=True)
    shown = sorted(curves, key=lambda key: -curves[key]["count"].sum())[:_CURVES]
    lines = [
        axes.plot(_places(curves[key]["period"]), curves[key]["count"].to_numpy(), linewidth=1.3)[0] for key in shown
    ]
    axes.legend(lines, [literal(" / ".join(key)) for key in shown], frameon=False)
    axes.set_ylabel(say(lang, "count"))
    axes.yaxis.get_major_locator().set_params(integer=True)
    axes.set_title(say(lang, "The {} largest of {:,} series", _CURVES, len(curves)) if len(curves) > _CURVES else "")
    _period_axis(axes, table["period"], lang)
    return Chart(axes.figure)


def groups_chart(table: pl.DataFrame, lang: str) -> Chart:
    """A panel of bars for each group."""
    parts, note = strongest_groups(table, _GROUPS, lang)
    columns = max(1, min(_COLUMNS, len(parts)))
    rows = max(1, -(-len(parts) // columns))
    figure = new_figure(3.2 * max(columns, 2), 0.5 + 3.4 * rows)
    for place, part in enumerate(parts):
        best, axes = part.head(_WORDS), figure.add_subplot(rows, columns, place + 1)
        draw_bars(axes, best["word"], best["score"], SECOND if len(parts) == 2 and place else ACCENT)
        axes.set_title(group_title(part), loc="left")
    title = say(lang, "The words that mark each group, by score" if parts else "No word marks any group")
    figure.suptitle(f"{title} ({note})" if note else title)
    return Chart(figure)


def strongest_groups(table: pl.DataFrame, most: int, lang: str) -> tuple[list[pl.DataFrame], str]:
    """Their rows, in the table's order, and a note if some groups are left out."""
    parts = table.partition_by("group")
    strongest = sorted(sorted(range(len(parts)), key=lambda index: -parts[index]["score"][0])[:most])
    return [parts[index] for index in strongest], say(lang, "{} of {:,} groups", most, len(parts)) * (len(parts) > most)


def group_title(rows: pl.DataFrame) -> str:
    return literal(" ".join(str(rows[name][0] or "") for name in ("group", "title") if name in rows.columns)[:20])


def _timeline(names: list[str], periods: pl.Series, lang: str) -> Any:
    axes = new_figure(10, 1.5 + 0.26 * max(len(names), 4)).subplots()
    tidy(axes)
    axes.set_yticks(range(len(names)), map(literal, names), fontsize=11)
    axes.set_ylim(max(len(names), 1), -1)
    axes.grid(axis="y", color="#eceef0")
    axes.set_axisbelow(True)
    _period_axis(axes, periods, lang)
    return axes


def _areas(rows: pl.DataFrame) -> Any:
    scores = rows["score"].to_numpy()
    return 220 * (scores / scores.max(initial=1)) ** 2


def _places(periods: pl.Series) -> Any:
    """Times, or the numbers of chapters."""
    return periods.to_numpy() if periods.dtype.is_numeric() else np.array(periods.to_list(), "datetime64[m]")


def _period_axis(axes: Any, periods: pl.Series, lang: str) -> None:
    from matplotlib.dates import AutoDateLocator, ConciseDateFormatter

    if periods.dtype.is_numeric():
        axes.set_xlabel(say(lang, "chapter"))
        axes.xaxis.get_major_locator().set_params(integer=True)
        return
    offsets = ["", "%Y年", "%Y年%m月", *["%Y年%m月%d日"] * 2, "%Y年%m月%d日 %H:%M"]
    formats = {"formats": _CHINESE_DATES, "offset_formats": offsets} if lang == "zh" else {}
    locator = AutoDateLocator()
    axes.xaxis.set(major_locator=locator, major_formatter=ConciseDateFormatter(locator, **formats))
