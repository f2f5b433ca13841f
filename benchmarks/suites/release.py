"""This code beside the last release, in one run."""

import shutil
import subprocess
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

from benchmarks.corpora import Corpora
from benchmarks.timing import Cost, cli, heading, row

ROOT = Path(__file__).parents[2]
RELEASE, COMMIT = "0.2.0", "320f1fd"
#: The two take turns, so that a slow spell of the machine falls on both. The best time of each counts.
_MOST_TURNS, _ENOUGH_SECONDS = 7, 70


def run(corpora: Corpora) -> None:
    def check_out(folder: Path) -> None:
        archive = corpora.folder / "release.zip"
        subprocess.run(["git", "archive", "-o", archive, COMMIT, "src"], cwd=ROOT, check=True)
        shutil.unpack_archive(archive, folder)

    released = {"PYTHONPATH": str(corpora.made(COMMIT, check_out) / "src")}
    heading(f"Beside {RELEASE}", "Input", "Command", RELEASE, "Now", "Speed-up")

    once = partial(cli, repeats=1)

    def first_run(*arguments: object, environment: dict[str, str]) -> Cost:
        with tempfile.TemporaryDirectory() as empty:
            return once(*arguments, environment=environment | {"NUMBA_CACHE_DIR": empty})

    laws, lists = corpora.unpacked("large/laws.txt.xz"), corpora.unpacked("lists/thuocl.tsv.xz")
    page = corpora.folder / "report.html"
    tight = ["discover", "--min-count", "5", "--memory", "500M"]
    runs: list[tuple[str, Callable[..., Cost], Path, list[object]]] = [
        ("The sample, first run", first_run, ROOT / "examples/story.txt", ["terms"]),
        ("10 kB", once, corpora.head(corpora.xiyouji, 10_000), ["terms"]),
        ("100 MB of books", once, corpora.novels, ["discover"]),
        ("100 MB of books", once, corpora.novels, [*tight]),
        ("100 MB of books, first run", first_run, corpora.novels, [*tight]),
        ("100 MB of books", once, corpora.novels, ["terms"]),
        ("The laws", once, laws, ["report", "-o", page]),
        ("西游记", once, corpora.xiyouji, ["discover", "--include", lists]),
    ]
    for environment in (released, {}):  # Both compile here, and not in a run that is timed.
        once("report", corpora.head(laws, 10**6), "-o", page, environment=environment)
    for name, timed, path, command in runs:
        turns: list[list[Cost]] = []
        while len(turns) < _MOST_TURNS and sum(cost.seconds for turn in turns for cost in turn) < _ENOUGH_SECONDS:
            turns.append([timed(*command, path, environment=each) for each in (released, {})])
        before, now = (min(costs, key=lambda cost: cost.seconds) for costs in zip(*turns, strict=True))
        shown = " ".join(getattr(each, "name", str(each)) for each in command)
        row(name, f"`{shown}`", before, now, f"{before.seconds / now.seconds:.2f}×")
