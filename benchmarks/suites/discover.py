"""Discovery beside smoothnlp."""

from benchmarks.corpora import MB, Corpora
from benchmarks.timing import api, cli, faster, heading, peer, row

METHODS = ("classic", "auto")


def run(corpora: Corpora) -> None:
    heading("Discovery", "Input", "Program", "Cost", "Bytes per second, over smoothnlp's")
    tenth = corpora.head(corpora.novels, 10 * MB)
    rare = ["--min-count", "5"]
    for peer_name, peer_input, inputs, options in [
        ("西游记", corpora.xiyouji, [("西游记", corpora.xiyouji)], []),
        ("10 MB", tenth, [("10 MB", tenth), ("100 MB", corpora.novels)], rare),
    ]:
        baseline = peer("smoothnlp", peer_input)
        row(peer_name, "smoothnlp", baseline, "1×")
        for name, path in inputs:
            for method in METHODS:
                cost = cli("discover", path, "--method", method, *options)
                row(
                    name,
                    f"`{' '.join(['--method', method, *options])}`",
                    cost,
                    faster(cost, path, baseline, peer_input),
                )
    row(
        "西游记",
        "`CorpusGenerator.generate()`",
        api(f"chengci.CorpusGenerator({corpora.xiyouji!r}.read_text()).generate()"),
        "",
    )
