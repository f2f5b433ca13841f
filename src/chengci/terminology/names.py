"""Second thoughts on names: titles of address are dropped, 《》 are trusted, and like names agree on a type."""

import numpy as np
import polars as pl

from chengci.measure.candidates import LEFT, RIGHT
from chengci.options.thresholds import TYPES
from chengci.run.kernel import Array
from chengci.terminology.cues import TITLED
from chengci.terminology.evidence import softmax
from chengci.terminology.surroundings import Sample, sum_by

_PERSON, _NAME_TYPES = TYPES.index("person"), TYPES.index("organization") + 1
_DETERMINED, _GOVERNED = "^[那这](..+)$", "^(?:现任|担任|[任在到据对从和与是由把被见])(..+)$"
#: Where this many strings are a determiner and a noun, so are 那怪 and 众僧. Elsewhere 那英 is a name.
_MANY_DETERMINED, _SHORT_DETERMINED = 8, "^[那这众].$"
_SPEECH = "道 曰 笑道 说道 问道 說道 問道".split()
#: A speaker speaks this often, and in this share of its occurrences. 冷笑 in 冷笑道 has too low a chance to gain.
_FEWEST_SPEECHES, _SPEECH_SHARE, _MAYBE_PERSON, _SPEAKER_ODDS = 5, 0.15, 0.15, 10
_SELDOM_MARKED, _MOSTLY_MARKED = 0.1, 0.6
#: A string takes part in the vote from this chance of being a name on.
_LIKELY_NAME = 0.2
#: A neighbour is taken to have met this many usual names besides.
_USUAL_NAMES = 2
#: The vote has half its sway where there are this many names.
_FEW_NAMES = 100
_ROUNDS, _SWAY = 3, 1.25


def prefer_bare_names(strings: pl.Series, kinds: Array, chances: Array) -> None:
    """裴望舒老师 is no term, but it is evidence for 裴望舒. 王老师 stays, since 王 alone names nobody."""
    rows = strings.alias("name").to_frame().with_row_index("row")
    titled = rows.select(titled="row", name=pl.col("name").str.extract(TITLED)).join(rows, on="name").sort("titled")
    for whole, name in titled.select("titled", "row").iter_rows():
        if kinds[name, _PERSON] > 0.5:
            doubt = min(chances[whole, -1], chances[name, -1])
            chances[[whole, name]] = 0
            chances[whole, -1], chances[name, -1], chances[name, _PERSON] = 1, doubt, 1 - doubt


def drop_phrases(strings: pl.Series, uses: Array, chances: Array) -> None:
    """那国王 speaks and acts as a person does, and 到杭州 is mostly a place, but neither is a name."""
    is_name = chances[:, :_NAME_TYPES].sum(axis=1) > 0.5
    no_term = np.eye(len(TYPES) + 1)[-1]
    rows = pl.DataFrame({"word": strings, "uses": uses, "is_name": is_name}).with_row_index("row")
    for pattern, needs_name in ((_DETERMINED, False), (_GOVERNED, True)):
        rests = rows.select("row", whole="uses", word=pl.col("word").str.extract(pattern)).drop_nulls()
        is_free = (pl.col("uses") > 1.5 * pl.col("whole")) & (pl.col("is_name") | (not needs_name))
        chances[rests.join(rows.drop("row"), on="word").filter(is_free)["row"].to_numpy()] = no_term
    if (is_name & strings.str.contains(_DETERMINED).to_numpy()).sum() >= _MANY_DETERMINED:
        chances[strings.str.contains(_SHORT_DETERMINED).to_numpy()] = no_term


def trust_speakers(sample: Sample, words: pl.Series, first_unit: int, chances: Array) -> None:
    """行者 is an everyday word too, but in a novel where it often opens a clause and then speaks, it is a name."""
    speaks = words.is_in(_SPEECH).to_numpy()[sample.neighbours[:, RIGHT]] & (sample.neighbours[:, LEFT] < first_unit)
    seen, spoken = (np.bincount(sample.rows, weights, len(chances)) for weights in (None, speaks))
    is_speaker = (spoken >= _FEWEST_SPEECHES) & (spoken > _SPEECH_SHARE * seen) & (chances[:, _PERSON] > _MAYBE_PERSON)
    chances[is_speaker, _PERSON] *= _SPEAKER_ODDS
    chances[is_speaker] /= chances[is_speaker].sum(axis=1, keepdims=True)


def trust_title_marks(title_shares: Array, chances: Array) -> None:
    """What mostly stands inside 《》 is a work, however it is spelled."""
    sure = ((title_shares - _SELDOM_MARKED) / (_MOSTLY_MARKED - _SELDOM_MARKED)).clip(0, 0.98).astype(np.float32)
    chances *= 1 - sure[:, None]
    chances[:, TYPES.index("work")] += sure


def agree_on_types(chances: Array, sample: Sample, word_count: int) -> None:
    """In football news, 罗马 stands beside 主场 and 客场 as other clubs do, and so it is an organization.

    Each round is naive Bayes over a name's neighbours, fitted on the other names of this corpus.
    """
    is_name = chances[:, :_NAME_TYPES].sum(axis=1) >= _LIKELY_NAME
    if not is_name.any():
        return
    judged = chances[is_name, :_NAME_TYPES]
    own = is_name[sample.rows]
    names = Sample(
        (np.cumsum(is_name, dtype=np.int32) - 1)[sample.rows[own]], sample.neighbours[own], sample.rivals[:0]
    )
    pairs, votes = [names.pairs(side) for side in (LEFT, RIGHT)], judged
    sway = _SWAY * len(judged) / (len(judged) + _FEW_NAMES)
    for _ in range(_ROUNDS):
        usual, scores = (votes.sum(axis=0) + 1) / (votes.sum() + _NAME_TYPES), np.log(judged + 1e-6)
        for rows, words in pairs:
            others = (sum_by(words, rows, votes, word_count)[words] - votes[rows]).clip(0) + _USUAL_NAMES * usual
            ratios = np.log(others / others.sum(axis=1, keepdims=True) / usual)
            total = sum_by(rows, np.arange(len(rows), dtype=np.int32), ratios, len(votes))
            # Neighbours are far from independent, so many count only by their root.
            scores += sway * total / np.sqrt(np.bincount(rows, minlength=len(votes)).clip(1))[:, None]
        votes = softmax(scores) * judged.sum(axis=1, keepdims=True)
    chances[is_name, :_NAME_TYPES] = votes
