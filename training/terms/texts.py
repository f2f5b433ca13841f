"""The texts on which the judge of terms is fitted: many genres and sizes, in order and shuffled."""

import random
import re
from collections.abc import Iterator
from pathlib import Path

from training.texts import PASSAGES, passages, whole_text

#: By genre, the sizes in thousands of characters of texts made of scattered sentences, as a sample of posts is.
_SCATTERED = {
    "medicine": [30, 200],
    "guide": [50, 200],
    "news": [50, 150, 500],
    "headlines": [50, 150, 400, 1000],
    "laws": [100, 1000],
}
_EXCERPTS = [1, 1, 2, 2, 4, 4, 10, 10, 30, 100]
_LARGE = {"laws": 7000, "news": 2500}
_HEADLINE_PARTS = 3


def training_texts(data: Path, rng: random.Random) -> Iterator[tuple[str, str]]:
    """Genre and text."""
    tagged = list(passages(data))
    yield from tagged
    for genre in PASSAGES:
        own = "\n".join(text for of, text in tagged if of == genre)
        for thousands in _EXCERPTS:
            start = rng.randrange(len(own) - 1000 * thousands)
            yield genre, own[start : start + 1000 * thousands]
    for genre, sizes in _SCATTERED.items():
        text = whole_text(data, genre)
        sentences = re.findall("[^。\n]+。?", text)
        for thousands in sizes:
            yield genre, "\n".join(rng.sample(sentences, len(sentences) * 1000 * thousands // len(text)))
        if genre == "headlines":
            size = len(text) // _HEADLINE_PARTS
            yield from ((genre, text[part * size : (part + 1) * size]) for part in range(_HEADLINE_PARTS))
    for genre, thousands in _LARGE.items():
        yield genre, whole_text(data, genre)[-1000 * thousands :]
