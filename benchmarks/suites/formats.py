"""Logs, pages and small files beside plain text with the same posts."""

import json
from collections.abc import Callable
from datetime import datetime, timedelta
from html import escape

from benchmarks.corpora import MB, Corpora
from benchmarks.timing import cli, heading, row, share


def _time(number: int) -> datetime:
    return datetime(2024, 1, 1) + timedelta(minutes=number)


def _message(number: int, text: str) -> str:
    return json.dumps({"date": str(_time(number)), "from_id": "user1", "text": text}, ensure_ascii=False) + ","


#: What opens a file, each numbered post, and what closes it.
_LAYOUTS: dict[str, tuple[str, Callable[[int, str], str], str]] = {
    "qq.txt": ("", lambda at, text: f"{_time(at)} 某人({20000 + at % 99})\n{text}\n", ""),
    "subtitles.srt": ("", lambda at, text: f"{at}\n00:00:01,000 --> 00:00:02,000\n{text}\n", ""),
    "danmaku.xml": ("<i>", lambda at, text: f'<d p="{at},1,25,0,{1714521600 + at},0,a,1">{escape(text)}</d>', "</i>"),
    "telegram.json": ('{"messages": [', _message, "{}]}"),
    "page.html": ("<html>", lambda _, text: f"<p>{escape(text)}</p>", "</html>"),
}


def run(corpora: Corpora) -> None:
    heading("The same 10 MB of posts", "Input", "Cost", "Time over plain text")
    text = corpora.head(corpora.novels, 10 * MB).read_text("utf-8")
    posts = [post for post in map(str.strip, text.replace("。", "。\n").split("\n")) if post]
    plain = corpora.text("formats.txt", lambda: "\n".join(posts))
    row("Plain text", baseline := cli("discover", plain, repeats=2), "1")
    inputs = {"10,000 files of 1 kB": corpora.small_files(plain, 10_000)}
    for name, (opening, post, closing) in _LAYOUTS.items():
        content = opening + "\n".join(map(post, range(len(posts)), posts)) + closing
        inputs[name] = corpora.text(f"formats-{name}", content.__str__)
    for name, path in inputs.items():
        row(name, cost := cli("discover", path, repeats=2), share(cost, baseline))
