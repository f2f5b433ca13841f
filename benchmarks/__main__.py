"""python -m benchmarks DATA [SUITE...]: run suites and print their tables. Nothing else should be running."""

import argparse
import importlib
import pkgutil
import tempfile
from pathlib import Path

from benchmarks import suites
from benchmarks.corpora import Corpora


def main() -> None:
    names = [module.name for module in pkgutil.iter_modules(suites.__path__)]
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that `python -m corpora` fills")
    parser.add_argument("suites", nargs="*", help=f"any of {', '.join(names)}; default: all but the long ones")
    scratch = Path(tempfile.gettempdir()) / "chengci-benchmarks"
    parser.add_argument("--folder", type=Path, default=scratch, help="where inputs made from the data are kept")
    arguments = parser.parse_args()
    if unknown := [name for name in arguments.suites if name not in names]:
        parser.error(f"no such suite: {', '.join(unknown)}. Choose from {', '.join(names)}")
    if not arguments.data.is_dir():
        parser.error(f"no such folder: {arguments.data}. Fetch the data with: python -m corpora {arguments.data}")
    corpora = Corpora(arguments.data.resolve(), arguments.folder.resolve())
    for name in arguments.suites or names:
        suite = importlib.import_module(f"{suites.__name__}.{name}")
        if arguments.suites or not getattr(suite, "LONG", False):
            suite.run(corpora)


if __name__ == "__main__":
    main()
