"""The pool of terms."""

from dataclasses import dataclass, replace
from typing import Any, ClassVar, Self

import polars as pl

from chengci.encode.units import keys
from chengci.lexicon.pool import IS_EXCLUDED, IS_INCLUDED, SCHEMA, Pool
from chengci.models.terms.judging import MAY_TAKE_A_TYPE, types_by_spelling
from chengci.models.terms.own_types import with_own_types
from chengci.models.terms.review import reviewed_confidence
from chengci.options.thresholds import TYPES
from chengci.segmentation.vocabulary import Vocabulary

#: Confidence times a slowly rising function of the uses: a sure term comes before a doubtful one that is commoner.
SCORE = pl.col("confidence") * (pl.col("uses") - 0.5).clip(1.25).log(2)


@dataclass(frozen=True, eq=False, kw_only=True)
class Terms(Pool):
    noun = "term"
    revised_by = frozenset(["include", "exclude", "review"])
    #: `judged_type` is the type before any review, and `neighbours` has a number for each word that was seen beside it.
    schema: ClassVar[dict[str, Any]] = SCHEMA | {"judged_type": pl.String, "neighbours": pl.List(pl.UInt16)}

    def revised(self) -> Self:
        # A fixed order, since the examples are spaced along it.
        rows = self.rows.sort("word").with_columns(
            pl.col("parts").fill_null(pl.col("word")), confidence="prior", type=pl.coalesce("judged_type", "type")
        )
        if len(untyped := rows["type"].is_null().arg_true()):
            rows = rows.with_columns(rows["type"].scatter(untyped, types_by_spelling(rows["word"].gather(untyped))))
        rows, judged = rows.with_columns(judged_type="type"), rows["prior"].is_not_null().arg_true()
        accepted, rejected = rows.select(accepted=IS_INCLUDED, rejected=IS_EXCLUDED)[judged]
        if (accepted | rejected).any():
            learned = reviewed_confidence(rows[judged], accepted.to_numpy(), rejected.to_numpy())
            rows = rows.with_columns(rows["confidence"].scatter(judged, learned))
        if len(judged) and not rows["given_type"].drop_nulls().is_in(TYPES).all():
            likely = (rows["given_type"].is_not_null() | (rows["confidence"] >= MAY_TAKE_A_TYPE)).arg_true()
            types = with_own_types(rows[likely].with_columns(pl.col("prior", "count", "uses").fill_null(1)))
            rows = rows.with_columns(rows["type"].scatter(likely, types))
        confidence = pl.when(IS_INCLUDED).then(1.0).otherwise("confidence")
        return replace(
            self,
            rows=rows.with_columns(confidence=confidence, type=pl.coalesce("given_type", "type")).with_columns(
                score=SCORE
            ),
        )


def vocabulary_with(terms: pl.DataFrame, words: Vocabulary, unit_count: int) -> Vocabulary:
    """A term weighs its share of the text, and always more than its parts do together."""
    terms = terms.filter(pl.col("word").str.len_chars() > 1)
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
    return replace(words, words=merged.drop("key"))
