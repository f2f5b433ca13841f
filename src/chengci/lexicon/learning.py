"""From a corpus to a lexicon: measure, judge, and spell out the words worth keeping."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl

from chengci.encode.corpus import Corpus
from chengci.errors import ChengciError
from chengci.judge.verdict import Verdict, judge
from chengci.lexicon import selection
from chengci.lexicon.lexicon import Lexicon
from chengci.lexicon.saving import Contents, Origin
from chengci.measure import engine, occurrences
from chengci.measure.candidates import LEFT, RIGHT, Candidates
from chengci.measure.distribution import Distribution
from chengci.measure.spellings import commonest_spellings
from chengci.options import FilterOptions, MethodOptions, ReadOptions, pick
from chengci.progress import counted, log, report_progress
from chengci.run.kernel import Array
from chengci.run.memory import release_freed
from chengci.run.runner import Runner

METHOD_DEFAULTS: dict[str, dict[str, Any]] = {
    "auto": {"max_length": 8},
    "classic": {"max_length": 5, "min_cohesion": 0.0},
}
MIN_CONFIDENCE = 0.5
#: In a paragraph or two, even a name has little evidence.
SHORT_TEXT, SHORT_TEXT_CONFIDENCE = 500, 0.25
#: Unlisted words down to this confidence stay in the pool, so that a filter can bring them back.
POOL_CONFIDENCE = 0.1


@dataclass(frozen=True)
class Plan:
    """The options that shape a lexicon, and the word lists that they name. Faults show before any reading."""

    options: dict[str, Any]
    lists: dict[str, pl.Series]

    @classmethod
    def of(cls, given: Mapping[str, Any]) -> "Plan":
        options: dict[str, Any] = {
            **pick(MethodOptions, given), **pick(FilterOptions, given), **pick(ReadOptions, given)
        }  # fmt: skip
        if options["method"] == "classic" and (
            options["min_confidence"] is not None or options["sort"] == "confidence"
        ):
            raise ChengciError("the classic method has no confidence: leave out --method classic to use it")
        defaults = METHOD_DEFAULTS[options["method"]]
        options |= {name: value for name, value in defaults.items() if options[name] is None}
        return cls(options, selection.read_lists(options))

    @property
    def is_judged(self) -> bool:
        return bool(self.options["method"] == "auto")


@dataclass(frozen=True)
class Study:
    """Everything that is known of every candidate."""

    candidates: Candidates
    verdict: Verdict | None

    def rows(self, nodes: Array) -> pl.DataFrame:
        candidates, verdict = self.candidates, self.verdict
        columns = {
            "word": candidates.spell(nodes),
            "count": candidates.count[nodes],
            "cohesion": candidates.cohesion[nodes],
            "freedom": candidates.freedom(nodes),
            "left_entropy": candidates.entropy[nodes, LEFT],
            "right_entropy": candidates.entropy[nodes, RIGHT],
        }
        if verdict:
            columns["uses"] = np.rint(verdict.uses[nodes]).astype(np.int64)
            columns["confidence"] = verdict.confidence[nodes].astype(float)
            columns["weight"] = verdict.weight[nodes]
        return pl.DataFrame(columns).with_columns(score=selection.score(verdict is not None))


def study(corpus: Corpus, runner: Runner, plan: Plan, most_min_count: int = 2**62) -> Study:
    min_count = plan.options["min_count"] or min(engine.default_min_count(corpus.unit_count), most_min_count)
    chosen = "" if plan.options["min_count"] else f"; chose --min-count {min_count}"
    log.info("read %s%s", counted(corpus.unit_count, "character"), chosen)
    if not plan.is_judged:
        return Study(engine.measure(corpus, runner, plan.options["max_length"], min_count), None)
    # The networks judge a word against longer and rarer strings, whether or not those will be listed.
    candidates = engine.measure(
        corpus,
        runner,
        max(plan.options["max_length"], METHOD_DEFAULTS["auto"]["max_length"]),
        min(min_count, engine.default_min_count(corpus.unit_count)),
    )
    included = candidates.find(plan.lists["include"].to_list() if "include" in plan.lists else [])
    return Study(candidates, judge(candidates, corpus, runner, plan.options["max_length"], included))


def learn(corpus: Corpus, runner: Runner, plan: Plan, most_min_count: int = 2**62) -> Lexicon:
    lexicon = compile_lexicon(study(corpus, runner, plan, most_min_count), corpus, runner, plan)
    release_freed()
    return announce(lexicon)


def compile_lexicon(found: Study, corpus: Corpus, runner: Runner, plan: Plan) -> Lexicon:
    report_progress("Listing", None)
    candidates, verdict = found.candidates, found.verdict
    options = plan.options | {"min_count": plan.options["min_count"] or candidates.min_count}
    floors: dict[str, float] = {"min_count": candidates.min_count}
    is_candidate = verdict.is_eligible if verdict else candidates.length > 1
    nodes = np.flatnonzero(is_candidate)
    distribution = Distribution.of(candidates.count[nodes], candidates.cohesion[nodes], candidates.freedom(nodes))
    origin = Origin(corpus.names, candidates.total, len(nodes), floors, distribution)
    units = {}
    if verdict:
        if options["min_confidence"] is None:
            options["min_confidence"] = _default_confidence(candidates.total)
        floors["min_confidence"] = min(POOL_CONFIDENCE, options["min_confidence"])
        nodes = np.flatnonzero(is_candidate & (verdict.in_lattice | (verdict.confidence >= floors["min_confidence"])))
        units = {"units": _units(found, verdict)}
    pool = found.rows(nodes)
    if "include" in plan.lists:
        pool = _with_included(pool, plan.lists["include"], found, corpus, runner)
    pool = pool.with_columns(commonest_spellings(pool["word"], corpus, runner))
    return Lexicon(Contents(selection.mark_lists(pool, plan.lists), options, origin=origin, **units))


def _default_confidence(unit_count: int) -> float:
    if unit_count >= SHORT_TEXT:
        return MIN_CONFIDENCE
    log.info("the text is too short to be sure of its words; chose --min-confidence %g", SHORT_TEXT_CONFIDENCE)
    return SHORT_TEXT_CONFIDENCE


def announce(lexicon: Lexicon) -> Lexicon:
    """Say how many words there are or, if none, which option removed how many."""
    origin, min_count = lexicon.origin, lexicon.options["min_count"]
    if len(lexicon):
        log.info("listed %s of %s", counted(len(lexicon), "word"), counted(origin.candidates, "candidate"))
    elif lexicon.options["max_length"] == 1:
        log.warning("no words: --max-length 1 removed every candidate, as listed words have two or more units")
    elif not origin.candidates:
        log.warning(
            "no words: --min-count %d removed every candidate, as no string of two or more of the %s occurs "
            "that often", min_count, counted(origin.units, "character"),
        )  # fmt: skip
    else:
        removed = lexicon.selection.removed()
        for option in removed:
            if option.startswith("--min-confidence"):
                removed[option] += max(0, origin.candidates - lexicon.selection.pool.height)
        causes = ", ".join(f"{option} removed {number:,}" for option, number in removed.items() if number)
        log.warning("no words: of %s, %s", counted(origin.candidates, "candidate"), causes)
    return lexicon


def _units(found: Study, verdict: Verdict) -> pl.DataFrame:
    nodes = np.flatnonzero((found.candidates.length == 1) & (found.candidates.count > 0))
    units = found.rows(nodes).select("word", "count", "uses", "weight")
    return units.with_columns(opening=verdict.pair[nodes, 0], closing=verdict.pair[nodes, 1])


def _with_included(pool: pl.DataFrame, words: pl.Series, found: Study, corpus: Corpus, runner: Runner) -> pl.DataFrame:
    """Add the included words that the pool lacks, measuring those that are no candidates."""
    missing = selection.missing_from(pool, words).to_list()
    if not missing:
        return pool
    rows = occurrences.measure_words(corpus, runner, missing)
    if absent := sorted(set(missing) - set(rows["word"])):
        log.warning(
            "%s of --include not in the text or split by punctuation, such as %s",
            counted(len(absent), "word"),
            absent[0],
        )
    rows = rows.with_columns(
        freedom=pl.min_horizontal("left_entropy", "right_entropy"),
        uses=pl.col("count"),
        confidence=1.0,
        weight=(pl.col("count") / found.candidates.total).cast(pl.Float32),
    ).with_columns(score=selection.score(found.verdict is not None))
    return pl.concat([pool, rows.select(pool.columns).cast(pool.schema).sort("word")])
