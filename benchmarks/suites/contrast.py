"""Trends, groups and reports beside `discover`."""

from benchmarks.corpora import Corpora
from benchmarks.timing import cli, heading, row, share


def run(corpora: Corpora) -> None:
    heading("Trends, groups and reports", "Input", "Command", "Cost", "Time over the first row of its input")
    weibo, shop = (corpora.unpacked("time/weibo_trending.jsonl.xz"), corpora.unpacked("groups/shop_reviews.csv.xz"))
    report = ["report", "-o", str(corpora.folder / "report.html")]
    for name, path, commands in [
        ("A million rows, 1,000 days, 5,000 groups", corpora.posts()[0], [["trends"], ["groups", "--by", "group"]]),
        ("Weibo, 1,100 days", weibo, [["trends"], report]),
        ("Shop reviews", shop, [["groups", "--by", "cat"], [*report, "--by", "cat"]]),
        ("西游记", corpora.xiyouji, [report]),
    ]:
        row(name, "`discover`", baseline := cli("discover", path), "1")
        for command in commands:
            row("", f"`{command[0]}`", cost := cli(*command, path), share(cost, baseline))
