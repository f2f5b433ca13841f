"""Short forms that a text uses without introducing them: 上交所 for 上海证券交易所, 心梗 for 心肌梗死."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np
import polars as pl

from chengci.linking.links import Link, without_nation
from chengci.linking.mentions import Mentions, distances
from chengci.read import general_entries

#: So many of the best terms are compared.
_LEADING, _EVERYDAY = 6000, 100
#: This share of the rarer form's mentions has the other within so many characters, and far more than by chance.
_NEAR, _OFTEN, _BEYOND_CHANCE = 300, 0.15, 5


def possible_contractions(terms: pl.DataFrame) -> dict[str, list[str]]:
    """For each short term, the longer ones of which it may be made."""
    is_fit = pl.col("word").str.contains(r"^\p{Han}{2,}$") & (pl.col("type") != "person") & (pl.col("uses") > 1)
    rows = terms.filter(is_fit).head(_LEADING).select("word", "type", "parts").rows()
    by_initial, found = defaultdict(list), defaultdict(list)
    for word, kind, parts in rows:
        for initial in {word[0], without_nation(word)[0]} if len(word) > 3 and "的" not in word else ():
            by_initial[initial].append((word, kind, parts.split(), set(word)))
    entries = general_entries(pl.Series([word for word, _, _ in rows], dtype=pl.String))
    # 法院 is made of 法官学院 only by chance. The dictionary tags the contractions that it has.
    everyday = set(entries.filter(pl.col("frequency") >= _EVERYDAY, ~pl.col("tag").is_in(["j", "nt", "ns"]))["word"])
    for short, kind, _ in (row for row in rows if row[0] not in everyday):
        letters = set(short)
        for word, its_kind, parts, its_letters in by_initial[short[0]] if len(letters) == len(short) < 8 else []:
            if (
                letters <= its_letters
                and kind == its_kind
                and (without_nation(word) == short != word or is_contraction(short, parts))
            ):
                found[short].append(word)
    return found


def is_contraction(short: str, parts: list[str]) -> bool:
    """It has a piece of nearly every word, and cuts into two of them.

    >>> is_contraction("上交所", ["上海", "证券", "交易所"]), is_contraction("人民法院", ["人民", "中级", "法院"])
    (True, False)
    """
    long, owners = "".join(parts), [word for word, part in enumerate(parts) for _ in part]
    taken, at = [0] * len(parts), -1
    for character in short:
        if (at := long.find(character, at + 1)) < 0:
            return False
        taken[owners[at]] += 1
    cut = sum(0 < own < len(part) for own, part in zip(taken, parts, strict=True))
    is_spread = taken[-1] and (cut >= 2 or len(parts) == 1) and taken.count(0) <= len(parts) / 2
    return bool(is_spread) and short not in long and len(short) <= 0.7 * len(long)


def contraction_links(possible: dict[str, list[str]], mentions: Mentions) -> Iterator[Link]:
    size = max((own[-1] for own in mentions.positions.values() if len(own)), default=0) + 1
    for short, longer in possible.items():
        fitting = []
        for word in longer:
            rare, common = sorted((mentions.of(short), mentions.of(word)), key=len)
            near = np.mean(distances(rare, common) < _NEAR) if len(rare) else 0
            chance = len(np.unique(common // (2 * _NEAR))) * 2 * _NEAR / size
            if word.endswith(short):  # Without the nation's name, it must still be mostly the same thing.
                fitting += [word] if len(rare) > len(common) / 5 else []
            elif near >= max(_OFTEN, min(_BEYOND_CHANCE * chance, 0.8)):
                fitting.append(word)
        if len({without_nation(word) for word in fitting}) == 1:
            yield from (Link(word, short, "a contraction, used beside the full name") for word in fitting)
