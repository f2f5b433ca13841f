"""Find the candidates in a partition's windows, and tally what stands beside each.

The windows are split by their next symbol, recursively, and groups under `min_count` are dropped. Each
group is a candidate. Sums of n·log2(n) are kept in fixed point, so that they do not depend on the order
of addition, and so not on the partitioning.
"""

from dataclasses import dataclass
from functools import cache

import numpy as np

from chengci.encode.alphabet import FIRST_MARK
from chengci.measure.windows import FIRST, LEFT, REPEATS, Layout
from chengci.run.kernel import Array, Int, inner_kernel, kernel

#: A tally of one side: Σ n·log2(n), the occurrences beside a unit, distinct units, the commonest one's count.
INFORMATION, BESIDE_UNIT, VARIETY, COMMONEST = range(4)
_SCALE = 2**22
_TABLE_SIZE = 2**12
# The columns of the kernel's result. The left side's tally follows them, then the right side's.
_PARENT, _LAST_UNIT, _LENGTH, _COUNT, _TALLIES = range(5)


@dataclass(frozen=True)
class Found:
    """Candidates of two or more units, each after its prefix."""

    #: The prefix's row, or for a pair the bitwise complement of its first unit.
    parent: Array
    last_unit: Array
    length: Array
    count: Array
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


def find(windows: Array, layout: Layout, min_count: int, singles: Tallies) -> Found:
    rows = _split(windows, layout.first_unit, min_count, _information_table(), singles.count, singles.sides)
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
def _tally(tally: Array, at: Int, symbol: Int, count: Int, first_unit: int, table: Array) -> None:
    """Add one kind of neighbour. Boundaries are each seen once, and 1·log(1) is 0."""
    information = table[count] if count < _TABLE_SIZE else np.int64(np.rint(count * np.log2(count) * _SCALE))
    is_unit = symbol >= first_unit
    tally[at + INFORMATION] += information * (symbol >= FIRST_MARK)
    tally[at + BESIDE_UNIT] += count * is_unit
    tally[at + VARIETY] += is_unit
    tally[at + COMMONEST] = max(tally[at + COMMONEST], count * is_unit)


@kernel
def _split(
    windows: Array, first_unit: int, min_count: int, table: Array, single_count: Array, single_sides: Array
) -> Array:
    size, max_length = len(windows), windows.shape[1] - FIRST - 1
    symbol_count = len(single_count)
    singles = single_sides.reshape(-1)
    # Groups at even depths lie in the first order and their children in the second, and so on in turn.
    orders = np.empty((2, size + 1), np.uint32)
    for row in range(size):
        orders[0, row] = row
    left_count, next_count = np.zeros(symbol_count, np.int64), np.zeros(symbol_count, np.int64)
    cursor, step = np.zeros(symbol_count, np.uint32), np.zeros(symbol_count, np.uint32)
    left_seen, next_seen = np.empty(symbol_count + 1, np.uint32), np.empty(symbol_count + 1, np.uint32)
    width = _TALLIES + 8
    found = np.zeros(width * 1024, np.int64)
    found_count = 0
    stack: list[tuple[Int, ...]] = [(0, size, 0, 0, 0, 0)]
    while stack:
        start, stop, depth, parent, symbol, count = stack.pop()
        order, column = orders[depth & 1], np.uint64(FIRST + depth)
        members = range(np.uint64(start), np.uint64(stop))
        left_kinds = next_kinds = np.uint64(0)
        for member in members:
            row = order[member]
            following = windows[row, column]
            next_seen[next_kinds] = following
            next_kinds += np.uint64(cursor[following] == 0)
            cursor[following] += 1
            next_count[following] += windows[row, REPEATS]

        node = ~symbol
        if depth == 1:
            for following in next_seen[:next_kinds]:
                pairs = next_count[following]
                single_count[symbol] += pairs * (symbol >= first_unit)
                _tally(singles, symbol * 8 + 4, np.int64(following), pairs, first_unit, table)
                _tally(singles, np.int64(following) * 8, symbol, pairs, first_unit, table)
        elif depth > 1:
            for member in members:
                row = order[member]
                left = windows[row, LEFT]
                left_seen[left_kinds] = left
                left_kinds += np.uint64(left_count[left] == 0)
                left_count[left] += windows[row, REPEATS]
            node, at = found_count, found_count * width
            found_count += 1
            if at == len(found):
                found = _doubled(found)
            found[at + _PARENT], found[at + _LAST_UNIT] = parent, symbol
            found[at + _LENGTH], found[at + _COUNT] = depth, count
            for left in left_seen[:left_kinds]:
                _tally(found, at + _TALLIES, np.int64(left), left_count[left], first_unit, table)
                left_count[left] = 0
            for following in next_seen[:next_kinds]:
                _tally(found, at + _TALLIES + 4, np.int64(following), next_count[following], first_unit, table)

        can_grow = depth < max_length and symbol >= first_unit
        end = start
        for following in next_seen[:next_kinds]:
            rows, count = np.int64(cursor[following]), next_count[following]
            next_count[following] = 0
            if depth == 0 or (can_grow and following >= first_unit and count >= min_count):
                stack.append((end, end + rows, depth + 1, node, np.int64(following), count))
                cursor[following], step[following] = end, 1
                end += rows
            else:  # Dropped windows all go to one spare slot.
                cursor[following], step[following] = size, 0
        if end > start:
            children = orders[1 - (depth & 1)]
            for member in members:
                row = order[member]
                following = windows[row, column]
                children[cursor[following]] = row
                cursor[following] += step[following]
        for following in next_seen[:next_kinds]:
            cursor[following] = 0
    return found[: found_count * width].reshape(found_count, width)


@inner_kernel
def _doubled(array: Array) -> Array:
    larger = np.empty(2 * len(array), np.int64)
    for index in range(len(array)):
        larger[index], larger[len(array) + index] = array[index], 0
    return larger
