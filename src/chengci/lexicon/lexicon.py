"""What `discover` and `terms` return."""

import html
import os
import pickle
import zlib
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from types import MappingProxyType
from typing import IO, Any, Literal, TypeAlias, TypedDict, Unpack, cast, overload

import polars as pl

from chengci.charts.chart import Chart
from chengci.charts.cloud import words_cloud
from chengci.charts.lexicon import lexicon_chart
from chengci.encode.characters import fold_case
from chengci.encode.units import keys
from chengci.errors import ChengciError, spelled
from chengci.lexicon import privacy, saving, selection, terms
from chengci.lexicon.saving import NO_WORDS, Contents, Origin
from chengci.lexicon.tokens import wanted_by
from chengci.options.dictionaries import DictionaryOptions
from chengci.options.keywords import keywords_of
from chengci.options.kinds import WordLists
from chengci.options.output import Language
from chengci.options.thresholds import TermFilterOptions
from chengci.output import dictionaries, tables
from chengci.output.files import refuse_overwriting, whole_file
from chengci.output.formats import table_format
from chengci.progress import counted
from chengci.read import fold_scripts, is_empty, read_word_table
from chengci.run.fork import refuse_forked_child
from chengci.run.kernel import Array
from chengci.segmentation.segmenter import Segmenter
from chengci.segmentation.vocabulary import Vocabulary

_SHOWN_ROWS = 15
#: An included word weighs at least as much as a common one.
_INCLUDED_WEIGHT = 1e-3

_Mode: TypeAlias = Literal["default", "search"]
_Placed: TypeAlias = tuple[str, int, int]
_Texts: TypeAlias = Iterable[str | None]


class _Tokens(TypedDict, total=False):
    mode: _Mode
    stop_words: WordLists
    drop_punctuation: bool


class Lexicon:
    """Words or terms, and their figures. It is immutable; `discover`, `terms` and `Lexicon.load` make one.

    >>> import chengci
    >>> lexicon = chengci.discover("吃葡萄不吐葡萄皮不吃葡萄倒吐葡萄皮", method="classic")
    >>> lexicon.words[0], lexicon["葡萄"]["right_entropy"]
    ('葡萄', 1.5)
    """

    def __init__(self, contents: Contents) -> None:
        self._unpacked = contents
        # Now, because a forked child could not work it out.
        self.vocabulary  # noqa: B018

    def __getstate__(self) -> dict[str, Any]:
        """A forked child cannot even unpickle a polars frame, so frames stay packed until they are needed."""
        return {"_packed": self._packed, "segmenter": self.segmenter, "_words": self._words, "_order": self._order}

    def __deepcopy__(self, memo: object) -> "Lexicon":
        """It is immutable, and scikit-learn copies its parameters for every fit."""
        return self

    @cached_property
    def _packed(self) -> bytes:
        return zlib.compress(pickle.dumps(replace(self._contents, guarded=())))

    @cached_property
    def _unpacked(self) -> Contents:
        return cast(Contents, pickle.loads(zlib.decompress(self._packed)))

    @property
    def _contents(self) -> Contents:
        refuse_forked_child()
        return self._unpacked

    @cached_property
    def selection(self) -> selection.Selection:
        return selection.select(self._contents.pool, self._contents.units, TermFilterOptions.among(self.options))

    @cached_property
    def _order(self) -> Array:
        return selection.rank(self.selection)

    @cached_property
    def _listed(self) -> pl.DataFrame:
        refuse_forked_child()
        return self.selection.table(self._order)

    @property
    def _table(self) -> pl.DataFrame:
        refuse_forked_child()
        return self._listed

    @cached_property
    def _words(self) -> list[str]:
        return self._table["word"].to_list()

    @property
    def table(self) -> pl.DataFrame:
        """The listed words, best first."""
        return self._table.clone()

    @cached_property
    def plain(self) -> "Lexicon":
        """For a lexicon of terms, that of its words. Any other is its own."""
        words = self._contents.words
        return self if words is None else Lexicon(replace(words, guarded=self._contents.guarded))

    @property
    def entries(self) -> pl.DataFrame:
        """The listed terms, and then the listed words that are not among them, unless only some types are wanted."""
        if self._contents.words is None or self.options["type"]:
            return self.table
        both = pl.concat([self._table, self.plain.table], how="diagonal")
        key = pl.lit(keys(both["word"]))
        # A doubtful term may be a sure word, and a dictionary then needs it all the same.
        return both.with_columns(pl.col("confidence").max().over(key)).filter(key.is_first_distinct())

    @property
    def words(self) -> list[str]:
        return self._words.copy()

    @property
    def options(self) -> Mapping[str, Any]:
        """The options it was made with, including those that were chosen from the corpus."""
        return MappingProxyType(self._contents.options)

    @property
    def origin(self) -> Origin:
        return self._contents.origin

    def __len__(self) -> int:
        return len(self._order)

    def __iter__(self) -> Iterator[str]:
        return iter(self._words)

    def __contains__(self, word: object) -> bool:
        return isinstance(word, str) and fold_case(word) in self._rows

    def __getitem__(self, word: str) -> dict[str, Any]:
        return self._table.row(self._rows[fold_case(word)], named=True)

    @cached_property
    def _rows(self) -> dict[str, int]:
        return {fold_case(word): row for row, word in reversed(list(enumerate(self._words)))}

    def to_pandas(self) -> Any:
        """The listed words as a pandas frame."""
        return tables.to_pandas(self._table)

    def guarding(self, files: Iterable[Path]) -> "Lexicon":
        """The same lexicon, which refuses to be written over any of `files`."""
        guarded = (*self._contents.guarded, *(file.expanduser().absolute() for file in files))
        twin = object.__new__(Lexicon)
        vars(twin).update(vars(self), _unpacked=replace(self._contents, guarded=guarded))
        vars(twin).pop("plain", None)
        return twin

    def in_script(self, script: str) -> "Lexicon":
        """The same lexicon for text of both scripts. Where two words fall together, the first stays."""
        if self.options.get("script") == script:
            return self
        pool = self._contents.pool
        pool = pool.with_columns(fold_scripts(pool["word"], script)).unique("word", keep="first", maintain_order=True)
        options = self._contents.options | {"script": script}
        words = self._contents.words and self.plain.in_script(script)._contents
        return Lexicon(replace(self._contents, pool=pool, options=options, words=words))

    def checked_target(self, path: Path | str) -> Path:
        """Refuses a file that the lexicon was learned from."""
        refuse_overwriting(self._contents.guarded, [Path(path)])
        return Path(path)

    @keywords_of(TermFilterOptions)
    def filter(self, **options: Any) -> "Lexicon":
        """The same figures under other thresholds, lists, order or length. Nothing is counted again."""
        checked = TermFilterOptions.of(options)
        changes = {name: getattr(checked, name) for name in options}
        for name, floor in self.origin.floors.items():
            if changes.get(name) is not None and changes[name] < floor:
                command = "discover" if self.plain is self else "terms"
                raise ChengciError(f"this lexicon holds nothing under {spelled(name, floor)}: run {command} again")
        lists = selection.read_lists(checked, self.options.get("script"))
        return Lexicon(self._filtered(changes, lists)).guarding(checked.files("read"))

    def _filtered(self, changes: dict[str, Any], lists: dict[str, pl.Series]) -> Contents:
        stale = [column for option, column in selection.MARKS.items() if option in changes]
        stale += selection.REVISED.values() if changes.keys() & {"new", "known", "include"} else []
        pool = self._contents.pool.drop(stale, strict=False)
        if "include" in lists:
            pool = selection.with_unmeasured(pool, lists["include"])
        pool = selection.mark_lists(pool, lists)
        excluded = lists.get("exclude", NO_WORDS) if "exclude" in changes else self._contents.excluded
        options = self._contents.options | privacy.shareable_options(changes, excluded)
        contents = replace(self._contents, pool=pool, options=options, excluded=excluded)
        if contents.words is None:
            return contents
        words = self.plain._filtered({name: changes[name] for name in changes.keys() - {"type"}}, lists)
        is_reviewed = changes.keys() & {"include", "exclude"}
        return replace(contents, pool=terms.reviewed(pool) if is_reviewed else pool, words=words)

    def save(self, path: Path | str) -> None:
        """Write the format of the suffix. Parquet, the default, also keeps the options and the segmenter."""
        format = table_format(Path(path), default="parquet")
        with whole_file(self.checked_target(path)) as file:
            self.write(file, format)

    def write(self, file: IO[bytes], format: str) -> None:
        """Write tsv, csv, xlsx, json, jsonl or parquet to a file that is open for bytes."""
        refuse_forked_child()
        if format == "parquet":
            saving.write(self._contents, self.selection, self._order, file)
        elif format == "xlsx":
            tables.write_table(self._table, file, format)
        else:  # A part at a time, so that a list of millions is not held twice.
            starts = range(0, max(len(self), 1), tables.ROWS_AT_ONCE)
            parts = (self.selection.table(self._order[start : start + tables.ROWS_AT_ONCE]) for start in starts)
            tables.write_text(parts, file, format)

    @classmethod
    def load(cls, path: Path | str) -> "Lexicon":
        """Read a saved lexicon, any table that chengci wrote (edited or not), or a list of words."""
        refuse_forked_child()
        path = Path(path).expanduser()
        return cls(saving.read(path) or Contents(read_word_table(path), {}))

    def export(self, format: str, output: Path | str | None = None, min_confidence: float | None = None) -> str:
        """The dictionary that another tool loads. It is also written to `output`, if that is given."""
        options = DictionaryOptions.of({"format": format, "output": output, "min_confidence": min_confidence})
        if options.output:
            self.checked_target(options.output)
        return dictionaries.write_dictionary(self.dictionary_entries(), options)

    def dictionary_entries(self) -> pl.DataFrame:
        """What an export starts from: the listed rows and any other included words, with the column `is_included`."""
        pool = self._contents.pool
        included, listed = pool.filter(selection.is_included(pool))["word"], self.entries
        unlisted = included.filter(~included.is_in(listed["word"].implode())).to_frame()
        entries = pl.concat([listed, unlisted], how="diagonal")
        return entries.with_columns(is_included=pl.col("word").is_in(included.implode()))

    @overload
    def segment(self, text: str, *, offsets: Literal[False] = False, **options: Unpack[_Tokens]) -> list[str]: ...  # type: ignore[overload-overlap]
    @overload
    def segment(self, text: str, *, offsets: Literal[True], **options: Unpack[_Tokens]) -> list[_Placed]: ...  # type: ignore[overload-overlap]
    @overload
    def segment(
        self, text: _Texts, *, offsets: Literal[False] = False, **options: Unpack[_Tokens]
    ) -> list[list[str]]: ...
    @overload
    def segment(self, text: _Texts, *, offsets: Literal[True], **options: Unpack[_Tokens]) -> list[list[_Placed]]: ...
    @overload
    def segment(self, text: str | _Texts, *, offsets: bool, **options: Unpack[_Tokens]) -> list[Any]: ...
    def segment(
        self,
        text: str | _Texts,
        *,
        offsets: bool = False,
        mode: _Mode = "default",
        stop_words: WordLists = (),
        drop_punctuation: bool = False,
    ) -> list[Any]:
        """The words of a text, or a list of those for each of several texts.

        By default the words joined are the text again: white space is kept as words of its own. With `offsets`,
        each is `(word, start, end)`. With `mode="search"`, each is followed by the listed words inside it.
        `stop_words` are words or the `Path` of a list, and `drop_punctuation` also drops white space.
        """
        wanted = wanted_by(mode, stop_words, drop_punctuation)
        if isinstance(text, str) or not isinstance(text, Iterable):
            return self.segmenter.words(_as_text(text), wanted, offsets)
        return [self.segmenter.words(_as_text(each), wanted, offsets) for each in text]

    def __call__(self, text: str) -> list[str]:
        """The words of a text without punctuation or white space, so that a lexicon is a vectorizer's `tokenizer`."""
        return self.segment(text, drop_punctuation=True)

    @cached_property
    def vocabulary(self) -> Vocabulary:
        pool = self._contents.pool
        if self._contents.words is not None:
            return terms.vocabulary_with(self._table, self.plain.vocabulary, self.origin.units)
        is_included = selection.is_included(pool)
        if "weight" not in pool.columns:
            counts = pl.coalesce(*(name for name in ("uses", "count") if name in pool.columns), 1)
            rows = pool.select("word", count=counts, is_included=is_included)
            is_wanted = rows["is_included"].clone().scatter(pl.Series(self._order, dtype=pl.UInt32), True)
            return Vocabulary.from_counts(rows.filter(is_wanted))
        # Whatever `top` and `new` hide: a search for 银行 must find 中国人民银行.
        is_listed = is_included | (pl.col("confidence") >= (self.options["min_confidence"] or 0))
        weight = pl.col("weight").clip(is_included * _INCLUDED_WEIGHT).fill_null(_INCLUDED_WEIGHT)
        if included := pool.filter(is_included)["word"].to_list():  # Only a listed word may swallow one.
            weight *= is_listed | ~pl.col("word").str.contains_any(included, ascii_case_insensitive=True)
        words = pool.select("word", weight=weight.cast(pl.Float32), is_included=is_included, is_listed=is_listed)
        units = self._contents.units
        if len(self._contents.excluded):  # As it will be once it is saved.
            is_kept, units = privacy.without_excluded(pool, units, self._order, self._contents.excluded)
            words = words.filter(is_kept)
        return Vocabulary(words, units)

    @cached_property
    def segmenter(self) -> Segmenter:
        return Segmenter(self.vocabulary, self._unpacked.options.get("script"))

    def plot(self, output: Path | str | None = None, *, lang: Language = "en") -> Chart:
        """The leading words, beside the scatter matrix of all candidates."""
        return lexicon_chart(self._table, self.origin.distribution, lang).saved_to(
            output and self.checked_target(output)
        )

    def cloud(self, output: Path | str | None = None) -> Chart:
        """A word cloud of the leading words."""
        return words_cloud(self._table).saved_to(output and self.checked_target(output))

    def counted(self) -> str:
        """Such as "1,024 words"."""
        return counted(len(self), "term" if "type" in self.selection.columns else "word")

    def __repr__(self) -> str:
        leading = " ".join(self._table["word"].head(_SHOWN_ROWS))
        return f"<Lexicon of {self.counted()}: {leading}{' ...' * (len(self) > _SHOWN_ROWS)}>"

    def _repr_html_(self) -> str:
        def row(tag: str, values: Iterable[Any]) -> str:
            texts = (f"{value:,.2f}" if isinstance(value, float) else html.escape(str(value)) for value in values)
            return "<tr>" + "".join(f"<{tag}>{text}</{tag}>" for text in texts) + "</tr>"

        rows = "".join(row("td", values) for values in self._table.head(_SHOWN_ROWS).iter_rows())
        caption = f"<caption>Lexicon of {self.counted()}</caption>"
        return f"<table>{caption}<thead>{row('th', self._table.columns)}</thead><tbody>{rows}</tbody></table>"


def _as_text(text: object) -> str:
    """An empty cell of a table has no words."""
    if isinstance(text, str):
        return text
    if is_empty(text):
        return ""
    raise ChengciError(
        f"Lexicon.segment takes text, not {type(text).__name__}; for files use chengci.segment(path, lexicon=...)"
    )


def as_lexicon(lexicon: object) -> Lexicon:
    """From a `Lexicon`, its table, or any file that `Lexicon.load` reads."""
    if isinstance(lexicon, str | os.PathLike):
        return Lexicon.load(Path(lexicon))
    if isinstance(lexicon, pl.DataFrame) and "word" in lexicon.columns:
        refuse_forked_child()
        return Lexicon(Contents(lexicon.drop_nulls("word").unique("word", keep="first", maintain_order=True), {}))
    if not isinstance(lexicon, Lexicon):
        raise ChengciError(f"a lexicon must be a Lexicon, its table or a file, not {type(lexicon).__name__}")
    return lexicon
