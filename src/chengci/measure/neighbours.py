"""Find the candidates in a partition's windows, and tally what stands beside each.

The windows are split by their next symbol, recursively, and groups under `min_count` are dropped. Each
group is a candidate. Sums of n·log2(n) are kept in fixed point, so that they do not depend on the order
of addition, and so not on the partitioning.
"""

from collections.abc import Iterable
from functools import cache
from typing import NamedTuple, TypeAlias

import numpy as np

from chengci.encode.alphabet import FIRST_MARK
from chengci.measure.windows import FIRST, LEFT, REPEATS, Layout
from chengci.run.kernel import Array, Int, inner_kernel, kernel

#: A tally of one side: Σ n·log2(n), the occurrences beside a unit, distinct units, the commonest one's count.
INFORMATION, BESIDE_UNIT, VARIETY, COMMONEST = range(4)
_Tally: TypeAlias = tuple[Int, Int, Int, Int]
_NOTHING = 0, 0, 0, 0
_SCALE = 2**22
_TABLE_SIZE = 2**12
# The columns of the kernel's result. The left side's tally follows them, then the right side's.
_PARENT, _LAST_UNIT, _LENGTH, _COUNT, _TALLIES = range(5)
_WIDTH, _FOUND_AT_ONCE = _TALLIES + 8, 2**13
#: A group that waits on the stack has the same first columns, and then the range of its windows.
_START, _STOP = _TALLIES, _TALLIES + 1
#: What a group notes of each symbol beside it, and where that symbol's next window goes.
_LEFT_COUNT, _NEXT_COUNT, _NEXT_ROWS, _CURSOR = range(4)


class Found(NamedTuple):
    """Candidates of two or more units, each after its prefix."""

    #: The prefix's row, or for a pair the bitwise complement of its first unit.
    parent: Array
    last_unit: Array
    length: Array
    count: Array  # type: ignore[assignment]
    entropy: Array
    shares: Array


class Tallies:
    """Counts and tallies of single units. They add up over partitions."""

    def __init__(self, symbol_count: int) -> None:
        self.count = np.zeros(symbol_count, np.int64)
        self.sides = np.zeros((symbol_count, 2, 4), np.int64)

    def add(self, other: "Tallies") -> None:
        self.count += other.count
        self.sides[..., :COMMONEST] += other.sides[..., :COMMONEST]
        self.sides[..., COMMONEST] = np.maximum(self.sides[..., COMMONEST], other.sides[..., COMMONEST])


def find(partitions: Iterable[Array], layout: Layout, min_count: int, symbols: int) -> tuple[Tallies, Found]:
    """From the windows of each of some partitions."""
    singles, parts, node = Tallies(symbols), [_summarised(np.zeros((0, _WIDTH), np.int64))], 0
    scratch = np.zeros((symbols, 4), np.int64), np.empty((2, symbols + 1), np.uint32)
    shared = layout.first_unit, min_count, _information_table(), singles.count, singles.sides, *scratch
    found = np.empty((_FOUND_AT_ONCE, _WIDTH), np.int64)
    for windows in partitions:
        orders = np.tile(np.arange(len(windows) + 1, dtype=np.uint32), (2, 1))
        stack, height = np.empty((min(len(windows), symbols * layout.width) + 1, _STOP + 1), np.int64), 1
        stack[0] = 0, 0, 0, 0, 0, len(windows)
        while height:
            height, rows = _split(windows, *shared, orders, stack, height, found, node)
            parts.append(_summarised(found[:rows]))
            node += rows
    return singles, Found(*map(np.concatenate, zip(*parts, strict=True)))


def _summarised(rows: Array) -> Found:
    count = rows[:, _COUNT].copy()
    return Found(
        rows[:, _PARENT].astype(np.int32),
        rows[:, _LAST_UNIT].astype(np.int32),
        rows[:, _LENGTH].astype(np.uint8),
        count,
        *summarise(count, rows[:, _TALLIES:].reshape(-1, 2, 4)),
    )


def summarise(count: Array, sides: Array) -> tuple[Array, Array]:
    """Each side's entropy in bits, and its other tallies as shares of the count."""
    divisor = np.maximum(count, 1)[:, None]
    entropy = (_information(divisor) - sides[..., INFORMATION]) / (divisor * float(_SCALE))
    # Rounding may leave a trace where every neighbour is the same.
    entropy[entropy * divisor < 0.5] = 0
    return entropy, (sides[..., BESIDE_UNIT:] / divisor[..., None]).astype(np.float32).astype(np.float16)


def _information(count: Array) -> Array:
    return np.asarray(np.rint(count * np.log2(count) * _SCALE), np.int64)


@cache
def _information_table() -> Array:
    return _information(np.maximum(np.arange(_TABLE_SIZE), 1))


@inner_kernel
def _tallied(tally: _Tally, symbol: Int, count: Int, first_unit: int, table: Array) -> _Tally:
    """With one more kind of neighbour. Boundaries are each seen once, and 1·log(1) is 0."""
    information = table[np.uint64(count)] if count < _TABLE_SIZE else np.int64(np.rint(count * np.log2(count) * _SCALE))
    is_unit = symbol >= first_unit
    return (
        tally[INFORMATION] + information * (symbol >= FIRST_MARK),
        tally[BESIDE_UNIT] + count * is_unit,
        tally[VARIETY] + is_unit,
        max(tally[COMMONEST], count * is_unit),
    )


@inner_kernel
def _add(sides: Array, symbol: Int, side: int, tally: _Tally) -> None:
    for at in range(COMMONEST):
        sides[symbol, side, at] += tally[at]
    sides[symbol, side, COMMONEST] = max(sides[symbol, side, COMMONEST], tally[COMMONEST])


@kernel
def _split(
    windows: Array,
    first_unit: int,
    min_count: int,
    table: Array,
    single_count: Array,
    single_sides: Array,
    beside: Array,
    seen: Array,
    orders: Array,
    stack: Array,
    height: int,
    found: Array,
    first_node: int,
) -> tuple[int, int]:
    """Work off the stack of groups until it is empty or `found` is full. Returns how many rows each then has."""
    size, max_length, rows = len(windows), windows.shape[1] - FIRST - 1, 0
    while height and rows < len(found):
        height -= 1
        symbol, depth = stack[height, _LAST_UNIT], stack[height, _LENGTH]
        # Groups at even depths lie in the first order and their children in the second, and so on in turn.
        own, column, end = np.uint64(depth & 1), np.uint64(FIRST + depth), stack[height, _START]
        members = range(np.uint64(end), np.uint64(stack[height, _STOP]))
        left_kinds = next_kinds = np.uint64(0)
        for member in members:
            row = orders[own, member]
            following = windows[row, column]
            seen[1, next_kinds] = following
            next_kinds += np.uint64(beside[following, _NEXT_ROWS] == 0)
            beside[following, _NEXT_ROWS] += 1
            beside[following, _NEXT_COUNT] += windows[row, REPEATS]

        node, lefts, rights = ~symbol, _NOTHING, _NOTHING
        if depth > 1:
            for member in members:
                row = orders[own, member]
                left = windows[row, LEFT]
                seen[0, left_kinds] = left
                left_kinds += np.uint64(beside[left, _LEFT_COUNT] == 0)
                beside[left, _LEFT_COUNT] += windows[row, REPEATS]
            for kind in range(left_kinds):
                left = np.int64(seen[0, kind])
                lefts, beside[left, _LEFT_COUNT] = (
                    _tallied(lefts, left, beside[left, _LEFT_COUNT], first_unit, table),
                    0,
                )
            for at in range(_TALLIES):
                found[rows, at] = stack[height, at]
            node = first_node + rows

        can_grow, siblings = depth < max_length and symbol >= first_unit, height
        for kind in range(next_kinds):
            following = np.int64(seen[1, kind])
            count, stop = beside[following, _NEXT_COUNT], end + beside[following, _NEXT_ROWS]
            rights = _tallied(rights, following, count, first_unit, table)
            if depth == 1:
                single_count[symbol] += count * (symbol >= first_unit)
                _add(single_sides, following, 0, _tallied(_NOTHING, symbol, count, first_unit, table))
            # Dropped windows all go to one spare slot.
            beside[following, _NEXT_COUNT], beside[following, _NEXT_ROWS], beside[following, _CURSOR] = 0, 0, size
            if (depth == 0) | (can_grow & (following >= first_unit) & (count >= min_count)):
                for at, value in enumerate((node, following, depth + 1, count, end, stop)):
                    stack[height, at] = value
                beside[following, _CURSOR], end, height = end, stop, height + 1
        if depth == 1:
            _add(single_sides, symbol, 1, rights)
        elif depth > 1:
            for at in range(4):
                found[rows, _TALLIES + at], found[rows, _TALLIES + 4 + at] = lefts[at], rights[at]
            rows += 1
        if height > siblings:
            for member in members:
                row = orders[own, member]
                following = windows[row, column]
                cursor = beside[following, _CURSOR]
                orders[own ^ np.uint64(1), np.uint64(cursor)] = row
                beside[following, _CURSOR] = cursor + (cursor < size)
    return height, rows
