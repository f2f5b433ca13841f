"""The models whose output we learn from. They are slow, so what they say of each line is kept on disk."""

import hashlib
import json
import os
import sqlite3
import subprocess
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from functools import cache, partial
from importlib import metadata
from itertools import accumulate
from pathlib import Path
from typing import Any

from chengci.run.kernel import Array

SPACY_MODEL, BERT_MODEL = "zh_core_web_md", "google-bert/bert-base-chinese"
LAC, PADDLE = "lac==2.1.2", "paddlepaddle==2.6.2"
LAC_PROGRAM = Path(__file__).with_name("lac_program.py")
CACHE, _LINES_AT_ONCE = Path(".cache"), 512
#: Start, stop and label, in the characters of one line.
Span = tuple[int, int, str]
Tagger = Callable[[list[str]], Iterator[list[Span]]]


@dataclass(frozen=True)
class Teachers:
    cache: Path

    def spacy(self, lines: Sequence[str]) -> list[list[Span]]:
        """Each word with its part of speech, and then each named entity with its label after an @."""
        return self.cached(SPACY_MODEL, _spacy, lines)

    def lac(self, lines: Sequence[str]) -> list[list[Span]]:
        """Each word with its part of speech, or with PER, LOC, ORG or TIME."""
        return self.cached("lac", partial(_lac, lac_python(self.cache)), lines)

    def bert(self) -> tuple[list[str], dict[str, Array]]:
        """Its tokens and its weights."""
        from huggingface_hub import hf_hub_download
        from safetensors.numpy import load_file

        tokens = Path(hf_hub_download(BERT_MODEL, "vocab.txt")).read_text("utf-8").split("\n")
        return tokens, load_file(hf_hub_download(BERT_MODEL, "model.safetensors"))

    def character_vectors(self) -> dict[str, Array]:
        """BERT's vector for each of its tokens."""
        tokens, arrays = self.bert()
        return dict(zip(tokens, arrays["bert.embeddings.word_embeddings.weight"], strict=False))

    def word_vectors(self) -> tuple[list[tuple[str, int]], Array]:
        """spaCy's words, commonest first, each with its row of the table. Rare words share the row of a common one."""
        vocabulary = spacy_model().vocab
        return [
            (vocabulary.strings[key], row) for key, row in vocabulary.vectors.key2row.items()
        ], vocabulary.vectors.data

    def versions(self) -> dict[str, str]:
        from huggingface_hub import hf_hub_download

        with Path(hf_hub_download(BERT_MODEL, "model.safetensors")).open("rb") as file:
            bert = {BERT_MODEL: "sha256:" + hashlib.file_digest(file, "sha256").hexdigest()}
        pinned = dict(each.split("==") for each in (LAC, PADDLE))
        return bert | pinned | {name: metadata.version(name) for name in ("spacy", SPACY_MODEL)}

    def cached(self, teacher: str, tag: Tagger, lines: Sequence[str]) -> list[list[Span]]:
        self.cache.mkdir(parents=True, exist_ok=True)
        keys = {line: hashlib.blake2b(line.encode(), digest_size=12).digest() for line in lines}
        with closing(sqlite3.connect(self.cache / f"{teacher}.sqlite")) as database:
            database.execute("create table if not exists tags (key blob primary key, spans text)")

            def stored(line: str) -> Any:
                return database.execute("select spans from tags where key = ?", [keys[line]]).fetchone()

            # Lines of like length are tagged together, which wastes less on padding.
            missing = sorted((line for line in keys if not stored(line)), key=len)
            for start in range(0, len(missing), _LINES_AT_ONCE):
                batch = missing[start : start + _LINES_AT_ONCE]
                rows = [(keys[line], json.dumps(spans)) for line, spans in zip(batch, tag(batch), strict=True)]
                with database:
                    database.executemany("insert into tags values (?, ?)", rows)
            return [list(map(tuple, json.loads(stored(line)[0]))) for line in lines]


def lac_python(cache_folder: Path) -> Path:
    return cache_folder / "lac" / ("Scripts" if os.name == "nt" else "bin") / "python"


@cache
def spacy_model() -> Any:
    import spacy

    return spacy.load(SPACY_MODEL, exclude=["parser", "attribute_ruler"])


def _spacy(lines: list[str]) -> Iterator[list[Span]]:
    for line, document in zip(lines, spacy_model().pipe(lines, batch_size=64), strict=True):
        words = [(word.idx, word.idx + len(word), word.tag_) for word in document]
        entities = [(each.start_char, each.end_char, "@" + each.label_) for each in document.ents]
        yield words + entities if document.text == line else []


@cache
def _lac_process(python: Path) -> "subprocess.Popen[str]":
    if not python.exists():
        raise SystemExit("LAC is not installed: run python -m training.teachers")
    return subprocess.Popen([python, "-I", LAC_PROGRAM], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)


def _lac(python: Path, lines: list[str]) -> Iterator[list[Span]]:
    process = _lac_process(python)
    assert process.stdin and process.stdout
    print(json.dumps(lines), file=process.stdin, flush=True)
    for line, (words, tags) in zip(lines, json.loads(process.stdout.readline()), strict=True):
        ends = list(accumulate(map(len, words)))
        yield list(zip([0, *ends], ends, tags, strict=False)) if "".join(words) == line else []
