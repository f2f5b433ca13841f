"""The one reading layer: files, folders, archives, tables and frames become chunks of text.

The rest of the package imports from here, and never from the modules inside.
"""

from chengci.read.chunks import Chunk, read_chunks
from chengci.read.notes import Notes
from chengci.read.parallel import map_chunks
from chengci.read.posts import Batch, on_one_line, prepare
from chengci.read.sources.listing import File, Input, Source, is_frame, list_sources, natural_order
from chengci.read.tables.cells import is_empty
from chengci.read.tables.columns import FROM_NAME, Request
from chengci.read.tables.frames import group_column
from chengci.read.words.general import general_dictionary, in_general_dictionary
from chengci.read.words.lists import read_word_table, read_words

__all__ = [
    "FROM_NAME",
    "Batch",
    "Chunk",
    "File",
    "Input",
    "Notes",
    "Request",
    "Source",
    "general_dictionary",
    "group_column",
    "in_general_dictionary",
    "is_empty",
    "is_frame",
    "list_sources",
    "map_chunks",
    "natural_order",
    "on_one_line",
    "prepare",
    "read_chunks",
    "read_word_table",
    "read_words",
]
