"""Words and terms under a memory budget."""

from benchmarks.corpora import Corpora
from benchmarks.timing import cli, faster, heading, row


def run(corpora: Corpora) -> None:
    heading("Bounded memory", "Command", "Input", "`--memory`", "Cost", "Bytes per second, over its first row's")
    for command, least in (("discover", "500M"), ("terms", "600M")):
        row(f"`{command}`", "100 MB", "default", baseline := cli(command, corpora.novels, repeats=1), "1×")
        for name, path, budget in (("100 MB", corpora.novels, least), ("1 GB", corpora.copies(10), "2G")):
            cost = cli(command, path, "--memory", budget, repeats=1)
            row("", name, budget, cost, faster(cost, path, baseline, corpora.novels))
