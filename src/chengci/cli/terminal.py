"""What the command shows while it runs."""

import logging
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

from chengci.progress import log, printable, watcher


class _Notes(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        # sys.stderr is looked up each time, because the progress display stands in for it.
        print(f"chengci: {printable(record.getMessage())}", file=sys.stderr)


@contextmanager
def reporting(quiet: bool) -> Iterator[None]:
    with ExitStack() as stack:
        handler = _Notes()
        log.addHandler(handler)
        log.setLevel(logging.WARNING if quiet else logging.INFO)
        stack.callback(log.removeHandler, handler)
        # Dask logs tracebacks for a lost connection, which the command reports in one line.
        for name in ("distributed.client", "distributed.batched", "distributed.core"):
            logging.getLogger(name).disabled = True
        if not quiet and sys.stderr.isatty():
            stack.enter_context(_progress_bar())
        _announce_compiling()
        yield


@contextmanager
def _progress_bar() -> Iterator[None]:
    from rich.console import Console
    from rich.progress import BarColumn, Progress, SpinnerColumn, TaskProgressColumn, TimeRemainingColumn

    columns = SpinnerColumn(), "{task.description}", BarColumn(), TaskProgressColumn(), TimeRemainingColumn()
    with Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
        task = bar.add_task("Starting", total=None)

        def show(stage: str, done: float | None) -> None:
            nonlocal task
            if not stage:
                bar.stop()
            elif stage != bar.tasks[0].description or (done or 0) < bar.tasks[0].completed:
                bar.remove_task(task)
                task = bar.add_task(stage, total=None if done is None else 1)
            bar.update(task, completed=done)

        watcher.set(show)
        yield


def _announce_compiling() -> None:
    """Say once that a wait is the compiler's."""
    from numba.core import event

    class Listener(event.Listener):  # type: ignore[misc]
        has_spoken = False

        def on_start(self, _: Any) -> None:
            if not self.has_spoken:
                self.has_spoken = True
                log.info("compiling kernels for this machine; only the first run does this")

        def on_end(self, _: Any) -> None:
            pass

    event.register("numba:compile", Listener())
