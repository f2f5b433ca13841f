"""`explain`: why a string is, or is not, a word or a term of this corpus."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import polars as pl

from chengci.encode.characters import fold_case
from chengci.encode.corpus import Corpus
from chengci.encode.units import keys, plain_spellings, word_length
from chengci.errors import spelled
from chengci.lexicon import learning
from chengci.lexicon.lexicon import Lexicon
from chengci.lexicon.selection import THRESHOLDS
from chengci.measure import occurrences
from chengci.measure.candidates import LEFT, RIGHT
from chengci.measure.spellings import commonest_spellings
from chengci.pipeline.explanation import Explanation, Explanations, Listing
from chengci.pipeline.job import Job
from chengci.read import fold_script
from chengci.segmentation.overlaps import overlapping_words

_SHOWN, _CONTEXTS = 8, 5


def explain_strings(strings: Sequence[str], job: Job, has_text: bool) -> Explanations:
    """A given lexicon is taken at its word, and the text, if there is any, only supplies neighbours and contexts."""
    settings = job.plan.settings
    words = plain_spellings([fold_script(" ".join(string.split()), settings.script) for string in strings])
    for word in words:
        word_length(word, settings.is_judged)
    if job.given is not None and not has_text:
        return Explanations(_judged(word, job.given, [], []) for word in words)

    corpus, runner = job.read(), job.runner
    words = commonest_spellings(pl.Series(words, dtype=pl.String), corpus, runner).to_list()
    measured = occurrences.measure_words(corpus, runner, list(dict.fromkeys(words)))
    measured = measured.with_columns(freedom=pl.min_horizontal("left_entropy", "right_entropy"))
    explained = {
        word: Explanation(word, Listing(False, "it does not occur in the text", {"count": 0})) for word in words
    }
    if present := measured["word"].to_list():
        lexicon, as_words, as_terms = (job.given, [], []) if job.given is not None else _learn(measured, corpus, job)
        survey = occurrences.survey(corpus, runner, present, _CONTEXTS)
        for split in measured.iter_rows(named=True):
            word, is_word = split["word"], pl.col("word") == split["word"]
            explained[word] = replace(
                _judged(word, lexicon, as_words, as_terms),
                weakest_split=[(split[side], split[f"{side}_count"]) for side in ("left", "right") if split[side]],
                left_neighbours=_neighbours(survey.neighbours.filter(is_word), LEFT),
                right_neighbours=_neighbours(survey.neighbours.filter(is_word), RIGHT),
                taken_by=overlapping_words(word, lexicon.plain.vocabulary, corpus, runner).head(_SHOWN).rows(),
                contexts=survey.contexts.filter(is_word).select("before", "after").rows(),
            )
    return Explanations(explained[word] for word in words)


def _learn(measured: pl.DataFrame, corpus: Corpus, job: Job) -> tuple[Lexicon, list[pl.DataFrame], list[pl.DataFrame]]:
    """The lexicon, and what the judges of words and of terms made of strings that its pools may lack."""
    found = learning.score_candidates(corpus, job.runner, job.plan)
    words = learning.compile_words(found, corpus, job.runner, job.plan)
    nodes = found.candidates.find(measured["word"].to_list())
    as_words = [found.rows(nodes[nodes > 0]), measured]
    del found
    if not job.plan.settings.is_judged:
        return Lexicon(words), as_words, []
    scored = learning.score_runs(words, corpus, job.runner, job.plan)
    terms = learning.compile_terms(scored, words, corpus, job.runner, job.plan)
    return Lexicon(terms), as_words, [scored.table, measured.select("word", "count")]


def _neighbours(neighbours: pl.DataFrame, side: int) -> list[Any]:
    return neighbours.filter(pl.col("side") == side).select("neighbour", "count").head(_SHOWN).rows()


def _judged(word: str, lexicon: Lexicon, as_words: list[pl.DataFrame], as_terms: list[pl.DataFrame]) -> Explanation:
    as_word = _listing(word, lexicon.plain, as_words)
    if lexicon.plain is lexicon:
        return Explanation(word, as_word)
    listed = keys(lexicon.table["word"])
    longer = lexicon.table.filter(listed.str.contains(fold_case(word), literal=True) & (listed != fold_case(word)))
    longer = longer.sort("count", descending=True, maintain_order=True, nulls_last=True).select("word", "count")
    return Explanation(word, as_word, _listing(word, lexicon, as_terms), longer_terms=longer.head(_SHOWN).rows())


def _listing(word: str, lexicon: Lexicon, others: list[pl.DataFrame]) -> Listing:
    """The pool knows most of a string, and then each of the `others` in turn."""
    rows = (table.filter(keys(table["word"]) == fold_case(word)) for table in (lexicon.selection.pool, *others))
    row = next((each.head(1) for each in rows if each.height), pl.DataFrame({"word": [word]}))
    row = row.select(column for column in row if not column.has_nulls())
    figures = {name: row[name].item() for name in lexicon.selection.columns[1:] if name in row.columns}
    if word not in lexicon:
        return Listing(False, _why_not(word, row, lexicon), figures)
    is_included = "included" in row.columns and row["included"].item()
    rank = f"number {lexicon.words.index(lexicon[word]['word']) + 1:,} of {lexicon.counted()}"
    reason = f"{spelled('include')} names it; it is" if is_included else "it passes every threshold, and is"
    return Listing(True, f"{reason} {rank}", figures)


def _why_not(word: str, row: pl.DataFrame, lexicon: Lexicon) -> str:
    length, max_length = word_length(word, mixed=True), lexicon.options.get("max_length")
    if length == 1 and not word.isascii():
        return "listed words have two or more units"
    if max_length and length > max_length:
        return f"it has {length} units, over {spelled('max_length', max_length)}"
    failed = []
    for option, passes in lexicon.selection.tests.items():
        columns = passes.meta.root_names()
        if set(columns) <= set(row.columns) and not row.select(passes).item():
            named, value = lexicon.selection.spelled(option), row[columns[0]].item()
            is_threshold = option in THRESHOLDS
            failed.append(
                f"its {columns[0]} is {value:.3g}, under {named}" if is_threshold else f"{named} leaves it out"
            )
    if failed:
        is_piece = "parts" in row.columns and row["uses"].item() == 0
        return "; ".join(["it is only a piece of longer terms"] * is_piece + failed)
    if "confidence" in row.columns and lexicon.options.get("top"):
        return f"{spelled('top', lexicon.options['top'])} leaves it out"
    if row.width == 1:
        return "the lexicon does not hold it"
    if lexicon.plain is not lexicon:
        return "as whole words it is too rare, or always has the same word beside it"
    return "it passes every threshold, but no word is spelled that way"
