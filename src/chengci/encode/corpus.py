"""A corpus as a list of encoded shards, which lie in memory or in the spill folder."""

import logging
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
import polars as pl

from chengci.encode.alphabet import Alphabet
from chengci.encode.characters import CODE_POINTS, HAN, HIRAGANA, KATAKANA, LINE, SPACE
from chengci.encode.units import encode
from chengci.errors import ChengciError
from chengci.read import Chunk, Notes, Request, Source, map_chunks, prepare
from chengci.run.kernel import Array
from chengci.run.runner import Runner
from chengci.run.store import Store, Stored

_RUN_SCHEMA = {"run": pl.String, "count": pl.Int64}
_MANY_RUNS = 2**15


@dataclass(frozen=True)
class Shard:
    #: Ids in the shard's own numbering, and the corpus's id for each of those.
    stored: Stored
    renumbering: Array
    size: int
    #: Its rows of the corpus's labels.
    rows: slice
    #: Whether each line is a copy of an earlier one, in bits. None if none is.
    copies: Array | None

    def load(self, with_copies: bool = False) -> Array:
        ids: Array = self.renumbering.take(self.stored.load())
        if self.copies is None or with_copies:
            return ids
        lengths = np.diff(np.flatnonzero(ids == LINE), prepend=-1)
        return ids.compress(np.repeat(np.unpackbits(self.copies, count=len(lengths)) == 0, lengths))


@dataclass(frozen=True)
class Stretch:
    """Consecutive shards, with those on either side, since a very long line goes on across shards."""

    before: Sequence[Shard]
    shards: Sequence[Shard]
    after: Sequence[Shard]

    def load(self, margin: int) -> Array:
        """The ids, with one id of context before them and `margin` after."""
        ids = np.full(1 + sum(shard.size for shard in self.shards) + margin, LINE, self.shards[0].renumbering.dtype)
        end = 1
        for shard in self.shards:
            own = shard.load()
            ids[end : end + len(own)] = own
            end += len(own)
        for shard in self.before:
            ids[0] = shard.load(with_copies=True)[-1]
        if ids[end - 1] != LINE:
            following = np.concatenate([shard.load()[:margin] for shard in self.after])[:margin]
            ids[end : end + len(following)] = following
        return ids[: end + margin]


@dataclass(frozen=True)
class Corpus:
    alphabet: Alphabet
    shards: list[Shard]
    #: The time and groups of each line, if they were asked for, and a `digest` that copies share.
    labels: pl.DataFrame
    #: Units, without those of copies.
    unit_count: int
    names: list[str]

    @property
    def size(self) -> int:
        return sum(shard.size for shard in self.shards)

    def stretch(self, run: Sequence[int]) -> Stretch:
        start, stop = run[0], run[-1] + 1
        return Stretch(self.shards[max(0, start - 1) : start], self.shards[start:stop], self.shards[stop : stop + 2])


@dataclass(frozen=True)
class _Block:
    """A shard before the corpus's alphabet is known."""

    stored: Stored
    symbols: Array
    #: run, count.
    runs: pl.DataFrame
    #: Ids and units.
    size: int
    unit_count: int
    labels: pl.DataFrame | None
    names: list[str]
    notes: Notes


def build_corpus(
    sources: Iterable[Source], request: Request, mixed: bool, runner: Runner, notes: Notes, min_count: int | None
) -> Corpus:
    encode_chunks = partial(_encode, request=request, mixed=mixed, store=runner.store)
    blocks = list(map_chunks(encode_chunks, sources, request, runner, notes, "Reading"))
    seen = np.zeros(CODE_POINTS, bool)
    for block in blocks:
        notes.add(block.notes)
        seen[block.symbols[block.symbols < CODE_POINTS]] = True
    alphabet = Alphabet(np.flatnonzero(seen), _runs_to_keep([block.runs for block in blocks], min_count), mixed)
    names = list(dict.fromkeys(name for block in blocks for name in block.names))

    frames = [block.labels for block in blocks if block.labels is not None]
    labels = pl.concat(frames) if frames else pl.DataFrame(schema={"digest": pl.UInt64})
    is_copy = (~labels["digest"].is_first_distinct() & labels["digest"].is_not_null()).to_numpy()
    notes.count(int(is_copy.sum()), "copied post", "counted once (--no-dedupe counts all)", level=logging.INFO)
    notes.say()
    if not np.isin(alphabet.kinds, [HAN, HIRAGANA, KATAKANA] if mixed else [HAN]).any():
        subject = f"{names[0]} has" if len(names) == 1 else "the input has"
        raise ChengciError(f"{subject} no Chinese text" if len(alphabet) > 2 else "the input is empty")

    shards, unit_count, start = [], 0, 0
    for block in blocks:
        rows = slice(start, start := start + (0 if block.labels is None else block.labels.height))
        copies = np.packbits(is_copy[rows]) if is_copy[rows].any() else None
        renumbering = alphabet.renumbering(block.symbols, block.runs["run"].to_list())
        shard = Shard(block.stored, renumbering, block.size, rows, copies)
        left_out = int(np.count_nonzero(renumbering[block.symbols >= CODE_POINTS] == SPACE))
        unit_count += block.unit_count if copies is None else left_out
        shards += [shard] if block.size else []
    with_copies = [shard for shard in shards if shard.copies is not None]
    count_units = partial(_count_units, first_unit=alphabet.first_unit)
    unit_count += sum(runner.map(count_units, with_copies, "Finding copies"))
    return Corpus(alphabet, shards, labels if request.by or request.time != "no" else labels.clear(), unit_count, names)


def _runs_to_keep(tables: list[pl.DataFrame], min_count: int | None) -> list[str]:
    """Ids and the like would swell every later stage, so where runs are many, those that occur once are left out.

    Such a run is in no candidate, and as a neighbour it is seen once, as white space is: no count or entropy changes.
    """
    runs = pl.concat([pl.DataFrame(schema=_RUN_SCHEMA), *tables])
    # Sorted hashes take a tenth of the memory of grouping the strings, and a collision only keeps one run more.
    hashes = runs["run"].hash().to_numpy()
    distinct, shards = np.unique(hashes, return_counts=True)
    if len(distinct) > _MANY_RUNS and min_count != 1:
        runs = runs.filter((pl.col("count") > 1) | pl.Series(hashes).is_in(pl.Series(distinct[shards > 1]).implode()))
    return sorted(set(runs["run"]))


def _count_units(shard: Shard, first_unit: int) -> int:
    return int(np.count_nonzero(shard.load() >= first_unit))


def _encode(chunks: list[Chunk], request: Request, mixed: bool, store: Store) -> _Block:
    notes = Notes()
    batch = prepare(chunks, request, notes)
    block = encode(batch.text, mixed)
    names = [chunk.name for chunk in chunks]
    counts = np.bincount(block.ids)[block.symbols >= CODE_POINTS] if block.runs else np.zeros(0, int)
    runs = pl.DataFrame({"run": block.runs, "count": counts}, schema=_RUN_SCHEMA)
    return _Block(
        store.put(block.ids), block.symbols, runs, len(block.ids), block.unit_count,
        batch.labels, names, notes,
    )  # fmt: skip
