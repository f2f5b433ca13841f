"""The features that a pass over the lattice gives: how a string and its kin are used, and what company they keep."""

from dataclasses import dataclass, fields, replace
from functools import partial
from typing import Self

import numpy as np

from chengci.measure.candidates import BESIDE_UNIT, LEFT, RIGHT, Candidates
from chengci.models.features import Feature
from chengci.models.words.counted import Counted
from chengci.models.words.features import AFFIXES, ALL, ENDS, NEAR, SCALE, FeatureTable
from chengci.models.words.passes import PathTallies
from chengci.run.kernel import Array
from chengci.run.runner import Runner
from chengci.segmentation import lattice
from chengci.text.characters import NUMERALS

#: A string that has this share of a shorter one's occurrences is its rival, as 二维码 is for 二维.
_NEARLY_ALL = 0.9
#: The network's own estimate weighs as much as this many occurrences. It stands in for a string that a sample missed.
_PRIOR_OCCURRENCES = 0.25
#: Log-odds beyond this say nothing more.
_SURE = 8

#: What a unit is like as a neighbour. Averaged over a word's occurrences, these say something like its part of speech.
TRAITS = {
    "aloneness": "how readily the neighbour is a word by itself",
    "frequency": "how common the neighbour is",
    "opening": "how often the neighbour opens a clause",
    "closing": "how often the neighbour closes a clause",
    "entropy": "how varied the neighbour's own neighbours are",
}
#: One more is tallied for `spelling`, and shown to no network.
IS_NUMERAL = len(TRAITS)


def traits(candidates: Candidates, weight: Array) -> Array:
    """By symbol, in the order of TRAITS and in units of `lattice.ONE`."""
    size = len(candidates.alphabet)
    share = np.maximum(candidates.count[:size], 1) / candidates.total
    at_edge = np.sqrt(1 - candidates.shares[:size, :, BESIDE_UNIT].astype(np.float32))
    columns = {
        "aloneness": weight[:size] / share / 3,
        "frequency": np.log(share * 1e5 + 1) / 10,
        "opening": at_edge[:, LEFT],
        "closing": at_edge[:, RIGHT],
        "entropy": candidates.entropy[:size].mean(axis=1) / 12,
    }
    is_numeral = np.isin(np.arange(size), candidates.alphabet.encode_lines([NUMERALS]))
    table = np.stack([*map(columns.__getitem__, TRAITS), is_numeral], axis=1).clip(0, 1)
    return np.asarray(np.rint(table * (candidates.length[:size, None] > 0) * lattice.ONE), np.uint32, order="C")


def _company(side: int, name: str) -> list[Feature[Array]]:
    def mean(column: int, feature: str, meaning: str, of: str = "own") -> Feature[Array]:
        return Feature(f"{name}_{feature}", meaning, lambda means: 4 * means[:, column], of)

    first = lattice.TRAITS + side * lattice.TRAIT_COUNT
    return [
        mean(lattice.LEFT_CUT + side, "cut", "how often a word's edge falls on that side of it", ENDS),
        *(mean(column, f"neighbour_{trait}", meaning) for column, (trait, meaning) in enumerate(TRAITS.items(), first)),
    ]


#: Their source is a node's tallies, each over its occurrences in the sample.
COMPANY = [
    Feature("unsampled", "none of its occurrences was in the sample", lambda means: means[:, lattice.SEEN] == 0),
    *_company(LEFT, "left"),
    *_company(RIGHT, "right"),
]


def company_table(tallies: PathTallies, runner: Runner) -> FeatureTable:
    return FeatureTable(COMPANY, tallies.means, tallies.row_of_node, runner)


@dataclass(frozen=True)
class _Usage:
    """By row of the tallies. The arrays of kin have a column for each side."""

    count: Array
    log_odds: Array
    chance: Array
    used_share: Array
    rival: Array
    #: Of the strings that are one unit longer: their uses, their expected words, those words' counts, their number.
    longer_uses: Array
    longer_words: Array
    longer_count: Array
    longer_strings: Array
    sibling_share: Array

    def __getitem__(self, batch: slice) -> Self:
        return replace(self, **{field.name: getattr(self, field.name)[batch] for field in fields(self)})


def _kin(side: int, name: str) -> list[Feature[_Usage]]:
    return [
        Feature(
            f"{name}_extension_uses",
            "the share of its occurrences that go to strings one unit longer on that side",
            lambda u: 2 * u.longer_uses[:, side] / u.count,
            ENDS,
        ),
        Feature(
            f"{name}_extension_cover",
            "the share of its occurrences inside such strings that are words",
            lambda u: 2 * u.longer_count[:, side] / u.count,
            ENDS,
        ),
        Feature(
            f"{name}_extension_rate",
            "the share of such strings that are words",
            lambda u: 2 * u.longer_words[:, side] / (u.longer_strings[:, side] + 1),
            ENDS,
        ),
        Feature(
            f"{name}_extensions", "log of how many are words", lambda u: np.log(u.longer_words[:, side] + 0.5), ENDS
        ),
        Feature(
            f"{name}_siblings",
            "how often strings of its length with the same unit on that side are used; for a unit, in unseen pairs",
            lambda u: 2 * u.sibling_share[:, side],
            NEAR,
        ),
    ]


USAGE: list[Feature[_Usage]] = [
    Feature("used_share", "the share of its occurrences in which it is a word", lambda u: 2 * u.used_share, ALL),
    Feature("log_used_share", "log of that", lambda u: np.log(u.used_share + 0.003), ALL),
    Feature("log_uses", "log of its uses", lambda u: np.log(u.used_share * u.count + 0.3), ALL),
    Feature("chance", "the last network's confidence in it", lambda u: 2 * u.chance, AFFIXES + " left right"),
    Feature("log_odds", "the same, as log-odds", lambda u: u.log_odds, AFFIXES),
    Feature("rival", "the confidence in a longer string that has nearly all its occurrences", lambda u: 4 * u.rival),
    *_kin(LEFT, "left"),
    *_kin(RIGHT, "right"),
]


def usage_table(counted: Counted, tallies: PathTallies, log_odds: Array, runner: Runner) -> FeatureTable:
    table, nodes = counted.candidates, tallies.nodes
    count, is_long = np.maximum(table.count[nodes], 1), table.length[nodes] > 1
    log_odds = log_odds[nodes].clip(-_SURE, _SURE) * is_long
    chance = _in_steps(is_long / (1 + np.exp(-log_odds)))
    used_share = _in_steps(
        (tallies.column(lattice.USES) + _PRIOR_OCCURRENCES * chance)
        / (tallies.column(lattice.SEEN) + _PRIOR_OCCURRENCES)
    )
    shorter = [table.suffix, table.prefix]
    rows = [tallies.row_of_node[each[nodes]] for each in shorter]
    kin = np.empty((5, 2, len(nodes)), np.float32).transpose(0, 2, 1)
    longer_uses, longer_words, longer_count, longer_strings, sibling_share = kin

    def add_kin(side: int) -> None:
        longer_uses[:, side] = np.bincount(rows[side], used_share * count, len(nodes))
        longer_words[:, side] = np.bincount(rows[side], chance, len(nodes))
        longer_count[:, side] = np.bincount(rows[side], chance * count, len(nodes))
        longer_strings[:, side] = _counts(shorter[side], len(table))[nodes]
        sibling_share[:, side] = _siblings(counted, tallies, used_share * is_long, side)

    sides = [runner.aside(partial(add_kin, side)) for side in (LEFT, RIGHT)]
    rival = _rivals(table, nodes, rows, chance)
    for wait in sides:
        wait()
    usage = _Usage(count.astype(np.float32), log_odds, chance, used_share, rival, *kin)
    return FeatureTable(USAGE, usage.__getitem__, tallies.row_of_node, runner)


def _counts(values: Array, size: int) -> Array:
    """`bincount` would widen the whole table to 64 bits, at the peak of memory."""
    counts = np.zeros(size, np.int32)
    for part in np.array_split(values, 16):
        np.add.at(counts, part, np.int32(1))
    return counts


def _in_steps(values: Array) -> Array:
    """Multiples of a power of two, whose sums are exact in any order."""
    return np.asarray(np.rint(values * SCALE) / SCALE, np.float32)


def _rivals(table: Candidates, nodes: Array, rows: list[Array], chance: Array) -> Array:
    rival, length, count = np.zeros_like(chance), table.length[nodes], table.count[nodes]
    for size in range(int(length.max()), 2, -1):
        longer = np.flatnonzero(length == size)
        for shorter in (each[longer] for each in rows):
            # Only one extension on a side can take most of a string, so no row but the first comes twice.
            covers = count[longer] >= _NEARLY_ALL * count[shorter]
            best = np.maximum(chance[longer[covers]], rival[longer[covers]])
            rival[shorter[covers]] = np.maximum(rival[shorter[covers]], best)
    return rival


def _siblings(counted: Counted, tallies: PathTallies, used_share: Array, side: int) -> Array:
    table, symbols = counted.candidates, len(counted.candidates.alphabet)
    edge, role = (counted.first_unit, lattice.OPENING) if side == LEFT else (table.last_unit, lattice.CLOSING)
    family = edge * 3
    family += table.length.clip(2, 4) - 2
    members, family = _counts(family[symbols:], 3 * symbols), family[tallies.nodes]
    shares: Array = np.bincount(family, used_share, 3 * symbols)[family]
    shares -= used_share
    shares += 0.1
    shares /= np.maximum(members, 1)[family]
    shares[:symbols] = tallies.pairs[:, role] / lattice.ONE / np.maximum(tallies.column(lattice.SEEN)[:symbols], 1)
    return shares
