"""This code beside the last release, in one run."""

import shutil
import subprocess
import tempfile
from collections.abc import Callable
from pathlib import Path

from benchmarks.corpora import Corpora
from benchmarks.timing import Cost, cli, heading, row

ROOT = Path(__file__).parents[2]
RELEASE, COMMIT = "0.2.0", "320f1fd"


def run(corpora: Corpora) -> None:
    def check_out(folder: Path) -> None:
        archive = corpora.folder / "release.zip"
        subprocess.run(["git", "archive", "-o", archive, COMMIT, "src"], cwd=ROOT, check=True)
        shutil.unpack_archive(archive, folder)

    released = {"PYTHONPATH": str(corpora.made(COMMIT, check_out) / "src")}
    heading(f"Beside {RELEASE}", "Input", "Command", RELEASE, "Now", "Speed-up")

    def first_run(*arguments: object, environment: dict[str, str]) -> Cost:
        with tempfile.TemporaryDirectory() as empty:
            return cli(*arguments, repeats=1, environment=environment | {"NUMBA_CACHE_DIR": empty})

    laws, lists = corpora.unpacked("large/laws.txt.xz"), corpora.unpacked("lists/thuocl.tsv.xz")
    page = corpora.folder / "report.html"
    tight = ["discover", "--min-count", "5", "--memory", "500M"]
    runs: list[tuple[str, Callable[..., Cost], Path, list[object]]] = [
        ("The sample, first run", first_run, ROOT / "examples/story.txt", ["terms"]),
        ("10 kB", cli, corpora.head(corpora.xiyouji, 10_000), ["terms"]),
        ("100 MB of books", cli, corpora.novels, ["discover"]),
        ("100 MB of books", cli, corpora.novels, [*tight]),
        ("100 MB of books, first run", first_run, corpora.novels, [*tight]),
        ("100 MB of books", cli, corpora.novels, ["terms"]),
        ("The laws", cli, laws, ["report", "-o", page]),
        ("西游记", cli, corpora.xiyouji, ["discover", "--include", lists]),
    ]
    for environment in (released, {}):  # Both compile here, and not in a run that is timed.
        cli("report", corpora.head(laws, 10**6), "-o", page, repeats=1, environment=environment)
    for name, timed, path, command in runs:
        before, now = (timed(*command, path, environment=each) for each in (released, {}))
        shown = " ".join(getattr(each, "name", str(each)) for each in command)
        row(name, f"`{shown}`", before, now, f"{before.seconds / now.seconds:.2f}×")
