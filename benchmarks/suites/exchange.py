"""The bytes that a cluster writes to shared storage. Each spill file is written once."""

import tempfile
from pathlib import Path

from benchmarks.corpora import Corpora
from benchmarks.timing import heading, row

LONG = True


def run(corpora: Corpora) -> None:
    from distributed import Client, LocalCluster

    import chengci
    from chengci.progress import watcher

    heading("Bytes written to shared storage, 1 GB", "Stage", "For each input byte")
    path = corpora.copies(10)
    sizes: dict[Path, tuple[str, int]] = {}
    with (
        tempfile.TemporaryDirectory() as folder,
        LocalCluster(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None) as local,
        Client(local) as client,
    ):

        def watch(stage: str, done: float | None) -> None:
            for file in Path(folder).glob("*/*"):
                if file.exists():
                    sizes[file] = sizes.get(file, (stage,))[0], file.stat().st_size

        watcher.set(watch)
        chengci.discover(path, scheduler=client, spill_dir=folder)
    for stage in dict.fromkeys(stage for stage, _ in sizes.values()):
        row(stage, f"{sum(size for each, size in sizes.values() if each == stage) / path.stat().st_size:.2f}")
