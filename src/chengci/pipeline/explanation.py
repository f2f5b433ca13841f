"""`explain`: why a string is, or is not, a word of this corpus."""

from dataclasses import dataclass
from typing import Any

import polars as pl

from chengci.encode.units import plain_spellings, word_length
from chengci.errors import spelled
from chengci.lexicon.learning import compile_words, score_candidates
from chengci.lexicon.lexicon import Lexicon
from chengci.lexicon.selection import COLUMNS, THRESHOLDS
from chengci.measure import occurrences
from chengci.measure.candidates import LEFT, RIGHT
from chengci.measure.spellings import commonest_spellings
from chengci.pipeline.job import Job
from chengci.progress import counted
from chengci.read import fold_script
from chengci.segmentation.overlaps import overlapping_words

_SHOWN, _CONTEXTS = 8, 5


@dataclass(frozen=True)
class Explanation:
    """Print it, or read its parts. A neighbour of None is a boundary: white space or the edge of a document."""

    word: str
    is_listed: bool
    reason: str
    #: The lexicon's columns, as far as the string has them.
    figures: dict[str, Any]
    #: The two parts that give the least cohesion, with their counts.
    weakest_split: list[tuple[str, int]]
    left_neighbours: list[tuple[str | None, int]]
    right_neighbours: list[tuple[str | None, int]]
    #: The words used where the string occurs but is not the word.
    taken_by: list[tuple[str, int]]
    #: The text before and after some of its occurrences.
    contexts: list[tuple[str, str]]

    def __str__(self) -> str:
        def listing(pairs: list[Any], joiner: str = "  ") -> str:
            return joiner.join(f"{text or '(boundary)'} {count:,}" for text, count in pairs)

        rows = [
            (name, f"{value:,.4f}" if isinstance(value, float) else f"{value:,}")
            for name, value in self.figures.items()
        ]
        rows += [
            ("weakest split", listing(self.weakest_split, " | ")),
            ("left neighbours", listing(self.left_neighbours)),
            ("right neighbours", listing(self.right_neighbours)),
            ("taken by", listing(self.taken_by)),
        ]
        rows += [("" if at else "in context", f"{a}[{self.word}]{b}") for at, (a, b) in enumerate(self.contexts)]
        heading = f"{self.word} is {'listed' if self.is_listed else 'not listed'}: {self.reason}."
        return "\n".join([heading, *(f"  {name:<17} {value}" for name, value in rows if value)])

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        printer.text(str(self))


def explain_word(word: str, job: Job) -> Explanation:
    [word] = plain_spellings([fold_script(" ".join(word.split()), job.plan.settings.script)])
    length = word_length(word, job.plan.settings.is_judged)
    corpus, runner = job.read(), job.runner
    measured = occurrences.measure_words(corpus, runner, [word])
    if measured.is_empty():
        return Explanation(word, False, "it does not occur in the text", {"count": 0}, [], [], [], [], [])
    [word] = commonest_spellings(pl.Series([word]), corpus, runner)
    found = score_candidates(corpus, runner, job.plan)
    lexicon = Lexicon(compile_words(found, corpus, runner, job.plan))
    survey = occurrences.survey(corpus, runner, [word], _CONTEXTS)
    taken_by = overlapping_words(word, lexicon.vocabulary, corpus, runner).head(_SHOWN).rows()

    # The pool knows most, then the table of candidates; a string too rare for both has only what was looked up.
    node = found.candidates.find([word])
    sources = [
        lexicon.selection.pool.filter(pl.col("word") == word),
        found.rows(node[node > 0]),
        measured.with_columns(freedom=pl.min_horizontal("left_entropy", "right_entropy")),
    ]
    row = next(source for source in sources if source.height)
    split = measured.row(0, named=True)

    def neighbours(side: int) -> list[Any]:
        return survey.neighbours.filter(pl.col("side") == side).select("neighbour", "count").head(_SHOWN).rows()

    return Explanation(
        word,
        word in lexicon,
        _reason(row, length, lexicon),
        row.select(name for name in COLUMNS[1:] if name in row.columns).row(0, named=True),
        [(split[side], split[f"{side}_count"]) for side in ("left", "right") if split[side]],
        neighbours(LEFT),
        neighbours(RIGHT),
        taken_by,
        survey.contexts.select("before", "after").rows(),
    )


def _reason(row: pl.DataFrame, length: int, lexicon: Lexicon) -> str:
    failed = []
    for option, passes in lexicon.selection.tests.items():
        columns = passes.meta.root_names()
        if set(columns) <= set(row.columns) and not row.select(passes).item():
            named = lexicon.selection.spelled(option)
            failed.append(
                f"its {columns[0]} is {row[columns[0]].item():.3g}, under {named}"
                if option in THRESHOLDS
                else f"{named} leaves it out"
            )
    word = row["word"].item()
    if word in lexicon:
        rank = f"number {lexicon.words.index(word) + 1:,} of {counted(len(lexicon), 'word')}"
        return (
            f"{spelled('include')} names it; it is {rank}"
            if "included" in row.columns and row["included"].item()
            else f"it passes every threshold, and is {rank}"
        )
    if length == 1:
        return "listed words have two or more units"
    if length > lexicon.options["max_length"]:
        return f"it has {length} units, over {spelled('max_length', lexicon.options['max_length'])}"
    return "; ".join(failed) or "it passes every threshold, but no word is spelled that way"
