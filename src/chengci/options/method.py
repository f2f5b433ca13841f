"""How words are told from other strings."""

from typing import Literal

from chengci.options.declaration import Options, option
from chengci.options.kinds import one_of, whole

MAX_LENGTH = 32


class MethodOptions(Options, section="Lexicon"):
    method: Literal["auto", "classic"] = option(
        one_of("auto", "classic"), "auto judges each word; classic is the article's method.", "auto"
    )
    max_length: int | None = option(whole(1, MAX_LENGTH), "Longest word, in units. Default: 8, or 5 for classic.")

    @property
    def is_judged(self) -> bool:
        return self.method == "auto"
