"""The connection to a Dask cluster."""

import time
from collections.abc import Iterator
from concurrent.futures import CancelledError, Executor, Future, wait
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

import chengci
from chengci.errors import ChengciError, import_extra, spelled

R = TypeVar("R")

CONNECT_SECONDS = 10
#: How long a cluster may be without workers, as when one restarts, before the run gives up.
WORKERLESS_SECONDS = 30


@dataclass(frozen=True)
class Cluster:
    client: Any
    executor: Executor
    thread_count: int

    def result(self, future: Future[R]) -> R:
        """Dask reruns the tasks of a dead worker, but would wait for ever for the last one."""
        import distributed

        try:
            while not wait([future], timeout=1).done:
                _wait_for_workers(self.client)
            return future.result()
        except distributed.KilledWorker as error:
            raise ChengciError(
                f"one task killed several workers, probably for lack of memory: lower {spelled('memory')}"
            ) from error
        except CancelledError as error:
            raise ChengciError("the scheduler went away or cancelled the run") from error


@contextmanager
def connect(scheduler: Any, folder: Path) -> Iterator[Cluster]:
    """Use the caller's `Client`, or open and close one for an address."""
    distributed = import_extra("distributed", "cluster", spelled("scheduler"))
    with ExitStack() as stack:
        client = scheduler
        if isinstance(scheduler, str):
            try:
                client = distributed.Client(scheduler, timeout=CONNECT_SECONDS, set_as_default=False)
            except (OSError, ValueError) as error:
                raise ChengciError(f"cannot reach a Dask scheduler at {scheduler}") from error
            stack.callback(client.close)
        thread_count = _wait_for_workers(client)
        _check_versions(client)
        for worker, sees_folder in client.run(Path.is_dir, folder).items():
            if not sees_folder:
                raise ChengciError(
                    f"worker {worker} cannot see {folder.parent}: set {spelled('spill_dir')} to shared storage"
                )
        yield Cluster(client, client.get_executor(pure=False), thread_count)


def _check_versions(client: Any) -> None:
    """The scheduler needs chengci too, since it unpickles each task."""

    def installed() -> str | None:  # Nested, so that it is sent whole and runs where chengci is missing.
        try:
            import chengci
        except ImportError:
            return None
        return getattr(chengci, "__version__", "0.1.0")

    versions = {f"worker {address}": version for address, version in client.run(installed).items()}
    for name, theirs in (versions | {"the scheduler": client.run_on_scheduler(installed)}).items():
        if theirs != chengci.__version__:
            has = f"has chengci {theirs}" if theirs else "cannot import chengci"
            raise ChengciError(f"{name} {has}: install version {chengci.__version__} there, as it is here")


def _wait_for_workers(client: Any) -> int:
    deadline = time.monotonic() + WORKERLESS_SECONDS
    while time.monotonic() < deadline:
        try:
            if client.status != "running":
                raise ConnectionError(client.status)
            if thread_count := sum(client.nthreads().values()):
                return int(thread_count)
        except OSError as error:
            raise ChengciError("the connection to the Dask scheduler was lost") from error
        time.sleep(0.2)
    raise ChengciError(f"the cluster has had no workers for {WORKERLESS_SECONDS} s: start one with dask worker")
