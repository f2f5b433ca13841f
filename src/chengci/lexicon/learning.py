"""From a corpus to a lexicon: measure, judge, and spell out the rows worth keeping."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import polars as pl

from chengci.encode.corpus import Corpus
from chengci.encode.units import keys
from chengci.errors import ChengciError, spelled
from chengci.lexicon import privacy
from chengci.lexicon.contents import Contents
from chengci.lexicon.pool import Lists, Origin, Pool, check_types, missing_from
from chengci.lexicon.terms import Terms
from chengci.lexicon.words import CLASSIC_SCORE, Words
from chengci.measure import engine, occurrences
from chengci.measure.candidates import LEFT, RIGHT, Candidates
from chengci.measure.distribution import AXES, Distribution
from chengci.measure.spellings import commonest_spellings
from chengci.models.terms.judging import judge_terms
from chengci.models.terms.mentions import Tagging, read_mentions
from chengci.models.terms.nesting import TERM_CONFIDENCE
from chengci.models.terms.strings import Strings, gather_strings
from chengci.models.words.verdict import Verdict, judge
from chengci.options.lexicon import Settings
from chengci.progress import counted, log, report_progress
from chengci.run.kernel import Array
from chengci.run.runner import Runner
from chengci.segmentation.vocabulary import Vocabulary

DEFAULT_MAX_LENGTH = {"auto": 8, "classic": 5}
MIN_CONFIDENCE = 0.5
#: In a paragraph or two, even a name has little evidence.
SHORT_TEXT, SHORT_TEXT_CONFIDENCE = 500, 0.25
#: Unlisted rows down to this confidence stay in the pool, so that a filter can bring them back.
POOL_CONFIDENCE, TERM_POOL_CONFIDENCE = 0.1, 0.02
TERM_LENGTH = 24
#: In a text of this many characters, two words meet twice by chance too often.
_LONG_TEXT = 100_000
#: The tagger reads all of a text of up to so many characters, and half as many of a longer one.
_READ_WHOLE, _READ_WHOLE_TO_COMPARE = 2_000_000, 300_000
_VERY_LARGE = 8_000_000
#: A word that bursts in one period may be rare overall, so the count chosen from the corpus size is capped.
_MOST_MIN_COUNT_TO_COMPARE = 10


@dataclass(frozen=True)
class Plan:
    """What shapes a lexicon: the options, and the word lists that they name. Faults show before any reading."""

    settings: Settings
    max_length: int
    max_term_length: int
    lists: Lists
    has_terms: bool = False
    types: tuple[str, ...] = ()
    #: For comparing periods or groups, which need rarer words, and no names that are seen once.
    is_to_compare: bool = False

    @classmethod
    def of(cls, settings: Settings) -> "Plan":
        if not settings.is_judged:
            if settings.min_confidence is not None or settings.sort == "confidence":
                raise ChengciError(
                    f"the classic method has no confidence: leave out {spelled('method', 'classic')} to use it"
                )
            settings = replace(settings, min_cohesion=settings.min_cohesion or 0.0)
        max_length = settings.max_length or DEFAULT_MAX_LENGTH[settings.method]
        lengths = max_length, settings.max_length or TERM_LENGTH
        return cls(replace(settings, max_length=max_length), *lengths, Lists.read(settings, settings.script))

    def with_terms(self, types: tuple[str, ...] = ()) -> "Plan":
        """The classic method finds none."""
        return replace(self, has_terms=self.settings.is_judged, types=types)

    def for_terms(self, types: tuple[str, ...] = ()) -> "Plan":
        """For a command that is of no use without them."""
        if not self.settings.is_judged:
            raise ChengciError(f"the classic method finds no terms: leave out {spelled('method', 'classic')}")
        check_types(types, self.lists.decisions("term")["given_type"])
        return self.with_terms(types)

    def min_count(self, corpus: Corpus) -> int:
        usual = engine.default_min_count(corpus.unit_count)
        return self.settings.min_count or (min(usual, _MOST_MIN_COUNT_TO_COMPARE) if self.is_to_compare else usual)

    def tagged_share(self, corpus: Corpus) -> float:
        """Of the corpus, what the tagger reads. Only where it reads all are names listed that occur once."""
        most = _READ_WHOLE_TO_COMPARE if self.is_to_compare else _READ_WHOLE
        if corpus.unit_count <= most or self.settings.min_count == 1:
            return 1
        # In a very large text, what is listed repeats so often that the corpus says more of it than a sample can.
        sample = max(min(most / 2, most / 2 * _VERY_LARGE / corpus.unit_count), _READ_WHOLE_TO_COMPARE / 2)
        return sample / corpus.unit_count


def learn(corpus: Corpus, runner: Runner, plan: Plan, asked: Sequence[str] = ()) -> Contents:
    """The pools also keep the figures of the `asked` strings, however hopeless."""
    log.info("read %s", counted(corpus.unit_count, "character"))
    tagging = start_tagging(corpus, runner, plan) if plan.has_terms else None
    words = learn_words(corpus, runner, plan, asked)
    runner.release_freed()
    contents = Contents(words, _learn_terms(words, tagging, corpus, runner, plan, asked) if tagging else None)
    runner.release_freed()
    _announce(contents.main)
    return contents


def learn_words(corpus: Corpus, runner: Runner, plan: Plan, asked: Sequence[str] = ()) -> Words:
    candidates, verdict = _judged_candidates(corpus, runner, plan)
    report_progress("Listing", None)
    settings = replace(plan.settings, min_count=plan.settings.min_count or candidates.min_count)
    floors: dict[str, float] = {"min_count": candidates.min_count}
    is_candidate = verdict.is_eligible if verdict else candidates.length > 1
    nodes = np.flatnonzero(is_candidate)
    distribution = Distribution.of(candidates.count[nodes], candidates.cohesion[nodes], candidates.freedom(nodes))
    origin, fields = Origin(privacy.bare_names(corpus.names), candidates.total, len(nodes), floors, distribution), {}
    if verdict:
        least = _default_confidence(candidates.total) if settings.min_confidence is None else settings.min_confidence
        settings = replace(settings, min_confidence=least)
        floors["min_confidence"] = min(POOL_CONFIDENCE, least)
        nodes = np.flatnonzero(is_candidate & (verdict.in_lattice | (verdict.confidence >= floors["min_confidence"])))
        fields["units"] = _units(candidates, verdict)
    if len(found := candidates.find(asked)):
        fields["asked"] = word_rows(candidates, verdict, found[found > 0]).rename({"prior": "confidence"}, strict=False)
    rows = word_rows(candidates, verdict, nodes)
    rows = _with_included(rows, plan.lists.wanted("word"), corpus, runner)
    rows = rows.with_columns(commonest_spellings(rows["word"], corpus, runner))
    excluded = plan.lists.get("exclude")
    options = privacy.shareable_options(vars(settings), excluded)
    return Words.of(rows, plan.lists, options=options, origin=origin, excluded=excluded, **fields).revised()


def _judged_candidates(corpus: Corpus, runner: Runner, plan: Plan) -> tuple[Candidates, Verdict | None]:
    if not plan.settings.is_judged:
        return engine.measure(corpus, runner, plan.max_length, plan.min_count(corpus)), None
    # The networks judge a word against longer and rarer strings, whether or not those will be listed.
    min_count = min(plan.min_count(corpus), engine.default_min_count(corpus.unit_count))
    candidates = engine.measure(corpus, runner, max(plan.max_length, DEFAULT_MAX_LENGTH["auto"]), min_count)
    included = candidates.find(plan.lists.wanted("word").to_list())
    return candidates, judge(candidates, corpus, runner, plan.max_length, included)


def word_rows(candidates: Candidates, verdict: Verdict | None, nodes: Array) -> pl.DataFrame:
    rows = pl.DataFrame(
        {
            "word": candidates.spell(nodes),
            "count": candidates.count[nodes],
            "cohesion": candidates.cohesion[nodes],
            "freedom": candidates.freedom(nodes),
            "left_entropy": candidates.entropy[nodes, LEFT],
            "right_entropy": candidates.entropy[nodes, RIGHT],
        }
    )
    if not verdict:
        return rows.with_columns(score=CLASSIC_SCORE)
    uses, posts = (np.rint(each[nodes]).astype(np.int64) for each in (verdict.uses, verdict.posts))
    prior = verdict.confidence[nodes].astype(float)
    return rows.with_columns(uses=uses, posts=posts, prior=prior, weight=verdict.weight[nodes])


def _default_confidence(unit_count: int) -> float:
    if unit_count >= SHORT_TEXT:
        return MIN_CONFIDENCE
    chosen = spelled("min_confidence", SHORT_TEXT_CONFIDENCE)
    log.info("the text is too short to be sure of its words; chose %s", chosen)
    return SHORT_TEXT_CONFIDENCE


def _units(candidates: Candidates, verdict: Verdict) -> pl.DataFrame:
    nodes = np.flatnonzero((candidates.length == 1) & (candidates.count > 0))
    units = word_rows(candidates, verdict, nodes).select("word", "count", "uses", "weight")
    return units.with_columns(opening=verdict.pair[nodes, 0], closing=verdict.pair[nodes, 1])


def _with_included(rows: pl.DataFrame, included: pl.Series, corpus: Corpus, runner: Runner) -> pl.DataFrame:
    """Add the included words that the rows lack, measuring those that are no candidates.

    One that the text lacks has a count of 0. It is not listed, but segmenters and exports keep it whole.
    """
    if not (missing := missing_from(rows, included).to_list()):
        return rows
    measured = occurrences.measure_words(corpus, runner, missing)
    if absent := sorted(set(missing) - set(measured["word"])):
        log.warning("the text lacks %s that you named, such as %s", counted(len(absent), "word"), absent[0])
    count = pl.col("count")
    measured = measured.with_columns(uses=count, posts=count, prior=1.0, weight=count / corpus.unit_count)
    measured = measured.with_columns(score=CLASSIC_SCORE)
    # A term that was only measured has no figure of a judge's.
    shared = [
        name for name in rows.columns if name in measured.columns and (name != "prior" or "type" not in rows.columns)
    ]
    measured = measured.select(shared).cast({name: rows.schema[name] for name in shared})
    unseen = pl.DataFrame({"word": absent}, {"word": pl.String}).with_columns(count=pl.lit(0, rows.schema["count"]))
    return pl.concat([rows, measured.sort("word"), unseen], how="diagonal")


def start_tagging(corpus: Corpus, runner: Runner, plan: Plan) -> Tagging:
    return runner.aside(partial(read_mentions, corpus, runner, plan.tagged_share(corpus)))


def term_strings(words: Words, tagging: Tagging, corpus: Corpus, runner: Runner, plan: Plan) -> Strings:
    """As for words, rarer and longer strings than will be listed are counted, to judge the others against."""
    usual = max(words.origin.floors["min_count"], 3 if corpus.unit_count > _LONG_TEXT else 2)
    min_count = max(2, int(min(usual, plan.settings.min_count or usual)))
    # A word that is seldom used is in no run, and would only swell the alphabet.
    vocabulary = Vocabulary(words.rows.filter(pl.col("uses") >= min_count // 2).select("word", "weight"), words.units)
    max_length = max(plan.max_term_length, TERM_LENGTH)
    return gather_strings(corpus, runner, vocabulary, tagging, max_length, min_count, plan.tagged_share(corpus))


def _learn_terms(
    words: Words, tagging: Tagging, corpus: Corpus, runner: Runner, plan: Plan, asked: Sequence[str]
) -> Terms:
    if (share := plan.tagged_share(corpus)) == 1:
        log.info("the tagger reads every sentence, so a name is found from one mention")
    else:
        advice = f"; {spelled('min_count', 1)} reads all, and lists names that occur once" * (not plan.is_to_compare)
        log.info("the tagger reads a sample of %.1f%% of the sentences%s", 100 * share, advice)
    strings = term_strings(words, tagging, corpus, runner, plan)
    judged, min_count = judge_terms(strings, words.rows, runner), strings.min_count
    del strings
    report_progress("Listing", None)
    given, included = plan.settings, pl.concat([plan.lists.get("include"), plan.lists.decisions("term")["word"]])
    least = TERM_CONFIDENCE if given.min_confidence is None else given.min_confidence
    floors = {"min_count": min_count, "min_confidence": min(TERM_POOL_CONFIDENCE, least)}
    is_possible = (pl.col("prior") >= floors["min_confidence"]) & (pl.col("length") <= plan.max_term_length)
    rows = judged.filter(is_possible | _is_among(judged["word"], included))
    rows = _respelled(rows, commonest_spellings(rows["word"], corpus, runner))
    absent = words.rows.filter(count=0)["word"]
    wanted = plan.lists.wanted("term")
    rows = _with_included(rows, wanted.filter(~wanted.is_in(absent.implode())), corpus, runner)
    unseen = absent.filter(absent.is_in(wanted.implode())).to_frame().with_columns(count=0)
    rows = pl.concat([rows, unseen], how="diagonal_relaxed")
    options = {"min_count": given.min_count or min_count, "min_confidence": least, "max_length": plan.max_term_length}
    distribution = Distribution.of(*(judged.drop_nulls(AXES)[name].to_numpy() for name in AXES))
    return Terms.of(
        rows,
        plan.lists,
        options=words.options | options | {"type": plan.types},
        origin=replace(words.origin, candidates=judged.height, floors=floors, distribution=distribution),
        excluded=words.excluded,
        asked=judged.filter(_is_among(judged["word"], pl.Series(asked))).rename({"prior": "confidence"}),
    ).revised()


def _is_among(words: pl.Series, others: pl.Series) -> pl.Series | bool:
    return len(others) > 0 and keys(words).is_in(keys(others).implode())


def _respelled(rows: pl.DataFrame, words: pl.Series) -> pl.DataFrame:
    """The parts follow the words into another letter case."""
    changed = (rows["word"] != words).arg_true()

    def in_case_of(word: str, parts: str) -> str:
        letters = iter(word.replace(" ", ""))
        return "".join(each if each == " " else next(letters, each) for each in parts)

    parts = pl.Series(map(in_case_of, words.gather(changed), rows["parts"].gather(changed)), dtype=pl.String)
    return rows.with_columns(word=words, parts=rows["parts"].scatter(changed, parts))


def _announce(pool: Pool) -> None:
    """Say how many rows are listed or, if none, which option removed how many."""
    origin, least, nothing = pool.origin, spelled("min_count", pool.options["min_count"]), f"no {pool.noun}s"
    candidates = counted(origin.candidates, "candidate")
    if len(pool.order):
        log.info("listed %s of %s, at %s", pool.counted(), candidates, least)
    elif pool.options["max_length"] == 1:
        cause = spelled("max_length", 1)
        log.warning("%s: %s removed every candidate, as listed words have two or more units", nothing, cause)
    elif not origin.candidates:
        reason = f"no string of two or more of the {counted(origin.units, 'character')} occurs that often"
        log.warning("%s: %s removed every candidate, as %s", nothing, least, reason)
    else:
        removed = pool.removed()
        if "min_confidence" in removed:
            removed["min_confidence"] += max(0, origin.candidates - pool.rows.height)
        causes = ", ".join(f"{pool.spelled(option)} removed {number:,}" for option, number in removed.items() if number)
        log.warning("%s: of %s, %s", nothing, candidates, causes)
