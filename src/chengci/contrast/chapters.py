"""Which chapter each line of a book is in."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from chengci.contrast.posts import Block, Posts
from chengci.text.chapters import find_chapters, is_heap
from chengci.text.headings import heading_lines

_LONGEST_OVER_MEDIAN = 20
#: In blocks.
_LARGE, _SAMPLE_STEP = 16, 8


@dataclass(frozen=True)
class Chapters:
    #: The number and title of each, and the row and source of its heading if it has one.
    headings: pl.DataFrame
    #: 0 for the text that is in no chapter.
    number_of_post: pl.Series

    @classmethod
    def of(cls, posts: Posts, pattern: str | None, each_source_apart: bool, unasked: bool = False) -> "Chapters":
        lines = posts.labels.select(row=pl.int_range(pl.len()), source=pl.col("source").cast(pl.String))

        def mark(block: Block) -> pl.DataFrame:
            return heading_lines(lines[block.rows].with_columns(block.lines()), pattern)

        def marked(blocks: list[Block]) -> pl.DataFrame:
            return pl.concat(posts.runner.map_here(mark, blocks, None))

        # A large heap of documents has very many headings, and a sample shows what it is.
        if not (unasked and len(posts.blocks) > _LARGE and is_heap(found := marked(posts.blocks[::_SAMPLE_STEP]))):
            found = marked(posts.blocks)
        headings = find_chapters(found, pattern, each_source_apart, unasked)
        return cls(headings, in_chapters(lines, headings)["number"])

    @classmethod
    def of_column(cls, values: pl.Series) -> "Chapters":
        """From a table's own column: whole numbers as they are, and other values counted in their order."""
        values = values.cast(pl.String).str.strip_chars().replace("", None)
        titles = values.drop_nulls().unique(maintain_order=True)
        numbers = titles.str.strip_suffix(".0").cast(pl.Int64, strict=False)
        headings = pl.DataFrame({"number": numbers, "title": pl.Series([None] * len(titles), dtype=pl.String)})
        if numbers.has_nulls():
            headings = pl.DataFrame({"number": range(1, len(titles) + 1), "title": titles})
        return cls(headings, values.replace_strict(titles, headings["number"], default=None))

    @property
    def make_one_book(self) -> bool:
        """Whether most lines are in chapters of a likely length. In an anthology, one chapter takes in whole books."""
        lengths = self.number_of_post.filter(self.number_of_post > 0).unique_counts().to_numpy()
        likely = lengths[lengths <= _LONGEST_OVER_MEDIAN * np.median(lengths)] if len(lengths) else lengths
        return bool(2 * likely.sum() > len(self.number_of_post))

    @property
    def titles(self) -> pl.DataFrame:
        """number, title. Books that are counted apart may give a number several titles, and then it has none."""
        title = pl.col("title")
        return self.headings.group_by("number").agg(pl.when(title.n_unique() == 1).then(title.first())).sort("number")


def in_chapters(lines: pl.DataFrame, headings: pl.DataFrame) -> pl.DataFrame:
    """Lines with a `row` and a `source`, in order, get the `number` and `title` of their chapter."""
    return lines.join_asof(headings, on="row", by="source", check_sortedness=False)
