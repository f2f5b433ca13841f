"""A lexicon as the dictionary of a segmenter, search engine, input method or tokenizer."""

import json
import re
import zlib
from collections.abc import Callable
from pathlib import Path

import polars as pl

from chengci.errors import import_extra, spelled
from chengci.progress import counted, log
from chengci.read import general_dictionary

#: The sum of the frequencies in jieba's own dictionary.
_JIEBA_TOTAL = 60_101_967
#: The lexicon's words together get half as much again. A small lexicon counts as this many uses.
_JIEBA_SHARE, _LEAST_USES = 0.5, 20_000
#: Doubtful words lower jieba's accuracy; pkuseg and LTP cut out every match, even inside another word.
_MIN_CONFIDENCE = {"jieba": 0.8, "pkuseg": 0.9, "ltp": 0.9}
_word = pl.col("word")


def name_of(path: Path | str | None) -> str:
    """Rime wants `NAME.dict.yaml` to declare the name NAME."""
    return Path(path).name.removesuffix(".yaml").removesuffix(".dict") if path else "chengci"


def render(table: pl.DataFrame, format: str, name: str, min_confidence: float | None = None) -> str:
    """`table` has a word column, and any of uses, count and confidence."""
    present = [column for column in ("uses", "count") if column in table.columns]
    entries = table.select(
        "word",
        frequency=pl.coalesce(*present, pl.lit(1)).clip(1),
        confidence=pl.col("confidence").fill_null(1) if "confidence" in table.columns else pl.lit(1.0),
    ).head(table.height)
    entries = _keep(entries, ~_word.str.contains(r"[\s\p{Cc}]"), "with white space, which no dictionary can hold")
    least = _MIN_CONFIDENCE.get(format, 0) if min_confidence is None else min_confidence
    is_sure = pl.col("confidence") >= least
    if format == "jieba" and min_confidence is None:  # A doubtful word that jieba has already does no harm.
        is_sure |= pl.Series(map(general_dictionary().has_word, entries["word"]), dtype=pl.Boolean)
    entries = _keep(entries, is_sure, f"under {spelled('min_confidence', least)}")
    return _rime(entries, name) if format == "rime" else _RENDERERS[format](entries)


def _keep(entries: pl.DataFrame, condition: pl.Expr, reason: str) -> pl.DataFrame:
    left_out = entries.filter(~condition)["word"]
    if len(left_out):
        log.warning("left out %s %s, such as %s", counted(len(left_out), "word"), reason, left_out[0])
    return entries.filter(condition)


def _lines(entries: pl.DataFrame, template: str, *columns: str) -> str:
    return "".join(entries.select(pl.format(template + "\n", "word", *columns)).to_series())


def _jieba(entries: pl.DataFrame) -> str:
    """An entry replaces jieba's frequency, so it is never lower than that, nor than what keeps it whole."""
    dictionary = general_dictionary()
    entries = _keep(entries, _word.str.contains(r"^[\u4e00-\u9fd5A-Za-z0-9+#&._%-]+$"), "that jieba cannot match")
    least = pl.Series([dictionary.suggest_freq(word) for word in entries["word"]], dtype=pl.Int64)
    scaled = pl.col("frequency") * (_JIEBA_TOTAL * _JIEBA_SHARE) / pl.col("frequency").sum().clip(_LEAST_USES)
    return _lines(entries.with_columns(frequency=pl.max_horizontal(least, scaled.cast(pl.Int64))), "{} {}", "frequency")


def _ik(entries: pl.DataFrame) -> str:
    """IK lower-cases its input and makes it half-width, but not its entries."""
    entries = _keep(entries, ~_word.str.contains(r"[\p{P}\u{10000}-\u{10ffff}]"), "that IK cannot match")
    return _lines(entries.select(_word.str.normalize("NFKC").str.to_lowercase().unique(maintain_order=True)), "{}")


def _hanlp(entries: pl.DataFrame) -> str:
    return _lines(entries, "{} nz {}", "frequency")


def _plain(entries: pl.DataFrame) -> str:
    return _lines(entries, "{}")


def _rime(entries: pl.DataFrame, name: str) -> str:
    pypinyin = import_extra("pypinyin", "rime", spelled("format", "rime"))
    codes = [pypinyin.lazy_pinyin(word, errors=lambda rest: ["?"] * len(rest)) for word in entries["word"]]
    entries = entries.with_columns(code=pl.Series([" ".join(code) for code in codes], dtype=pl.String))
    entries = _keep(entries, pl.col("code").str.contains("^[a-z ]+$"), "without pinyin")
    body = _lines(entries, "{}\t{}\t{}", "code", "frequency")
    # The version follows the content, so that the same lexicon gives the same file.
    version = f"{zlib.crc32(body.encode()):08x}"
    quoted = name if re.fullmatch(r"[A-Za-z][\w.]*", name) else json.dumps(name, ensure_ascii=False)
    return f'# Rime dictionary\n---\nname: {quoted}\nversion: "{version}"\nsort: by_weight\n...\n{body}'


def _hugging_face(entries: pl.DataFrame) -> str:
    return json.dumps(entries["word"].to_list(), ensure_ascii=False, indent=0) + "\n"


_RENDERERS: dict[str, Callable[[pl.DataFrame], str]] = {
    "jieba": _jieba,
    "ik": _ik,
    "hanlp": _hanlp,
    "pkuseg": _plain,
    "ltp": _plain,
    "hf": _hugging_face,
}
