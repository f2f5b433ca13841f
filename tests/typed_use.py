"""A user's code, for mypy alone. Each `ignore` marks a mistake, and is itself an error if mypy misses that."""

from pathlib import Path
from typing import assert_type

import polars as pl

import chengci


def right(corpus: Path) -> None:
    lexicon = chengci.discover(corpus, min_count=3, memory="2G", known=[corpus, "词"], output="words.tsv")
    assert_type(lexicon.filter(top=3), chengci.Lexicon)
    assert_type(chengci.segment("文本", lexicon=lexicon), list[str])
    assert_type(chengci.segment(["文本"]), list[list[str]])
    assert_type(chengci.segment(corpus), list[list[str]])
    assert_type(chengci.segment(corpus, output="cut.txt"), None)
    assert_type(lexicon.segment("文本"), list[str])
    assert_type(chengci.trends(pl.DataFrame(), since="2024-05-31"), pl.DataFrame)


def wrong(lexicon: chengci.Lexicon) -> None:
    chengci.discover("文本", mincount=3)  # type: ignore[call-arg]
    chengci.discover("文本", min_count="3")  # type: ignore[arg-type]
    chengci.explain("词", "文本", method="neural")  # type: ignore[call-overload]
    chengci.segment("文本", metod="auto")  # type: ignore[call-overload]
    chengci.trends("文本", sort="count")  # type: ignore[call-arg]
    lexicon.filter(sort="length")  # type: ignore[arg-type]
