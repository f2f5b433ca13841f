"""The training texts: slices of many sizes, from news, headlines, laws and old novels."""

import json
import lzma
import random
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
