"""The strings from which the spelling network learns, each with the kinds that it may be."""

import random
import re
from collections.abc import Iterable, Iterator
from itertools import product
from pathlib import Path
from typing import NamedTuple

import numpy as np
import polars as pl
import rjieba

from chengci.judge.network import Network
from chengci.run.kernel import Array
from chengci.terminology.spelling import KINDS, Vectors, normalised, simplified
from training.terms import lists
from training.terms.fitting import Recipe, Target, drawer, fit, within
from training.terms.labelled import KINDS_OF_LABEL

RECIPE = Recipe(hidden=(192, 48), steps=6000, noise=0.2, decay=0.05)
_THUOCL_SHARES = {
    "medical": 8,
    "IT": 3,
    "law": 2,
    "food": 2,
    "animal": 1.5,
    "car": 0.7,
    "caijing": 1.5,
    "diming": 2,
    "lishimingren": 1.5,
    "chengyu": 1.5,
    "poem": 0.5,
}
_COMPANY_ENDINGS = "公司 有限公司 股份有限公司 有限责任公司 集团 集团有限公司 集团公司 分公司 研究院 协会 厂".split()
_TRADES = "科技 实业 投资 电子 药业 化工 机械 证券 地产 能源 传媒 食品 建设 汽车 电气 控股 网络 物流 置业".split()
_POSTS = "经理 总监 主任 主管 部长 处长 科长 局长 院长 所长 书记 主席 委员 秘书 助理 顾问 工程师 专员 总裁".split()
_RANKS = "副 总 副总 常务副 执行 高级 首席 名誉 独立 代理".split()
_DUTIES = "财务 技术 销售 市场 人事 项目 产品 运营 研发 生产 行政 党委 工会 办公室 董事会 监事会 委员会 业务部".split()
_COMMON = 300


class Source(NamedTuple):
    #: Its share of the examples.
    share: float
    #: A string, and its possible kinds with spaces between.
    examples: list[tuple[str, str]]


def _all(share: float, strings: Iterable[str], kinds: str) -> Source:
    return Source(share, [(string, kinds) for string in strings])


def listed_sources(data: Path, rng: random.Random) -> Iterator[Source]:
    entries, thuocl = lists.jieba_entries(), lists.thuocl(data)
    for name, share in _THUOCL_SHARES.items():
        # The lists have everyday words too, such as 问题 and 管理.
        words = [word for word in thuocl[name] if entries.get(word, (0, ""))[0] < 10 * _COMMON]
        yield Source(share, [(word, lists.thuocl_kind(word, name)) for word in words])
    places = lists.divisions(data)
    yield _all(3, places, "place")
    yield _all(1.5, rng.sample(lists.ancient_names(data), 30_000), "person")

    def tagged(kind: str, least: int, most: int = 10**9, length: int = 1) -> list[str]:
        return [w for w, (count, of) in entries.items() if of == kind and least <= count < most and len(w) >= length]

    yield _all(3, tagged("person", 2, 1000, 3), "person")
    yield _all(1.5, tagged("place", 2, 1000, 3), "place")
    yield _all(4, tagged("organization", 2, length=3), "organization")
    yield _all(2, tagged("noun", 5, _COMMON), "noun term role")
    yield _all(2, tagged("noun", _COMMON), "noun role")
    for kind in ("verb", "modifier", "function"):
        yield _all(2, tagged(kind, 10), kind)
    yield _all(1.5, (_company(places, thuocl["diming"], rng) for _ in range(10_000)), "organization")
    posts = [word for word in tagged("noun", 3, length=3) if word.endswith((*_POSTS, "员", "师", "官"))]
    yield _all(1, posts, "role")
    yield _all(0.7, map("".join, product(_DUTIES, ["", "", *_RANKS[:3]], _POSTS)), "role")
    yield _all(0.3, (rank + post for rank in _RANKS for post in _POSTS), "role")
    whole = [*thuocl["medical"], *thuocl["IT"], *thuocl["law"], *tagged("organization", 2)]
    known = set(whole) | set(entries)
    yield _all(4, (piece for word in whole if (piece := _piece(word, rng)) and piece not in known), "piece")


def labelled_sources(labels: dict[str, str], shares: dict[str, float]) -> Iterator[Source]:
    for label, share in shares.items():
        yield _all(share, (string for string, of in labels.items() if of == label), KINDS_OF_LABEL.get(label, label))


def _company(places: list[str], villages: list[str], rng: random.Random) -> str:
    """An invented name. The names of villages are made of the same characters as those of firms."""
    place = rng.choice(["", "中国", rng.choice(places)[:3], rng.choice(places)[:2]])
    trade = rng.choice(_TRADES)
    return place + rng.choice(villages)[:2] + rng.choice([trade, trade + rng.choice(_COMPANY_ENDINGS)] * 2 + ["集团"])


def _piece(term: str, rng: random.Random) -> str | None:
    """The term from, or up to, a place inside one of its words."""
    boundaries = set(np.cumsum([len(word) for word in rjieba.cut(term, False)]).tolist())
    inner = [at for at in range(1, len(term)) if at not in boundaries]
    if len(term) < 4 or not inner or not re.fullmatch("[\u4e00-\u9fff]+", term):
        return None
    at = rng.choice(inner)
    piece = rng.choice([term[:at], term[at:]])
    return piece if len(piece) > 1 and len(rjieba.cut(piece, False)) > 1 else None


def allowed_kinds(kinds: Iterable[str]) -> Array:
    distinct, rows = np.unique(list(kinds), return_inverse=True)
    return np.array([[kind in each.split() for kind in KINDS] for each in distinct])[rows]


def fit_spelling(sources: list[Source], vectors: Vectors, rng: np.random.Generator, recipe: Recipe = RECIPE) -> Network:
    strings, kinds = zip(*(example for source in sources for example in source.examples), strict=True)
    inputs, allowed = vectors.inputs(normalised(simplified(pl.Series(strings)))), allowed_kinds(kinds)
    choose = drawer(np.concatenate([np.full(len(each), share / len(each)) for share, each in sources]), rng)

    def draw(count: int) -> tuple[Array, Target]:
        rows = choose(count)
        return inputs[rows], lambda chances: within(allowed[rows], chances)

    return fit(draw, len(KINDS), recipe, rng)
