"""Every Chinese character of an input is read, or left out for a reason that the run reports with its amount."""

import csv
import html
import io
import json
import logging
import random
import re
import zipfile
from collections import Counter

import openpyxl
import polars as pl
import pytest
from conftest import run
from inputs import learned, rows, saved, zipped
from test_formats import LAYOUTS, LOGS, TEXTS

import chengci
from chengci.read.formats import content
from chengci.read.sources import decoding
from chengci.read.tables import survey

CHARACTERS = "山水天云花草春夏秋冬风雨雪霜船桥灯酒茶书画歌城村河海星月"


def chinese(text):
    return len(re.findall("[一-鿿]", text))


def reported(caplog):
    return sum(int(amount.replace(",", "")) for amount in re.findall(r"left out ([\d,]+) Chinese", caplog.text))


def sentence(chance):
    return "{}，{}。".format(*("".join(chance.choices(CHARACTERS, k=chance.randint(5, 12))) for _ in range(2)))


def posts(chance):
    """Three kinds of record. One is so rare that a sample would miss it."""

    def post(**texts):
        return {"time": "2024-05-01 08:00:00", "user": chance.choice(["小满", "阿禾", "老周"]), **texts}

    return [
        *(post(content=sentence(chance)) for _ in range(300)),
        *(post(content=sentence(chance) + "[笑哭]", 追评=sentence(chance)) for _ in range(2)),
        *(post(text=sentence(chance)) for _ in range(9)),
    ]


KEYS = ["time", "user", "content", "追评", "text"]


def grid(records):
    return [["导出的评论"], KEYS, *([record.get(key, "") for key in KEYS] for record in records)]


def said(record):
    return "\n".join(record[key] for key in KEYS[2:] if key in record)


def as_csv(records):
    csv.writer(buffer := io.StringIO()).writerows(grid(records))
    return buffer.getvalue()


def as_xlsx(records):
    book = openpyxl.Workbook()
    for row in grid(records):
        book.active.append(row)
    book.save(buffer := io.BytesIO())
    return buffer.getvalue()


def as_parquet(records):
    pl.DataFrame(records, infer_schema_length=None).write_parquet(buffer := io.BytesIO())
    return buffer.getvalue()


def as_xml(records):
    def element(record):
        tag = "comment" if "text" in record else "post"
        return f"<{tag}>" + "".join(f"<{key}>{value}</{key}>" for key, value in record.items()) + f"</{tag}>"

    return '<?xml version="1.0"?><r><name>读书会</name>' + "".join(map(element, records)) + "</r>"


def each(template):
    return lambda records: "".join(template.format(said(record), **record) for record in records)


def two_lists(records):
    kinds = {"posts": [r for r in records if "content" in r], "comments": [r for r in records if "text" in r]}
    return json.dumps({"msg": "成功", **kinds}, ensure_ascii=False)


WRITERS = {
    "a.csv": as_csv,
    "a.xlsx": as_xlsx,
    "a.parquet": as_parquet,
    "a.jsonl": lambda records: "\n".join(json.dumps(record, ensure_ascii=False) for record in records),
    "escaped.json": json.dumps,
    "two_lists.json": two_lists,
    "a.xml": as_xml,
    "a.xls": lambda records: "<table>" + "".join("<tr><td>" + "<td>".join(row) for row in grid(records)),
    "qq.txt": lambda records: "消息对象:读书会\n\n" + each("{time} {user}(12345)\n{0}\n\n")(records),
    "whatsapp.txt": each("[{time}] {user}: {0}\n[{time}] {user}: \u200e圖片已略去\n"),
    "a.srt": each('1\n00:00:01,000 --> 00:00:02,000\n<font face="黑体">{0}</font>\n\n'),
    "a.vtt": lambda records: "WEBVTT\n\nNOTE 注释\n\n" + each("00:01.000 --> 00:02.000\n<v {user}>{0}\n\n")(records),
    "a.ris": each("TY  - JOUR\nAU  - {user}\nAD  - 青崖大学\nAB  - {0}\nER  - \n\n"),
    "danmaku.xml": lambda records: "<i>" + each('<d p="1" user="{user}">{0}</d>')(records) + "</i>",
    "a.html": each('<p title="{user}">{0}<span hidden>隐藏</span></p>'),
    "a.md": each("{0}![{user}](a.png)\n\n"),
    "a.txt": each("{0}\n"),
}


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("name", WRITERS)
def test_what_is_read_and_what_is_reported_make_up_what_was_written(tmp_path, caplog, monkeypatch, name, seed):
    caplog.set_level(logging.INFO)
    for module, constant, value in [
        (survey, "SAMPLE_ROWS", 40),
        (survey, "_BATCHES_IN_MEMORY", 2),
        (content, "ROWS_AT_ONCE", 50),
        (decoding, "BLOCK_BYTES", 3000),
    ]:
        monkeypatch.setattr(module, constant, value)
    chance = random.Random(seed)
    records = posts(chance)
    if seed:  # The first seed leaves the rare kinds for last.
        chance.shuffle(records)
    written = WRITERS[name](records)
    text = learned(saved(tmp_path, name, written))
    sentences = "[一-鿿]+，[一-鿿]+。"
    assert Counter(re.findall(sentences, text)) == Counter(re.findall(sentences, repr(records)))
    # A binary file holds the same as its plain twin.
    twins = {"a.xlsx": as_csv(records), "a.parquet": repr([list(record.values()) for record in records])}
    twins["escaped.json"] = repr(records)
    assert chinese(text) + reported(caplog) == chinese(twins.get(name, written))


@pytest.mark.parametrize("name", sorted((LOGS | TEXTS | LAYOUTS).keys()))
def test_every_layout_accounts_for_its_characters(tmp_path, caplog, name):
    caplog.set_level(logging.INFO)
    written = (LOGS | TEXTS | LAYOUTS)[name]
    text = learned(saved(tmp_path, name, written))
    held = re.sub(r"\\u(\w{4})", lambda escape: chr(int(escape[1], 16)), html.unescape(written))
    assert chinese(text) + reported(caplog) == chinese(held)


def test_text_that_is_not_read_is_said_even_when_quiet(tmp_path):
    chance = random.Random(0)
    table = [f"{sentence(chance)},这是被转发的那条微博。,小满" for _ in range(30)]
    done = run(
        "discover", saved(tmp_path, "a.csv", "\n".join(["正文,源微博正文,昵称", *table])), "-q", "--method", "classic"
    )
    assert done.err == (
        "chengci: left out 300 Chinese characters of other text, which --text-column would read: column '源微博正文'\n"
    )


def test_a_hidden_sheet_is_reported_and_one_of_another_kind_is_read(tmp_path, caplog):
    chance, book = random.Random(0), openpyxl.Workbook()
    texts = {name: [sentence(chance) for _ in range(size)] for name, size in (("正文", 9), ("评论", 4), ("内容", 2))}
    for name, own in texts.items():
        sheet = book.create_sheet(name)
        for cell in [name, *own]:
            sheet.append([cell])
    book["内容"].sheet_state = "hidden"
    book.save(tmp_path / "a.xlsx")
    assert learned(tmp_path / "a.xlsx").split() == texts["正文"] + texts["评论"]
    assert "hidden sheets" in caplog.text and reported(caplog) == chinese("内容" + "".join(texts["内容"]))


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("layout", ["{time} {headline}\n{text}\n", "{time} {source}{text}\n"])
def test_news_with_a_time_before_each_item_is_prose(tmp_path, layout, seed):
    chance = random.Random(seed)
    items = (
        layout.format(
            time=f"2024-05-{day + 1:02} 19:00",
            headline=chance.choice(["国内联播快讯", "".join(chance.choices(CHARACTERS, k=12))]),
            source=chance.choice(["外交部：", "央行：", ""]),
            text=sentence(chance),
        )
        for day in range(28)
    )
    text = "".join(items)
    assert learned(saved(tmp_path, "a.txt", text)) == text


@pytest.mark.parametrize("message", ["2024-05-03 14:00 雾隐港音乐节开幕", "10:30:00 雾隐港集合\n记得带伞"])
def test_a_message_that_opens_with_a_time_is_no_header(tmp_path, message):
    chat = "".join(
        f"2024-05-01 8:00:0{at} 小满(10001)\n{text}\n\n" for at, text in enumerate(["早", message, "好"] * 2)
    )
    assert rows(saved(tmp_path, "a.txt", chat))["text"].to_list() == ["早", message, "好"] * 2


def test_the_parts_of_the_day_in_whatsapp(tmp_path):
    hours = {"凌晨12:30": 0, "清晨5:30": 5, "上午9:30": 9, "中午12:30": 12, "傍晚6:30": 18, "晚上8:30": 20}
    chat = "".join(f"2024/5/1 {time} - {who}: 霧很大\n" for time, who in zip(hours, ["小滿", "阿禾"] * 3, strict=True))
    assert rows(saved(tmp_path, "a.txt", chat), time="yes")["time"].dt.hour().to_list() == list(hours.values())


@pytest.mark.parametrize("shape", ["夏季新品！{}女装", "{}。{}，"])
def test_lines_of_one_length_are_not_joined_without_evidence(shape):
    chance = random.Random(0)
    lines = (shape.format(*("".join(chance.choices(CHARACTERS, k=14)) for _ in range(2))) for _ in range(100))
    text = "\n".join(lines) + "\n"
    assert learned(text) == text


def test_only_the_wrapped_part_of_a_file_is_joined(story):
    flat = story.replace("\n", "") * 25
    chance = random.Random(0)
    titles = "".join(f"夏季{''.join(chance.choices(CHARACTERS, k=26))}女装\n" for _ in range(5000))
    wrapped = "".join(flat[at : at + 30] + "\n" for at in range(0, len(flat), 30))
    assert learned(wrapped + titles).endswith(titles[-60_000:])
    assert flat[-20_000:] in learned(titles + wrapped)


@pytest.mark.parametrize("is_table", [True, False])
def test_short_reviews_are_no_copied_passage(is_table):
    reviews = random.Random(0).choices(["客服态度很好", "质量非常不错", "物流速度很快", "包装有点破损"], k=3000)
    lexicon = chengci.discover({"text": reviews} if is_table else reviews, include=["物流速度很快"])
    assert lexicon["物流速度很快"]["count"] == reviews.count("物流速度很快")


def test_a_series_counts_each_author_of_a_slogan_and_a_copy_once():
    slogans = {
        "time": ["2024-05-01"] * 40,
        "用户id": list(range(100, 120)) * 2,
        "text": ["雾隐港加油，一定要平安"] * 40,
    }
    assert chengci.trends(slogans, word="雾隐港", every="day")["count"].to_list() == [20]
    assert chengci.trends(slogans, word="雾隐港", every="day", author_column="none")["count"].to_list() == [1]


def test_the_sharp_of_a_language_is_no_topic_mark():
    assert learned({"text": ["学C#和F#吧", "#维生素C#好", "#C语言# 难"]}).split() == [
        "学C#和F#吧",
        "维生素C",
        "好",
        "C语言",
        "难",
    ]


RELATIONSHIPS = '<Relationships><Relationship Type="x/officeDocument" Target="/{}"/></Relationships>'


def test_a_docx_by_its_relationships_with_a_text_box_after_its_paragraph(tmp_path, caplog):
    caplog.set_level(logging.INFO)
    body = "<d><p><t>来到雾隐</t><txbxContent><p><t>图一</t></p></txbxContent><t>港。</t></p></d>"
    parts = {"_rels/.rels": RELATIONSHIPS.format("word/document2.xml"), "word/document2.xml": body}
    parts |= {"[Content_Types].xml": "", "word/header1.xml": "<h><p><t>页眉</t></p></h>"}
    assert learned(saved(tmp_path, "a.docx", zipped(parts))) == "来到雾隐港。\n图一\n"
    assert reported(caplog) == 2


def test_a_workbook_by_its_relationships(tmp_path):
    records = posts(random.Random(0))[:5]
    book = zipfile.ZipFile(io.BytesIO(as_xlsx(records)))
    parts = {name: book.read(name).replace(b"workbook.xml", b"workbook2.xml") for name in book.namelist()}
    parts = {name.replace("workbook.", "workbook2."): part for name, part in parts.items()}
    assert learned(saved(tmp_path, "a.xlsx", zipped(parts))).split() == list(map(said, records))


def test_an_epub_with_unflagged_names_and_cdata(tmp_path):
    name = "第一章".encode()
    parts = {
        "META-INF/container.xml": '<c><rootfile full-path="a.opf"/></c>',
        "a.opf": '<p><item id="a" href="第一章.xhtml"/><itemref idref="a"/></p>',
        "xxxxxxxxx.xhtml": "<html><body><p><![CDATA[雾隐港<起雾>了。]]></p></body></html>",
    }
    assert learned(saved(tmp_path, "a.epub", zipped(parts).replace(b"x" * 9, name))) == "雾隐港<起雾>了。\n"


def test_a_page_is_read_as_a_browser_shows_it(tmp_path):
    page = "<p>来到雾隐\n  港，<label>星</label><x-y>砂</x-y> Spring\nBoot"
    page += "<p hidden>藏<p style='display: none'>藏<pre>一\n二</pre>"
    assert learned(saved(tmp_path, "a.html", page)) == "来到雾隐港，星砂 Spring Boot\n一\n二\n"


def test_a_cue_keeps_its_braces_and_its_last_number(tmp_path):
    cues = "WEBVTT\n\n00:01.000 --> 00:02.000\n<ruby>雾<rt>wù</ruby>隐港{起雾}了\n\n"
    cues += "00:03.000 --> 00:04.000\n年份是\n2024\n"
    assert rows(saved(tmp_path, "a.vtt", cues))["text"].to_list() == ["雾隐港{起雾}了", "年份是\n2024"]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.xml", '<i><d p="45000000000000000,0,1500,1,25,16777215,1714521600,0,ab12cd30">雾隐港来了</d></i>'),
        ("a.ris", "TY  - JOUR\nT1  - 雾隐港来了\nA1  - ab12cd30\nY1  - 2024/05/01/春季\nER  - \n"),
    ],
)
def test_other_versions_of_a_log_have_their_times_and_authors(tmp_path, name, text):
    [(time, author)] = rows(saved(tmp_path, name, text), time="yes", by=("author",)).select("time", "by0").rows()
    assert (str(time.date()), author) == ("2024-05-01", "ab12cd30")


def test_zstd_with_a_long_window_or_a_frame_to_skip(tmp_path):
    from chengci.read.sources.containers import zstd

    packer = zstd.ZstdCompressor(options={zstd.CompressionParameter.window_log: 31})
    long = packer.compress("雾隐港。\n".encode()) + packer.flush()
    for packed in (long, b"\x50\x2a\x4d\x18\4\0\0\0skip" + long):
        assert learned(saved(tmp_path, "a.txt.zst", packed)) == "雾隐港。\n"


def test_an_empty_cell_is_written_as_nothing():
    assert (
        run("contexts", "黄花", "-", input="黄花开。".encode()).out.split("\n")[1] == "standard input\t1\t\t黄花\t开。"
    )
