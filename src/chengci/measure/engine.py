"""Measure a corpus: partition its windows, find the candidates of each partition, and link them."""

import math
from collections.abc import Sequence
from functools import partial

import numpy as np

from chengci.encode.corpus import Corpus, Stretch
from chengci.errors import ChengciError, spelled
from chengci.measure import neighbours, trie, windows
from chengci.measure.candidates import Candidates, cohesion_of, weakest_splits
from chengci.measure.neighbours import Found, Tallies
from chengci.measure.windows import Indexed, Layout, Spilled
from chengci.run.kernel import Array
from chengci.run.runner import Runner
from chengci.run.store import Store
from chengci.text.characters import LETTER

#: A partition of this many windows stays in a core's cache.
_CACHED_WINDOWS = 2**16
_MOST_PARTITIONS_IN_MEMORY = 2**10
_MOST_SPILLED_WINDOWS = 2**20
#: Positions within a stretch are 32-bit; positions within the corpus are never needed.
_MOST_STRETCH_IDS = 2**25
#: The peak, over all later stages, of what one candidate needs on two threads.
CANDIDATE_BYTES = 220
_MOST_CANDIDATES = 2**31 - 1
_LINKED_AT_ONCE = 2**16


def default_min_count(unit_count: int) -> int:
    """The number of candidates then grows about as the square root of the corpus.

    >>> [default_min_count(units) for units in (10_000, 2_000_000, 30_000_000, 300_000_000)]
    [2, 2, 9, 29]
    """
    return max(2, round(math.sqrt(unit_count) / 600))


def measure(corpus: Corpus, runner: Runner, max_length: int, min_count: int) -> Candidates:
    singles, parts = _find_all(corpus, runner, max_length, min_count)
    table = _join(singles, parts, corpus.alphabet.first_unit)
    runner.release_freed()
    prefix, last_unit, length, count = table.parent, table.last_unit, table.length, table.count
    total = corpus.unit_count
    suffix, cohesion = np.zeros(len(count), np.int32), np.zeros(len(count))
    # A Latin run has no split. It gets what a word gets whose parts never occur apart.
    runs = np.flatnonzero(corpus.alphabet.kinds == LETTER)
    cohesion[runs] = np.log2(total / np.maximum(count[runs], 1)).clip(0)
    edges = trie.build_edges(prefix, last_unit)

    def link(nodes: Array) -> None:
        trie.link_suffixes(edges, prefix, last_unit, suffix, nodes)
        left, right = weakest_splits(nodes, prefix, suffix, length, count)
        cohesion[nodes] = cohesion_of(count[nodes], count[left], count[right], total)

    for size in range(2, int(length.max()) + 1):
        nodes = np.flatnonzero(length == size).astype(np.int32)
        batches = [nodes[start : start + _LINKED_AT_ONCE] for start in range(0, len(nodes), _LINKED_AT_ONCE)]
        list(runner.map_here(link, batches, None))
    figures = (count, cohesion, table.entropy, table.shares)
    return Candidates(corpus.alphabet, total, min_count, prefix, suffix, last_unit, length, *figures)


def _find_all(corpus: Corpus, runner: Runner, max_length: int, min_count: int) -> tuple[Tallies, list[Found]]:
    id_bytes = corpus.shards[0].renumbering.itemsize
    indexed_bytes = corpus.size * (id_bytes + 4)
    worker_bytes = runner.working_bytes // (3 * runner.thread_count)
    # The candidates that are found, and the threads' own work, each need as much room again.
    spills = runner.cluster is not None or indexed_bytes > runner.working_bytes // 3
    if spills:
        window_bytes = (max_length + 3) * id_bytes + 8
        partitions = corpus.size // min(_MOST_SPILLED_WINDOWS, worker_bytes // (4 * window_bytes))
    else:
        partitions = min(corpus.size // _CACHED_WINDOWS, _MOST_PARTITIONS_IN_MEMORY)
    layout = Layout(corpus.alphabet.first_unit, max_length, max(partitions, 2 * runner.workers))

    stretch_ids = min(_MOST_STRETCH_IDS, worker_bytes // (id_bytes + 4))
    runs = runner.split(range(len(corpus.shards)), 2, at_least=corpus.size // stretch_ids + 1)
    stretches = list(
        runner.map(
            partial(_partition, layout=layout, store=runner.store if spills else None),
            [corpus.stretch(run) for run in runs],
            "Partitioning",
        )
    )

    singles, parts = Tallies(len(corpus.alphabet)), []
    most, found = min(_MOST_CANDIDATES, runner.table_bytes // CANDIDATE_BYTES), len(corpus.alphabet)
    find = partial(_find, stretches=stretches, layout=layout, min_count=min_count, symbols=len(corpus.alphabet))
    tasks = runner.split(range(layout.partitions), 16, at_least=layout.partitions // 16)
    for done, (tallies, part) in enumerate(runner.map(find, tasks, "Measuring"), 1):
        singles.add(tallies)
        parts.append(part)
        found += len(part.count)
        if found > most:
            expected = found * len(tasks) // done
            raise ChengciError(
                f"about {expected:,} candidates occur {min_count} times or more, and the memory budget holds "
                f"{most:,}: raise {spelled('memory')}, or {spelled('min_count')} to about "
                f"{min_count * expected // most + 1}"
            )
    for stretch in stretches:
        if isinstance(stretch, Spilled):
            stretch.path.unlink()
    return singles, parts


def _partition(stretch: Stretch, layout: Layout, store: Store | None) -> Indexed | Spilled:
    indexed = windows.index(stretch.load(layout.max_length + 1), layout)
    return windows.spill(indexed, layout, store) if store else indexed


def _find(
    partitions: Sequence[int], stretches: Sequence[Indexed | Spilled], layout: Layout, min_count: int, symbols: int
) -> tuple[Tallies, Found]:
    collected = (windows.collect(stretches, partition, layout) for partition in partitions)
    return neighbours.find(collected, layout, min_count, symbols)


def _join(singles: Tallies, parts: list[Found], first_unit: int) -> Found:
    """One table that starts with the symbols. It empties `parts` as it goes, to halve the peak."""
    symbols = np.arange(len(singles.count), dtype=np.int32)
    length = (symbols >= first_unit).astype(np.uint8)
    singles.sides[singles.count == 0] = 0
    head = Found(0 * symbols, symbols, length, singles.count, *neighbours.summarise(singles.count, singles.sides))
    parts.insert(0, head)
    end = sum(len(part.count) for part in parts)
    table = Found(*(np.empty((end, *column.shape[1:]), column.dtype) for column in head))
    while parts:
        part = parts.pop()
        start = end - len(part.count)
        for column, own in zip(table, part, strict=True):
            column[start:end] = own
        table.parent[start:end] = np.where(part.parent < 0, ~part.parent, part.parent + start)
        end = start
    return table
