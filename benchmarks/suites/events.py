"""`trends` beside `terms`, events beside `trends`, and a day's job on a long history."""

from datetime import date, timedelta
from pathlib import Path

import polars as pl

from benchmarks.corpora import Corpora
from benchmarks.timing import cli, heading, row, share

_DAY = "2023-08-24"
_COPIES, _YEARS_BACK = 10, 4


def run(corpora: Corpora) -> None:
    weibo = corpora.unpacked("time/weibo_trending.jsonl.xz")
    heading("Events on the Weibo titles", "Command", "Cost", "Time over the row above")
    row("`terms`", terms := cli("terms", weibo, repeats=2), "")
    row("`trends`", trends := cli("trends", weibo, repeats=2), share(trends, terms))
    row("`trends --events`", events := cli("trends", weibo, "--events", repeats=2), share(events, trends))
    tight = cli("trends", weibo, "--events", "--memory", "600M", repeats=1)
    row("The same with `--memory 600M`", tight, share(tight, events))

    heading(f"The events of {_DAY}, with `--since`", "Input", "Cost", "Time over the first row")
    posts = pl.read_ndjson(weibo).with_columns(pl.col("time").str.to_date())
    day = date.fromisoformat(_DAY)
    needed = posts.filter(pl.col("time").is_between(day - timedelta(90), day))
    earlier = (posts.with_columns(pl.col("time").dt.offset_by(f"-{_YEARS_BACK * copy}y")) for copy in range(_COPIES))
    first = None
    for name, path in [
        ("The day and its baseline alone", corpora.made("weibo-91-days.csv", needed.write_csv)),
        ("All the titles", corpora.made("weibo.csv", posts.write_csv)),
        ("Ten times the titles", corpora.made("weibo-10x.csv", lambda path: _write(path, list(earlier)))),
    ]:
        cost = cli("trends", path, "--events", "--since", _DAY, "--until", _DAY, repeats=2)
        row(name, cost, share(cost, first := first or cost))
    _checklist(corpora, posts)


def _write(path: Path, copies: list[pl.DataFrame]) -> None:
    pl.concat(reversed(copies)).write_csv(path)


def _checklist(corpora: Corpora, posts: pl.DataFrame) -> None:
    import chengci

    path = corpora.data / "checklists/weibo_events.tsv"
    if not path.exists():
        print(f"\nSkipped the checklist of events: {path} is absent.")
        return
    heading("Known events", "Input", "Events", "Of the checklist")
    known = pl.read_csv(path, separator="\t").rows()
    for name, frame in [("Weibo titles", posts), ("Days shuffled", posts.with_columns(pl.col("time").shuffle(1)))]:
        events = chengci.trends(frame, events=True).select("start", "end", pl.col("words").str.split("、")).rows()
        found = sum(any(start <= day <= end and word in words for start, end, words in events) for word, day in known)
        row(name, len(events), f"{found} of {len(known)}")
