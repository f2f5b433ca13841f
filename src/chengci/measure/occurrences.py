"""Look up given words in the corpus: their counts, their neighbours, and lines in context."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
import polars as pl

from chengci.encode.alphabet import FIRST_MARK, Alphabet
from chengci.encode.corpus import Corpus, Stretch
from chengci.measure import trie
from chengci.measure.candidates import LEFT, RIGHT, cohesion_of
from chengci.options import MAX_LENGTH
from chengci.run.kernel import Array, kernel
from chengci.run.runner import Runner
from chengci.run.store import Shared, Store, Stored
from chengci.text.characters import LINE, SPACE

#: Symbols of context on each side of a word.
CONTEXT = 24
#: A word may go on so far into the next shard.
_MARGIN = 8 * MAX_LENGTH
_MERGE_EVERY = 16
#: A bucket holds its words' neighbours from about this many symbols of text.
_BUCKET_SYMBOLS, _MOST_BUCKETS = 2**20, 2**8
#: A neighbour's key holds, from the top: the word's bucket, the word's row, the side, and the neighbour's id.
_BUCKET_SHIFT, _ROW_SHIFT, _SIDE_SHIFT = 55, 29, 28

#: A shard's keys with their counts, in order, and where each bucket starts among them.
_Tally = tuple[Stored, Array]


@dataclass(frozen=True)
class Surroundings:
    #: word, side (LEFT or RIGHT), neighbour (null for a boundary), count; commonest first.
    neighbours: pl.DataFrame
    #: word, before, after; in the order of the text.
    contexts: pl.DataFrame

    def figures(self) -> pl.DataFrame:
        """word, count, left_entropy, right_entropy."""
        count, is_left = pl.col("count"), pl.col("side") == LEFT
        total = count.filter(is_left).sum()
        information = pl.when(pl.col("neighbour").is_not_null()).then(count * count.log(2)).otherwise(0)
        return self.neighbours.group_by("word").agg(
            count=total,
            left_entropy=(total.log(2) - information.filter(is_left).sum() / total).clip(0),
            right_entropy=(total.log(2) - information.filter(~is_left).sum() / total).clip(0),
        )


@dataclass(frozen=True)
class WordIndex:
    """Finds every occurrence of some words, those that overlap too."""

    edges: Array
    prefix: Array
    nodes: Array
    row_of_node: Array
    first_matched: int

    @classmethod
    def of(cls, words: Sequence[str], alphabet: Alphabet) -> "WordIndex":
        return cls.of_lines(alphabet.encode_lines(words), alphabet)

    @classmethod
    def of_lines(cls, ids: Array, alphabet: Alphabet) -> "WordIndex":
        edges, prefix, nodes = trie.from_lines(ids, len(alphabet))
        row_of_node = np.full(len(prefix), -1, np.int32)
        row_of_node[nodes] = np.arange(len(nodes))
        row_of_node[: alphabet.first_unit] = -1
        return cls(edges, prefix, nodes, row_of_node, trie.least_symbol(edges, alphabet))

    def counts(self, corpus: Corpus, runner: Runner) -> Array:
        """Every occurrence, also those inside other words."""
        runs = runner.split([corpus.stretch([shard]) for shard in range(len(corpus.shards))], 2)
        parts = runner.map(partial(_count_longest, shared=runner.share(self)), runs, "Counting")
        counts = sum(parts, np.zeros(len(self.prefix), np.int64))
        _add_to_prefixes(counts, self.prefix)
        # Matching passes over white space, so a string with some is never found.
        return np.asarray(counts[self.nodes] * (self.nodes >= corpus.alphabet.first_unit))

    def places(self, ids: Array, within: range | None = None) -> tuple[Array, Array, Array]:
        """Each occurrence's row among the words, start and length, for those that start `within` these positions."""
        nodes, lengths = trie.longest_matches(self.edges, ids, self.first_matched)
        within = range(len(ids)) if within is None else within
        return _places(nodes, lengths, self.prefix, self.row_of_node, within.start, within.stop)


def survey(
    corpus: Corpus, runner: Runner, words: Sequence[str], context_count: int, most_neighbours: int = 2**31
) -> Surroundings:
    """Many words have millions of neighbours, so those wait in the store, and are added up a bucket at a time."""
    alphabet = corpus.alphabet
    buckets = min(corpus.size // _BUCKET_SYMBOLS, len(words), _MOST_BUCKETS - 1) + 1
    index = WordIndex.of(words, alphabet)
    scan = partial(_scan, index=index, context_count=context_count, buckets=buckets, store=runner.store)
    stretches = [corpus.stretch([shard]) for shard in range(len(corpus.shards))]
    tallies, contexts = [], []
    for shard, (tally, places) in enumerate(runner.map(scan, stretches, "Looking up words")):
        tallies.append(tally)
        contexts.append(places.with_columns(shard=pl.lit(shard)))
        if len(contexts) == _MERGE_EVERY:
            contexts = [_spread(pl.concat(contexts), context_count)]

    spelled, symbols = pl.Series(words, dtype=pl.String), pl.Series(alphabet.spellings)
    merged = runner.map_here(partial(_commonest, tallies=tallies, most=most_neighbours), range(buckets), None)
    neighbours = pl.concat(merged).sort("row", maintain_order=True)
    places = _spread(pl.concat(contexts), context_count).sort("shard", "start")
    before, after = context_of(corpus, places, with_copies=False)
    return Surroundings(
        neighbours.select(
            pl.lit(spelled).gather("row").alias("word"),
            "side",
            pl.when(pl.col("id") >= FIRST_MARK).then(pl.lit(symbols).gather("id")).alias("neighbour"),
            "count",
        ),
        pl.DataFrame({"word": spelled.gather(places["row"]), "before": before, "after": after}),
    )


def _count_longest(stretches: Sequence[Stretch], shared: Shared[WordIndex]) -> Array:
    index = shared.get()
    counts = np.zeros(len(index.prefix), np.int64)
    for stretch in stretches:
        nodes, _ = trie.longest_matches(index.edges, stretch.load(_MARGIN), index.first_matched)
        np.add.at(counts, nodes[1:-_MARGIN], 1)
    return counts


def measure_words(corpus: Corpus, runner: Runner, words: Sequence[str]) -> pl.DataFrame:
    """The figures of words that are too rare or too long to be candidates. Absent words have no row."""
    figures = survey(corpus, runner, list(dict.fromkeys(words)), 0).figures()
    splits = _splits(figures["word"], corpus.alphabet)
    parts = WordIndex.of(pl.concat(splits["left", "right"]).to_list(), corpus.alphabet)
    counts = parts.counts(corpus, runner).reshape(2, -1)
    splits = splits.with_columns(left_count=counts[0], right_count=counts[1]).filter(counts.min(axis=0) > 0)
    splits = splits.join(figures, on="word")
    count, left, right = (splits[name].to_numpy() for name in ("count", "left_count", "right_count"))
    bits = cohesion_of(count, left, right, corpus.unit_count)
    weakest = splits.with_columns(cohesion=bits).sort("cohesion", "left").unique("word", keep="first")
    return figures.join(
        weakest.select("word", "cohesion", "left", "right", "left_count", "right_count"), on="word", how="left"
    ).with_columns(pl.col("cohesion").fill_null(0), freedom=pl.min_horizontal("left_entropy", "right_entropy"))


def _splits(words: pl.Series, alphabet: Alphabet) -> pl.DataFrame:
    """word, left and right, for each way to cut a word in two."""
    ids = alphabet.encode_lines(words.to_list())
    ends, cuts = np.flatnonzero(ids == LINE), np.flatnonzero((ids != LINE) & (np.roll(ids, 1) != LINE))
    rows = np.searchsorted(ends, cuts)
    starts = np.append(0, ends + 1)[rows]
    splits = pl.DataFrame({"word": words.gather(rows), "left": spell_places(ids, starts, cuts - starts, alphabet)})
    return splits.with_columns(right=pl.col("word").str.slice(pl.col("left").str.len_chars()))


def context_of(corpus: Corpus, places: pl.DataFrame, with_copies: bool) -> tuple[pl.Series, pl.Series]:
    """The text before and after each of `places`, whose columns are shard, start and length."""
    parts = [pl.DataFrame(schema={"order": pl.UInt32, "before": pl.String, "after": pl.String})]
    for (shard,), rows in places.with_row_index("order").group_by("shard"):
        ids = corpus.shards[shard].load(with_copies, as_written=True)
        starts, lengths = (rows[name].cast(pl.Int64).to_numpy(writable=True) for name in ("start", "length"))
        lines = corpus.alphabet.decode_lines(_context_lines(ids, starts, lengths))
        parts.append(rows.select("order", before=lines.gather_every(2), after=lines.gather_every(2, 1)))
    contexts = pl.concat(parts).sort("order")
    return contexts["before"].str.strip_chars_start(), contexts["after"].str.strip_chars_end()


def lots(shard: int | Array, positions: Array) -> Array:
    """For sampling: a number from 0 to 1 for each place, which looks random and is the same on every run."""
    digest = ((np.asarray(shard, np.int64) << 32) + positions) * 0x2545F4914F6CDD1D
    return np.asarray((((digest ^ digest >> 32) * 0x2545F4914F6CDD1D >> 33) & (2**30 - 1)) / 2**30, np.float32)


def spell_places(ids: Array, starts: Array, sizes: Array, alphabet: Alphabet) -> pl.Series:
    spans = sizes.astype(np.int64) + 1
    ends = np.cumsum(spans)
    lines = ids.take(np.repeat(starts - ends + spans, spans) + np.arange(spans.sum()), mode="clip").astype(np.uint32)
    lines[ends - 1] = LINE
    return alphabet.decode_lines(lines)


def _commonest(bucket: int, tallies: list[_Tally], most: int) -> pl.DataFrame:
    """row, side, id and count for the words of one bucket, each side's commonest neighbours first."""
    cells = np.concatenate([stored.rows(*starts[bucket : bucket + 2]) for stored, starts in tallies])
    keys, places = np.unique(cells[:, 0] % 2**_BUCKET_SHIFT, return_inverse=True)
    counts, sides = np.bincount(places, cells[:, 1]).astype(np.int64), keys >> _SIDE_SHIFT
    order = np.lexsort((-counts, sides))
    kept = order[np.arange(len(keys)) - np.searchsorted(sides, sides) < most]
    columns = {"row": keys >> _ROW_SHIFT, "side": (sides % 2).astype(np.int8), "id": keys % 2**_SIDE_SHIFT}
    return pl.DataFrame({name: values[kept] for name, values in (columns | {"count": counts}).items()})


def _spread(places: pl.DataFrame, count: int) -> pl.DataFrame:
    """A few places for each word, from all over the text, and the same few on every run."""
    shuffled = places.sort(pl.lit(lots(places["shard"].to_numpy(), places["start"].to_numpy())), "shard", "start")
    return shuffled.filter(pl.int_range(pl.len()).over("row") < count)


def _scan(
    stretch: Stretch, index: WordIndex, context_count: int, buckets: int, store: Store
) -> tuple[_Tally, pl.DataFrame]:
    ids = stretch.load(_MARGIN)
    rows, starts, sizes = index.places(ids, range(1, len(ids) - _MARGIN))
    words = (rows % buckets).astype(np.int64) << _BUCKET_SHIFT | rows.astype(np.int64) << _ROW_SHIFT
    sides = [
        words | side << _SIDE_SHIFT | np.maximum(ids[beside], FIRST_MARK - 1)
        for side, beside in ((LEFT, starts - 1), (RIGHT, starts + sizes))
    ]
    cells = np.column_stack(np.unique(np.concatenate(sides), return_counts=True))
    tally = store.put(cells), np.searchsorted(cells[:, 0] >> _BUCKET_SHIFT, np.arange(buckets + 1))
    places = pl.DataFrame({"row": rows, "start": starts - 1, "length": sizes})
    stride = (pl.len() // max(context_count, 1)).clip(1)
    evenly = (pl.int_range(pl.len()) % stride == 0).over("row")
    return tally, places.filter(evenly) if context_count else places.clear()


@kernel
def _add_to_prefixes(counts: Array, prefix: Array) -> None:
    for node in range(len(prefix) - 1, 0, -1):
        counts[prefix[node]] += counts[node]


@kernel
def _places(
    nodes: Array, lengths: Array, prefix: Array, row_of_node: Array, first: int, stop: int
) -> tuple[Array, Array, Array]:
    room = 0
    for start in range(first, stop):
        room += lengths[start]
    rows, starts, sizes = np.empty(room, np.int32), np.empty(room, np.int64), np.empty(room, np.uint8)
    found = 0
    for start in range(first, stop):
        node = nodes[start]
        for length in range(lengths[start], 0, -1):
            if row_of_node[node] >= 0:
                rows[found], starts[found], sizes[found] = row_of_node[node], start, length
                found += 1
            node = prefix[node]
    return rows[:found], starts[:found], sizes[:found]


@kernel
def _context_lines(ids: Array, starts: Array, lengths: Array) -> Array:
    """Two lines for each place: what precedes it on its line, and what follows."""
    lines = np.zeros(len(starts) * 2 * (CONTEXT + 1), np.uint32)
    end = 0
    for place in range(len(starts)):
        first = start = starts[place]
        while first > max(0, start - CONTEXT) and ids[first - 1] != LINE:
            first -= 1
        last = stop = start + lengths[place]
        while last < min(len(ids), stop + CONTEXT) and ids[last] != LINE:
            last += 1
        for low, high in ((first, start), (stop, last)):
            for at in range(low, high):
                lines[end] = ids[at]
                end += not (at > low and ids[at] == ids[at - 1] == SPACE)
            lines[end] = LINE
            end += 1
    return lines[:end]
