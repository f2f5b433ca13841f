"""Which cells of a table are read, and as what."""

import csv
import io
import json
import random
from datetime import date, datetime, time
from html import escape

import openpyxl
import pandas as pd
import polars as pl
import pytest
from inputs import LEARNED, LOG, PEOPLE, POSTS, TIMES, each, learned, read, rows, saved, telegram

import chengci
from chengci import ChengciError
from chengci.read import parallel, quotations, read_table
from chengci.read.formats import delimited, json_values
from chengci.read.sources import decoding


def test_text_that_starts_far_down_a_table(tmp_path):
    table = "id,title,content\n" + "1,灯塔看守的日记,\n" * 2500 + each("{n},,{text}")
    assert learned(saved(tmp_path, "a.csv", table)).endswith(LEARNED)


@pytest.mark.parametrize(
    "table",
    [
        "id,text,date\n" + each("{n},{text},{time}").replace("，", ","),
        "内容,时间,日期\n" + each("{text},{n}分钟,{time}"),
        "内容,购买时间,评价时间\n" + each("{text},2020-01-01,{time}"),
        "发布时间,评论内容,评论时间\n" + each("2020-01-01,{text},{time}"),
    ],
    ids=["unquoted commas", "a duration", "a purchase", "a comment"],
)
def test_the_time_of_the_post_is_chosen(tmp_path, table):
    posts = pl.concat(read(saved(tmp_path, "a.csv", table), quotations, time="yes"))
    assert posts["time"].to_list() == TIMES
    assert posts["text"].str.replace_all(",", "，").to_list() == POSTS


@pytest.mark.parametrize("written", ["光绪二十四年三月", "令和6年5月3日", "0001-01-01 00:00:00"])
def test_reigns_and_the_zero_of_databases_are_no_dates(written):
    posts = {"text": POSTS[:2], "date": ["编辑于24年5月3日", written]}
    assert read(posts, quotations, time="yes")[0]["time"].to_list() == [datetime(2024, 5, 3), None]


@pytest.mark.parametrize(("header", "comma"), [("", "，"), ("内容\n", "，"), ("text\n", ",")])
def test_verse_is_one_column(tmp_path, header, comma):
    verse = "".join(f"{post[:2]}{comma}{post[2:].replace('，', '')}\n" for post in POSTS)
    assert learned(saved(tmp_path, "a.csv", header + verse)) == verse


@pytest.mark.parametrize(("name", "header"), [("a.md", ""), ("a.csv", "text\n")])
def test_chinese_between_angle_brackets_is_no_tag(tmp_path, name, header):
    path = saved(tmp_path, name, header + "若 a<b 而且 c>d<img alt=[微笑] src=a>则停\n")
    assert learned(path) == "若 a<b 而且 c>d\t则停\n"


def test_text_that_is_stored_as_bytes():
    assert (
        learned(pl.DataFrame({"text": [post.encode() for post in POSTS], "image": b"\xff", "tag": "灯塔"})) == LEARNED
    )


def test_a_day_in_the_middle_settles_dates_with_short_years(tmp_path):
    path = saved(tmp_path, "a.csv", f"text,date\n{POSTS[0]},5/1/24\n{POSTS[1]},5/13/24\n")
    assert read(path, quotations, time="yes")[0]["time"].dt.date().to_list() == [date(2024, 5, 1), date(2024, 5, 13)]


@pytest.mark.parametrize("names", [("ask", "answer"), ("chosen", "rejected"), ("标题", "正文"), ("甲", "乙")])
def test_several_columns_of_running_text_are_read_whole(caplog, names):
    caplog.set_level("INFO")
    frame = pl.DataFrame({"科室": "内科", "昵称": PEOPLE[:12], names[0]: POSTS[:12], names[1]: POSTS[12:]})
    assert learned(frame).split() == [post for pair in zip(POSTS, POSTS[12:], strict=False) for post in pair]
    assert f"text from columns {names[0]!r} and {names[1]!r}" in caplog.text


def test_python_dicts_and_posts_that_look_like_files():
    assert learned({"text": POSTS, "author": PEOPLE}) == learned([{"text": post} for post in POSTS]) == LEARNED
    assert learned(["请看附件.pdf", *POSTS]) == "请看附件.pdf\n" + LEARNED
    assert len(chengci.segment({"text": POSTS})) == len(POSTS)
    with pytest.raises(ChengciError, match="dict"):
        learned({"甲": POSTS[0], "乙": POSTS[1]})
    with pytest.raises(ChengciError, match="pass Path"):
        learned(["a.txt", "b.txt"])


def test_merged_cells_and_a_clock_of_its_own(tmp_path):
    book = openpyxl.Workbook()
    sheet = book.active
    for row, cells in enumerate(
        [["城市", "日期", "时间", "内容"], *([None, t.date(), t.time(), p] for p, t, _ in LOG)], 3
    ):
        for column, cell in enumerate(cells, 2):
            sheet.cell(row, column, cell)
    sheet["B4"], sheet["B14"] = "青崖", "落霞"
    sheet.merge_cells("B4:B13")
    sheet.merge_cells("B14:B25")
    book.save(tmp_path / "a.xlsx")
    found = rows(tmp_path / "a.xlsx", time="yes", by=("城市",))
    assert found["by0"].to_list() == ["青崖"] * 10 + ["落霞"] * 12 + [""] * 2
    assert (found["time"].to_list(), found["line"][0]) == (TIMES, 4)
    page = "<table><tr><td>城市<td>内容<tr><td rowspan=2>青崖<td>第一条<tr><td>第二条<tr><td>落霞<td>第三条"
    assert rows(saved(tmp_path, "a.xls", page), by=("城市",))["by0"].to_list() == ["青崖", "青崖", "落霞"]


def test_the_date_in_a_file_name(tmp_path):
    saved(tmp_path, "2024-05-01.json", json.dumps([{"title": post} for post in POSTS[:2]]))
    saved(tmp_path, "20240502.txt", "雾大，船没有出港。")
    assert rows(tmp_path, time="yes")["text"][-1] == "雾大，船没有出港。"
    assert rows(tmp_path, time="yes")["time"].dt.date().to_list() == [date(2024, 5, 1)] * 2 + [date(2024, 5, 2)]


@pytest.mark.parametrize("times", [[f"{173.5 * at:.3f}" for at in range(24)], [str(time(0, at)) for at in range(24)]])
def test_offsets_are_no_dates(times):
    frame = pl.DataFrame({"时间": times, "弹幕内容": POSTS})
    with pytest.raises(ChengciError, match="offsets"):
        rows(frame, time="yes")
    assert rows(frame.with_columns(寄出=pl.Series(TIMES)), time="yes")["time"].to_list() == TIMES


def test_lines_keep_their_numbers_in_a_file_split_among_workers(tmp_path, monkeypatch):
    monkeypatch.setattr(parallel, "TASK_BYTES", 300)
    found = rows(saved(tmp_path, "a.txt", "\n\n".join(POSTS).encode("gbk")))
    assert found.filter(pl.col("text") != "").select("line", "text").rows() == [
        (2 * at + 1, POSTS[at]) for at in range(24)
    ]


def test_a_table_to_join_keeps_long_ids(tmp_path):
    book = openpyxl.Workbook()
    for row in [["用户表"], [], ["uid", "性别"], [475000000000001, "女"], ["4750000000000000002", "男"]]:
        book.active.append(row)
    book.save(tmp_path / "a.xlsx")
    assert read_table(tmp_path / "a.xlsx", ["uid"]).rows() == [("475000000000001", "女"), ("4750000000000000002", "男")]


def test_an_odd_record_is_named_and_left_out(tmp_path, caplog):
    lines = [json.dumps({"content": post}) for post in POSTS]
    saved(tmp_path, "a.jsonl", "\n".join([*lines[:5], '{"content": "断了', "null", *lines[5:], '{"con']))
    saved(tmp_path, "b.json", '{"content": ')
    assert learned(tmp_path) == LEARNED
    assert "2 records of" in caplog.text and "line 6" in caplog.text and "b.json" in caplog.text
    with pytest.raises(ChengciError, match="line 2: not JSON"):
        learned(saved(tmp_path, "c.jsonl", "".join(f"{line}\n不是\n" for line in lines)))
    with pytest.raises(ChengciError, match=r"b\.json"):
        learned(tmp_path)


def test_a_large_wrapper_is_read_from_inside(tmp_path, monkeypatch):
    monkeypatch.setattr(decoding, "BLOCK_BYTES", 1500)
    monkeypatch.setattr(json_values, "LARGE_OBJECT", 4000)
    monkeypatch.setattr(json_values, "MOST_VALUE_CHARACTERS", 20_000)
    records = [{"text": post} for post in POSTS]
    chats = {"chats": {"list": [{"name": "群", "messages": telegram()["messages"] * 10}] * 4}}
    for wrapper in ({"dev": records, "data": {"tags": ["标签"], "list": records * 38}, "test": records, "n": 1}, chats):
        text = json.dumps(wrapper, ensure_ascii=False)
        assert learned(saved(tmp_path, "a.json", text)) == LEARNED * 40
        with pytest.raises(ChengciError, match=r"cut short|not JSON"):
            learned(saved(tmp_path, "a.json", text[: text.index("}, ", len(text) // 2) + 1]))
    columns = pd.DataFrame({"text": POSTS * 9, "user": PEOPLE * 9}).to_json(force_ascii=False)
    assert learned(saved(tmp_path, "a.json", columns)) == LEARNED * 9


def odd_posts(chance):
    marks = [
        '"',
        ",",
        "\n",
        "\t",
        "\\",
        "<",
        ">",
        "&",
        "&amp;",
        "]]>",
        "}\n{",
        "]",
        " ",
        "'",
        ";",
        "😀",
        *"雾隐港星砂奶茶",
    ]
    return [
        "好的" + "".join(chance.choices(marks, k=chance.randrange(30))) + "完" for _ in range(chance.randrange(30, 90))
    ]


@pytest.mark.parametrize("seed", range(8))
def test_any_posts_come_back_whole_wherever_blocks_end(tmp_path, monkeypatch, seed):
    chance = random.Random(seed)
    monkeypatch.setattr(decoding, "BLOCK_BYTES", chance.randrange(700, 1500))
    posts = odd_posts(chance)
    records = [{"id": at, "text": post} for at, post in enumerate(posts)]
    table = io.StringIO()
    csv.writer(table, delimiter=chance.choice(",;\t")).writerows([("id", "text"), *enumerate(posts)])
    for name, content in {
        "a.csv": table.getvalue(),
        "a.jsonl": "\n".join(json.dumps(record, ensure_ascii=False) for record in records),
        "a.json": json.dumps(records, indent=chance.choice([None, 1])),
        "b.json": json.dumps({"data": {"list": records}}, ensure_ascii=False),
        "c.json": json.dumps(posts, ensure_ascii=False),
        "a.xml": "<i>" + "".join(f'<d p="1">{escape(post)}</d>' for post in posts) + "</i>",
        "a.xls": "<table><tr><td>text" + "".join(f"<tr><td>{escape(post)}" for post in posts),
        "a.txt": "".join(f"2024-05-01 8:00:00 某人(12345)\n{post}\n\n" for post in posts),
    }.items():
        found = rows(saved(tmp_path, name, content))["text"]
        assert [post.split() for post in found] == [post.split() for post in posts], name


def test_a_long_cell_changes_no_global_limit(tmp_path):
    limit, long = csv.field_size_limit(), "\n".join(POSTS * 400)
    found = rows(saved(tmp_path, "a.csv", f'id,text,score\n1,"{long}",5\n2,短的,4\n'))
    assert (found["text"].to_list(), csv.field_size_limit()) == ([long, "短的"], limit)
    assert len(long) > limit and delimited.sniff(f'id;text\n1;"{long}"\n') == ";"
