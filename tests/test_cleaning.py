"""Noise becomes a boundary, and wrapped lines are joined."""

import pandas as pd
import polars as pl
import pytest
from conftest import NAMES, STORY
from inputs import LINES, TEXT, classic, learned, rows, saved
from polars.testing import assert_frame_equal

import chengci

NOISE = [
    "@路人甲 ",
    "回复@路人甲:",
    "//@路人甲:",
    "[笑哭R]",
    "[doge]",
    "😀",
    "https://t.cn/A6x?y=1",
    "O网页链接",
    " 路人甲的微博视频",
    "展开全文c",
    "\ue627",
    '<a href="/n/路人">',
    "&nbsp;",
    "#",
    "[话题]#",
]


@pytest.mark.parametrize("noise", NOISE)
def test_noise_becomes_a_boundary(noise):
    posts = [f"今天{noise}下雨"] * 3
    assert_frame_equal(classic(pl.DataFrame({"text": posts})), classic(["今天 下雨"] * 3))
    assert_frame_equal(classic(posts, clean=True), classic(["今天 下雨"] * 3))


def test_a_series_is_cleaned_like_its_frame():
    assert "笑哭" not in classic(pd.Series(["今天[笑哭]下雨"] * 3))["word"]


def test_switches_for_cleaning_and_copies():
    posts = pl.DataFrame({"text": ["转发这条锦鲤就有好运[好运连连]"] * 5 + ["好看"] * 4})

    def counts(**options):
        return dict(classic(posts, min_count=1, **options).select("word", "count").rows())

    assert (counts()["锦鲤"], counts()["好看"], "连连" in counts()) == (1, 4, False)
    assert counts(dedupe=False)["锦鲤"] == 5
    assert counts(clean=False)["连连"] == 1


def wrapped(lines, width):
    return "".join(line[start : start + width] + "\n" for line in lines for start in range(0, len(line), width))


def test_wrapped_prose_is_rejoined_but_titles_are_not():
    def occurrences(text, **options):
        lexicon = chengci.discover(text, method="classic", **options)
        return sum(lexicon[name]["count"] for name in NAMES)

    for text in (wrapped(LINES, 30), wrapped(LINES, 22).replace("\n", "\n\n")):
        assert occurrences(text, unwrap=False) < occurrences(text) == occurrences(TEXT)
    titles = "\n".join(clause[:12] for clause in TEXT.replace("。", "，").split("，") if len(clause) > 10)
    assert_frame_equal(classic(titles), classic(titles, unwrap=False))


@pytest.mark.parametrize("name", ["xiyouji", "hongloumeng"])
def test_a_novel_survives_wrapping_and_cleaning(data, name):
    text = (data / f"novels/{name}.txt").read_text("utf-8")
    clean = set(chengci.discover(text, top=2000))
    assert len(clean & set(chengci.discover(wrapped(text.split("\n"), 30), top=2000))) >= 0.97 * 2000
    assert len(clean & set(chengci.discover(text, top=2000, clean=True, dedupe=True))) >= 0.97 * 2000


def test_markdown_noise_is_a_boundary_and_segment_keeps_it(tmp_path):
    text = '---\ntitle: 标题\n---\n# 安装\n先用![图片](a.png)Redis<img alt="说明">和[文档][1]\n[1]: a.md "文档"\n'
    path = saved(tmp_path, "a.md", text)
    assert learned(path) == "# 安装\n先用\tRedis\t和[文档][1]\n"
    assert learned(path, clean=False) == text
    assert ["".join(line) for line in chengci.segment(path, lexicon=chengci.discover(STORY))] == text.splitlines()


def test_what_people_typed_into_danmaku_survives(tmp_path):
    path = saved(tmp_path, "a.xml", '<i><d p="1">甲&乙 <3 &#8;<(^_^)&nbsp;&lt;</d></i>')
    assert rows(path)["text"].to_list() == ["甲&乙 <3 \t<(^_^)&nbsp;<"]


def test_a_slash_is_a_face_only_where_it_must_be():
    posts = pl.DataFrame(
        {"text": ["苹果/香蕉", "好吧/斜眼笑再说", "好吧。/新出的脸", "用[Redis](https://example.com)存"]}
    )
    assert learned(posts) == "苹果/香蕉\n好吧\t再说\n好吧。\n用Redis存\n"
