"""Sample posts and lines, and ways to save them and read them back."""

import io
import tarfile
import zipfile
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

import polars as pl
from conftest import STORY

import chengci
from chengci.options.dates import TimeOptions
from chengci.options.reading import ReadOptions
from chengci.options.running import RunOptions
from chengci.read import Notes, Request, list_sources, map_chunks, prepare, quotations
from chengci.run.runner import start

POSTS = list(
    dict.fromkeys(each + "。" for each in STORY.read_text("utf-8").replace("\n", "").split("。") if len(each) > 9)
)[:24]
PEOPLE = ["北岸小满", "南山阿禾", "灯塔看守"] * 8
TIMES = [datetime(2024, 5, 1, 8) + timedelta(hours=7 * at, seconds=at) for at in range(24)]
LOG = list(zip(POSTS, TIMES, PEOPLE, strict=True))
LEARNED = "".join(f"{post}\n" for post in POSTS)


def read(source, function=prepare, time="no", by=(), **options):
    request, notes = Request(ReadOptions(**options), TimeOptions(), time, by), Notes()
    with start(RunOptions()) as runner:
        sources = list_sources(source, runner.store, notes)
        results = list(map_chunks(lambda chunks: function(chunks, request, notes), sources, request, runner, notes, ""))
    notes.say()
    return results


def learned(source, **options):
    return "".join(batch.text for batch in read(source, **options))


def rows(source, **options):
    return pl.concat(read(source, quotations, **options))


def saved(folder, name, content):
    (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder / name


def each(template, between="\n"):
    """The log with one message to a template."""
    fields = (
        {"n": at, "text": text, "time": time, "who": who, "account": 20000 + at % 3, "epoch": epoch(time)}
        for at, (text, time, who) in enumerate(LOG)
    )
    return between.join(template.format(**message) for message in fields) + "\n"


def epoch(time):
    return int(time.replace(tzinfo=ZoneInfo("Asia/Shanghai")).timestamp())


def zipped(members):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def tarred(members):
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w") as archive:
        for name, text in members.items():
            member = tarfile.TarInfo(name)
            member.size = len(text.encode())
            archive.addfile(member, io.BytesIO(text.encode()))
    return buffer.getvalue()


LINES = [line for line in STORY.read_text("utf-8").split("\n") if line]
TEXT = "\n".join(LINES) + "\n"
HEADER = ["id", "用户名", "评论内容", "链接"]
ROWS = [[str(number), "深海巨无霸", line, f"https://example.com/{number}"] for number, line in enumerate(LINES)]


def classic(source, **options):
    return chengci.discover(source, method="classic", **options).table


def telegram():
    messages = [
        {
            "id": 1,
            "type": "message",
            "date": str(time),
            "from": who,
            "from_id": "user1",
            "text": [text[:2], {"type": "bold", "text": text[2:5]}, text[5:]],
        }
        for text, time, who in LOG
    ]
    return {"name": "读书会", "messages": [{"type": "service", "title": "改了群名", "text": ""}, *messages]}
