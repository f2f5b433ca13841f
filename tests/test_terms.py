"""Names and terms: what is found, what a review teaches, and that the result works like any lexicon."""

import json
import pickle
import random
import re

import numpy as np
import polars as pl
import pytest
from conftest import STORY, run

import chengci
from benchmarks.scoring import read_marked, score_terms, score_whole
from chengci import ChengciError, Lexicon
from chengci.lexicon.lexicon import contents_of
from chengci.models.terms.spelling import spelling_inputs
from chengci.models.vectors import shipped_vectors

OPENINGS = (
    "听说 我们先看 他们又提到 她一直关注 没想到 关于 会上讨论了 新来的同事问起 老周认为 报告里写了 如果 除了".split()
)
CLOSINGS = "。 ，大家都没说话。 也在名单里。 的记录放在第二页。 和别的问题。 有没有变化？ 最近很受关注。".split()


def among_sentences(*strings, times=10):
    """The story, and then each string in sentences that say nothing of what it is."""
    rng = random.Random(0)
    frames = [(opening, closing) for opening in OPENINGS for closing in CLOSINGS]
    lines = [string.join(frame) for string in strings for frame in rng.sample(frames, times)]
    rng.shuffle(lines)
    return STORY.read_text("utf-8") + "\n".join(lines)


@pytest.fixture(scope="module")
def found():
    return chengci.terms(STORY)


def test_the_cast_and_places_of_a_story(found):
    assert found.table.columns[:6] == ["word", "type", "count", "score", "confidence", "parts"]
    assert found.table["score"].is_sorted(descending=True)
    assert {found[name]["type"] for name in ["阿芷", "裴望舒", "贺兰铮", "陆知秋"]} == {"person"}
    assert {found[name]["type"] for name in ["雾隐港", "鲸骨岛"]} == {"place"}
    assert not {"自己", "没有", "时候", "潮钟", "隐港"} & set(found)
    assert {"自己", "没有"} <= set(found.plain)


def test_a_story_gives_only_its_names_things_and_posts(found):
    right = "阿芷 裴望舒 陆知秋 贺兰铮 苔婆婆 雾隐港 鲸骨岛 回音礁 潮汐井 东海 赤帆商会 星砂 飞鱼号 听潮钟".split()
    assert set(right) <= set(found) <= {*right, "镇长", "船长", "会长", "舵手", "钟锤", "老太太"}  # The last is 苔婆婆.
    assert (found["飞鱼号"]["type"], found["回音礁"]["type"]) == ("term", "place")


def test_counts_and_parts_agree_with_the_text(found, story):
    for word, count, uses, parts in found.table.select("word", "count", "uses", "parts").rows():
        assert uses <= count == story.count(word)
        assert parts.replace(" ", "") == word


@pytest.mark.parametrize(
    ("string", "kind"),
    [
        ("玛格丽特·温特伯恩", "person"),
        ("澜川市中级人民法院", "organization"),
        ("北岭省云杉新能源科技股份有限公司", "organization"),
        ("慢性阻塞性肺疾病", "term"),
        ("Ⅱ型糖尿病", "term"),
        ("Spring Cloud", "term"),
    ],
)
def test_a_long_term_is_found_whole_and_none_of_its_pieces(string, kind):
    terms = chengci.terms(among_sentences(string))
    assert (terms[string]["type"], terms[string]["count"]) == (kind, 10)
    assert [word for word in terms if word in string] == [string]
    assert string in terms.segment(f"再说{string}吧")


def test_a_term_inside_another_stays_if_it_also_stands_alone():
    terms = chengci.terms(among_sentences("人民法院", "最高人民法院"))
    assert terms["人民法院"]["count"] == 20
    assert 5 <= terms["人民法院"]["uses"] <= 10
    assert terms["最高人民法院"]["type"] == "organization"


def test_a_name_is_listed_without_its_title():
    terms = chengci.terms(among_sentences("欧阳雪松教授", "沈映秋老师"))
    assert [terms[name]["type"] for name in ("欧阳雪松", "沈映秋")] == ["person", "person"]
    assert not {"欧阳雪松教授", "沈映秋老师"} & set(terms)


ONE_MENTION = """昨天下午，沈映秋在杭州会见了来访的玛格丽特·温特伯恩。
会议由澜川市中级人民法院主办，云杉（苏州）精密机械有限公司提供了设备。
晚上，大家一起观看了电影《你好，芦苇荡》。医生给他开了6-巯基嘌呤，每天一次。"""


@pytest.mark.parametrize(
    ("name", "kind"),
    [
        ("沈映秋", "person"),
        ("玛格丽特·温特伯恩", "person"),
        ("杭州", "place"),
        ("澜川市中级人民法院", "organization"),
        ("云杉（苏州）精密机械有限公司", "organization"),
        ("你好，芦苇荡", "work"),
        ("6-巯基嘌呤", "term"),
    ],
)
def test_one_mention_is_enough_for_every_command(name, kind):
    terms = chengci.terms(ONE_MENTION)
    assert (terms[name]["type"], terms[name]["count"]) == (kind, 1)
    assert name in terms.segment(ONE_MENTION)
    assert name in json.loads(terms.export("hf"))
    assert chengci.explain(name, ONE_MENTION).as_term.is_listed
    assert chengci.contexts(name, ONE_MENTION).height == 1


def test_a_title_of_one_character_is_listed_and_cuts_no_word():
    terms = chengci.terms(among_sentences("《渡》", "渡口"))
    assert terms["渡"]["type"] == "work"
    assert "渡口" in terms.segment("到了渡口")
    assert "渡" not in terms.export("pkuseg").split()


def test_what_occurs_once_comes_after_the_surer_rows(story):
    words = chengci.terms(story + ONE_MENTION).words
    assert words.index("沈映秋") > max(map(words.index, ["阿芷", "裴望舒", "雾隐港"]))


def test_a_name_takes_the_type_of_those_in_the_same_company():
    clubs = "曼联 皇家马德里队 切尔西俱乐部 阿森纳队 尤文图斯俱乐部 国际米兰队 拜仁俱乐部 巴萨队".split()
    cities = "都灵 里昂 波尔多 热那亚 塞维利亚 马拉加 那不勒斯 摩纳哥".split()
    rng, frames = random.Random(0), ["{}主场迎战对手。", "本轮{}客场告负。", "看好{}不败。", "{}后防吃紧。"]
    firms = [f"{first}{second}俱乐部" for first in "东西南北青红金银" for second in "海山湖江城港星辰"]
    text = "\n".join(frame.format(name) for name in clubs + firms + cities for frame in rng.sample(frames, 4))
    moved = [each for each in chengci.explain(cities, text, dedupe=False) if each.as_term.rules]
    assert {each.as_term.figures["type"] for each in moved} == {"organization"}
    assert "same company" in str(moved[0])


def test_a_surname_that_is_also_a_verb(story):
    assert chengci.terms(story.replace("裴望舒", "任望舒"))["任望舒"]["type"] == "person"


def test_a_long_text_is_sampled_unless_every_name_is_asked_for(story, monkeypatch, caplog):
    monkeypatch.setattr("chengci.lexicon.learning._READ_WHOLE", 2500)
    monkeypatch.setattr("chengci.lexicon.learning._READ_WHOLE_TO_COMPARE", 2500)
    caplog.set_level("INFO")
    sampled = chengci.terms(story + ONE_MENTION)
    assert ("裴望舒" in sampled, sampled.table["count"].min(), "reads a sample" in caplog.text) == (True, 2, True)
    assert "沈映秋" in chengci.terms(story + ONE_MENTION, min_count=1)
    assert "reads every sentence" in caplog.text


def test_title_marks_make_a_work_of_a_phrase():
    assert chengci.terms(among_sentences("《不知道为什么》"))["不知道为什么"]["type"] == "work"


def test_traditional_text_has_the_same_cast(found, story):
    import opencc

    convert = opencc.OpenCC("s2t").convert
    cast = found.filter(type="person", top=4).words
    assert set(chengci.terms(convert(story), type="person", top=4)) == set(map(convert, cast))


def test_a_term_is_shown_in_its_commonest_letter_case():
    terms = chengci.terms(among_sentences("B淋巴细胞", "b淋巴细胞", "B淋巴细胞", "b股", "b股", "b股"))
    assert terms["b淋巴细胞"]["word"] == "B淋巴细胞"
    assert terms["b淋巴细胞"]["parts"].startswith("B")


def test_max_length_and_min_count(found):
    assert max(map(len, chengci.terms(STORY, max_length=2))) == 2
    assert chengci.terms(STORY, min_count=8).table.equals(found.filter(min_count=8).table)


def test_types_are_filters(found):
    people = chengci.terms(STORY, type="person")
    assert people.table.equals(found.table.filter(pl.col("type") == "person"))
    assert set(found.filter(type=["person", "place"]).table["type"]) == {"person", "place"}
    with pytest.raises(ChengciError, match="person"):
        chengci.terms(STORY, type="people")
    with pytest.raises(ChengciError, match="does not have"):
        len(found.plain.filter(type="person"))


@pytest.mark.parametrize("text", ["的", "我们我们", "abc abc 中", "一二三四五六七八九十"])
def test_a_scrap_has_no_terms(text, tmp_path):
    terms = chengci.terms(text)
    terms.save(tmp_path / "none.parquet")
    assert len(Lexicon.load(tmp_path / "none.parquet")) == 0
    assert "".join(terms.segment(text)) == text


def test_the_classic_method_is_refused_before_reading(tmp_path):
    with pytest.raises(ChengciError, match="finds no terms"):
        chengci.terms(tmp_path / "absent.txt", method="classic")


def test_it_saves_and_loads_whole(found, tmp_path, story):
    found.save(tmp_path / "terms.parquet")
    for twin in (Lexicon.load(tmp_path / "terms.parquet"), pickle.loads(pickle.dumps(found))):
        assert twin.table.equals(found.table)
        assert twin.plain.table.equals(found.plain.table)
        assert twin.segment(story) == found.segment(story)
        assert twin.filter(min_confidence=0.05).table.equals(found.filter(min_confidence=0.05).table)
    found.save(tmp_path / "terms.tsv")
    assert Lexicon.load(tmp_path / "terms.tsv").filter(type="place").words == found.filter(type="place").words


def test_dictionaries_have_terms_and_words():
    terms = chengci.terms(among_sentences("慢性阻塞性肺疾病"))
    assert {"慢性阻塞性肺疾病", "阿芷", "自己"} <= set(terms.export("ik").split())
    assert terms.entries["word"].is_unique().all()
    assert terms.filter(type="person").export("ik").split() == terms.filter(type="person").words


def test_an_excluded_term_is_not_saved(found, tmp_path):
    found.filter(exclude=["裴望舒"]).save(tmp_path / "terms.parquet")
    loaded = Lexicon.load(tmp_path / "terms.parquet")
    assert not any("望舒" in word for each in (loaded, loaded.plain) for word in contents_of(each).main.rows["word"])


def test_an_included_string_is_listed_with_a_type():
    terms = chengci.terms(STORY, include=["泪流满面", "自己", "孙悟空"])
    assert (terms["泪流满面"]["count"], terms["自己"]["confidence"], terms["泪流满面"]["type"]) == (1, 1, "term")
    assert "孙悟空" not in terms
    assert "孙悟空" in terms.segment("他是孙悟空")


ILLS = "咳嗽 头晕 发热 腹泻 乏力 失眠 呕吐 胸闷 水肿 便秘 耳鸣 心悸".split()
GOODS = "沙发 衬衫 冰箱 书架 围巾 地毯 台灯 皮鞋 窗帘 背包 茶壶 枕头".split()


@pytest.mark.parametrize(("accepted", "rejected"), [(ILLS, GOODS), (GOODS, ILLS)])
def test_a_review_moves_the_terms_that_it_does_not_name(accepted, rejected):
    text = among_sentences(*ILLS, *GOODS)
    before = chengci.terms(text, min_confidence=0)
    after = before.filter(include=accepted[:8], exclude=rejected[:8])
    assert all(after[word]["confidence"] > before[word]["confidence"] for word in accepted[8:])
    assert all(after[word]["confidence"] < before[word]["confidence"] for word in rejected[8:])
    assert after.filter(include=[], exclude=[]).table.equals(before.table)
    at_once = chengci.terms(text, min_confidence=0, include=accepted[:8])
    assert sum(at_once[word]["confidence"] - before[word]["confidence"] for word in accepted[8:]) > 0


def test_explain_answers_for_several_terms_and_their_pieces():
    term, piece, word = chengci.explain(["慢性阻塞性肺疾病", "阻塞性肺", "自己"], among_sentences("慢性阻塞性肺疾病"))
    assert term.is_listed
    assert term.as_term.figures["type"] == "term"
    assert "慢性阻塞性肺疾病 is listed as a term" in str(term).split("\n")[1]
    assert [line.split(":")[0] for line in str(word).split("\n")[:2]] == [
        "自己 is listed as a word",
        "自己 is not listed as a term",
    ]
    assert (piece.is_listed, piece.longer_terms[0]) == (False, ("慢性阻塞性肺疾病", 10))
    assert (word.as_word.is_listed, word.as_term.is_listed) == (True, False)


def test_explain_from_a_lexicon_learns_nothing(found, monkeypatch):
    monkeypatch.setattr("chengci.measure.engine.measure", None)
    alone, with_text = chengci.explain("雾隐港", lexicon=found), chengci.explain("雾隐港", STORY, lexicon=found)
    assert (
        alone.as_term.figures == with_text.as_term.figures == {k: v for k, v in found["雾隐港"].items() if k != "word"}
    )
    assert (alone.contexts, len(with_text.contexts)) == ([], 5)
    assert "does not hold it" in chengci.explain("孙悟空", lexicon=found).reason


def test_the_commands(tmp_path):
    saved = tmp_path / "cast.parquet"
    assert run("terms", STORY, "--type", "person", "--type", "place", "-o", saved).returncode == 0
    done = run("explain", "阿芷", "雾隐港,潮钟", "--lexicon", saved)
    assert [part.split(":")[0] for part in done.out.split("\n\n")] == [
        "阿芷 is listed as a word",
        "雾隐港 is listed as a word",
        "潮钟 is not listed as a word",
    ]
    assert "no such file" in run("explain", "阿芷", "stroy.txt", STORY).err


def test_a_strings_inputs_do_not_depend_on_its_neighbours_in_the_batch():
    strings = pl.Series(["系统性红斑狼疮", "的", "Spring Boot", "𠮷野家", "很" * 50, "流浪地球2"])
    one_by_one = [spelling_inputs(strings[at : at + 1], shipped_vectors()) for at in range(len(strings))]
    assert np.array_equal(spelling_inputs(strings, shipped_vectors()), np.vstack(one_by_one))


@pytest.mark.parametrize("name", ["cluener", "video_titles"])
def test_accuracy_on_marked_corpora(data, name):
    gold = read_marked(data / f"terms/{name}.jsonl.xz")
    table = chengci.terms("\n".join(each.text for each in gold)).table
    score = score_terms(table["word"], gold)
    assert (score.r_precision > 0.75, score.recall > 0.8, score.broken < 0.03) == (True, True, True), score


@pytest.mark.parametrize(("name", "least"), [("news", 0.75), ("histories", 0.6)])
def test_every_marked_name(data, name, least):
    gold = read_marked(data / f"names/{name}.jsonl.xz")
    table = chengci.terms("\n".join(each.text for each in gold)).table
    assert score_whole(dict(table["word", "type"].rows()), gold).names_f1 > least


def test_a_novel_s_speakers_lead_its_cast(data):
    cast = chengci.terms(data / "novels/xiyouji.txt", type="person", top=30).words
    assert {"行者", "八戒", "三藏", "唐僧", "沙僧"} <= set(cast[:10])
    assert not {"那怪", "那厢", "众僧", "那国王"} & set(cast)


def test_the_least_count_that_is_announced_is_the_one_used(story, caplog):
    caplog.set_level("INFO")
    found = chengci.terms(story * 45, dedupe=False)
    assert re.findall(r"min_count=(\d+)", caplog.text) == [str(found.options["min_count"])]


def test_a_very_common_word_that_speaks_is_no_person(story):
    speeches = "众人笑道：“好。”\n众人问道：“去哪里？”\n众人说道：“走罢。”\n"
    people = chengci.terms(story.replace("裴望舒", "众人") + speeches, type="person")
    assert ("众人" in people, "阿芷" in people) == (False, True)
