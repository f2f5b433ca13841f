"""Short vectors for characters, from bert-base-chinese, and for words, from the fastText vectors of spaCy's model.

Each has dimensions that predict how it is used in the public lists, and then the principal components of the rest.
"""

import json
import re
from collections.abc import Iterable
from pathlib import Path

import numpy as np
import polars as pl

from chengci.run.kernel import Array
from chengci.terminology.spelling import DIMENSIONS, USAGE_DIMENSIONS, Vectors, hash_words, simplified
from training.tagging import MODEL
from training.terms import lists
from training.terms.labelled import vocabulary_labels

_CHARACTER_MODEL = "google-bert/bert-base-chinese"
_CHINESE = re.compile("[\u4e00-\u9fff·]+")
#: Past these ranks, spaCy's words are mostly accidents of its segmenter, unless a list has them too.
_SURE_PAIRS, _SURE_LONGER = 120_000, 400_000
#: Vectors are whole numbers with this standard deviation.
_SPREAD = 16
#: A model-labelled word counts as this many of the lists' words, whose tags are often wrong.
_LABEL_WEIGHT = 4


def build_vectors(data: Path, cache: Path) -> Vectors:
    groups = _groups(data)
    listed = {word for words in groups.values() for word in words} | set(lists.jieba_entries())
    keys, clusters = _spacy_vectors(cache)
    words = pl.DataFrame(keys, schema=["word", "cluster"], orient="row").with_row_index("rank", 1)
    word, rank = pl.col("word"), pl.col("rank")
    is_sure = rank < pl.when(word.str.len_chars() > 2).then(_SURE_LONGER).otherwise(_SURE_PAIRS)
    is_chinese = word.str.contains(f"^{_CHINESE.pattern}$") & (is_sure | word.is_in(listed))
    words = words.filter(is_chinese | word.is_in(["a", "1"]))
    words = words.with_columns(word=simplified(words["word"]))
    words = words.with_columns(hash=hash_words(words["word"])).unique("hash", keep="first").sort("hash")
    used, word_clusters = np.unique(words["cluster"].to_numpy(), return_inverse=True)

    cluster_of_word = dict(zip(words["word"], word_clusters.tolist(), strict=True))
    usage = _tally([[cluster_of_word.get(word) for word in group] for group in groups.values()], len(used))
    characters, character_vectors = _bert_vectors()
    row = {character: at for at, character in enumerate(characters)}
    edges = [[row.get(word[end]) for word in group] for group in groups.values() for end in (0, -1)]
    return Vectors(
        points=np.array([ord(character) for character in characters], np.uint32),
        characters=_reduced(character_vectors, _tally(edges, len(characters)), 24),
        hash_steps=np.diff(words["hash"].to_numpy(), prepend=0).astype(np.uint32),
        rarities=(np.rint(np.log(words["rank"].to_numpy()) * 2.5) * 4).astype(np.uint8),
        word_clusters=(word_clusters + 1).astype(np.uint16),
        clusters=_reduced(clusters[used], usage, USAGE_DIMENSIONS),
    )


def _groups(data: Path) -> dict[str, list[str]]:
    """Groups of words that are used alike, one for each dimension of usage."""
    thuocl, entries = lists.thuocl(data), lists.jieba_entries()
    groups = {name: thuocl[name] for name in ("medical", "IT", "law", "food", "animal", "caijing", "lishimingren")}
    for kind in ("person", "place", "organization", "noun", "verb", "modifier", "function"):
        groups[kind] = [word for word, (count, of) in entries.items() if of == kind and count > 3]
    for label in ("person", "organization", "work", "role"):
        groups[f"labelled {label}"] = [word for word, of in vocabulary_labels().items() if of == label] * _LABEL_WEIGHT
    return groups | {"ancient": lists.ancient_names(data)[::5], "divisions": lists.divisions(data)}


def _tally(groups: Iterable[list[int | None]], size: int) -> Array:
    return np.stack([np.bincount([row for row in rows if row is not None], minlength=size) for rows in groups], axis=1)


def _reduced(vectors: Array, tallies: Array, usage_dimensions: int) -> Array:
    """A row of zeros, then each vector in DIMENSIONS small integers."""
    vectors = vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
    vectors = (vectors - vectors.mean(axis=0)).astype(np.float64)
    totals = tallies.sum(axis=1, keepdims=True)
    shares, trust = np.sqrt(tallies / np.maximum(totals, 1)), totals / (totals + 8)
    shares -= (shares * trust).sum(axis=0) / trust.sum()
    # Ridge regression speaks for the rows that the lists say little about.
    gram = (vectors * trust).T @ vectors + np.eye(vectors.shape[1])
    predicted = vectors @ np.linalg.solve(gram, (vectors * trust).T @ shares)
    usage = trust * shares + (1 - trust) * predicted
    if usage.shape[1] > usage_dimensions:
        usage = _components(usage / usage.std(axis=0) ** 0.5, usage_dimensions)
    rest = vectors - usage @ np.linalg.lstsq(usage, vectors)[0]
    reduced = np.hstack([usage, _components(rest, DIMENSIONS - usage_dimensions)])
    reduced = np.rint((reduced - reduced.mean(axis=0)) / reduced.std(axis=0) * _SPREAD).clip(-127, 127)
    return np.vstack([np.zeros(DIMENSIONS), reduced]).astype(np.int8)


def _components(rows: Array, count: int) -> Array:
    axes = np.linalg.eigh(rows.T @ rows)[1][:, : -count - 1 : -1]
    return np.asarray(rows @ (axes * np.sign(axes.sum(axis=0))))


def _bert_vectors() -> tuple[list[str], Array]:
    from huggingface_hub import hf_hub_download
    from safetensors import safe_open

    tokens = Path(hf_hub_download(_CHARACTER_MODEL, "vocab.txt")).read_text("utf-8").split("\n")
    with safe_open(hf_hub_download(_CHARACTER_MODEL, "model.safetensors"), "numpy") as file:
        table = file.get_tensor("bert.embeddings.word_embeddings.weight")
    singles = pl.Series([token for token in tokens if re.fullmatch("[\u4e00-\u9fff·a1]", token)])
    characters = singles.filter(singles == simplified(singles)).to_list()
    row = {token: at for at, token in enumerate(tokens)}
    return characters, table[[row[character] for character in characters]]


def _spacy_vectors(cache: Path) -> tuple[list[tuple[str, int]], Array]:
    """Each word, commonest first, with its row of the table. Rare words share the row of a common one."""
    keys_path, table_path = cache / f"{MODEL}-keys.json", cache / f"{MODEL}-vectors.npy"
    if not table_path.exists():
        import spacy

        vocabulary = spacy.load(MODEL).vocab
        keys = [(vocabulary.strings[key], row) for key, row in vocabulary.vectors.key2row.items()]
        cache.mkdir(parents=True, exist_ok=True)
        keys_path.write_text(json.dumps(keys))
        np.save(table_path, vocabulary.vectors.data)
    return json.loads(keys_path.read_text()), np.load(table_path)
