"""Longer terms take the occurrences that they cover. 人民法院 keeps many beside 最高人民法院, and 红斑狼 keeps none."""

import numpy as np

from chengci.run.kernel import Array, kernel
from chengci.terminology.runs import Runs

#: A longer term takes none of its occurrences from a string at the first confidence, and all at the second.
_TAKES_NONE, _TAKES_ALL = 0.3, 0.7


def uses_alone(runs: Runs, confidence: Array) -> Array:
    """By row, the expected number of its uses that lie in no longer term."""
    claims = ((confidence - _TAKES_NONE) / (_TAKES_ALL - _TAKES_NONE)).clip(0, 1)
    table, rows = runs.table, np.flatnonzero(claims)
    rows = rows[np.argsort(-runs.lengths[rows], kind="stable")]
    uses = runs.uses.astype(np.float64)
    _take(uses, rows, runs.nodes[rows], claims[rows], table.prefix, table.suffix, runs.row_of_node)
    return uses.clip(0)


@kernel
def _take(
    uses: Array, rows: Array, nodes: Array, claims: Array, prefix: Array, suffix: Array, row_of_node: Array
) -> None:
    """Longest first, so that a term takes only what longer ones have left to it."""
    for at in range(len(rows)):
        taken, tail = max(uses[rows[at]], 0) * claims[at], nodes[at]
        while tail:
            inner = tail
            while inner:
                if row_of_node[inner] >= 0 and inner != nodes[at]:
                    uses[row_of_node[inner]] -= taken
                inner = prefix[inner]
            tail = suffix[tail]
