"""Run a function over shards or partitions, on threads or on a cluster."""

import errno
import os
import shutil
import sys
import tempfile
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence, Sized
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from operator import call
from pathlib import Path
from typing import TypeVar

from chengci.errors import ChengciError, in_shell, spelled
from chengci.options.running import RunOptions
from chengci.progress import log, report_progress
from chengci.run.cluster import Cluster, connect
from chengci.run.compiling import helped
from chengci.run.memory import BASE_BYTES, default_budget, reuse_freed, trim_heaps
from chengci.run.store import Shared, Store

T = TypeVar("T")
R = TypeVar("R")

_LEAST_WORKING_BYTES = 64 * 2**20
#: With no more than this, the encoded corpus goes to disk from its first shard on.
_TIGHT_BYTES = 2**29
_THREAD_BYTES = 128 * 2**20
_MOST_ASIDE = 3


@dataclass(frozen=True)
class Runner:
    threads: Executor
    #: For stages that are started aside.
    side_threads: Executor
    thread_count: int
    cluster: Cluster | None
    store: Store
    #: The budget, less what the process needs before it reads any text.
    working_bytes: int
    #: For the table of candidates, which cannot spill.
    table_bytes: int
    #: Whether freed memory goes back to the system after each stage, which takes time.
    is_frugal: bool

    @property
    def workers(self) -> int:
        return self.cluster.thread_count if self.cluster else self.thread_count

    def map(self, function: Callable[[T], R], items: Iterable[T], stage: str) -> Iterator[R]:
        """Results in order, from the cluster if there is one."""
        if not self.cluster:
            return self.map_here(function, items, stage)
        cluster = self.cluster
        return self._in_order(cluster.executor, cluster.result, 4 * self.workers, function, items, stage)

    def map_here(self, function: Callable[[T], R], items: Iterable[T], stage: str | None) -> Iterator[R]:
        """Results in order, from this process's threads."""
        return self._in_order(self.threads, Future.result, self.thread_count + 1, function, items, stage)

    def aside(self, function: Callable[[], R]) -> Callable[[], R]:
        """Start a stage beside the caller's next ones, so that each fills the other's gaps. Call this for its result.

        Where memory or cores are short, it starts only then.
        """
        if self.is_frugal or self.cluster or self.thread_count == 1:
            return cache(function)
        return self.side_threads.submit(_on_behalf, in_shell.get(), call, function).result

    def release_freed(self) -> None:
        """The command's threads share one heap, where the next stage finds what this one has freed."""
        if self.is_frugal or not in_shell.get():
            trim_heaps()

    def share(self, value: T) -> Shared[T]:
        return self.store.share(value) if self.cluster else Shared(value)

    @property
    def outbox(self) -> Store:
        """Where tasks put large results: a cluster's go through the spill folder, and threads' stay in memory."""
        return self.store if self.cluster else Store(self.store.folder, sys.maxsize)

    def split(self, items: Sequence[T], per_worker: int, at_least: int = 1) -> list[Sequence[T]]:
        """Consecutive runs of items, the same number of runs for each worker."""
        runs = self.workers * max(per_worker, -(-at_least // self.workers))
        runs = max(1, min(len(items), runs))
        return [items[start:stop] for start, stop in pairwise(len(items) * i // runs for i in range(runs + 1))]

    def _in_order(
        self,
        executor: Executor,
        result: Callable[[Future[R]], R],
        ahead: int,
        function: Callable[[T], R],
        items: Iterable[T],
        stage: str | None,
    ) -> Iterator[R]:
        """`Executor.map` that runs only a few tasks ahead, so that results cannot pile up."""
        pending: deque[Future[R]] = deque()
        done = 0

        def oldest() -> R:
            nonlocal done
            if stage:
                report_progress(stage, done / len(items) if isinstance(items, Sized) else None)
            done += 1
            value = result(pending[0])
            pending.popleft()
            return value

        try:
            for item in items:
                pending.append(executor.submit(_on_behalf, in_shell.get(), function, item))
                if len(pending) > ahead:
                    yield oldest()
            while pending:
                yield oldest()
            if stage and self.is_frugal:
                trim_heaps()
        finally:
            for future in pending:
                future.cancel()


def _on_behalf(is_shell: bool, function: Callable[[T], R], item: T) -> R:
    """A task's messages name options as the caller wrote them, on whatever thread or machine it runs."""
    in_shell.set(is_shell)
    return function(item)


@contextmanager
def start(options: RunOptions) -> Iterator[Runner]:
    """A runner whose threads, connection and spill files are gone when the block ends."""
    working_bytes = table_bytes = (options.memory or default_budget()) - BASE_BYTES
    if working_bytes < _LEAST_WORKING_BYTES:
        least = (BASE_BYTES + _LEAST_WORKING_BYTES) >> 20
        log.warning("chengci needs at least %dM of memory; it will spill all that it can", least)
        working_bytes, table_bytes = _LEAST_WORKING_BYTES, max(_LEAST_WORKING_BYTES, default_budget())
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    thread_count = options.workers or min(cores, 1 + working_bytes // _THREAD_BYTES)
    is_frugal = options.memory is not None or working_bytes < _TIGHT_BYTES
    if not is_frugal:
        reuse_freed()
    with ExitStack() as stack:
        try:
            folder = Path(tempfile.mkdtemp(prefix="chengci-", dir=options.spill_dir)).resolve()
        except OSError as error:
            raise ChengciError(f"cannot make a spill folder ({error}); set {spelled('spill_dir')}") from error
        stack.callback(_remove, folder)
        stack.enter_context(helped(folder, thread_count, options.memory is not None and working_bytes < _TIGHT_BYTES))
        cluster = stack.enter_context(connect(options.scheduler, folder)) if options.scheduler else None
        side_threads = ThreadPoolExecutor(_MOST_ASIDE, thread_name_prefix="chengci-side")
        stack.callback(side_threads.shutdown, cancel_futures=True)
        threads = ThreadPoolExecutor(thread_count, thread_name_prefix="chengci")
        stack.callback(threads.shutdown, cancel_futures=True)
        store = Store(folder, 0 if cluster else max(0, working_bytes - _TIGHT_BYTES) // 6)
        # Running tasks must stop writing before the threads can be joined.
        stack.callback(_remove, folder)
        try:
            yield Runner(threads, side_threads, thread_count, cluster, store, working_bytes, table_bytes, is_frugal)
        except OSError as error:
            if error.errno not in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
                raise
            raise ChengciError(
                f"no room for spill files in {folder.parent}: free some space or set {spelled('spill_dir')}"
            ) from error


def _remove(folder: Path) -> None:
    """Rename first: a task that is still running then fails instead of adding a file."""
    doomed = folder.with_name(folder.name + "-removed")
    try:
        folder.rename(doomed)
    except OSError:
        doomed = folder
    shutil.rmtree(doomed, ignore_errors=True)
