"""Discovery on one and two Dask workers."""

import socket
import subprocess
import sys
from contextlib import ExitStack

from benchmarks.corpora import MB, Corpora
from benchmarks.timing import ENVIRONMENT, cli, heading, row

LONG = True


def run(corpora: Corpora) -> None:
    heading("Dask on one machine, 1 GB", "One-thread workers", "Cost in the client", "Speed-up")
    path, costs = corpora.copies(10), []
    for workers in (1, 2):
        with socket.socket() as free:
            free.bind(("127.0.0.1", 0))
            port = str(free.getsockname()[1])
        address, local = (
            f"tcp://127.0.0.1:{port}",
            ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"],
        )
        commands = [["scheduler", "--port", port], *[["worker", address, "--nthreads", "1"]] * workers]
        with ExitStack() as stack:
            for command in commands:
                arguments = [sys.executable, "-m", "dask", *command, *local]
                process = stack.enter_context(subprocess.Popen(arguments, env=ENVIRONMENT, stderr=subprocess.DEVNULL))
                stack.callback(process.terminate)
            cli("discover", corpora.head(corpora.novels, 10 * MB), "--scheduler", address, repeats=2)
            costs.append(cli("discover", path, "--scheduler", address))
        row(workers, costs[-1], f"{costs[0].seconds / costs[-1].seconds:.2f}×")
