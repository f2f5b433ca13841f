"""This code beside the last release, in one run."""

import shutil
import subprocess
from pathlib import Path

from benchmarks.corpora import Corpora
from benchmarks.timing import cli, heading, row

RELEASE, COMMIT = "0.1.0", "2a308ec"


def run(corpora: Corpora) -> None:
    def check_out(folder: Path) -> None:
        archive = corpora.folder / "release.zip"
        subprocess.run(["git", "archive", "-o", archive, COMMIT, "src"], cwd=Path(__file__).parents[2], check=True)
        shutil.unpack_archive(archive, folder)

    released = {"PYTHONPATH": str(corpora.made(COMMIT, check_out) / "src")}
    heading(f"Beside {RELEASE}", "Input", "Options", RELEASE, "Now", "Speed-up")
    runs: list[tuple[str, Path, list[str]]] = [
        ("10 kB", corpora.head(corpora.xiyouji, 10_000), []),
        ("西游记", corpora.xiyouji, []),
        ("100 MB of books", corpora.novels, []),
        ("100 MB of books", corpora.novels, ["--min-count", "5"]),
        ("100 MB of books", corpora.novels, ["--min-count", "5", "--method", "classic"]),
        ("55 MB of laws", corpora.unpacked("large/laws.txt.xz"), []),
    ]
    for name, path, options in runs:
        before, now = (cli("discover", path, *options, environment=each) for each in (released, None))
        row(name, f"`{' '.join(options)}`" * bool(options), before, now, f"{before.seconds / now.seconds:.2f}×")
