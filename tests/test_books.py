"""Chapters as an axis, aliases, and the concordance."""

import polars as pl
import pytest
from conftest import run

import chengci
from chengci import ChengciError

CAST = "黛玉 林黛玉,林妹妹\t颦儿\n\n# 另一个人\n宝玉\n甄宝玉\n"
CHAPTERS = {
    "第一回 进府": ["林黛玉进了府，宝玉来看林妹妹。", "众人都说颦儿好。"],
    "第二回 做梦": ["甄宝玉做了一个梦。", "谁也不知道。"],
    "第四回 葬花": ["  黛玉去葬花。"] + [f"刘姥姥看见了{count}只鸟。" for count in range(12)],
}


@pytest.fixture
def book(tmp_path, story):
    filler = [line for line in story.split("\n") if len(line) > 30][:25]
    body = [line for heading, lines in CHAPTERS.items() for line in (heading, "", *lines, *filler)]
    (tmp_path / "book.txt").write_text("\n".join(["目录", *CHAPTERS, "", *body]), "gb18030")
    (tmp_path / "cast.txt").write_text(CAST, "gb18030")
    return tmp_path / "book.txt"


def test_a_series_by_chapter_with_aliases(book):
    series = chengci.trends(book, every="chapter", word=["颦儿", "宝玉", "黛玉"], aliases=book.with_name("cast.txt"))
    assert series.select("period", "title", "word", "count", "occurrences").rows() == [
        (0, None, "黛玉", 0, 0),
        (1, "进府", "黛玉", 2, 3),
        (2, "做梦", "黛玉", 0, 0),
        (4, "葬花", "黛玉", 1, 1),
        (0, None, "宝玉", 0, 0),
        (1, "进府", "宝玉", 1, 1),
        (2, "做梦", "宝玉", 0, 0),
        (4, "葬花", "宝玉", 0, 0),
    ]


def test_chapters_as_periods_and_as_groups(book):
    options = {"aliases": {"姥姥": ["刘姥姥"]}, "fdr": 1, "top": 30}
    hot = chengci.trends(book, every="chapter", **options).filter(pl.col("word").str.contains("姥"))
    assert hot.select("period", "title", "word", "count").rows() == [(4, "葬花", "姥姥", 12)]
    marked = chengci.groups(book, by="chapter", **options).filter(pl.col("word").str.contains("姥"))
    assert marked.select("group", "title", "word", "count").rows() == [("4", "葬花", "姥姥", 12)]


def test_refusals(book, story):
    with pytest.raises(ChengciError, match="found no chapters"):
        chengci.trends(story.replace("\n", ""), every="chapter")
    with pytest.raises(ChengciError, match="gives 二爷 to both 宝玉 and 贾琏"):
        chengci.contexts("宝玉", book, aliases={"宝玉": ["二爷"], "贾琏": ["二爷"]})
    with pytest.raises(ChengciError, match="cannot choose chapters"):
        chengci.trends(book, every="chapter", since="2024-01-01")


def test_contexts_quote_the_source_with_line_and_chapter(book):
    table = chengci.contexts("黛玉", book, aliases=book.with_name("cast.txt"))
    assert table.columns == ["source", "line", "left", "word", "right", "chapter", "title"]
    assert table.select("word", "chapter").rows() == [("林黛玉", 1), ("林妹妹", 1), ("颦儿", 1), ("黛玉", 4)]
    lines = book.read_text("gb18030").split("\n")
    assert all(lines[line - 1].strip() == "".join(parts) for line, *parts in table[:, 1:5].rows())
    assert chengci.contexts("黛玉", book, top=1, width=2).row(0)[2:5] == ("林", "黛玉", "进了")


def test_contexts_keep_the_spelling_and_noise_of_posts():
    texts = ["@小明 看ｋ 线图[doge]", "没有", "第一行\nK線圖和k线\u200b图", "OK线图"]
    frame = pl.DataFrame({"text": texts, "time": "2024-05-01 08:30"})
    assert chengci.contexts("K线图", frame, script="simplified").drop("source", "line").rows() == [
        ("@小明 看", "ｋ 线图", "[doge]", "2024-05-01T08:30:00"),
        ("", "K線圖", "和k线\u200b图", "2024-05-01T08:30:00"),
        ("K線圖和", "k线\u200b图", "", "2024-05-01T08:30:00"),
    ]


def test_contexts_find_a_word_that_a_hard_wrap_cut(story, tmp_path):
    flat = story.replace("\n", "")
    (tmp_path / "wrapped.txt").write_text("\n".join(flat[at : at + 20] for at in range(0, len(flat), 20)), "utf-8")
    table = chengci.contexts("裴望舒", tmp_path / "wrapped.txt")
    starts = [at for at in range(len(flat)) if flat.startswith("裴望舒", at)]
    assert any(at % 20 > 17 for at in starts)
    assert table.select("line", "word").rows() == [(at // 20 + 1, "裴望舒") for at in starts]


def test_contexts_in_a_pipe(book):
    done = run("contexts", "甄宝玉", "-", input=book.read_bytes())
    assert done.out.split("\n")[1].split("\t")[3:] == ["甄宝玉", "做了一个梦。", "2", "做梦"]


def test_liu_laolao_by_chapter(data):
    novel = data / "novels/hongloumeng.txt"
    series = chengci.trends(novel, every="chapter", word="刘姥姥", lexicon=pl.DataFrame({"word": ["刘姥姥"]}))
    assert series["period"].to_list() == list(range(1, 121))
    assert set(series.top_k(6, by="occurrences")["period"]) <= {6, 39, 40, 41, 42, 113, 119}
    assert series["occurrences"].sum() == novel.read_text("utf-8").count("刘姥姥")


def test_the_texts_of_a_list_are_never_joined():
    assert chengci.contexts("走好", ["好，他说了一句话。然后就转身走"] * 30).is_empty()


@pytest.mark.parametrize(
    ("chapters", "named"), [([7, 7, 9], [(7, None), (9, None)]), (["出海", "出海", "归来"], [(1, "出海"), (2, "归来")])]
)
def test_a_tables_own_chapters(chapters, named):
    frame = pl.DataFrame({"chapter": chapters, "text": ["阿芷看 a.txt", "阿芷来了", "天亮了"]})
    series = chengci.trends(frame, every="chapter", word=["阿芷", "a.txt"])
    assert series.select("period", "title").rows() == named * 2
    assert series["count"].to_list() == [2, 0, 1, 0]


@pytest.mark.parametrize(("script", "name"), [("simplified", "雾隐港"), ("traditional", "霧隱港")])
def test_both_scripts_are_counted_together(script, name):
    frame = pl.DataFrame({"chapter": [1, 1, 2], "text": ["雾隐港\0的灯", "霧隱港的燈", "看著\0霧港"]})
    series = chengci.trends(frame, every="chapter", word="雾港", aliases={name: ["雾港"]}, script=script)
    assert series.select("word", "count").rows() == [(name, 2), (name, 1)]


def test_a_heap_of_laws_has_chapters_only_when_asked():
    headings = "第一章 总则", "第二章 管理", "第三章 附则"
    law = "".join(f"{each}\n本章说到鲸骨岛。\n另有一句。\n还有一句。\n" for each in headings)
    assert "chapter" in chengci.contexts("鲸骨岛", law * 3).columns
    assert "chapter" not in chengci.contexts("鲸骨岛", law * 40).columns
    assert chengci.trends(law * 40, every="chapter", word="鲸骨岛", dedupe=False).height == 120
