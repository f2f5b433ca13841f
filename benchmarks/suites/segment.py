"""Segmentation beside jieba and rjieba."""

import timeit
from functools import partial

from benchmarks.corpora import MB, Corpora
from benchmarks.timing import cli, faster, heading, peer, row


def run(corpora: Corpora) -> None:
    import jieba

    import chengci

    heading("Segmentation", "Program", "Input", "Cost", "chengci is faster by")
    saved = corpora.folder / "novels.parquet"
    lexicon = chengci.discover(corpora.novels, output=saved)
    ours = cli("segment", corpora.novels, "--lexicon", saved, "-o", corpora.folder / "segmented.txt")
    row("chengci, saved lexicon", "100 MB", ours, "")
    for name, size in (("rjieba", 100), ("jieba", 10)):
        part = corpora.head(corpora.novels, size * MB)
        row(name, f"{size} MB", cost := peer(name, part), faster(ours, corpora.novels, cost, part))
    words = corpora.text("included.txt", lambda: "\n".join([*lexicon.filter(new=True, top=1000), "Spring Boot"]))
    for name, options in {
        "1,000 included words": ["--include", str(words)],
        "search mode": ["--mode", "search"],
    }.items():
        cost = cli("segment", corpora.novels, "--lexicon", saved, *options, "-o", corpora.folder / "segmented.txt")
        row(f"chengci, {name}", "100 MB", cost, "")
    sentence = "那行者跳下云头，见了师父。"
    times = [min(timeit.repeat(partial(cut, sentence), number=2000)) / 2000 for cut in (lexicon.segment, jieba.lcut)]
    row("`Lexicon.segment`", "one sentence", f"{times[0] * 1e6:.0f} µs", "")
    row("`jieba.lcut`", "one sentence", f"{times[1] * 1e6:.0f} µs", f"{times[1] / times[0]:.1f}×")
