"""Where results go, and in what format."""

from pathlib import Path
from typing import Literal, TypeAlias, get_args

from chengci.options.declaration import Options, Parsed, option
from chengci.options.kinds import OUTPUT_FILE, one_of

TableFormat: TypeAlias = Literal["tsv", "csv", "xlsx", "json", "jsonl", "parquet"]
DictionaryFormat: TypeAlias = Literal["jieba", "ik", "hanlp", "pkuseg", "ltp", "rime", "hf"]
TABLE_FORMATS, DICTIONARY_FORMATS = get_args(TableFormat), get_args(DictionaryFormat)
Language: TypeAlias = Literal["en", "zh"]
OutputFile: TypeAlias = Parsed[Path | str | None, Path | None]


class OutputOptions(Options):
    output: OutputFile = option(OUTPUT_FILE, "Write to this file. A table takes the format of its suffix.")


class ResultOptions(OutputOptions):
    plot: OutputFile = option(OUTPUT_FILE, "Also draw a chart, as .png, .svg or .html.")
    lang: Language = option(one_of(*get_args(Language)), "The language of a chart's labels.", "en")


class CloudOptions(ResultOptions):
    cloud: OutputFile = option(OUTPUT_FILE, "Also draw a word cloud, as .png, .svg or .html.")


class WordListOptions(CloudOptions):
    format: TableFormat | DictionaryFormat | None = option(
        one_of(*TABLE_FORMATS, *DICTIONARY_FORMATS), "A table, or a tool's dictionary."
    )
