"""Build a Chinese lexicon from raw text."""

from importlib import import_module
from typing import TYPE_CHECKING

from chengci.commands.contexts import contexts
from chengci.commands.diff import diff
from chengci.commands.discover import discover
from chengci.commands.explain import explain
from chengci.commands.export import export
from chengci.commands.glossary import glossary
from chengci.commands.groups import groups
from chengci.commands.keywords import keywords
from chengci.commands.related import related
from chengci.commands.report import report
from chengci.commands.segment import segment
from chengci.commands.terms import terms
from chengci.commands.trends import trends
from chengci.errors import ChengciError

__version__ = "0.3.0"
__all__ = [
    "ChengciError",
    "CorpusGenerator",
    "Lexicon",
    "contexts",
    "diff",
    "discover",
    "explain",
    "export",
    "glossary",
    "groups",
    "keywords",
    "plot",
    "related",
    "report",
    "segment",
    "terms",
    "to_pandas",
    "trends",
]

if TYPE_CHECKING:
    from chengci.commands.article import CorpusGenerator
    from chengci.commands.delivery import plot
    from chengci.lexicon.lexicon import Lexicon
    from chengci.output.tables import to_pandas
else:
    # These load Numba and polars, which `chengci --help` must not wait for.
    _ON_FIRST_USE = {
        "CorpusGenerator": "commands.article",
        "Lexicon": "lexicon.lexicon",
        "plot": "commands.delivery",
        "to_pandas": "output.tables",
    }

    def __getattr__(name):
        if name not in _ON_FIRST_USE:
            raise AttributeError(f"module 'chengci' has no attribute {name!r}")
        return getattr(import_module(f"chengci.{_ON_FIRST_USE[name]}"), name)

    def __dir__():
        return [*__all__, "__version__"]
