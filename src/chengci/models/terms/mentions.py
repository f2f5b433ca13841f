"""The tagger reads the corpus, and its spans are added up by their strings."""

from collections.abc import Callable
from functools import partial
from itertools import pairwise
from typing import TypeAlias

import numpy as np
import polars as pl

from chengci.encode.alphabet import Alphabet
from chengci.encode.corpus import Corpus, Shard
from chengci.measure.occurrences import lots, spell_places
from chengci.models.tagger import points_of, shipped_tagger
from chengci.options.thresholds import TYPES
from chengci.run.kernel import Array
from chengci.run.runner import Runner
from chengci.run.store import Shared
from chengci.text.characters import LINE

#: Waits for the table of `read_mentions`.
Tagging: TypeAlias = Callable[[], pl.DataFrame]
#: Chances are added as whole numbers of these parts, so that their order does not matter.
_PARTS = 2**12
_TOKENS_AT_ONCE = 2**15
#: A name has a letter, opens with a letter or a digit, and closes with one or with a bracket or a title's mark.
_SPELLING = r"^(?:[\p{L}\p{N}][^\n\t\"《》。]*)?[\p{L}\p{N}）)！？+#]$"
_PAIRED = r"^(?:[^（(）)]|[（(][^（(）)]+[）)])+$"


def read_mentions(corpus: Corpus, runner: Runner, share: float) -> pl.DataFrame:
    """word, the expected number of its mentions as each of TYPES, and the `best` chance of any one mention."""
    read = partial(_read, shared=runner.share((corpus.alphabet, points_of(corpus.alphabet.spellings))), share=share)
    shipped_tagger().spans(points_of(["\n"]))  # Its tables are built here once, and not by every thread.
    # Several tasks to a shard, so that one short book keeps every core busy.
    parts = 4 if share == 1 else 1
    tasks = [(number, shard, part, parts) for number, shard in enumerate(corpus.shards) for part in range(parts)]
    mentions = _added(pl.concat(runner.map(read, tasks, "Reading sentences")))
    word = pl.col("word")
    is_name = word.str.contains(_SPELLING) & word.str.contains(_PAIRED) & word.str.contains(r"\p{L}")
    return mentions.filter(is_name).with_columns(pl.exclude("word").cast(pl.Float32) / _PARTS).sort("word")


def _added(mentions: pl.DataFrame) -> pl.DataFrame:
    return mentions.group_by("word").agg(pl.col(TYPES).sum(), pl.col("best").max())


def _read(task: tuple[int, Shard, int, int], shared: Shared[tuple[Alphabet, Array]], share: float) -> pl.DataFrame:
    (number, shard, part, parts), (alphabet, point_of_id) = task, shared.get()
    ids = shard.load()
    is_end = np.isin(point_of_id, [ord("\n"), ord("。")]).take(ids[:-1])
    ends = np.append(np.flatnonzero(is_end) + 1, len(ids))
    if share < 1:
        sizes = np.diff(ends, prepend=0)
        is_chosen = lots(number, ends) < share
        ids, ends = ids[np.repeat(is_chosen, sizes)], np.cumsum(sizes[is_chosen])
    found = [_mentions(piece, alphabet, point_of_id) for piece in _pieces(ids, ends)[part::parts]]
    return _added(pl.concat(found or [_mentions(ids[:0], alphabet, point_of_id)]))


def _pieces(ids: Array, ends: Array) -> list[Array]:
    """They end where sentences do, unless a sentence is longer than a piece."""
    marks = np.arange(_TOKENS_AT_ONCE, len(ids), _TOKENS_AT_ONCE)
    cuts = np.minimum(ends[np.searchsorted(ends, marks)], marks + _TOKENS_AT_ONCE // 2)
    return [ids[start:stop] for start, stop in pairwise([0, *cuts, len(ids)])]


def _mentions(ids: Array, alphabet: Alphabet, point_of_id: Array) -> pl.DataFrame:
    ids = np.append(ids, LINE)
    spans, chances = shipped_tagger().spans(point_of_id[ids])
    places, rows = np.unique(spans[:, 0].astype(np.int64) << 8 | spans[:, 1] - spans[:, 0], return_inverse=True)
    votes = np.zeros((len(places), len(TYPES)), np.int64)
    votes[rows, spans[:, 2]] = np.rint(chances * _PARTS)
    words = spell_places(ids, places >> 8, places & 0xFF, alphabet)
    return pl.DataFrame({"word": words, **dict(zip(TYPES, votes.T, strict=True)), "best": votes.sum(axis=1)})
