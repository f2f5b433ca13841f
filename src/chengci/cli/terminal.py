"""What the command shows while it runs, and how it shows results."""

import logging
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import TYPE_CHECKING, Any

from chengci.progress import log, watcher

if TYPE_CHECKING:
    import polars as pl

SHOWN_ROWS = 30
#: A terminal is narrow, so these give way, in this order, until the table fits.
_DISPENSABLE = ("p_value", "right_entropy", "left_entropy", "q_value", "first", "ratio", "expected")
_EXAMPLE_WIDTH = 24


class _Notes(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        # sys.stderr is looked up each time, because the progress display stands in for it.
        print(f"chengci: {printable(record.getMessage())}", file=sys.stderr)


def printable(text: str) -> str:
    """One line, without the control characters by which a file's name or text could steer the terminal."""
    return "".join(" " if ord(each) < 32 or 127 <= ord(each) < 160 else each for each in text)


@contextmanager
def reporting(quiet: bool, shows_progress: bool = True) -> Iterator[None]:
    with ExitStack() as stack:
        handler = _Notes()
        log.addHandler(handler)
        log.setLevel(logging.WARNING if quiet else logging.INFO)
        stack.callback(log.removeHandler, handler)
        # Dask logs tracebacks for a lost connection, which the command reports in one line.
        for name in ("distributed.client", "distributed.batched", "distributed.core"):
            logging.getLogger(name).disabled = True
        if shows_progress and not quiet and sys.stderr.isatty():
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
            if stage != bar.tasks[0].description or (done or 0) < bar.tasks[0].completed:
                bar.remove_task(task)
                task = bar.add_task(stage, total=None if done is None else 1)
            bar.update(task, completed=done)

        watcher.set(show)
        yield


def announce_compiling() -> None:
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


def show(table: "pl.DataFrame", shows_all: bool) -> None:
    """An aligned table of the best rows."""
    if table.height:
        shown = table if shows_all else _best(table)
        _print_table(shown)
        if shown.height < table.height:
            print(
                f"{shown.height} of {table.height:,} rows; --top N shows more, and -o FILE or a pipe gets all",
                file=sys.stderr,
            )


def _best(table: "pl.DataFrame") -> "pl.DataFrame":
    import polars as pl

    if "period" in table.columns:
        return table.filter(pl.col("score").rank("ordinal", descending=True) <= SHOWN_ROWS)
    if "group" in table.columns:
        each = max(3, 2 * SHOWN_ROWS // table["group"].n_unique())
        return table.filter(pl.int_range(pl.len()).over("group") < each).head(2 * SHOWN_ROWS)
    return table.head(SHOWN_ROWS)


def _print_table(table: "pl.DataFrame") -> None:
    import shutil

    from rich.cells import cell_len, set_cell_size

    def text(name: str, value: Any) -> str:
        if value is None or isinstance(value, bool):
            return "yes" if value else ""
        if isinstance(value, float):
            return f"{value:.1e}" if name.endswith("_value") else f"{value:,.2f}"
        return f"{value:,}" if isinstance(value, int) else printable(value)

    columns = {column.name: [column.name, *(text(column.name, value) for value in column)] for column in table}
    widths = {name: max(map(cell_len, cells)) for name, cells in columns.items()}
    room = shutil.get_terminal_size().columns
    if "example" in widths:
        widths["example"] = _EXAMPLE_WIDTH
    for name in _DISPENSABLE:
        if sum(widths.values()) + 2 * len(widths) > room:
            widths.pop(name, None)
    if "example" in widths:
        widths["example"] += room - sum(widths.values()) - 2 * len(widths)
    for row in range(table.height + 1):
        cells = (
            columns[name][row].rjust(width)
            if table[name].dtype.is_numeric()
            else set_cell_size(columns[name][row], width)
            for name, width in widths.items()
        )
        print("  ".join(cells).rstrip())
