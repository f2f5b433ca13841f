"""Odd kinds of input beside plain UTF-8."""

from benchmarks.corpora import MB, Corpora
from benchmarks.timing import cli, heading, row, share


def run(corpora: Corpora) -> None:
    heading("Kinds of input, 100 MB", "Input", "Cost", "Time over plain UTF-8")
    table, table_text = corpora.posts()

    def novels() -> str:
        return corpora.novels.read_text("utf-8")

    for plain, others in {
        corpora.novels: {
            "GBK": corpora.text("gbk.txt", novels, "gb18030"),
            "One line": corpora.text("one-line.txt", lambda: novels().replace("\n", "")),
            "One repeated character": corpora.text("one-character.txt", lambda: "哈" * (100 * MB // 3)),
            "10,000 files": corpora.small_files(corpora.novels, 10_000),
        },
        table_text: {"A million CSV rows, cleaned": table},
    }.items():
        baseline = cli("discover", plain)
        row("Plain UTF-8" if plain == corpora.novels else "The rows' text as plain UTF-8", baseline, "1")
        for name, path in others.items():
            row(name, cost := cli("discover", path), share(cost, baseline))
