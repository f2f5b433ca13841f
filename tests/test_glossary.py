"""A thing's names share a row, a form that stands for several things joins none, and definitions are quoted."""

import random

import openpyxl
import polars as pl
import pytest
from conftest import STORY, run

import chengci
from chengci.contrast.aliases import read_aliases
from chengci.linking.people import Cast
from chengci.output.synonyms import aliases_text

MANUAL = """温室控制器说明
本说明所称控制器，是指调节温室环境的设备。
饱和水汽压差（Vapor Pressure Deficit，VPD）是指空气还能容纳多少水汽。通风以前先看VPD。
三、闷棚：指关闭全部风口以提高温度。
这种连续阴天造成的落花称为寡照落花。
控制器由北岭云杉农业科技股份有限公司（以下简称“云杉农科”）制造。云杉农科保修三年。
灰霉病，俗称烂果病，在湿度高时发生。
**水肥一体化**（Fertigation）是把肥料溶进灌溉水的做法。
"""


def entry(table, name):
    rows = [row for row in table.rows(named=True) if name in [row["word"], *row["aliases"].split("、")]]
    return rows[0] | {"names": {rows[0]["word"], *filter(None, rows[0]["aliases"].split("、"))}} if rows else None


@pytest.fixture(scope="module")
def manual(tmp_path_factory):
    (path := tmp_path_factory.mktemp("manual") / "manual.md").write_text(MANUAL, "utf-8")
    return path


@pytest.mark.parametrize(
    "names",
    [
        {"饱和水汽压差", "VPD", "Vapor Pressure Deficit"},
        {"北岭云杉农业科技股份有限公司", "云杉农科"},
        {"灰霉病", "烂果病"},
        {"水肥一体化", "Fertigation"},
    ],
)
def test_stated_names_share_a_row(manual, names):
    assert entry(chengci.glossary(manual), min(names))["names"] == names


@pytest.mark.parametrize(
    ("term", "line"), [("控制器", 2), ("饱和水汽压差", 3), ("闷棚", 4), ("寡照落花", 5), ("水肥一体化", 8)]
)
def test_a_defined_term_is_an_entry_with_its_sentence(manual, term, line):
    assert entry(chengci.glossary(manual), term)["definition"] == MANUAL.split("\n")[line - 1].split("。")[0] + "。"


def test_the_columns(manual):
    table = chengci.glossary(manual)
    assert table.columns[:7] == ["word", "type", "count", "aliases", "source", "line", "definition"]
    firm = entry(table, "云杉农科")
    assert (firm["word"], firm["type"], firm["count"], firm["line"], firm["definition"]) == (
        "云杉农科",
        "organization",
        3,
        6,
        "",
    )
    assert entry(table, "VPD")["translation"] == "Vapor Pressure Deficit"
    assert chengci.glossary(manual, type="organization", top=1)["word"].to_list() == ["云杉农科"]
    assert entry(chengci.glossary(STORY), "苔婆婆")["chapter"] == 4


def test_a_hard_wrap_and_another_script_change_nothing_in_a_quotation():
    text = "本辦法所稱溫室，係指以透光材料覆蓋之\n栽培設施。\n"
    assert entry(chengci.glossary(text, unwrap=True, script="simplified"), "温室")["definition"] == text.replace(
        "\n", ""
    )


def test_a_form_that_stands_for_several_things_joins_none():
    text = """北岭云杉农业科技股份有限公司（以下简称公司）成立于北岭。澜川海通物流有限公司（以下简称公司）成立于澜川。
青石湖湿地公园管理委员会（以下简称管委会）负责湿地。白鹿山风景区管理委员会（以下简称管委会）负责景区。
根据《北岭省渔业管理条例》（以下简称本条例），市政府和区政府（以下统称编制部门）编制规划。"""
    assert chengci.glossary(text).filter(pl.col("aliases") != "")["word"].to_list() == []


def tale():
    rng, lines = random.Random(0), ["此人姓岳，名崇，字伯山，乃北岭人也。", "又有一将，姓罗名峻，字子高，勇力过人。"]
    scenes = [
        ["岳崇", "伯山", "岳伯山", "岳将军"],
        ["罗峻", "子高", "罗峻"],
        ["沈映秋", "映秋", "沈姑娘", "沈妹妹"],
        ["沈万山"],
    ]
    frames = [
        "{}曰：“此事不可迟。”",
        "{}大喜，即日起程。",
        "却说{}回到府中，闷闷不乐。",
        "众人来见{}，具言其事。",
        "{}笑道：“我自有主意。”",
    ]
    for names in scenes:
        lines += [rng.choice(frames).format(rng.choice(names)) + "是日天色已晚，各自安歇。" * 9 for _ in range(40)]
    return "\n".join(lines)


def test_a_person_s_names_are_joined_and_two_people_are_not():
    table = chengci.glossary(tale(), dedupe=False)
    assert entry(table, "岳崇")["names"] == {"岳崇", "伯山", "岳伯山", "岳将军"}
    assert entry(table, "映秋")["names"] == {"沈映秋", "映秋", "沈姑娘", "沈妹妹"}
    assert entry(table, "映秋")["count"] == 40
    assert entry(table, "沈万山")["names"] == {"沈万山"}


def test_a_piece_of_a_name_is_no_form_of_address():
    forms = Cast.of(dict.fromkeys(["雷公嘴", "雷公", "赵某某", "牛魔王", "牛王"], 0.9)).forms()
    assert (forms["牛王"], forms["老赵"]) == (["牛魔王"], ["赵某某"])
    assert not {"雷公", "赵某"} & set(forms)


def test_a_contraction_is_joined_if_it_is_used_beside_the_full_name(story):
    lines = [
        "上海证券交易所发布了通知。",
        "据上交所介绍，新规下月施行。",
        "公司已向上海证券交易所提交申请。",
        "上交所昨天受理了申请。",
    ]
    text = story + "\n".join(f"{day}日，{line}" for day in range(1, 4) for line in lines)
    assert entry(chengci.glossary(text, dedupe=False), "上交所")["names"] == {"上交所", "上海证券交易所"}


def test_explain_gives_the_evidence(manual):
    assert "（以下简称“云杉农科”）" in str(chengci.explain("云杉农科", manual)).split("same as")[1].split("\n")[0]


def test_the_aliases_go_into_other_commands(tmp_path):
    (book := tmp_path / "tale.txt").write_text(tale(), "utf-8")
    assert run("glossary", book, "--no-dedupe", "--format", "aliases", "-o", tmp_path / "cast.txt").returncode == 0
    assert chengci.contexts("映秋", book, aliases=tmp_path / "cast.txt").height == 40
    awkward = ["再见，白鹭洲", "Farewell, Egret Isle", "白鹭洲：再见"]
    (tmp_path / "film.txt").write_text(aliases_text([awkward]), "utf-8")
    assert read_aliases(tmp_path / "film.txt") == {awkward[0]: tuple(awkward)}


def test_synonyms_and_the_workbook(manual, tmp_path):
    assert "云杉农科, 北岭云杉农业科技股份有限公司" in run("glossary", manual, "--format", "synonyms").out.splitlines()
    table = chengci.glossary(manual, output=tmp_path / "glossary.xlsx")
    sheet = openpyxl.load_workbook(tmp_path / "glossary.xlsx").active
    assert [cell.value for cell in sheet["A"]] == ["word", *table["word"]]
    assert sheet["G2"].alignment.wrap_text


@pytest.mark.parametrize("text", ["你好", "（）是指。", "abc（def）中", "字" * 500])
def test_a_scrap_has_an_empty_glossary(text):
    assert chengci.glossary(text).filter(pl.col("aliases") != "").height == 0
