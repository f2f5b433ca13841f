"""The training texts: slices of many sizes, from news, headlines, laws and old novels."""

import json
import lzma
import random
import re
from collections.abc import Iterator
from pathlib import Path

#: Sizes in thousands of characters.
SLICES = {
    "news": [3, 5, 10, 20, 30, 40, 60, 60, 100, 150, 200, 300, 500, 1000, 2000],
    "headlines": [3, 10, 30, 60, 100, 200, 400, 1000, 2500],
    "laws": [3, 10, 30, 100, 300, 1500],
    "novels": [3, 5, 10, 20, 30, 50, 70, 100, 100, 150, 200, 200, 300, 300, 400, 500, 600, 700, 1500, 10_000],
    "hongloumeng": [3, 5, 10, 30, 60, 100, 200, 400, 800],
}
#: And from each source, several of each of these sizes in characters.
SCRAPS, SCRAPS_EACH = [80, 150, 300, 600, 1500], 40
MIXTURES = [1, 1, 2, 2, 30, 60, 100, 200, 400, 1000]


#: For each genre, how many passages spaCy reads, and their size in characters.
PASSAGES = {
    "medicine": (1, 700_000),
    "guide": (1, 1_300_000),
    "news": (2, 1_100_000),
    "recipes": (1, 300_000),
    "headlines": (4, 400_000),
    "laws": (4, 250_000),
    "novels": (10, 250_000),
}
_FILES = {
    "medicine": "domains/internal_medicine.txt.xz",
    "guide": "domains/java_guide.jsonl.xz",
    "news": "time/xinwenlianbo.jsonl.xz",
    "recipes": "domains/recipes.jsonl.xz",
    "headlines": "time/weibo_trending.jsonl.xz",
    "laws": "large/laws.txt.xz",
    "novels": "large/classic_novels.txt.xz",
}
_MARKUP = re.compile(r"```.*?```|!\[[^]\n]*]\([^)\n]*\)|(?<=])\([^)\n]*\)|</?[a-z][^<>\n]*>|https?://[!-~]+", re.S)
_CHINESE = re.compile("[\u4e00-\u9fff]")
#: The checklists are about these two books, so a passage that names their heroes is passed over.
_HELD_OUT = re.compile("孙悟空|孙行者|贾宝玉|林黛玉")


def whole_text(data: Path, genre: str) -> str:
    """The distinct lines that have Chinese in them."""
    text = lzma.decompress((data / _FILES[genre]).read_bytes()).decode()
    if _FILES[genre].endswith(".jsonl.xz"):
        text = "\n".join(json.loads(line)["text"] for line in text.split("\n") if line)
    if genre in ("guide", "recipes"):
        text = re.sub(r"[*`\[\]]", "", _MARKUP.sub("\t", text))
    lines = (line.strip().lstrip("#->| ") for line in text.split("\n"))
    return "\n".join(dict.fromkeys(line for line in lines if _CHINESE.search(line)))


def passages(data: Path) -> Iterator[tuple[str, str]]:
    """Genre and text. They are evenly spaced, so that a cache of their tags holds whatever the seed."""
    for genre, (count, size) in PASSAGES.items():
        text = whole_text(data, genre)
        for number in range(count):
            start = number * (len(text) // count)
            while genre == "novels" and len(_HELD_OUT.findall(text, start, start + size)) > 2:
                start += size
            lines = text[start : start + size].split("\n")
            yield genre, "\n".join(lines[1:-1])


def training_texts(data: Path, rng: random.Random) -> Iterator[str]:
    """西游记 is left out, so that its checklist stays a fair test."""

    def lines(name: str) -> list[str]:
        return lzma.decompress((data / name).read_bytes()).decode().split("\n")

    def posts(name: str) -> list[str]:
        return [json.loads(line)["text"] for line in lines(name) if line]

    sources = {
        "news": posts("time/xinwenlianbo.jsonl.xz"),
        "headlines": posts("time/weibo_trending.jsonl.xz"),
        "laws": lines("large/laws.txt.xz"),
        "novels": lines("large/classic_novels.txt.xz"),
        "hongloumeng": (data / "novels/hongloumeng.txt").read_text("utf-8").split("\n"),
    }
    texts = {name: "\n".join(dict.fromkeys(source)) for name, source in sources.items()}

    def piece(name: str, size: int) -> str:
        start = rng.randrange(len(texts[name]) - size)
        return texts[name][start : start + size]

    for name, sizes in SLICES.items():
        for size in [*(thousands * 1000 for thousands in sizes), *SCRAPS * SCRAPS_EACH]:
            yield piece(name, size)
    genres = ["news", "news", "news", "headlines", "headlines", "laws", "hongloumeng"]
    for size in MIXTURES:
        yield "\n".join(piece(rng.choice(genres), 1000) for _ in range(size))
