"""Each training command runs from end to end, on toy texts and with stand-ins for the teachers."""

import json
import lzma
import random
import re
import sys

import numpy as np
import pytest
import rjieba
from conftest import NAMES, STORY

import chengci
from chengci.models import weights
from chengci.models.tagger import describe, points_of, shipped_tagger
from chengci.models.vectors import rows_of
from training import labelled, probes, texts
from training.teachers import Teachers

torch = pytest.importorskip("torch")

from training import __main__ as command  # noqa: E402
from training.fitting import Schedule  # noqa: E402
from training.labels import __main__ as sampler  # noqa: E402
from training.tagger import bert  # noqa: E402
from training.tagger.network import TaggerNetwork  # noqa: E402

TAGS = dict(zip(NAMES, ["PER"] * 4 + ["LOC", "nz", "LOC", "ORG", "nz", "nz"], strict=True))


class StandIns(Teachers):
    """They cut as jieba does, and know the story's names."""

    rng = np.random.default_rng(0)

    def lac(self, lines):
        return [list(self._words(line)) for line in lines]

    def spacy(self, lines):
        return [[(start, stop, "NN") for start, stop, _ in words] for words in self.lac(lines)]

    def _words(self, line):
        start = 0
        for part in re.split(f"({'|'.join(TAGS)})", line):
            for word in [part] if part in TAGS else rjieba.cut(part):
                yield start, (start := start + len(word)), TAGS.get(word, "n")

    def bert(self):
        """One narrow layer, at random."""
        tokens, width = ["[UNK]", "[CLS]", *sorted(set(STORY.read_text("utf-8")))], 128
        shapes = {
            f"embeddings.{name}_embeddings.weight": (len(tokens), width) for name in ("word", "position", "token_type")
        }
        dense = "attention.self.query attention.self.key attention.self.value attention.output.dense output.dense"
        for name in [*dense.split(), "intermediate.dense"]:
            shapes |= {f"encoder.layer.0.{name}.weight": (width, width), f"encoder.layer.0.{name}.bias": width}
        for name in ("embeddings", "encoder.layer.0.attention.output", "encoder.layer.0.output"):
            shapes |= {f"{name}.LayerNorm.gamma": width, f"{name}.LayerNorm.beta": width}
        arrays = {name: self.rng.standard_normal(shape, np.float32) for name, shape in shapes.items()}
        return tokens, {f"bert.{n}": own * (1 if "word_" in n or "gamma" in n else 0.02) for n, own in arrays.items()}

    def word_vectors(self):
        words = sorted(set(rjieba.cut(STORY.read_text("utf-8"))))
        return [(word, at % 200) for at, word in enumerate(words)], self.rng.standard_normal((200, 64))

    def versions(self):
        return {"stand-in": "1"}


@pytest.fixture
def toy_data(tmp_path):
    rng, lines = random.Random(0), [line for line in STORY.read_text("utf-8").split("\n") if len(line) > 20]
    examples = dict(sorted((label, word) for word, label in labelled.candidate_labels().items() if len(word) == 4))
    lines = lines[:30] + [f"{number}、{word}、等等。" for word in examples.values() for number in range(6)]
    lines += ["他读了《潮汐笔记》，又读了《海图新解》。"]
    files = {
        genre.file: [
            json.dumps({"text": line}) if ".jsonl" in genre.file else line for line in rng.sample(lines, len(lines))
        ]
        for genre in texts.GENRES.values()
    }
    domains = "medical IT law food animal car caijing diming lishimingren chengyu poem".split()
    files[texts.PARALLEL] = ["book\tclassical\tmodern", *(f"书\t{line}\t{line}" for line in lines)]
    files["lists/thuocl.tsv.xz"] = [
        "word\tlist",
        *(f"{name}{ending}\t{name_of}" for name_of in domains for name in NAMES for ending in "甲乙"),
    ]
    files["lists/ancient_names.txt.xz"] = NAMES
    files["lists/divisions.tsv.xz"] = ["province\tcity\tcounty", "北岭省\t澜川市\t青石县"]
    for name, own in files.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_bytes(lzma.compress("\n".join(own).encode()))
    return tmp_path


@pytest.fixture
def own_weights(tmp_path, monkeypatch):
    monkeypatch.setattr(weights, "FOLDER", tmp_path)
    probes.forget_weights()
    yield
    probes.forget_weights()


def test_every_model_is_fitted_and_then_used(toy_data, own_weights, monkeypatch):
    monkeypatch.setattr(command, "Teachers", StandIns)
    monkeypatch.setattr(bert, "SCHEDULE", Schedule(steps=15_000, rate=0.03, decay=0))
    monkeypatch.setattr(texts, "GENRES", {name: each._replace(passages=1) for name, each in texts.GENRES.items()})
    for model in command.MODELS:
        options = ["--effort", "0.01", "--seed", "7", "--cache", str(toy_data / "cache")]
        monkeypatch.setattr(sys, "argv", ["training", model, str(toy_data), *options])
        command.main()
        record = weights.load(model).record
        assert (record["seed"], record["teachers"]["stand-in"], probes.drifted(model)) == (7, "1", [])
    assert "阿芷" in chengci.discover(STORY)
    assert "裴望舒" in chengci.terms(STORY, min_confidence=0)


def test_the_sampler_gives_strings_that_have_no_label_yet(toy_data, monkeypatch, capsys):
    monkeypatch.setattr(sys, "argv", ["labels", "news", str(toy_data), "--count", "5"])
    sampler.main()
    rows = [line.split("\t") for line in capsys.readouterr().out.splitlines()]
    assert len(rows) == 5
    assert all(word in context and word not in labelled.candidate_labels() for word, context in rows)


def test_our_kernels_compute_what_torch_fitted(story):
    shipped, points = shipped_tagger(), points_of(story[:600])
    network = TaggerNetwork(np.random.default_rng(0).normal(size=(len(shipped.points) + 1, 48)), shipped.vectors).eval()
    for table in network.tables.values():
        table.data = (table.data * 24).round().clip(-127, 127) / 24
    arrays = network.arrays()
    ours = type(shipped).of(
        arrays | {"points": shipped.points}, [arrays[f"tagger.{at}"] for at in range(len(network.linears))]
    )
    rows = torch.from_numpy(describe(points, rows_of(shipped.points), shipped.vectors))
    theirs = network(rows[None])[0].softmax(-1).detach().numpy()
    assert np.allclose(ours.chances(points)[30:-30], theirs[30:-30], atol=1e-4)
