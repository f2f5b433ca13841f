"""What the command shows while it runs."""

import logging
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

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
