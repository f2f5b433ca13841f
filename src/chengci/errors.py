"""The one error that users are meant to see."""

import importlib
from types import ModuleType


class ChengciError(ValueError):
    """Bad input or a bad option. The message is one line that says what to do next."""


def import_extra(module: str, extra: str, purpose: str) -> ModuleType:
    """Import an optional dependency, or say how to install it."""
    try:
        return importlib.import_module(module)
    except ImportError as error:
        raise ChengciError(
            f'{purpose} needs the "{extra}" extra: in the chengci folder, run pip install ".[{extra}]"'
        ) from error
