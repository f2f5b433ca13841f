"""Which tool a dictionary is for, and what goes into it."""

from chengci.errors import ChengciError, spelled
from chengci.options.declaration import Options, option
from chengci.options.kinds import OUTPUT_FILE, SHARE, one_of
from chengci.options.output import DICTIONARY_FORMATS, DictionaryFormat, OutputFile


class DictionaryOptions(Options):
    format: DictionaryFormat = option(one_of(*DICTIONARY_FORMATS), "The tool that will load the dictionary. Required.")
    output: OutputFile = option(OUTPUT_FILE, "Write the dictionary to this file.")
    min_confidence: float | None = option(
        SHARE, "Least confidence; 0 keeps every row. Default: 0.8 for new words in jieba, 0.9 in pkuseg and ltp."
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        if not self.format:
            raise ChengciError(f"export needs {spelled('format')}, one of {', '.join(DICTIONARY_FORMATS)}")
