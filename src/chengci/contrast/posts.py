"""The posts as they were read: kept as text, so that they can be chosen before learning and quoted after it."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
import polars as pl

from chengci.encode.corpus import Corpus, EncodedBlock, assemble_corpus, encode_batch
from chengci.errors import ChengciError
from chengci.options.lexicon import Settings
from chengci.read import Batch, Chunk, Notes, Request, Source, map_chunks, prepare
from chengci.run.kernel import Array
from chengci.run.runner import Runner
from chengci.run.store import Shared, Store, Stored


@dataclass(frozen=True)
class Block:
    #: UTF-8, with a line for each post.
    stored: Stored
    #: Its rows of the labels.
    rows: slice

    def text(self) -> str:
        return str(self.stored.load().data, "utf-8")

    def lines(self) -> pl.Series:
        whole = pl.Series("text", [self.stored.load()[:-1].tobytes()]).cast(pl.String)
        return whole.str.split("\n").explode()

    def excerpt(self, lines: Array) -> bytes:
        """These lines, each with its end."""
        data = self.stored.load()
        starts = np.concatenate([[0], np.flatnonzero(data == ord("\n")) + 1])
        lengths = starts[lines + 1] - starts[lines]
        skipped = starts[lines] - (np.cumsum(lengths) - lengths)
        return bytes(data[np.arange(lengths.sum()) + np.repeat(skipped, lengths)].data)


@dataclass(frozen=True)
class Posts:
    blocks: list[Block]
    #: A row for each post: its `source`, a `digest` that copies share, and the time, author and groups if asked for.
    labels: pl.DataFrame
    runner: Runner

    @classmethod
    def read(cls, sources: Iterable[Source], request: Request, runner: Runner, notes: Notes) -> "Posts":
        read = partial(_read, request=request, store=runner.store)
        return cls._gathered(list(map_chunks(read, sources, request, runner, notes, "Reading")), runner, notes)

    @classmethod
    def read_parked(cls, parked: list[Shared[list[Chunk]]], request: Request, runner: Runner, notes: Notes) -> "Posts":
        read = partial(_read_parked, request=request, store=runner.store)
        return cls._gathered(list(runner.map(read, parked, "Reading")), runner, notes)

    @classmethod
    def _gathered(cls, parts: list[tuple[Stored, pl.DataFrame, Notes]], runner: Runner, notes: Notes) -> "Posts":
        for _, _, said in parts:
            notes.add(said)
        notes.say()
        if not any(labels.height for _, labels, _ in parts):
            raise ChengciError("the input is empty")
        return cls._of([(stored, labels) for stored, labels, _ in parts], runner)

    @classmethod
    def _of(cls, parts: Sequence[tuple[Stored, pl.DataFrame]], runner: Runner) -> "Posts":
        blocks, start = [], 0
        for stored, labels in parts:
            rows = slice(start, start := start + labels.height)
            blocks += [Block(stored, rows)] if labels.height else []
        return cls(blocks, pl.concat([labels for _, labels in parts]), runner)

    def only(self, is_kept: pl.Series) -> "Posts":
        def keep(block: Block) -> tuple[Stored, pl.DataFrame]:
            mask = is_kept[block.rows]
            stored = block.stored if mask.all() else _put(block.excerpt(np.flatnonzero(mask)), self.runner.store)
            return stored, self.labels[block.rows].filter(mask)

        blocks = [block for block in self.blocks if is_kept[block.rows].any()]
        return self._of(list(self.runner.map_here(keep, blocks, None)), self.runner)

    def excerpts(self, posts: Array) -> Iterator[tuple[Array, str]]:
        """A block at a time: some of these posts, whose numbers must be in order, and their lines."""
        for block in self.blocks:
            start, stop = np.searchsorted(posts, [block.rows.start, block.rows.stop])
            if stop > start:
                yield posts[start:stop], block.excerpt(posts[start:stop].astype(np.int64) - block.rows.start).decode()

    def encode(self, settings: Settings) -> Corpus:
        """Its shards have the same rows as the labels."""
        tasks = [(block, self.labels[block.rows].select("digest", "is_row", "source")) for block in self.blocks]
        encode = partial(_encode, settings=settings, store=self.runner.store)
        blocks = list(self.runner.map(encode, tasks, "Encoding"))
        return assemble_corpus(blocks, settings.is_judged, self.runner, Notes(), settings.min_count)


def _put(text: bytes, store: Store) -> Stored:
    return store.put(np.frombuffer(text, np.uint8))


def _read(chunks: list[Chunk], request: Request, store: Store) -> tuple[Stored, pl.DataFrame, Notes]:
    notes = Notes()
    batch = prepare(chunks, request, notes)
    assert batch.labels is not None
    return _put(batch.text.encode(), store), batch.labels, notes


def _read_parked(parked: Shared[list[Chunk]], request: Request, store: Store) -> tuple[Stored, pl.DataFrame, Notes]:
    return _read(parked.get(), request, store)


def _encode(task: tuple[Block, pl.DataFrame], settings: Settings, store: Store) -> EncodedBlock:
    block, labels = task
    names = labels["source"].unique(maintain_order=True).to_list()
    return encode_batch(Batch(block.text(), labels.drop("source")), names, settings.is_judged, settings.dedupe, store)
