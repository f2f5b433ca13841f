"""Events, falling words, authors and the series of any string, on posts with planted stories."""

import random
from datetime import date, timedelta

import numpy as np
import polars as pl
import pytest

import chengci
from chengci import ChengciError
from chengci.contrast.stories import Bursts, find_stories

DAYS = [str(date(2024, 1, 1) + timedelta(day)) for day in range(30)]
WORDS = [
    "台风海葵",
    "登陆",
    "停课",
    "星砂奶茶",
    "联名",
    "排队",
    "发布",
    "天气",
    "核污水",
    "核污水排海",
    "荣耀",
    "王者荣耀",
]


@pytest.fixture(scope="module")
def clauses(story):
    return [clause for clause in story.replace("。", "，").replace("\n", "").split("，") if 5 < len(clause) < 15]


@pytest.fixture(scope="module")
def words(lexicon):
    return pl.DataFrame({"word": [*lexicon.words, *WORDS]})


@pytest.fixture
def posts(clauses):
    """Makes 40 posts a day, and `(day, count, words)` more for each story. Each post has an author of its own."""

    def make(*stories):
        rng = random.Random(0)
        plan = [(day, 40, "") for day in range(len(DAYS))] + list(stories)
        rows = [
            (DAYS[day], "，".join(rng.sample([*rng.sample(clauses, 2), *said.split()], 2 + len(said.split()))))
            for day, count, said in plan
            for _ in range(count)
        ]
        return pl.DataFrame(rows, ["time", "text"], orient="row").with_columns(uid=pl.int_range(1, pl.len() + 1))

    return make


def stories(table):
    return {frozenset(words.split("、")) for words in table["words"]}


def test_a_story_is_one_row_from_its_start_to_its_end(posts, words):
    frame = posts((10, 12, "台风海葵 登陆"), (11, 40, "台风海葵 登陆"), (12, 30, "台风海葵 停课"), (25, 40, "台风海葵"))
    table = chengci.trends(frame, events=True, lexicon=words)
    assert table.columns == ["start", "end", "peak", "words", "count", "score", "example"]
    assert table.select("start", "end", "peak", "count").rows() == [
        (DAYS[10], DAYS[12], DAYS[11], 82),
        (*[DAYS[25]] * 3, 40),
    ]
    assert set(table["words"][0].split("、")) == {"台风海葵", "登陆", "停课"}
    assert table["example"][0] in frame.filter(time=DAYS[11])["text"]
    assert "台风海葵" in table["example"][0] or "登陆" in table["example"][0]


@pytest.mark.parametrize("usual", [0, 3])
@pytest.mark.parametrize(("one", "other"), [("台风海葵 登陆", "星砂奶茶 联名 排队"), ("台风海葵", "星砂奶茶")])
def test_stories_that_share_a_general_word_stay_apart(posts, words, usual, one, other):
    everyday = [(day, usual, "发布") for day in range(30)]
    table = chengci.trends(
        posts(*everyday, (20, 25, f"{one} 发布"), (20, 15, f"{other} 发布")), events=True, lexicon=words
    )
    table = table.filter(peak=DAYS[20])
    assert {story - {"发布"} for story in stories(table)} == {frozenset(one.split()), frozenset(other.split())}
    assert sorted(table["count"]) == [15, 25]


def test_turns_of_phrase_that_two_stories_use_do_not_join_them(posts, words):
    said = [
        (20, 12, f"{story} {phrase}")
        for story in ("台风海葵 登陆", "星砂奶茶 联名")
        for phrase in ("发布", "排队", "荣耀")
    ]
    table = chengci.trends(posts(*said), events=True, lexicon=words).filter(peak=DAYS[20])
    named = [story & {"台风海葵", "登陆", "星砂奶茶", "联名"} for story in stories(table)]
    assert sorted(map(sorted, filter(None, named))) == [["台风海葵", "登陆"], ["星砂奶茶", "联名"]]


def test_the_sides_of_a_story_stay_together(posts, words):
    table = chengci.trends(posts((20, 15, "台风海葵 登陆"), (20, 15, "台风海葵 停课")), events=True, lexicon=words)
    assert table.select(pl.col("words").str.head(4), "count").rows() == [("台风海葵", 30)]


def test_each_group_has_its_own_events_and_a_quiet_month_has_none(posts, words):
    frame = pl.concat([posts((9, 20, "台风海葵")).with_columns(city=pl.lit(city)) for city in "甲乙"])
    assert chengci.trends(frame, events=True, by="city", lexicon=words)["group"].to_list() == sorted("甲乙")
    assert chengci.trends(posts(), events=True, lexicon=words).shape == (0, 7)


def test_a_term_and_its_part_do_not_count_the_same_posts(posts, words):
    table = chengci.trends(posts((20, 25, "王者荣耀"), (20, 12, "荣耀")), lexicon=words)
    assert table.select("word", "count").rows() == [("王者荣耀", 25), ("荣耀", 12)]


def test_falling_words(posts, words):
    frame = posts(*((day, 20, "天气") for day in range(20)), (9, 30, "台风海葵"))
    table = chengci.trends(frame, falling=True, lexicon=words)
    firsts = table.unique("word", keep="first", maintain_order=True)
    assert firsts.select("period", "word").rows() == [(DAYS[10], "台风海葵"), (DAYS[20], "天气")]
    assert firsts["baseline"][0] == 1
    assert (table["score"] < 0).all()
    assert all(word in example for word, example in table.select("word", "example").rows())


def test_a_series_counts_any_string_inside_longer_words_too(posts, words):
    said = ["核污水排海", "核污水 核污水", "90后 1990后", "c++ ChatGPT", "#话题# [doge]", "said"]
    frame = posts(*((5, count, text) for count, text in enumerate(said, 1)))
    expected = {
        "核污水": (3, 5),
        "90后": (3, 3),
        "C++": (4, 4),
        "GPT": (4, 4),
        "#话题#": (5, 5),
        "[doge]": (5, 5),
        "AI": (0, 0),
    }
    series = chengci.trends(frame, word=list(expected), lexicon=words).filter(period=DAYS[5])
    assert {word: (count, all) for word, count, all in series.select("word", "count", "occurrences").rows()} == expected


def test_first_looks_inside_longer_words_and_before_the_baseline(posts, words):
    frame = posts((2, 1, "核污水排海 联名"), (20, 20, "核污水"), (20, 20, "联名"), (20, 20, "停课"))
    table = chengci.trends(frame, since=DAYS[20], baseline=5, lexicon=words)
    assert dict(table.select("word", "first").rows()) == {"核污水": False, "联名": False, "停课": True}


def test_one_busy_account_makes_no_trend_and_hides_none(posts, words):
    frame = posts((20, 12, "台风海葵"), (20, 600, "星砂奶茶"))
    frame = frame.with_columns(uid=pl.when(pl.col("text").str.contains("星砂奶茶")).then(7).otherwise("uid"))
    assert chengci.trends(frame, lexicon=words).select("word", "count").rows() == [("台风海葵", 12)]
    assert chengci.trends(frame, lexicon=words, author_column="none")["word"][0] == "星砂奶茶"


def test_one_account_alone_still_has_trends(posts, words):
    frame = posts((20, 12, "台风海葵")).with_columns(uid=7)
    assert chengci.trends(frame, lexicon=words).select("word", "count").rows() == [("台风海葵", 12)]
    two = frame.with_columns(uid=pl.when(pl.col("time") == DAYS[20]).then(1).otherwise(2))
    assert chengci.groups(two, by="uid", lexicon=words).select("word", "count").rows() == [("台风海葵", 12)]


def test_since_learns_and_counts_only_what_it_needs(posts, caplog):
    frame = posts((20, 25, "冰墩墩"), (28, 25, "台风海葵"))
    needed = frame.filter(pl.col("time").is_between(pl.lit(DAYS[10]), pl.lit(DAYS[20])))
    options = {"since": DAYS[20], "until": DAYS[20], "baseline": 10}
    with caplog.at_level("INFO", "chengci"):
        table = chengci.trends(frame, **options)
    assert f"need {needed.height} posts" in caplog.text
    assert table["word"].to_list() == ["冰墩墩"]
    assert table.equals(chengci.trends(needed, **options))


def test_terms_and_latin_words_lead(posts):
    table = chengci.trends(posts((10, 25, "用ChatGPT写"), (20, 25, "流浪地球2")))
    assert any("ChatGPT" in word for word in table.filter(period=DAYS[10])["word"])
    assert table.filter(period=DAYS[20])["word"].to_list() == ["流浪地球2"]


def test_one_kind_of_result_at_a_time(posts):
    with pytest.raises(ChengciError, match="leave one out"):
        chengci.trends(posts(), events=True, word="天气")
    assert chengci.trends(posts(), events=False, falling=False, word="天气").height == len(DAYS)


def test_since_skips_old_batches_and_still_knows_what_is_first(posts, words, monkeypatch):
    from chengci.contrast import posts as module
    from chengci.read import chunks, parallel
    from chengci.text import blocks

    frame = posts((2, 1, "联名"), (20, 20, "联名"), (20, 20, "停课")).sort("time", maintain_order=True)
    options = {"since": DAYS[20], "until": DAYS[20], "baseline": 5, "lexicon": words}
    whole = chengci.trends(frame, **options)
    for each in (blocks, chunks, parallel):
        monkeypatch.setattr(each, "BLOCK", 500)
    cleaned, prepare = [], module.prepare
    monkeypatch.setattr(module, "prepare", lambda some, *more: cleaned.extend(some) or prepare(some, *more))
    assert chengci.trends(frame, **options).equals(whole)
    assert dict(whole.select("word", "first").rows()) == {"联名": False, "停课": True}
    assert 6 * 40 <= sum(len(chunk.content) for chunk in cleaned) < 10 * 40


def stories_of(counts, alike, people, general):
    words = list(counts)
    table, count = np.eye(len(words)), np.array(list(counts.values()))
    for pair, likeness in alike.items():
        first, second = map(words.index, pair.split())
        table[first, second] = table[second, first] = likeness
    kinds, apart = (np.isin(words, general), np.isin(words, people)), np.eye(len(words))
    bursts = Bursts(words, count, np.full(len(words), 35), *kinds, np.ones(len(words)), apart, apart, table)
    return [[words[at] for at in story.words] for story in find_stories(bursts)]


def test_an_illness_joins_the_person_whom_it_is_nearly_like():
    arguments = {"沈映秋": 12, "胰腺炎": 4}, {"沈映秋 胰腺炎": 0.047}
    assert stories_of(*arguments, ["沈映秋"], ["胰腺炎"]) == [["沈映秋", "胰腺炎"]]
    assert stories_of(*arguments, [], ["胰腺炎"]) == [["沈映秋"], ["胰腺炎"]]


def test_two_athletes_are_not_joined_by_a_word_of_the_games():
    arguments = {"沈映秋": 4, "决赛": 4, "陆知远": 4}, {"沈映秋 决赛": 0.2, "陆知远 决赛": 0.15}
    assert stories_of(*arguments, ["沈映秋", "陆知远"], ["决赛"]) == [["沈映秋", "决赛"], ["陆知远"]]
    assert stories_of(*arguments, [], ["决赛"]) == [["沈映秋", "决赛", "陆知远"]]
