"""What a lexicon of terms does otherwise than one of words. Its pool holds terms, and its words are a lexicon apart."""

import polars as pl

from chengci.encode.units import keys
from chengci.lexicon.selection import is_included, mark
from chengci.segmentation.vocabulary import Vocabulary
from chengci.terminology.judging import SCORE, types_by_spelling
from chengci.terminology.review import reviewed_confidence


def reviewed(pool: pl.DataFrame) -> pl.DataFrame:
    """With the confidence and score that follow from the judge's `prior` and from the marks of the user's lists."""
    # A fixed order, since the examples are spaced along it.
    pool = pool.sort("word").with_columns(confidence="prior")
    if len(untyped := pool["type"].is_null().arg_true()):
        pool = pool.with_columns(pool["type"].scatter(untyped, types_by_spelling(pool["word"].gather(untyped))))
    judged = pool["prior"].is_not_null().arg_true()
    marks = pool[judged].with_columns(accepted=is_included(pool), rejected=mark(pool, "exclude"))
    if (marks["accepted"] | marks["rejected"]).any():
        confidence = reviewed_confidence(marks, marks["accepted"].to_numpy(), marks["rejected"].to_numpy())
        pool = pool.with_columns(pool["confidence"].scatter(judged, confidence))
    settled = pl.when(is_included(pool)).then(1.0).otherwise("confidence")
    return pool.with_columns(pl.col("parts").fill_null(pl.col("word")), confidence=settled).with_columns(score=SCORE)


def respelled(pool: pl.DataFrame, words: pl.Series) -> pl.DataFrame:
    """The parts follow the words into another letter case."""
    changed = (pool["word"] != words).arg_true()

    def in_case_of(word: str, parts: str) -> str:
        letters = iter(word.replace(" ", ""))
        return "".join(each if each == " " else next(letters, each) for each in parts)

    parts = pl.Series(map(in_case_of, words.gather(changed), pool["parts"].gather(changed)), dtype=pl.String)
    return pool.with_columns(word=words, parts=pool["parts"].scatter(changed, parts))


def vocabulary_with(terms: pl.DataFrame, words: Vocabulary, unit_count: int) -> Vocabulary:
    """A term weighs its share of the text, and always more than its parts do together."""
    known = pl.concat(table.select(key=keys(table["word"]), weight="weight") for table in (words.words, words.units))
    parts = keys(terms["parts"]).str.split(" ").alias("key").to_frame().with_row_index("row").explode("key")
    weighed = parts.join(known.unique("key", keep="first"), on="key", how="left", maintain_order="left")
    product = pl.when(pl.len() > 1).then(pl.col("weight").fill_null(0).cast(pl.Float64).product()).otherwise(0)
    together = weighed.group_by("row", maintain_order=True).agg(together=product)["together"]
    weight = pl.max_horizontal(pl.col("uses").fill_null(1) / unit_count, 2 * pl.lit(together)).cast(pl.Float32)
    rows = terms.select("word", weight=weight, is_included=pl.repeat(False, pl.len()), is_listed=True)
    both = pl.concat([words.words, rows.select(words.words.columns)])
    merged = both.group_by(keys(both["word"]).alias("key"), maintain_order=True).agg(
        pl.col("word").first(), pl.col("weight").max(), pl.col("is_included", "is_listed").any()
    )
    return Vocabulary(merged.drop("key"), words.units)
