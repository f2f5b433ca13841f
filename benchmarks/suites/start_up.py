"""What a small input costs: almost all of it is starting."""

import tempfile
from functools import partial

from benchmarks.corpora import Corpora
from benchmarks.timing import api, cli, heading, measure, peer, row, share


def run(corpora: Corpora) -> None:
    heading("Start-up, on 10 kB", "Program", "Cost", "Time, over smoothnlp's")
    text = corpora.head(corpora.xiyouji, 10_000)
    baseline = peer("smoothnlp", text)
    row("smoothnlp", baseline, "1")
    with tempfile.TemporaryDirectory() as empty:
        programs = {
            "Importing NumPy, polars and Numba": partial(measure, "-c", "import numpy, polars, numba"),
            "`chengci --help`": partial(cli, "--help"),
            "`chengci discover`": partial(cli, "discover", text),
            "`chengci.discover()`": partial(api, f"chengci.discover({text!r})"),
            "`chengci terms`": partial(cli, "terms", text),
            "`chengci terms`, first run": partial(
                cli, "terms", text, repeats=1, environment={"NUMBA_CACHE_DIR": empty}
            ),
        }
        for name, program in programs.items():
            row(name, cost := program(), share(cost, baseline))
