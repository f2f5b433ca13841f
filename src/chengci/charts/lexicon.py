"""The article's scatter matrix, and a lexicon's leading words."""

from typing import Any

import numpy as np
import polars as pl

from chengci.charts.chart import ACCENT, MUTED, Chart, literal, new_figure, tidy
from chengci.charts.wording import say
from chengci.measure.distribution import AXES, BINS, PAIRS, Distribution

_LABELS = ("frequency", "cohesion (bits)", "freedom (bits)")
_LEADING = 30


def listed_part(table: pl.DataFrame, distribution: Distribution) -> Distribution:
    return distribution.of_part(*(table.drop_nulls(AXES)[axis].to_numpy() for axis in AXES))


def distribution_chart(everything: Distribution, listed: Distribution, lang: str = "en") -> Chart:
    figure = new_figure(8.5, 8)
    _draw_matrix(figure, everything, listed, lang)
    return Chart(figure)


def lexicon_chart(table: pl.DataFrame, distribution: Distribution | None, lang: str) -> Chart:
    figure = words_part = new_figure(12.5 if distribution else 5, 8)
    if distribution:
        words_part, matrix_part = figure.subfigures(1, 2, width_ratios=[1, 2.2])
        _draw_matrix(matrix_part, distribution, listed_part(table, distribution), lang)
    leading = table.head(_LEADING)
    measure = next((name for name in ("uses", "count") if name in table.columns), None)
    draw_bars(
        words_part.subplots(), leading["word"], leading[measure].fill_null(0) if measure else [1] * len(leading), ACCENT
    )
    words_part.axes[0].set_xlabel(say(lang, measure) if measure else "")
    words_part.suptitle(say(lang, "Leading words"))
    return Chart(figure)


def draw_bars(axes: Any, words: pl.Series, lengths: Any, colour: str) -> None:
    tidy(axes)
    axes.barh(range(len(words)), list(lengths), color=colour, height=0.7)
    axes.set_yticks(range(len(words)), [literal(word) for word in words], fontsize=11)
    axes.set_ylim(max(len(words), 5) - 0.4, -0.6)
    axes.tick_params(axis="y", length=0)


def _draw_matrix(figure: Any, everything: Distribution, listed: Distribution, lang: str) -> None:
    """A dot for each occupied bin: the larger, the more it holds; the redder, the more of those are listed."""
    from matplotlib.colors import LinearSegmentedColormap

    grid = figure.subplots(3, 3, sharex="col")
    edges = [np.linspace(low, high, BINS + 1) for low, high in everything.ranges]
    centres = [(edge[1:] + edge[:-1]) / 2 for edge in edges]
    edges[0], centres[0] = 10 ** edges[0], 10 ** centres[0]
    largest = np.log1p(np.max(everything.grids)) or 1
    cells, listed_cells = (_by_pair(each) for each in (everything, listed))
    colours = LinearSegmentedColormap.from_list("listed", [MUTED, ACCENT])
    for (x, y), counts in cells.items():
        bins = np.nonzero(counts)
        sizes = 3 + 20 * (np.log1p(counts[bins]) / largest) ** 2
        shares = colours(listed_cells[x, y][bins] / counts[bins])
        grid[y, x].scatter(centres[x][bins[0]], centres[y][bins[1]], sizes, shares, linewidths=0)
    for layer, colour, name in ((cells, MUTED, "all candidates"), (listed_cells, ACCENT, "listed")):
        for axis in range(3):
            totals = layer[axis, (axis + 1) % 3].sum(axis=1)
            grid[axis, axis].stairs(
                totals, edges[axis], fill=True, color=colour, label=f"{say(lang, name)} ({totals.sum():,})"
            )
    for axis, label in enumerate(say(lang, label) for label in _LABELS):
        grid[2, axis].set_xlabel(label)
        grid[axis, axis].set_yscale("symlog")
        grid[axis, axis].set_ylabel(say(lang, "candidates"))
        for other in set(range(3)) - {axis}:
            grid[axis, other].set_ylabel(label)
            grid[axis, other].set_yscale("log" if axis == 0 else "linear")
    grid[0, 0].set_xscale("log")
    for axes in grid.flat:
        tidy(axes)
    figure.legend(*grid[0, 0].get_legend_handles_labels(), loc="outside upper center", ncols=2, frameon=False)


def _by_pair(distribution: Distribution) -> dict[tuple[int, int], Any]:
    grids = dict(zip(PAIRS, np.array(distribution.grids), strict=True))
    return grids | {(second, first): counts.T for (first, second), counts in grids.items()}
