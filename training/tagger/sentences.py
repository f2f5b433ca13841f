"""A sentence with what is known of its spans, and how that becomes the tags that each token may have."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
import torch

from chengci.encode.units import encode
from chengci.models.tagger import FIRST, INNER, LAST, ONLY, TAG_COUNT, points_of, tag_of
from chengci.options.thresholds import TYPES
from chengci.run.kernel import Array
from chengci.text.characters import CODE_POINTS
from training.fitting import drawer

OUTSIDE = 1
ANY_TYPE = " ".join(TYPES)


class Mark(NamedTuple):
    start: int
    stop: int
    #: Any of these may be right, with spaces between.
    types: str
    #: Otherwise its characters may be in spans of these types, with any edges, or in none.
    is_sure: bool = True


class Sentence(NamedTuple):
    text: str
    #: Where two overlap, the later one holds. What none covers is in no span.
    marks: list[Mark]


class Reading(NamedTuple):
    """Tokens to learn from, and their share of all that is read."""

    points: Array
    allowed: Array
    share: float


def located_points(lines: Sequence[str]) -> tuple[Array, Array]:
    """By token, with a line end after each line: its point, and where it starts."""
    block = encode("".join(f"{line}\n" for line in lines), mixed=True)
    spellings = [*map(chr, block.symbols[block.symbols < CODE_POINTS].tolist()), *block.runs]
    order = np.argsort(block.symbols >= CODE_POINTS, kind="stable")
    return points_of(spellings)[np.argsort(order)][block.ids], block.tokens.starts


def tokens_of(sentences: Sequence[Sentence]) -> tuple[Array, Array]:
    """By token: its point, and the tags that it may have, as bits."""
    points, starts = located_points([each.text for each in sentences])
    token_at = np.repeat(np.arange(len(points)), np.diff(starts))
    allowed, offset = np.full(len(points), OUTSIDE, np.int32), 0
    bits = {types: _bits(types) for types in {mark.types for each in sentences for mark in each.marks}}
    for text, marks in sentences:
        for start, stop, types, is_sure in marks:
            first, last, own = token_at[offset + start], token_at[offset + stop - 1], bits[types]
            allowed[first : last + 1] = own[INNER] if is_sure else OUTSIDE | sum(own)
            if is_sure:
                allowed[first], allowed[last] = own[FIRST], own[LAST if last > first else ONLY]
        offset += len(text) + 1
    return points, allowed


def stretches(texts: Sequence[Reading], rng: np.random.Generator) -> Callable[[int, int], tuple[Array, torch.Tensor]]:
    """Draws so many stretches of a length: the places of their tokens in the joined texts, and their allowed tags."""
    allowed, sizes = np.concatenate([each.allowed for each in texts]), np.array([len(each.points) for each in texts])
    choose, starts = drawer(np.array([each.share for each in texts]), rng), np.cumsum(sizes) - sizes

    def draw(count: int, length: int) -> tuple[Array, torch.Tensor]:
        chosen = choose(count)
        places = ((starts[chosen] + rng.integers(sizes[chosen]))[:, None] + np.arange(length)) % len(allowed)
        return places, torch.from_numpy(allowed[places])[..., None] & (1 << torch.arange(TAG_COUNT)) > 0

    return draw


def _bits(types: str) -> list[int]:
    return [sum(1 << tag_of(TYPES.index(name), place) for name in types.split()) for place in range(4)]
