"""The same text gives the same lexicon from any source, container and encoding."""

import bz2
import csv
import gzip
import io
import json
import logging
import lzma
import sys

import openpyxl
import pandas as pd
import polars as pl
import pytest
from conftest import NAMES, STORY, run
from inputs import HEADER, LINES, ROWS, TEXT, classic, zipped
from polars.testing import assert_frame_equal

import chengci
from chengci import ChengciError
from chengci.read import parallel
from chengci.read.sources import containers, decoding


def delimited(rows, separator=",", encoding="utf-8", **dialect):
    buffer = io.StringIO()
    csv.writer(buffer, delimiter=separator, **dialect).writerows(rows)
    return buffer.getvalue().encode(encoding)


def written(write):
    buffer = io.BytesIO()
    write(buffer)
    return buffer.getvalue()


def workbook(*sheets):
    book = openpyxl.Workbook()
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    return written(book.save)


def old_workbook():
    import xlwt

    book = xlwt.Workbook()
    sheet = book.add_sheet("评论")
    for row, cells in enumerate([HEADER, *ROWS]):
        for column, cell in enumerate(cells):
            sheet.write(row, column, cell)
    return written(book.save)


def word_document():
    import docx

    document = docx.Document()
    for line in LINES:
        paragraph = document.add_paragraph(line[:1])
        paragraph.add_run(line[1:2]).bold = True
        paragraph.add_run(line[2:])
    return written(document.save)


PAGE = "<html><body><script>var 脚本脚本</script>{}</body></html>".format(
    "".join(f"<p>{line}</p>" for line in LINES).replace("听潮", '<b>听</b><a href="x">潮</a>')
)
BOOK = {
    "mimetype": "application/epub+zip",
    "META-INF/container.xml": '<container><rootfiles><rootfile full-path="book.opf"/></rootfiles></container>',
    "book.opf": '<package xmlns="http://www.idpf.org/2007/opf"><metadata/><manifest><item id="a" href="a.xhtml" '
    'media-type="application/xhtml+xml"/></manifest><spine><itemref idref="a"/></spine></package>',
    "a.xhtml": PAGE,
}
RECORDS = [dict(zip(HEADER, row, strict=True)) for row in ROWS]
SAME_TEXT = {
    **{f"{name}.txt": lambda name=name: TEXT.encode(name) for name in ("utf-8-sig", "utf-16", "gbk")},
    "utf-16-be.txt": lambda: ("\ufeff" + TEXT).encode("utf-16-be"),
    "windows.TXT": lambda: TEXT.replace("\n", "\r\n").encode(),
    "old-mac.md": lambda: TEXT.replace("\n", "\r").encode(),
    "ascii-start.txt": lambda: (" " * 9000 + "\n" + TEXT).encode("gbk"),
    "a.txt.gz": lambda: gzip.compress(TEXT.encode("gbk")),
    "a.xz": lambda: lzma.compress(TEXT.encode()),
    "a.csv.bz2": lambda: bz2.compress(delimited([HEADER, *ROWS])),
    "nested.zip": lambda: zipped(
        {
            "卷/1.txt": "\n".join(LINES[:9]),
            "2.zip": zipped({"2.txt": "\n".join(LINES[9:])}),
            "__MACOSX/._1.txt": "垃圾垃圾",
        }
    ),
    **{
        f"{ord(separator)}.csv": lambda separator=separator: delimited([HEADER, *ROWS], separator)
        for separator in ",;\t|"
    },
    "sep.csv": lambda: b"sep=;\n" + delimited([HEADER, *ROWS], ";", quoting=csv.QUOTE_ALL),
    "unicode-text.txt": lambda: delimited([HEADER, *ROWS], "\t", "utf-16"),
    "really-text.xlsx": lambda: delimited([HEADER, *ROWS], encoding="gbk"),
    "title.csv": lambda: delimited([["评论导出评论导出", "", "", ""], ["日期:", "2024-01-01"], [], HEADER, *ROWS]),
    "no-header.csv": lambda: delimited(ROWS),
    "unknown-names.csv": lambda: delimited([["编号", "甲", "乙乙乙", "丙"], *ROWS]),
    "one-column.csv": lambda: delimited([["text"], *([line] for line in LINES)]),
    "one-column-no-header.csv": lambda: delimited([line] for line in LINES),
    "repeats.csv": lambda: delimited([HEADER, *ROWS[:9], [], ["", "", "", ""], HEADER, HEADER, *ROWS[9:], ["合计"]]),
    "line-breaks.csv": lambda: delimited(
        [HEADER, *([str(at), "深海", "\n".join(LINES[at : at + 3]), ""] for at in range(0, len(LINES), 3))]
    ),
    "copies.csv": lambda: delimited([HEADER, *ROWS, *(row for row in ROWS if len(row[2]) > 10)]),
    "a.xlsx": lambda: workbook([["说明"], ["readme"]], [["评论导出"], [], HEADER, *ROWS[:20]], [HEADER, *ROWS[20:]]),
    "a.xls": old_workbook,
    "a.jsonl": lambda: "\n\n".join(map(json.dumps, RECORDS)).encode(),
    "key-case.jsonl": lambda: "\n".join(
        json.dumps({"Text" if at % 2 else "text": line}) for at, line in enumerate(LINES)
    ).encode(),
    "array.json": lambda: json.dumps(RECORDS, indent=2, ensure_ascii=False).encode(),
    "wrapped.json": lambda: json.dumps(
        {"code": 0, "data": {"list": [{"user": {"name": "深海"}, "post": {"text": line}} for line in LINES]}}
    ).encode(),
    "exponents.json": lambda: json.dumps([{"id": 1e20, "text": line} for line in LINES]).encode(),
    "splits.json": lambda: json.dumps({"train": RECORDS[:40], "test": RECORDS[40:], "tags": ["标签"]}).encode(),
    "by-id.json": lambda: json.dumps({f"n{at}": RECORDS[at] | {f"k{at % 2}": 1} for at in range(len(LINES))}).encode(),
    "chat.jsonl": lambda: "\n".join(
        json.dumps({"messages": [{"name": "深海", "content": each}]}) for each in LINES
    ).encode(),
    "blank-start.csv": lambda: b"\n" * 2500 + delimited([HEADER, *ROWS]),
    "name-as-value.csv": lambda: delimited(
        [["评论" if at % 3 == 2 else "转发", line] for at, line in enumerate(LINES)]
    ),
    "strings.json": lambda: json.dumps(LINES).encode(),
    "pandas.json": lambda: pd.DataFrame(RECORDS).to_json().encode(),
    "a.parquet": lambda: written(pl.DataFrame(RECORDS).write_parquet),
    "a.docx": word_document,
    "a.html": lambda: PAGE.encode("gbk"),
    "a.epub": lambda: zipped(BOOK),
}


@pytest.mark.parametrize("name", SAME_TEXT)
def test_the_same_text_gives_the_same_lexicon(tmp_path, name):
    (tmp_path / name).write_bytes(SAME_TEXT[name]())
    assert_frame_equal(classic(tmp_path / name), classic(TEXT))


@pytest.mark.parametrize("name", ["line-breaks.csv", "array.json", "gbk.txt", "utf-16.txt"])
def test_block_edges_change_nothing(tmp_path, monkeypatch, name):
    (tmp_path / name).write_bytes(SAME_TEXT[name]())
    monkeypatch.setattr(decoding, "BLOCK_BYTES", 1001)
    assert_frame_equal(classic(tmp_path / name), classic(TEXT))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "gbk"])
def test_a_large_file_split_among_workers(tmp_path, monkeypatch, encoding):
    (tmp_path / "a.txt").write_text(TEXT, encoding)
    monkeypatch.setattr(parallel, "TASK_BYTES", 500)
    assert_frame_equal(chengci.discover(tmp_path / "a.txt").table, chengci.discover(TEXT).table)


def test_regular_and_irregular_stretches_of_a_long_table(tmp_path, monkeypatch):
    monkeypatch.setattr(decoding, "BLOCK_BYTES", 5000)
    rows = [["x^", "深海", f'{line[:20]}\n"{line[20:40]},', ""] for line in LINES] * 60
    stray = '1,深海,"开头没有结尾,\n'.encode()
    (tmp_path / "a.csv").write_bytes(delimited([HEADER, *rows[:3000], HEADER]) + stray + delimited(rows[3000:]))
    expected = [row[2] for row in rows] + ['"开头没有结尾']
    assert_frame_equal(classic(tmp_path / "a.csv", dedupe=False), classic(expected, unwrap=False))


def test_python_inputs():
    frame = pl.DataFrame(RECORDS)
    for source in (
        LINES,
        iter(LINES),
        frame,
        frame.lazy(),
        frame["评论内容"],
        pd.DataFrame(RECORDS),
        pd.Series([*LINES, None]),
    ):
        assert_frame_equal(classic(source), classic(TEXT))


def test_documents_of_equal_length_are_never_joined(story):
    flat = story.replace("\n", "")
    posts = ["萄" + flat[start : start + 40] + "葡" for start in range(0, 2800, 40)]
    assert "葡萄" not in classic(posts)["word"]


def test_odd_cells_from_pandas():
    cells = pd.DataFrame({"text": pd.Series(["葡萄\ud83d", ["葡萄", "皮"], None, pd.NA], dtype=object)})
    assert classic(cells).select("word", "count").rows() == [("葡萄", 2)]
    assert classic(pd.Series(["葡萄", None, "葡萄"], dtype="string"))["count"].to_list() == [2]


def test_a_sheet_with_only_a_header(tmp_path):
    (tmp_path / "a.xlsx").write_bytes(workbook([HEADER], [HEADER, *ROWS]))
    assert_frame_equal(classic(tmp_path / "a.xlsx", text_column="评论内容"), classic(TEXT))


def test_folders_and_globs(tmp_path, caplog):
    (tmp_path / "卷一").mkdir()
    (tmp_path / "卷一/1.txt").write_text("\n".join(LINES[:30]), "gbk")
    (tmp_path / "2.txt").write_text("\n".join(LINES[30:]), "utf-8")
    for name, content in {
        "cover.jpg": b"\xff\xd8",
        "empty.txt": b"",
        "core": bytes(999),
        ".hidden": "隐藏隐藏".encode(),
    }.items():
        (tmp_path / name).write_bytes(content)
    chengci.discover(TEXT, output=tmp_path / "earlier.tsv")
    assert_frame_equal(classic(tmp_path), classic(TEXT))
    assert all(name in caplog.text for name in ("cover.jpg", "empty.txt", "core", "earlier.tsv"))
    assert_frame_equal(classic([tmp_path / "**/*.txt", tmp_path / "2.txt"]), classic(TEXT))


@pytest.mark.parametrize("name", ["title.csv", "a.jsonl", "a.xlsx", "a.txt.gz", "no-header.csv"])
def test_standard_input_is_recognised_by_its_content(name):
    assert run("discover", "-", input=SAME_TEXT[name]()).out == run("discover", STORY).out


@pytest.mark.parametrize("encoding", ["utf-8", "gbk"])
def test_a_few_damaged_bytes_become_boundaries(tmp_path, caplog, encoding):
    (tmp_path / "a.txt").write_bytes(TEXT[:-40].encode(encoding) + b"\xff" + TEXT[-40:].encode(encoding))
    assert_frame_equal(classic(tmp_path / "a.txt"), classic(TEXT[:-40] + " " + TEXT[-40:]))
    assert "1 damaged byte" in caplog.text


def test_gbk_with_a_damaged_first_byte_is_read(tmp_path):
    (tmp_path / "a.txt").write_bytes(b"\xff" + TEXT.encode("gbk"))
    assert_frame_equal(classic(tmp_path / "a.txt"), classic(TEXT))


def test_a_wrong_encoding_is_refused(tmp_path):
    import opencc

    path = tmp_path / "a.txt"
    big5 = opencc.OpenCC("s2tw").convert(TEXT).encode("big5hkscs", "ignore")
    for content, options in [
        (TEXT.encode("gbk"), {"encoding": "utf-8"}),
        (b"\xff" + TEXT.encode(), {}),
        (b"\xff" + big5, {}),
    ]:
        path.write_bytes(content)
        with pytest.raises(ChengciError, match=r"a\.txt.*encoding"):
            classic(path, **options)
    assert "燈塔" in classic(path, encoding="big5hkscs")["word"]


def test_columns_by_name_or_position_or_else_listed(caplog):
    frame = pl.DataFrame({"问题": LINES, "My Answer": [line[::-1] for line in LINES]})
    with pytest.raises(ChengciError, match=r"text_column.*1 '甲', 2 '乙'"):
        classic(pl.DataFrame({"甲": NAMES, "乙": NAMES[::-1]}))
    with pytest.raises(ChengciError, match="no column '正文'"):
        classic(frame, text_column="正文")
    with caplog.at_level(logging.INFO):
        assert_frame_equal(classic(frame, text_column=1), classic(TEXT))
    assert "text from column '问题'" in caplog.text
    assert {"阿芷", "芷阿"} <= set(classic(frame, text_column=["问题", "my_answer"])["word"])


def test_a_title_that_repeats_its_note_counts_once():
    notes = pl.DataFrame({"title": [line[:8] for line in LINES], "desc": LINES})
    assert_frame_equal(classic(notes), classic(TEXT))


def test_stray_quotes_and_separators_lose_no_text_and_leak_no_column(tmp_path):
    rows = [
        '1,"好用"就行,深海',
        '2,"没有闭合,深海',
        "3,先说,再说,深海",
        '4,"正常,引号",深海',
        "5,普通,深海",
        "6,一般,深海",
        "7,还行,深海",
    ]
    (tmp_path / "a.csv").write_text("\n".join(["id,text,user", *rows]), "utf-8")
    words = set(classic(tmp_path / "a.csv", min_count=1)["word"])
    assert {"好用", "就行", "闭合", "先说", "再说", "正常", "引号", "普通"} <= words
    assert "深海" not in words


def test_limits(tmp_path, monkeypatch):
    monkeypatch.setattr(containers, "ALWAYS_ALLOWED_BYTES", 2**20)
    bomb, deep = "哈\n".encode() * 2**21, TEXT.encode()
    for _ in range(6):
        deep = gzip.compress(deep)
    for name, content, cause in [
        ("a.gz", gzip.compress(bomb), "unpacks to over"),
        ("a.zip", zipped({"a.txt": bomb}), "unpacks to over"),
        ("deep.gz", deep, "layers deep"),
        ("deep.json", b'{"a":' * 100_000, "levels deep"),
        ("cut.xz", lzma.compress(TEXT.encode())[:-40], r"cannot read .*cut\.xz"),
        ("cut.xlsx", SAME_TEXT["a.xlsx"]()[:-40], r"cannot read .*cut\.xlsx"),
        ("cut.jsonl", SAME_TEXT["key-case.jsonl"]()[:-9], f"line {len(LINES)}: not JSON"),
    ]:
        (tmp_path / name).write_bytes(content)
        with pytest.raises(ChengciError, match=cause):
            classic(tmp_path / name)


def test_a_missing_extra_prints_its_install_command(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "pypdfium2", None)
    (tmp_path / "a.pdf").write_bytes(b"%PDF-1.4")
    with pytest.raises(ChengciError, match=r'pip install ".\[documents\]"'):
        classic(tmp_path / "a.pdf")


CRAWLS = {
    "bilibili_comments": "蛋挞",
    "bilibili_danmaku": "蛋挞",
    "film_reviews": "校园",
    "music_comments_no_header": "英雄",
    "weibo_comments_gbk": "女性",
    "weibo_comments_html": "刹车",
    "weibo_comments_region": "学到了",
    "weibo_posts_no_year_damaged": "发烧",
    "xiaohongshu_comments": "存钱",
}


@pytest.mark.parametrize("name", CRAWLS)
def test_real_crawls(data, name):
    path = data / f"crawls/{name}.csv"
    assert CRAWLS[name] in chengci.discover(path)
    everything = "\n".join(chengci.discover(path, min_confidence=0))
    for (
        junk
    ) in "某用户 user 展开全文 网页链接 微博视频 允悲 哭惹 脱单 普通弹幕 二级评论 来自广东 客户端 span 盱眙".split():
        assert junk not in everything


def test_big5_equals_its_twin(data, gold):
    big5, twin = (
        set(chengci.discover(path)) for path in (data / "gold/cityu_test.big5hkscs.txt", gold("cityu_test")[0])
    )
    assert len(big5 & twin) > 0.99 * len(big5 | twin)
