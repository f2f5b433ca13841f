"""How the input is read."""

import codecs
from typing import Literal

from chengci.options.declaration import Kind, Options, Parsed, option
from chengci.options.kinds import COLUMNS, SWITCH, Columns, one_of


def _encoding(name: str) -> str:
    "".encode(name)  # Refuses codecs that are not for text, such as rot13.
    return codecs.lookup(name).name


_ENCODING = Kind("NAME", "an encoding such as utf-8 or gbk", _encoding)


class ReadOptions(Options, section="Input"):
    text_column: Parsed[Columns, tuple[str | int, ...]] = option(
        COLUMNS, "A table's text column, by name or position. Default: the evident one.", ()
    )
    encoding: str | None = option(_ENCODING, "Encoding. Default: detected.")
    clean: bool | None = option(SWITCH, "Remove @names, links, emoticons and markup. Default: in tables only.")
    dedupe: bool | None = option(
        SWITCH, "Count copied posts and passages once. Default: on; for classic, in tables only."
    )
    unwrap: bool | None = option(SWITCH, "Rejoin hard-wrapped prose. Default: where it is evident.")
    script: Literal["simplified", "traditional"] | None = option(
        one_of("simplified", "traditional"), "Count both scripts together, and list words in this one."
    )
