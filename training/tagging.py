"""spaCy's words, parts of speech and named entities. It is slow, so its results are kept on disk."""

import hashlib
import json
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

MODEL = "zh_core_web_md"


class Tagged(NamedTuple):
    #: start, end and label, in characters of the whole text.
    words: list[tuple[int, int, str]]
    entities: list[tuple[int, int, str]]


def tagged(text: str, cache_folder: Path) -> Tagged:
    path = cache_folder / f"{MODEL}-{hashlib.sha256(text.encode()).hexdigest()[:16]}.json"
    if not path.exists():
        cache_folder.mkdir(parents=True, exist_ok=True)
        path.with_suffix(".part").write_text(json.dumps(_tag(text)))
        path.with_suffix(".part").rename(path)
    return Tagged(*json.loads(path.read_text()))


@cache
def _model() -> Any:
    import spacy

    return spacy.load(MODEL, exclude=["parser", "attribute_ruler"])


def _tag(text: str) -> Tagged:
    result, start = Tagged([], []), 0
    lines = text.split("\n")
    for line, document in zip(lines, _model().pipe(lines, batch_size=128), strict=True):
        if document.text == line:
            result.words.extend((start + word.idx, start + word.idx + len(word), word.tag_) for word in document)
            result.entities.extend((start + e.start_char, start + e.end_char, e.label_) for e in document.ents)
        start += len(line) + 1
    return result
