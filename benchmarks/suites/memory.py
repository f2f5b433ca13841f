"""Discovery under a memory budget."""

from benchmarks.corpora import Corpora
from benchmarks.timing import cli, faster, heading, row


def run(corpora: Corpora) -> None:
    heading("Bounded memory, default method", "Input", "`--memory`", "Cost", "Bytes per second, over the first row's")
    row("100 MB", "default", baseline := cli("discover", corpora.novels), "1×")
    for name, path, budget in (("100 MB", corpora.novels, "500M"), ("1 GB", corpora.copies(10), "2G")):
        row(
            name,
            budget,
            cost := cli("discover", path, "--memory", budget),
            faster(cost, path, baseline, corpora.novels),
        )
