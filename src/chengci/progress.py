"""What a run tells its user: notes through `logging`, and progress to whoever watches."""

import logging
from collections.abc import Callable
from contextvars import ContextVar

log = logging.getLogger("chengci")

#: Called with the name of a stage and the share of it that is done (None when that is unknown). "" is the end.
watcher: ContextVar[Callable[[str, float | None], None]] = ContextVar("watcher", default=lambda stage, done: None)


def report_progress(stage: str, done: float | None) -> None:
    watcher.get()(stage, done)


def end_progress() -> None:
    """Clear the terminal for results."""
    watcher.get()("", None)


def printable(text: str) -> str:
    """One line, without the control characters by which a file's name or text could steer the terminal."""
    return "".join(" " if ord(each) < 32 or 127 <= ord(each) < 160 else each for each in text)


def counted(number: int, noun: str) -> str:
    """
    >>> counted(1, "row"), counted(1200, "row")
    ('1 row', '1,200 rows')
    """
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
