"""The one reading layer: files, folders, archives, tables and frames become chunks of text.

The rest of the package imports from here, and never from the modules inside.
"""

from chengci.read.chunks import Chunk, read_chunks
from chengci.read.lookup import read_table, read_text
from chengci.read.notes import Notes, Reason
from chengci.read.parallel import map_chunks
from chengci.read.posts import Batch, on_one_line, prepare, quotations
from chengci.read.request import Request, group_column
from chengci.read.sources.files import File, natural_order
from chengci.read.sources.listing import Input, Source, is_frame, list_sources
from chengci.read.tables.cells import is_empty
from chengci.read.tables.joins import Join
from chengci.read.words.general import (
    entries_of,
    general_dictionary,
    general_entries,
    general_file,
    general_words,
    in_general_dictionary,
)
from chengci.read.words.lists import read_word_table, read_words
from chengci.read.words.review import read_review

__all__ = [
    "Batch",
    "Chunk",
    "File",
    "Input",
    "Join",
    "Notes",
    "Reason",
    "Request",
    "Source",
    "entries_of",
    "general_dictionary",
    "general_entries",
    "general_file",
    "general_words",
    "group_column",
    "in_general_dictionary",
    "is_empty",
    "is_frame",
    "list_sources",
    "map_chunks",
    "natural_order",
    "on_one_line",
    "prepare",
    "quotations",
    "read_chunks",
    "read_review",
    "read_table",
    "read_text",
    "read_word_table",
    "read_words",
]
