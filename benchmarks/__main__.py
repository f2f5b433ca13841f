"""python -m benchmarks DATA [SUITE...]: run suites and print their tables. Nothing else should be running."""

import argparse
import tempfile
from pathlib import Path

from benchmarks import speed
from benchmarks.accuracy import accuracy
from benchmarks.corpora import Corpora

USUAL = [speed.discover, speed.inputs, speed.contrast, speed.segment, speed.memory, accuracy]
LONG = [speed.every_command, speed.cluster, speed.exchange, speed.five_gigabytes]


def main() -> None:
    suites = {suite.__name__: suite for suite in USUAL + LONG}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds novels/, large/, gold/, time/ and groups/")
    parser.add_argument("suites", nargs="*", help=f"any of {', '.join(suites)}; default: the first {len(USUAL)}")
    parser.add_argument("--folder", type=Path, default=Path(tempfile.gettempdir()) / "chengci-benchmarks")
    arguments = parser.parse_args()
    if unknown := set(arguments.suites) - set(suites):
        parser.error(f"no such suite: {', '.join(unknown)}")
    corpora = Corpora(arguments.data.resolve(), arguments.folder.resolve())
    for suite in [suites[name] for name in arguments.suites] or USUAL:
        suite(corpora)


if __name__ == "__main__":
    main()
