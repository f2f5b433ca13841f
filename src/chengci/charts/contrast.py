"""Charts of hot words, time series and group words."""

from typing import Any

import numpy as np
import polars as pl

from chengci.charts.chart import ACCENT, SECOND, Chart, literal, new_figure, tidy
from chengci.charts.lexicon import draw_bars

_BURSTS, _GROUPS, _WORDS, _COLUMNS, _CURVES = 36, 12, 12, 4, 10


def trends_chart(table: pl.DataFrame) -> Chart:
    """The strongest bursts in the order of time: a row for each word, and a dot wherever it was hot."""
    peaks = table.sort("score", "word", descending=[True, False]).unique("word", keep="first", maintain_order=True)
    words = peaks.head(_BURSTS).sort("period", "word")["word"].to_list()
    dots = table.filter(pl.col("word").is_in(words))
    figure = new_figure(10, 1.5 + 0.26 * max(len(words), 4))
    axes = figure.subplots()
    tidy(axes)
    scores = dots["score"].to_numpy()
    rows = [words.index(word) for word in dots["word"]]
    axes.scatter(_times(dots), rows, 220 * (scores / scores.max(initial=1)) ** 2, ACCENT, alpha=0.7, linewidths=0)
    axes.set_yticks(range(len(words)), map(literal, words), fontsize=11)
    axes.set_ylim(max(len(words), 1), -1)
    axes.grid(axis="y", color="#eceef0")
    axes.set_axisbelow(True)
    axes.set_title(f"The {len(words)} hottest of {peaks.height:,} words (a larger dot is a higher score)")
    _date_axis(axes)
    return Chart(figure)


def series_chart(table: pl.DataFrame) -> Chart:
    figure = new_figure(10, 4.5)
    axes = figure.subplots()
    tidy(axes)
    curves = table.partition_by([name for name in ("word", "group") if name in table.columns], as_dict=True)
    shown = sorted(curves, key=lambda key: -curves[key]["count"].sum())[:_CURVES]
    lines = [axes.plot(_times(curves[key]), curves[key]["count"].to_numpy(), linewidth=1.3)[0] for key in shown]
    axes.legend(lines, [literal(" / ".join(key)) for key in shown], frameon=False)
    axes.set_ylabel("posts")
    axes.set_title(f"The {_CURVES} largest of {len(curves):,} series" if len(curves) > _CURVES else "")
    _date_axis(axes)
    return Chart(figure)


def groups_chart(table: pl.DataFrame) -> Chart:
    """A panel of bars for each group."""
    parts = table.partition_by("group")
    strongest = sorted(range(len(parts)), key=lambda index: -parts[index]["score"][0])[:_GROUPS]
    columns = max(1, min(_COLUMNS, len(strongest)))
    rows = max(1, -(-len(strongest) // columns))
    figure = new_figure(3.2 * max(columns, 2), 0.5 + 3.4 * rows)
    for place, index in enumerate(sorted(strongest)):
        best, axes = parts[index].head(_WORDS), figure.add_subplot(rows, columns, place + 1)
        draw_bars(axes, best["word"], best["score"], SECOND if len(parts) == 2 and place else ACCENT)
        axes.set_title(literal(best["group"][0][:20]), loc="left")
    part = f" ({_GROUPS} of {len(parts):,} groups)" if len(parts) > _GROUPS else ""
    figure.suptitle(f"The words that mark each group, by score{part}" if parts else "No word marks any group")
    return Chart(figure)


def _times(table: pl.DataFrame) -> object:
    return np.array(table["period"].to_list(), "datetime64[m]")


def _date_axis(axes: Any) -> None:
    from matplotlib.dates import AutoDateLocator, ConciseDateFormatter

    locator = AutoDateLocator()
    axes.xaxis.set(major_locator=locator, major_formatter=ConciseDateFormatter(locator))
