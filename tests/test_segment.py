import random

import polars as pl
import pytest
from conftest import STORY, run

import chengci
from chengci.text import blocks


def test_names_come_out_whole_in_unseen_text(lexicon):
    words = lexicon.segment("裴望舒在鲸骨岛买了星砂。")
    assert {"裴望舒", "鲸骨岛", "星砂", "。"} <= set(words)
    assert lexicon.segment(["阿芷", "", "星砂"]) == [["阿芷"], [], ["星砂"]]
    assert lexicon.segment("阿芷 星砂", offsets=True) == [("阿芷", 0, 2), (" ", 2, 3), ("星砂", 3, 5)]


@pytest.mark.parametrize(
    "token",
    [
        "iPhone15",
        "３．１４",
        "1,000,000",
        "50%",
        "12:30",
        "don't",
        "cafe\u0301",
        "Привет",
        "一九九八",
        "……",
        "👨‍👩‍👧",
        "コーヒー",
    ],
)
def test_numbers_and_foreign_words_stay_whole(lexicon, token):
    assert lexicon.segment(f"阿芷{token}星砂") == ["阿芷", token, "星砂"]


@pytest.mark.parametrize("seed", range(20))
def test_nothing_is_lost(lexicon, seed):
    pieces = [*"阿芷星砂𠮷龘の·，.,%'—1aＡ \t\n\r\0\u200d\ufe0f\u0301\ud800😀", "裴望舒"]
    text = "".join(random.Random(seed).choices(pieces, k=300))
    words = lexicon.segment(text)
    assert "".join(words) == text
    assert all(words)


def test_one_line_out_for_each_line_in(tmp_path, lexicon):
    lexicon.save(tmp_path / "saved.parquet")
    text = "　　阿芷说 hello  world，@星砂[doge]\n\n\t星砂。"
    done = run("segment", "--lexicon", tmp_path / "saved.parquet", input=text.encode())
    assert done.out == "　　阿芷 说 hello  world ， @ 星砂 [ doge ]\n\n\t星砂 。\n"


def test_learning_from_the_input_equals_a_saved_lexicon(tmp_path, lexicon, story):
    chengci.segment(STORY, output=tmp_path / "cut.txt")
    cut = (tmp_path / "cut.txt").read_text("utf-8")
    assert cut == run("segment", input=STORY.read_bytes()).out
    assert [line.split() for line in cut.splitlines()] == lexicon.segment(story.splitlines()) == chengci.segment(STORY)
    assert chengci.segment(story) == lexicon.segment(story)


def test_wrapped_lines_and_copied_rows_are_written_back(story):
    flat = story.replace("\n", "")
    lines = [flat[start : start + 30] for start in range(0, len(flat), 30)]
    assert ["".join(words) for words in chengci.segment(pl.DataFrame({"text": [*lines, None, *lines]}))] == [
        *lines,
        "",
        *lines,
    ]
    assert run("segment", input="\n".join(lines).encode()).out.replace(" ", "").splitlines() == lines


def test_a_very_long_line_is_cut_as_if_whole(tmp_path, lexicon, story, monkeypatch):
    monkeypatch.setattr(blocks, "BLOCK", 200)
    monkeypatch.setattr("chengci.read.parallel.BLOCK", 200)
    line = story.replace("\n", "")
    chengci.segment(line, lexicon=lexicon, output=tmp_path / "cut.txt")
    assert (tmp_path / "cut.txt").read_text("utf-8") == " ".join(lexicon.segment(line)) + "\n"


def test_tables_and_plain_lists_segment_too(tmp_path, lexicon):
    lexicon.save(tmp_path / "words.tsv")
    (tmp_path / "list.txt").write_text("裴望舒\nK线图\n", "utf-8")
    assert chengci.segment("裴望舒和阿芷", lexicon=tmp_path / "words.tsv") == ["裴望舒", "和", "阿芷"]
    assert chengci.segment("看Ｋ线图OK线图", lexicon=tmp_path / "list.txt") == ["看", "Ｋ线图", "OK", "线", "图"]


def test_rows_stay_aligned(lexicon, tmp_path):
    assert chengci.segment(pl.Series(["阿芷\n星砂", None, "阿芷"]), lexicon=lexicon) == [
        ["阿芷", "\n", "星砂"],
        [],
        ["阿芷"],
    ]
    (tmp_path / "a.csv").write_text("id,text\n1,阿芷\n2,text\n3,星砂\n", "utf-8")
    assert chengci.segment(tmp_path / "a.csv", lexicon=lexicon, text_column=2) == [["阿芷"], ["text"], ["星砂"]]


def test_words_with_katakana_in_them(tmp_path):
    (tmp_path / "list.txt").write_text("ドラえもん\nガンダム模型\n", "utf-8")
    assert chengci.segment("ドラえもんとガンダム模型", lexicon=tmp_path / "list.txt") == [
        "ドラえもん",
        "と",
        "ガンダム模型",
    ]


def test_decisions_reach_the_segmenter(story, lexicon):
    assert "蓝色水母灯" in chengci.segment("他喜欢蓝色水母灯", lexicon=lexicon, include=["蓝色水母灯"])
    assert "泪流满面" in chengci.segment(story, include=["泪流满面"])
    assert "赤帆商会" not in chengci.segment(story, exclude=["赤帆商会"])


def test_text_in_the_other_script_is_cut_at_the_same_places(story):
    assert chengci.discover(story).segment("他們來到霧隱港") == ["他們", "來到", "霧隱港"]
