"""Occurrences, sorted into partitions that can be measured apart.

A *window* is one row: how many times it repeats, the left neighbour, and `max_length + 1` symbols.
Windows are partitioned by a hash of their first two symbols, so a heavy unit such as 的 is spread
over all partitions while every candidate of two or more units stays whole in one.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from chengci.encode.alphabet import FIRST_MARK
from chengci.run.kernel import Array, kernel, prefetch
from chengci.run.store import Store

REPEATS, LEFT, FIRST = 0, 1, 2
_MOST_REPEATS, _PAGE = 2**16 - 1, 2**9


@dataclass(frozen=True)
class Layout:
    first_unit: int
    max_length: int
    partitions: int

    @property
    def width(self) -> int:
        return FIRST + self.max_length + 1


@dataclass(frozen=True)
class Indexed:
    """A stretch of the corpus in memory, whose windows are gathered on demand."""

    ids: Array
    #: Positions, and each partition's pages of them. A negative entry repeats the window before it that many times.
    pages: Array
    pages_of: list[Array]
    offsets: Array

    @property
    def dtype(self) -> np.dtype[np.generic]:
        return self.ids.dtype

    def fill(self, partition: int, windows: Array) -> int:
        """Write one partition's windows, and return their number."""
        size = self.offsets[partition + 1] - self.offsets[partition]
        return _gather(self.ids, self.pages.take(self.pages_of[partition], axis=0).reshape(-1)[:size], windows)


@dataclass(frozen=True)
class Spilled:
    """The same windows in a file."""

    path: Path
    dtype: np.dtype[np.generic]
    offsets: Array

    def fill(self, partition: int, windows: Array) -> int:
        start, stop = self.offsets[partition : partition + 2].tolist()
        if start < stop:
            with self.path.open("rb") as file:
                file.seek(start * windows.strides[0])
                if file.readinto(windows[: stop - start].data) != (stop - start) * windows.strides[0]:
                    raise OSError(f"the spill file {self.path} was cut short")
        return int(stop - start)


def index(ids: Array, layout: Layout) -> Indexed:
    """`ids` has one symbol of context at its start and `max_length + 1` at its end."""
    count = layout.partitions
    pages = np.empty((len(ids) // _PAGE + count, _PAGE), np.int32)
    cursors, owners = np.arange(count) * _PAGE, np.arange(len(pages)).clip(max=count)
    _deal(ids, layout.first_unit, layout.max_length, cursors, owners, pages.reshape(-1))
    page_counts = np.bincount(owners, minlength=count)[:count]
    offsets = np.concatenate([[0], np.cumsum((page_counts - 1) * _PAGE + cursors % _PAGE)])
    return Indexed(ids, pages, np.split(np.argsort(owners, kind="stable"), np.cumsum(page_counts)), offsets)


def spill(stretch: Indexed, layout: Layout, store: Store) -> Spilled:
    path = store.new_file()
    offsets = np.zeros(layout.partitions + 1, np.int64)
    with path.open("wb") as file:
        for partition in range(layout.partitions):
            windows = collect([stretch], partition, layout)
            file.write(windows.data)
            offsets[partition + 1] = offsets[partition] + len(windows)
    return Spilled(path, stretch.dtype, offsets)


def collect(stretches: Sequence[Indexed | Spilled], partition: int, layout: Layout) -> Array:
    most = sum(int(stretch.offsets[partition + 1] - stretch.offsets[partition]) for stretch in stretches)
    windows = np.empty((most, layout.width), stretches[0].dtype)
    filled = 0
    for stretch in stretches:
        filled += stretch.fill(partition, windows[filled:])
    return windows[:filled]


@kernel
def _deal(ids: Array, first_unit: int, max_length: int, cursors: Array, owners: Array, entries: Array) -> None:
    """Add each position to its partition's page. A full page is followed by the next free one."""
    partitions = free = len(cursors)
    position, repeats = 1, 0
    while position < len(ids) - max_length - 1:
        first, second = np.int64(ids[np.uint64(position)]), np.int64(ids[np.uint64(position + 1)])
        # A mark before a unit starts a window too, since it is that unit's left neighbour.
        starts_window = (first >= first_unit) | ((first >= FIRST_MARK) & (second >= first_unit))
        digest = ((first * 0x9E3779B1 + second) * 0x2545F4914F6CDD1D >> 32) & 0xFFFFFFFF
        partition = np.uint64(digest * partitions >> 32)
        cursor = cursors[partition]
        entries[np.uint64(cursor)] = -repeats if repeats else position
        cursors[partition] = cursor + starts_window
        if not (cursor + 1) % _PAGE and starts_window:
            cursors[partition], owners[free], free = free * _PAGE, partition, free + 1
        step = 1
        if not (first ^ second) | (first ^ ids[np.uint64(position - 1)]) and starts_window:
            # A long run of one character takes two entries.
            end = position
            while not repeats and end < len(ids) and end - position < _MOST_REPEATS and ids[end] == first:
                end += 1
            step, repeats = max(repeats, 1), max(end - position - max_length - 2, 0)
        position += step


@kernel
def _gather(ids: Array, positions: Array, windows: Array) -> int:
    filled = 0
    for at in range(len(positions)):
        position, later = positions[at], positions[min(at + 32, len(positions) - 1)]
        prefetch(ids, later - 1)
        prefetch(ids, later + windows.shape[1] - FIRST)
        if position < 0:
            windows[filled - 1, REPEATS] -= position
            continue
        row, start = np.uint64(filled), np.uint64(position - 1)
        windows[row, REPEATS] = 1
        for column in range(np.uint64(windows.shape[1] - 1)):
            windows[row, column + np.uint64(LEFT)] = ids[start + column]
        filled += 1
    return filled
