"""A corpus as a list of encoded shards, which lie in memory or in the spill folder."""

import logging
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import polars as pl

from chengci.encode import evidence
from chengci.encode.alphabet import FIRST_MARK, Alphabet
from chengci.encode.units import encode
from chengci.errors import ChengciError, spelled
from chengci.read import Batch, Chunk, Notes, Reason, Request, Source, map_chunks, prepare
from chengci.run.kernel import Array
from chengci.run.runner import Runner
from chengci.run.store import Store, Stored
from chengci.text.characters import CODE_POINTS, HAN, KATAKANA, LINE

_RUN_SCHEMA = {"run": pl.String, "count": pl.Int64}
_MANY_RUNS = 2**15


@dataclass(frozen=True)
class Shard:
    #: Ids in the shard's own numbering, and the corpus's id for each of those.
    stored: Stored
    renumbering: Array
    #: The same, with ids that keep the letter case.
    as_written: Array
    size: int
    #: The numbers of its posts, if the lines were labelled.
    rows: slice
    #: The spans that are no evidence of words: copies, stutters, English and code.
    skipped: Array

    def load(self, with_copies: bool = False, as_written: bool = False) -> Array:
        """The ids to learn from, or `with_copies` those of the whole text. Only the latter keep every line."""
        renumbering = self.as_written if as_written else self.renumbering
        return evidence.without(self.stored.load(), renumbering, evidence.NO_SPANS if with_copies else self.skipped)


@dataclass(frozen=True)
class Stretch:
    """Consecutive shards, with those on either side, since a very long line goes on across shards."""

    before: Sequence[Shard]
    shards: Sequence[Shard]
    after: Sequence[Shard]

    def load(self, margin: int) -> Array:
        """The ids, with one id of context before them and `margin` after."""
        ids = np.empty(1 + sum(shard.size for shard in self.shards) + margin, self.shards[0].renumbering.dtype)
        ids[0], end = LINE, 1
        for shard in self.shards:
            own = shard.load()
            ids[end : end + len(own)] = own
            end += len(own)
        ids[end : end + margin] = LINE
        for shard in self.before:
            ids[0] = shard.load()[-1]
        if ids[end - 1] != LINE:
            following = np.concatenate([shard.load()[:margin] for shard in self.after])[:margin]
            ids[end : end + len(following)] = following
        return ids[: end + margin]


@dataclass(frozen=True)
class Corpus:
    alphabet: Alphabet
    shards: list[Shard]
    #: N: the ideographs and kana that count as evidence. Latin runs and numbers are left out, so that the amount
    #: of them changes no Chinese word's figures.
    unit_count: int
    names: list[str]

    @property
    def size(self) -> int:
        return sum(shard.size for shard in self.shards)

    def stretch(self, run: Sequence[int]) -> Stretch:
        start, stop = run[0], run[-1] + 1
        return Stretch(self.shards[max(0, start - 1) : start], self.shards[start:stop], self.shards[stop : stop + 2])


@dataclass(frozen=True)
class EncodedBlock:
    """A shard before the corpus's alphabet and its copies are known."""

    stored: Stored
    symbols: Array
    #: run, count.
    runs: pl.DataFrame
    size: int
    unit_count: int
    skipped: Array
    fingerprints: tuple[Stored, Array]
    labels: pl.DataFrame | None
    names: list[str]
    notes: Notes


def prepare_to_encode(runner: Runner, mixed: bool) -> None:
    """Tables and the first kernel load while the first file's encoding is detected."""
    runner.threads.submit(encode, "\n", mixed)


def build_corpus(
    sources: Iterable[Source], request: Request, mixed: bool, runner: Runner, notes: Notes, min_count: int | None
) -> Corpus:
    prepare_to_encode(runner, mixed)
    encode_chunks = partial(_encode, request=request, mixed=mixed, store=runner.store)
    blocks = list(map_chunks(encode_chunks, sources, request, runner, notes, "Reading"))
    return assemble_corpus(blocks, mixed, runner, notes, min_count)


def assemble_corpus(
    blocks: list[EncodedBlock], mixed: bool, runner: Runner, notes: Notes, min_count: int | None
) -> Corpus:
    seen = np.zeros(CODE_POINTS, bool)
    for block in blocks:
        notes.add(block.notes)
        seen[block.symbols[block.symbols < CODE_POINTS]] = True
    alphabet = Alphabet(np.flatnonzero(seen), _runs_to_keep([block.runs for block in blocks], min_count), mixed)
    names = list(dict.fromkeys(name for block in blocks for name in block.names))
    frames = [block.labels for block in blocks if block.labels is not None]
    labels = pl.concat(frames) if frames else pl.DataFrame(schema={"digest": pl.UInt64})

    copies = evidence.find_copies([block.fingerprints for block in blocks], runner)
    shards = [shard for shard in _shards(blocks, copies, alphabet) if shard.size]
    all_units = sum(block.unit_count for block in blocks)
    count_skipped = partial(_skipped_units, is_counted=_is_counted(alphabet.kinds, mixed))
    repeated = sum(runner.map(count_skipped, [shard for shard in shards if len(shard.skipped)], "Finding copies"))
    copied_posts = labels["digest"].count() - labels["digest"].drop_nulls().n_unique()
    way_out = f"({spelled('dedupe', False)} counts all)"
    notes.count(copied_posts, "copied post", f"counted once {way_out}", level=logging.INFO)
    notes.leave_out(repeated, Reason(f"repeated text, since a copy counts once {way_out}"))
    notes.say()
    if not all_units:
        subject = f"{names[0]} has" if len(names) == 1 else "the input has"
        raise ChengciError(f"{subject} no Chinese text" if len(alphabet) > FIRST_MARK else "the input is empty")
    return Corpus(alphabet, shards, all_units - repeated, names)


def _shards(blocks: list[EncodedBlock], copies: list[Array], alphabet: Alphabet) -> Iterator[Shard]:
    start = 0
    for block, copied in zip(blocks, copies, strict=True):
        rows = slice(start, start := start + (0 if block.labels is None else block.labels.height))
        runs = block.runs["run"].to_list()
        renumbering = alphabet.renumbering(block.symbols, runs)
        as_written = alphabet.as_written(renumbering, block.symbols, runs)
        yield Shard(block.stored, renumbering, as_written, block.size, rows, evidence.merged(block.skipped, copied))


def _runs_to_keep(tables: list[pl.DataFrame], min_count: int | None) -> list[str]:
    """Commonest first.

    Ids and the like would swell every later stage, so where runs are many, those that occur once are left out.
    Such a run is in no candidate, and as a neighbour it is seen once, as white space is: no count or entropy changes.
    """
    runs = pl.concat([pl.DataFrame(schema=_RUN_SCHEMA), *tables])
    # Sorted hashes take a tenth of the memory of grouping the strings, and a collision only keeps one run more.
    hashes = runs["run"].str.to_lowercase().hash().to_numpy()
    distinct, rows = np.unique(hashes, return_counts=True)
    if len(distinct) > _MANY_RUNS and min_count != 1:
        runs = runs.filter((pl.col("count") > 1) | pl.Series(hashes).is_in(pl.Series(distinct[rows > 1]).implode()))
    return runs.group_by("run").sum().sort("count", "run", descending=[True, False])["run"].to_list()


def _is_counted(kinds: Array, mixed: bool) -> Array:
    return (kinds >= HAN) & (kinds <= (KATAKANA if mixed else HAN))


def _skipped_units(shard: Shard, is_counted: Array) -> int:
    return evidence.count_within(shard.stored.load(), is_counted[shard.renumbering], shard.skipped)


def _encode(chunks: list[Chunk], request: Request, mixed: bool, store: Store) -> EncodedBlock:
    notes = Notes()
    batch, names = prepare(chunks, request, notes), [chunk.name for chunk in chunks]
    return replace(encode_batch(batch, names, mixed, request.options.dedupe, store), notes=notes)


def encode_batch(batch: Batch, names: list[str], mixed: bool, dedupe: bool | None, store: Store) -> EncodedBlock:
    block = encode(batch.text, mixed)
    tokens, skipped, fingerprints = block.tokens, [evidence.NO_SPANS], [evidence.NO_FINGERPRINTS]
    if batch.labels is not None:
        fingerprints.append(evidence.post_fingerprints(tokens, batch.labels["digest"].fill_null(0).to_numpy()))
    if mixed and block.runs:
        skipped.append(evidence.foreign_spans(tokens))
    if mixed and dedupe is not False:
        skipped.append(evidence.stutter_spans(block.ids, tokens))
        is_row = np.zeros(0, bool) if batch.labels is None else np.array(batch.labels["is_row"])
        fingerprints.append(evidence.passage_fingerprints(tokens.symbols, tokens.kinds, is_row))
    counts = np.bincount(block.ids[tokens.symbols < 0], minlength=len(block.symbols))[block.symbols >= CODE_POINTS]
    return EncodedBlock(
        stored=store.put(block.ids),
        symbols=block.symbols,
        runs=pl.DataFrame({"run": block.runs, "count": counts}, schema=_RUN_SCHEMA),
        size=len(block.ids),
        unit_count=int(np.count_nonzero(_is_counted(tokens.kinds, mixed))),
        skipped=evidence.merged(*skipped),
        fingerprints=evidence.store_fingerprints(np.concatenate(fingerprints), store),
        labels=batch.labels,
        names=names,
        notes=Notes(),
    )
