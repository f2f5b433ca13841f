"""The result of discovery."""

import html
import os
import pickle
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from functools import cached_property
from itertools import pairwise
from pathlib import Path
from types import MappingProxyType
from typing import IO, Any, cast

import polars as pl

from chengci.charts.chart import Chart
from chengci.charts.lexicon import lexicon_chart
from chengci.encode.characters import fold_case, to_points
from chengci.errors import ChengciError, spelled
from chengci.lexicon import privacy, saving, selection
from chengci.lexicon.saving import NO_WORDS, Contents, Origin
from chengci.options.dictionaries import DictionaryOptions
from chengci.options.keywords import keywords_of
from chengci.options.thresholds import FilterOptions
from chengci.output import dictionaries, tables
from chengci.output.files import STANDARD_STREAM, refuse_overwriting, whole_file
from chengci.output.formats import check_suffix, table_format
from chengci.progress import counted
from chengci.read import is_empty, read_word_table
from chengci.run.fork import refuse_forked_child
from chengci.run.kernel import Array
from chengci.segmentation.segmenter import Segmenter
from chengci.segmentation.vocabulary import Vocabulary

_SHOWN_ROWS = 15
#: An included word weighs at least as much as a common one.
_INCLUDED_WEIGHT = 1e-3


class Lexicon:
    """Words and their figures. It is immutable; `discover` and `Lexicon.load` make one.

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

    @cached_property
    def _packed(self) -> bytes:
        return pickle.dumps(replace(self._contents, guarded=()))

    @cached_property
    def _unpacked(self) -> Contents:
        return cast(Contents, pickle.loads(self._packed))

    @property
    def _contents(self) -> Contents:
        refuse_forked_child()
        return self._unpacked

    @cached_property
    def selection(self) -> selection.Selection:
        return selection.select(self._contents.pool, self._contents.units, FilterOptions.among(self.options))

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
        return twin

    def _target(self, path: Path | str) -> Path:
        refuse_overwriting(self._contents.guarded, [Path(path)])
        return Path(path)

    @keywords_of(FilterOptions)
    def filter(self, **options: Any) -> "Lexicon":
        """The same figures under other thresholds, lists, order or length. Nothing is counted again."""
        checked = FilterOptions.of(options)
        changes = {name: getattr(checked, name) for name in options}
        for name, floor in self.origin.floors.items():
            if changes.get(name) is not None and changes[name] < floor:
                raise ChengciError(f"this lexicon holds nothing under {spelled(name, floor)}: run discover again")
        stale = [column for option, column in selection.MARKS.items() if option in changes]
        stale += selection.REVISED.values() if changes.keys() & {"new", "known", "include"} else []
        pool = self._contents.pool.drop(stale, strict=False)
        lists = selection.read_lists(checked)
        if "include" in lists:
            pool = selection.with_unmeasured(pool, lists["include"])
        pool = selection.mark_lists(pool, lists)
        excluded = lists.get("exclude", NO_WORDS) if "exclude" in changes else self._contents.excluded
        options = self._contents.options | privacy.shareable_options(changes, excluded)
        contents = replace(self._contents, pool=pool, options=options, excluded=excluded)
        return Lexicon(contents).guarding(checked.files("read"))

    def save(self, path: Path | str) -> None:
        """Write the format of the suffix. Parquet, the default, also keeps the options and the segmenter."""
        format = table_format(Path(path), default="parquet")
        with whole_file(self._target(path)) as file:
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
            check_suffix(options.output, options.format)
        name = dictionaries.name_of(None if options.output == STANDARD_STREAM else options.output)
        text = dictionaries.render(self._table, options.format, name, options.min_confidence)
        if options.output:
            with whole_file(self._target(options.output)) as file:
                file.write(text.encode())
        return text

    def segment(self, text: str | Iterable[str], *, offsets: bool = False) -> list[Any]:
        """The words of a text, or a list of those for each of several texts.

        Joined, the words are the text again: white space is kept as words of its own. With `offsets`,
        each is `(word, start, end)`.
        """
        if isinstance(text, os.PathLike):
            raise ChengciError("Lexicon.segment takes text; for files use chengci.segment(path, lexicon=...)")
        if not isinstance(text, str):
            return [[] if is_empty(each) else self.segment(each, offsets=offsets) for each in text]
        spans = pairwise(self.segmenter.cuts(to_points(text)).tolist())
        if offsets:
            return [(text[start:end], start, end) for start, end in spans]
        return [text[start:end] for start, end in spans]

    @cached_property
    def vocabulary(self) -> Vocabulary:
        pool = self._contents.pool
        if "weight" not in pool.columns:
            counts = pl.coalesce(*(name for name in ("uses", "count") if name in pool.columns), 1)
            return Vocabulary.from_counts(*pool.select("word", count=counts)[self._order])
        weight = pl.col("weight").clip(selection.mark(pool, "include") * _INCLUDED_WEIGHT).fill_null(_INCLUDED_WEIGHT)
        words, units = pool.select("word", weight.cast(pl.Float32).alias("weight")), self._contents.units
        if len(self._contents.excluded):  # As it will be once it is saved.
            is_kept, units = privacy.without_excluded(pool, units, self._order, self._contents.excluded)
            words = words.filter(is_kept)
        return Vocabulary(words, units)

    @cached_property
    def segmenter(self) -> Segmenter:
        return Segmenter(self.vocabulary)

    def plot(self, output: Path | str | None = None) -> Chart:
        """The leading words, beside the scatter matrix of all candidates."""
        return lexicon_chart(self._table, self.origin.distribution).saved_to(output and self._target(output))

    def __repr__(self) -> str:
        leading = " ".join(self._table["word"].head(_SHOWN_ROWS))
        return f"<Lexicon of {counted(len(self), 'word')}: {leading}{' ...' * (len(self) > _SHOWN_ROWS)}>"

    def _repr_html_(self) -> str:
        def row(tag: str, values: Iterable[Any]) -> str:
            texts = (f"{value:,.2f}" if isinstance(value, float) else html.escape(str(value)) for value in values)
            return "<tr>" + "".join(f"<{tag}>{text}</{tag}>" for text in texts) + "</tr>"

        rows = "".join(row("td", values) for values in self._table.head(_SHOWN_ROWS).iter_rows())
        caption = f"<caption>Lexicon of {counted(len(self), 'word')}</caption>"
        return f"<table>{caption}<thead>{row('th', self._table.columns)}</thead><tbody>{rows}</tbody></table>"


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
