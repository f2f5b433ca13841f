"""Marks and small words that say something of the string beside them."""

import numpy as np
import polars as pl

from chengci.encode.characters import DIGIT, GAP, LETTER, SPACE
from chengci.run.kernel import Array

#: Forms of address that follow a name.
TITLES = (
    "先生 女士 小姐 同志 同学 老师 教授 博士 院士 医生 大夫 律师 警官 记者 导演 教练 队长 班长 校长 院长 局长 部长 "
    "市长 县长 省长 厂长 处长 科长 主任 主席 总统 总理 书记 经理 老板 将军 师傅 大师 前辈 大哥 大姐 阿姨 叔叔"
).split()
#: Its groups are what may be a name, and the title after it.
TITLED = f"^(.+)({'|'.join(TITLES)})$"
_WORDS = {
    "clause_end": ", . ; ! ? ， 。 ； ！ ？ …",
    "list_comma": "、 /",
    "title_opening": "《 〈",
    "title_closing": "》 〉",
    "quote": "“ ” ‘ ’ 「 」 『 』 \" ' 【 】 #",
    "bracket_opening": "( （",
    "bracket_closing": ") ）",
    "colon": ": ：",
    "name_dot": "· ‧ ・ •",
    "of": "的 之",
    "and": "和 与 及 或 以及 或者 跟 同 vs",
    "and_so_on": "等 等等",
    "is": "是 为 即 乃 叫 称为 叫做 名叫 包括 任 担任 现任 曾任 历任 兼任",
    "has": "有 无 没有 出现 发生 进行 引起 导致 使用 采用 用",
    "place_preposition": "在 于 到 从 至 往 去 来自 位于 赴 前往 回",
    "preposition": "对 向 给 被 把 将 由 让 使 据 对于 关于 通过 根据 以 因 见 请",
    "speech": "说 道 曰 笑 问 表示 称 认为 指出 介绍 告诉 回应 强调 笑道 说道 问道 听",
    "aspect": "了 着 过 得 吗 呢 吧 啊",
    "adverb": "也 都 就 便 又 还 才 已 已经 不 没 未 很 最 更 较 可 可以 能 会 要 应 应当 却 正 曾",
    "locative": "中 内 里 上 下 外 前 后 时 间",
    "determiner": "这 那 该 此 其 本 各 每 某 一 个 一个 种 一种 些 这个 这些 两 位 名",
    "pronoun": "我 你 他 她 它 我们 你们 他们 自己",
    "place_ending": "省 市 县 区 镇 乡 村 州 国 城 人 地区",
    "show_word": "第 集 版 剧 电影 电视剧 预告 定档 主演 上映 票房 开播 结局 大结局 主题曲 游戏 小说",
    "title": " ".join(TITLES),
}
#: A neighbour has one of these classes.
CUES = ("boundary", "gap", "other_mark", "number", "latin", "other_character", "other_word", *_WORDS)
#: Words that are seldom part of the name beside them, even if it never comes without them.
STANDS_APART = " ".join(
    _WORDS[cue] for cue in "of and and_so_on is place_preposition preposition speech title".split()
).split()
_CUE_OF_WORD = {word: CUES.index(cue) for cue, words in _WORDS.items() for word in words.split()}


def cues_of(words: pl.Series, kinds: Array, first_unit: int) -> Array:
    """The index in CUES of each word of an alphabet."""
    tests = {
        "boundary": kinds <= SPACE,
        "gap": kinds == GAP,
        "other_mark": np.arange(len(words)) < first_unit,
        "number": (kinds == DIGIT) | words.str.contains("^[〇零一二三四五六七八九十百千万亿]+$").to_numpy(),
        "latin": kinds == LETTER,
        "other_character": words.str.len_chars().to_numpy() == 1,
    }
    by_kind = np.select(list(tests.values()), [CUES.index(cue) for cue in tests], CUES.index("other_word"))
    listed = words.replace_strict(_CUE_OF_WORD, default=-1, return_dtype=pl.Int8).to_numpy()
    return np.where(listed >= 0, listed, by_kind).astype(np.uint8)
