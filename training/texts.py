"""The public texts that weights are fitted on, in seven genres."""

import json
import lzma
import re
from collections.abc import Iterator
from pathlib import Path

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
