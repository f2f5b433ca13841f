import polars as pl
import pytest

from chengci.read.text.chapters import find_chapters, heading_lines

BODY = ["他走了很远的路，才回到家里。", "天已经黑了，谁也没有说话。"]


def chapters(*books, **options):
    lines = pl.DataFrame(
        [(str(at), line) for at, book in enumerate(books) for line in book], ["source", "text"], orient="row"
    )
    marked = lines.with_columns(text=heading_lines(lines["text"])).with_row_index("row").drop_nulls()
    return find_chapters(marked, **options)


def book(*headings):
    return [line for heading in headings for line in (heading, *BODY)]


@pytest.mark.parametrize(
    "headings",
    [
        ("第十一回 出海", "第十二回　归来"),
        ("第11章：出海", "第 12 章 归来"),
        ("## 第一一章 出海", "## 第一二章 归来"),
        ("上卷 第０１１回 出海", "正文 第一卷第十二回 归来"),
        ("第十一回\n出海", "第十二回\n归来"),
        ("Chapter 11 出海", "CHAPTER 12. 归来"),
        ("卷十一 出海", "卷之十二 归来"),
    ],
)
def test_spellings_of_a_heading(headings):
    lines = "\n".join(book(*headings)).split("\n")
    assert chapters(lines).select("number", "title").rows() == [(11, "出海"), (12, "归来")]


@pytest.mark.parametrize(
    "contents",
    [
        ["第一回 出海", "第二回 风暴", "第三回 归来"],
        ["第一回", "第二回", "第三回", *BODY],
        ["第一回 出海", "1", "第二回 风暴", "15", "第三回 归来", "31"],
        ["第一回 出海……1", "第二回 风暴……15", "第三回 归来……31", "第四回 续集……40"],
    ],
)
def test_a_table_of_contents_is_no_chapters(contents):
    text = book("第一回 出海", "第二回 风暴", "第三回 归来")
    assert chapters(["目录", *contents, *text])["row"].to_list() == [1 + len(contents) + at for at in (0, 3, 6)]
    if contents[1] != "1":
        assert chapters([*text, "目录", *contents])["row"].to_list() == [0, 3, 6]


def test_mentions_repeats_and_misprints():
    text = book(
        "第一回 甲", "第一回 甲", "第二回合他就输了。", "第二回 乙", "第二回终", "第八回 丙", "第四回 丁", "第七回 戊"
    )
    assert chapters(text).select("number", "title").rows() == [(1, "甲"), (2, "乙"), (3, "丙"), (4, "丁"), (7, "戊")]


def test_the_count_goes_on_through_volumes_and_files():
    volume = book("第一卷 春", "第一章 出海", "第一节 港口", "第二章 归来")
    assert chapters(volume + volume)["number"].to_list() == [1, 2, 3, 4]
    assert chapters(volume, volume)["number"].to_list() == [1, 2, 3, 4]
    assert chapters(volume, volume, each_source_apart=True)["number"].to_list() == [1, 2, 1, 2]


def test_markdown_headings_of_the_highest_repeated_level_outside_code():
    text = book("# 手册", "## 安装", "```sh", "# 注释", "```", "### 细节", "## 使用")
    assert chapters(text).select("number", "title").rows() == [(1, "安装"), (2, "使用")]


def test_one_numbered_file_does_not_speak_for_a_folder_of_markdown():
    files = [book("# 安装"), book("# 使用", "## 第一章 起步", "## 第二章 进阶"), book("# 附录")]
    assert chapters(*files)["title"].to_list() == ["安装", "使用", "附录"]


def test_bare_numerals_in_sequence():
    assert chapters(book("一", "十", "二", "（三）", "12"))["row"].to_list() == [0, 6, 9]
