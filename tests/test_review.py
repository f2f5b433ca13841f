"""A review means what its reviewer meant."""

import openpyxl
import polars as pl
import pytest
from conftest import STORY, run
from test_terms import GOODS, ILLS, among_sentences

import chengci
from chengci import ChengciError, Lexicon


def review(*rows):
    names = ["word", "keep", "list", "type", "same_as"]
    return pl.DataFrame([(*row, *[""] * (5 - len(row))) for row in rows], names, orient="row")


@pytest.fixture(scope="module")
def found():
    return chengci.terms(STORY)


@pytest.fixture(params=["learned", "filtered"])
def reviewed(request, found):
    return lambda table: (
        found.filter(review=table) if request.param == "filtered" else chengci.terms(STORY, review=table)
    )


def test_accepting_a_word_makes_no_term_and_rejecting_a_term_leaves_the_word(reviewed):
    terms = reviewed(
        review(("什么", "yes", "words"), ("雾隐港", "no"), ("自己", "no", "words"), ("裴望舒", "no", "words"))
    )
    assert ("什么" in terms, terms.plain["什么"]["confidence"]) == (False, 1)
    assert ("雾隐港" in terms, "雾隐港" in terms.plain, terms.segment("雾隐港")) == (False, True, ["雾隐港"])
    assert ("自己" in terms.plain, terms.segment("自己")) == (False, ["自", "己"])
    assert ("裴望舒" in terms, "裴望舒" in terms.plain) == (True, False)


def test_a_type_is_corrected_and_a_missing_name_added(reviewed):
    terms = reviewed(review(("飞鱼号", "yes", "", "Work"), ("泪流满面", "yes", "", "术语"), ("阿芷", "", "", "place")))
    assert [terms[word]["type"] for word in ("飞鱼号", "泪流满面", "阿芷")] == ["work", "term", "person"]
    assert "泪流满面" not in terms.plain


def test_it_is_saved_and_can_be_taken_back(found, tmp_path):
    review(("飞鱼号", "yes", "", "船"), ("雾隐港", "no"), ("自己", "no", "words")).write_csv(tmp_path / "private.csv")
    terms = chengci.terms(STORY, review=tmp_path / "private.csv", output=tmp_path / "terms.parquet")
    loaded = Lexicon.load(tmp_path / "terms.parquet")
    assert (loaded.table.equals(terms.table), loaded.segment("自己")) == (True, ["自", "己"])
    assert "飞鱼号" in loaded.filter(type="船")
    assert tmp_path.name not in str(pl.read_parquet_metadata(tmp_path / "terms.parquet")["chengci"])
    assert loaded.filter(review=None).table.equals(found.table)
    assert loaded.filter(review=None).segment("自己") == ["自己"]


def test_a_few_decisions_leave_the_sure_rows_alone(found):
    after = found.filter(review=review(("阿芷", "no"), ("陆知秋", "no"), ("贺兰铮", "no"), ("自己", "yes")))
    assert after["裴望舒"]["confidence"] > found["裴望舒"]["confidence"] - 0.02
    assert not {"没有", "什么", "时候"} & set(after)


def test_a_type_of_one_s_own_spreads_to_its_like_and_no_further():
    text = among_sentences(*ILLS, *GOODS)
    examples = review(*((word, "yes", "", "症状") for word in ILLS[:7]))
    terms = chengci.terms(text, review=examples, min_confidence=0)
    assert sum(terms[word]["type"] == "症状" for word in ILLS[7:]) > len(ILLS[7:]) / 2
    assert not {*GOODS, "阿芷", "雾隐港"} & set(terms.filter(type="症状"))
    with pytest.raises(ChengciError, match="症状, not '药'"):
        chengci.terms(text, review=examples, type="药")


def test_a_sheet_as_people_save_it(found, tmp_path):
    clean = found.filter(review=review(("阿芷", "yes", "", "person"), ("裴望舒", "no"))).table
    found.save(tmp_path / "terms.xlsx")
    book = openpyxl.load_workbook(tmp_path / "terms.xlsx")
    sheet, column = book.active, book.active.max_column + 1
    sheet.cell(1, column, "Keep ")
    for word, value in (("阿芷", True), ("裴望舒", 0)):
        sheet.cell(found.words.index(word) + 2, column, value)
    sheet.insert_rows(1, 2)
    sheet["A1"] = "人物审核"
    book.save(tmp_path / "excel.xlsx")
    (tmp_path / "wps.csv").write_bytes(
        "word,type,keep\r\n阿芷,person,是\r\n,,\r\n裴望舒,person,×\r\n陆知秋,place,\r\n".encode("gbk")
    )
    (tmp_path / "ticks.tsv").write_text("WORD\tKEEP\n阿芷\t✓\n裴望舒\t✗\n", "utf-16")
    for name in ("excel.xlsx", "wps.csv", "ticks.tsv"):
        assert found.filter(review=tmp_path / name).table.equals(clean), name


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ([("阿芷", "yes"), ("星砂", "maybe")], "row 2 .*星砂.*maybe"),
        ([("阿芷", "yes"), ("星砂", "no"), ("阿芷", "no")], "rows 1 and 3 .*阿芷"),
        ([("阿芷", "yes", "names")], "row 1 .*terms or words"),
        ([("阿芷", "yes", "", "", "星砂"), ("星砂", "no")], "row 1 .*row 2 rejects"),
    ],
)
def test_a_fault_names_its_row(found, rows, message):
    with pytest.raises(ChengciError, match=message):
        found.filter(review=review(*rows))


def test_same_as_joins_and_parts_entries():
    text = STORY.read_text("utf-8") + "北岭云杉农业科技有限公司（以下简称云杉农科）来了。"

    def aliases(*rows):
        return dict(chengci.glossary(text, review=review(*rows))["word", "aliases"].rows())

    assert aliases(("老太太", "yes", "", "", "苔婆婆"))["苔婆婆"] == "老太太"
    assert aliases(("云杉农科", "yes", "", "", "云杉农科"))["云杉农科"] == ""


@pytest.mark.parametrize("command", [["discover"], ["segment"], ["groups", "--by", "chapter", "--fdr", "1"]])
def test_every_command_that_learns_takes_it(command, tmp_path):
    review(("阿芷", "no", "words"), ("阿芷", "no")).write_csv(tmp_path / "review.csv")
    done = run(*command, STORY, "--review", tmp_path / "review.csv")
    assert (done.returncode, "阿芷" in done.out.split()) == (0, False)
