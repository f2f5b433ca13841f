"""Discovery on 5 GB."""

from benchmarks.corpora import Corpora
from benchmarks.timing import cli, heading, row

LONG = True


def run(corpora: Corpora) -> None:
    heading("5 GB, default method", "`--memory`", "Cost")
    row("2G", cli("discover", corpora.copies(50), "--memory", "2G"))
