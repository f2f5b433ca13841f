"""Words are counted whatever their letter case. This finds the case in which each is most often written."""

from functools import partial

import numpy as np
import polars as pl

from chengci.encode.alphabet import Alphabet
from chengci.encode.corpus import Corpus, Shard
from chengci.measure.occurrences import WordIndex, spell_places
from chengci.options import MAX_LENGTH
from chengci.run.kernel import Array
from chengci.run.runner import Runner
from chengci.run.store import Shared
from chengci.text.characters import LETTER


def commonest_spellings(words: pl.Series, corpus: Corpus, runner: Runner) -> pl.Series:
    """B站 stays B站 even where a lone b is commoner than B. A word that the text lacks is left as it is."""
    alphabet = corpus.alphabet
    rows = words.str.contains(r"\p{Cased}").arg_true()
    if not alphabet.variants or rows.is_empty():
        return words
    cased = words.gather(rows).to_list()
    varying = np.intersect1d(alphabet.encode_lines(cased), alphabet.encode_lines(alphabet.variants))
    is_sought = np.isin(np.arange(len(alphabet)), varying) & (alphabet.kinds == LETTER)
    if not (shards := [each for each in corpus.shards if is_sought[each.renumbering].any()]):
        return words
    shared = runner.share((WordIndex.of(cased, alphabet), alphabet, is_sought))
    counts = pl.concat(runner.map(partial(_count_spellings, shared=shared), shards, "Spelling"))
    totals = counts.group_by("row", "word").sum()
    best = totals.sort("count", "word", descending=[True, False]).unique("row", keep="first").sort("row")
    return words.clone().scatter(rows.gather(best["row"]), best["word"])


def _count_spellings(shard: Shard, shared: Shared[tuple[WordIndex, Alphabet, Array]]) -> pl.DataFrame:
    index, alphabet, is_sought = shared.get()
    ids = shard.load()
    near = _near(np.flatnonzero(is_sought.take(ids)), len(ids))
    rows, starts, sizes = index.places(ids[near])
    words = spell_places(shard.load(as_written=True)[near], starts, sizes, alphabet)
    return pl.DataFrame({"row": rows, "word": words}).group_by("row", "word").len("count")


def _near(runs: Array, size: int) -> Array | slice:
    """The positions that a word with one of these runs could reach. In most texts they are few."""
    if len(runs) * 2 * MAX_LENGTH > size:
        return slice(None)
    is_near = np.zeros(size, bool)
    is_near[(runs[:, None] + np.arange(-MAX_LENGTH, MAX_LENGTH + 1)).clip(0, size - 1)] = True
    return np.flatnonzero(is_near)
