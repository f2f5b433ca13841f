"""The scorers, on inputs small enough to score by hand, and against an independent implementation."""

import json
import random
import subprocess
import sys
from collections import Counter

import pytest

from benchmarks.scoring import (
    ListScore,
    Mark,
    MarkedText,
    SegmentationScore,
    TermScore,
    read_dictionary,
    read_marked,
    read_segmented,
    score_segmentation,
    score_terms,
    score_words,
)

GOLD = [["孙悟空", "见", "师父", "GPS", "八戒"]] * 3 + [["妖精", "花果山"]]


def test_a_word_list():
    scores = score_words(["GPS", "见", "师父", "空见", "师父", "花果山", "孙悟空"], GOLD, known={"师父", "花果山"})
    assert scores.all == ListScore(expected=3, listed=4, precision=3 / 4, precision_at_100=0.03, r_precision=2 / 3)
    assert scores.long == ListScore(expected=1, listed=2, precision=1, precision_at_100=0.02, r_precision=1)
    assert scores.new == ListScore(expected=2, listed=2, precision=1 / 2, precision_at_100=0.01, r_precision=1 / 2)


def test_a_short_list_loses_its_missing_rows():
    assert score_words(["师父"], GOLD).all.r_precision == 1 / 3
    assert score_words([], GOLD).all == ListScore(3, 0, 0, 0, 0)


def test_a_segmentation_is_scored_by_place():
    score = score_segmentation([["人", "人人", " ", "说好"]], [["人人", "人", "说好"]])
    assert score == SegmentationScore(1 / 3, 1 / 3, 1 / 3)
    assert score_segmentation([["甲", "乙", "丙"]], [["甲", "乙丙"]]) == SegmentationScore(1 / 3, 1 / 2, 2 / 5)


def test_a_segmentation_of_other_text_is_refused():
    with pytest.raises(ValueError, match="sentence 2"):
        score_segmentation([["甲"], ["乙"]], [["甲"], ["丙"]])
    with pytest.raises(ValueError, match="longer"):
        score_segmentation([["甲"]], [["甲"], ["丙"]])


def test_a_list_of_terms():
    often = MarkedText("裴望舒到赤帆商会拍Ｘ光", [Mark(0, 3, "PER"), Mark(4, 8, "ORG"), Mark(9, 11, "test")])
    gold = [often] * 5 + [MarkedText("雾隐港", [Mark(0, 3, "LOC")])]
    ranked = ["abc", "雾隐港", "舒到", "X光", "x光", "裴望舒", "赤帆", "到赤帆商会"]
    assert score_terms(ranked, gold) == TermScore(
        expected=3, listed=6, r_precision=2 / 3, recall=2 / 3, long_recall=0, broken=1 / 6, types=None
    )
    types = {"裴望舒": "person", "赤帆商会": "place", "X光": "term", "雾隐港": "place"}
    assert score_terms(types, gold, types).types == 1 / 2


def independently(data, tmp_path, script, job, gold, lines, *options):
    (result := tmp_path / "result.txt").write_text("".join(f"{line}\n" for line in lines), "utf-8")
    command = [sys.executable, data.parent / "tools" / script, job, gold, result, *options]
    return json.loads(subprocess.check_output(command))


def commonest_strings(texts, count):
    strings = (text[at : at + size] for text in texts for size in (2, 3, 4) for at in range(len(text)))
    return [string for string, _ in Counter(filter(str.isalnum, strings)).most_common(count)]


def test_words_and_segmentation_agree_with_an_independent_scorer(data, tmp_path):
    path, dictionary = data / "gold/cityu_test.txt.xz", data / "gold/jieba_dict.txt.xz"
    gold = read_segmented(path)
    texts = ["".join(words) for words in gold]
    ranked = commonest_strings(texts, 5000)
    scores = score_words(ranked, gold, read_dictionary(dictionary))
    for view, theirs in independently(data, tmp_path, "score.py", "words", path, ranked, "--known", dictionary).items():
        names = ["R", "listed", "precision", "p@100", "r_precision"]
        assert [round(value, 3) for value in vars(getattr(scores, view)).values()] == [theirs[name] for name in names]

    pairs = [[text[at : at + 2] for at in range(0, len(text), 2)] for text in texts]
    ours = {name: round(value, 3) for name, value in vars(score_segmentation(pairs, gold)).items()}
    assert ours == independently(data, tmp_path, "score.py", "cuts", path, map(" ".join, pairs))


@pytest.mark.parametrize("name", ["resumes", "video_titles"])
def test_terms_agree_with_an_independent_scorer(data, tmp_path, name):
    path, rng = data / f"terms/{name}.jsonl.xz", random.Random(0)
    gold = read_marked(path)
    types = {term: rng.choice(["person", "place"]) for term in commonest_strings([text for text, _ in gold], 3000)}
    theirs = independently(data, tmp_path, "score_terms.py", "terms", path, ["\ttype", *map("\t".join, types.items())])
    theirs["expected"] = theirs.pop("R")
    assert {name: round(value, 3) for name, value in vars(score_terms(types, gold, types)).items()} == theirs
