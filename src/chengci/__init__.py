"""Build a Chinese lexicon from raw text."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from chengci.commands.article import CorpusGenerator
    from chengci.commands.contrast import groups, plot, trends
    from chengci.commands.discover import discover, export
    from chengci.commands.explain import explain
    from chengci.commands.report import report
    from chengci.commands.segment import segment
    from chengci.errors import ChengciError
    from chengci.lexicon.lexicon import Lexicon

__all__ = [
    "ChengciError", "CorpusGenerator", "Lexicon", "discover", "explain", "export", "groups", "plot", "report",
    "segment", "trends",
]  # fmt: skip
# Imported on first use, so that `chengci --help` loads neither Numba nor polars.
_MODULES = {
    "ChengciError": "errors", "CorpusGenerator": "commands.article", "Lexicon": "lexicon.lexicon",
    "export": "commands.discover", **dict.fromkeys(["groups", "plot", "trends"], "commands.contrast"),
}  # fmt: skip


def __getattr__(name: str) -> object:
    if name not in __all__:
        raise AttributeError(f"module 'chengci' has no attribute {name!r}")
    return getattr(import_module(f"chengci.{_MODULES.get(name, f'commands.{name}')}"), name)


def __dir__() -> list[str]:
    return __all__
