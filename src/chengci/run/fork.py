"""A forked child inherits polars' pool of threads without the threads, and would wait on them for ever."""

import os
from functools import cache
from pathlib import Path

from chengci.errors import FIRST_PROCESS, ChengciError


def refuse_forked_child() -> None:
    """Call it before any work in polars."""
    if os.getpid() != FIRST_PROCESS and not _polars_runs_in(os.getpid()):
        raise ChengciError(
            "this process was forked after polars had started its threads, so only Lexicon.segment works in it: "
            'do the rest before the fork, or start processes with multiprocessing.get_context("spawn")'
        )


@cache
def _polars_runs_in(process_id: int) -> bool:
    import polars as pl
    import psutil

    process = psutil.Process(process_id)
    before = process.num_threads()
    pl.thread_pool_size()  # Starts the threads, unless this process or its parent already has.
    names = (file.read_text() for file in Path("/proc/self/task").glob("*/comm"))
    return process.num_threads() > before or any(name.startswith("polars-") for name in names)
