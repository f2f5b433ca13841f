"""Where the names stand in the text: how often, where first, and which of them keep company."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
import polars as pl

from chengci.contrast.lines import Lines, PostScan, Scan
from chengci.contrast.strings import Finder
from chengci.run.kernel import Array
from chengci.run.runner import Runner
from chengci.run.store import Shared

_NOWHERE = np.zeros(0, np.int64)


@dataclass(frozen=True)
class Mentions:
    #: word, count, and the row, source, line and any chapter of its first occurrence. Absent names have no row.
    table: pl.DataFrame
    #: For the names that were watched: the position of each occurrence in the whole text, in order.
    positions: dict[str, Array]

    def of(self, *names: str) -> Array:
        if len(names) == 1:
            return self.positions.get(names[0], _NOWHERE)
        return np.unique(np.concatenate([_NOWHERE, *(self.positions.get(name, _NOWHERE) for name in names)]))


def distances(positions: Array, others: Array) -> Array:
    """From each position to the nearest of the others."""
    padded = np.concatenate([[-(2**40)], others, [2**40]])
    after = np.searchsorted(padded, positions)
    return np.asarray(np.minimum(padded[after] - positions, positions - padded[after - 1]))


def find_mentions(scan: Scan | PostScan, runner: Runner, watched: Sequence[str], others: Sequence[str]) -> Mentions:
    finder = Finder.of([*watched, *others], {})
    watched_count = int(finder.indices(watched).max(initial=-1)) + 1
    find = partial(_find, shared=runner.share(finder), watched_count=watched_count)
    counts, firsts, places = np.zeros(len(finder.names), np.int64), [], []
    for (own, first, names, starts), rows, size in scan.map(find, "Finding names"):
        firsts.append(first.filter(counts[first["name"].to_numpy()] == 0).with_columns(pl.col("row") + rows))
        counts += own
        places.append((names, starts.astype(np.int64) + size))
    table = pl.concat(firsts).sort("row")
    table = scan.with_chapters(table) if isinstance(scan, Scan) else table
    table = table.with_columns(
        count=counts[table["name"].to_numpy()], word=pl.Series(finder.names, dtype=pl.String).gather(table["name"])
    )
    names, starts = (np.concatenate(each) for each in zip(*places, strict=True))
    by_name = np.split(starts[np.argsort(names, kind="stable")], np.cumsum(counts[:watched_count]))
    return Mentions(table.drop("name"), dict(zip(finder.names[:watched_count], by_name, strict=False)))


def _find(lines: Lines, shared: Shared[Finder], watched_count: int) -> tuple[Array, pl.DataFrame, Array, Array]:
    finder = shared.get()
    matches, first = finder.find(lines.searched, as_tokens=True), np.full(len(finder.names), -1)
    first[matches.name[::-1]] = matches.start[::-1]
    names, is_watched = np.flatnonzero(first >= 0), matches.name < watched_count
    located = lines.located(first[names]).select("row", "source", "line", name=names)
    return np.bincount(matches.name, minlength=len(first)), located, matches.name[is_watched], matches.start[is_watched]
