"""The one error that users are meant to see, and how messages name an option."""

import importlib
import os
from contextvars import ContextVar
from types import ModuleType

#: The process that imported chengci. Any other is a forked child.
FIRST_PROCESS = os.getpid()
#: Whether the caller is the command line. The runner hands it on to its threads and to a cluster's workers.
in_shell: ContextVar[bool] = ContextVar("in_shell", default=False)


class ChengciError(ValueError):
    """Bad input or a bad option. The message is one line that says what to do next."""


def spelled(option: str, value: object = None) -> str:
    """An option as its caller writes it, for use in a message.

    >>> spelled("min_count"), spelled("every"), spelled("method", "classic"), spelled("unwrap", False)
    ('min_count', '`every`', "method='classic'", 'unwrap=False')
    """
    if in_shell.get():
        return as_flag(option, value)
    if value is None:  # A single word would pass for part of the sentence.
        return option if "_" in option else f"`{option}`"
    return f"{option}={value:g}" if isinstance(value, float) else f"{option}={value!r}"


def as_flag(option: str, value: object = None) -> str:
    """
    >>> as_flag("min_count"), as_flag("method", "classic"), as_flag("unwrap", False)
    ('--min-count', '--method classic', '--no-unwrap')
    """
    flag = f"--{'no-' * (value is False)}{option.replace('_', '-')}"
    if value is None or isinstance(value, bool):
        return flag
    return f"{flag} {value:g}" if isinstance(value, float) else f"{flag} {value}"


def import_extra(module: str, extra: str, purpose: str) -> ModuleType:
    """Import an optional dependency, or say how to install it."""
    try:
        return importlib.import_module(module)
    except ImportError as error:
        raise ChengciError(
            f'{purpose} needs the "{extra}" extra: in the chengci folder, run pip install ".[{extra}]"'
        ) from error
