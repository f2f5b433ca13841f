import math
import random

import numpy as np
import polars as pl
import pytest
import reference

import chengci
from chengci.lexicon.lexicon import contents_of
from chengci.measure import trie
from chengci.segmentation import lattice
from chengci.text import blocks

FIGURES = ["count", "cohesion", "left_entropy", "right_entropy"]
ALPHABETS = ["天", "天地", "天地人，", "天地𠮷〇㳠 \n。", "天地の人aB1２ 。", "一二三四五六七八九十 ，"]


def measured(documents, **options):
    table = chengci.discover(documents, min_cohesion=-math.inf, unwrap=False, dedupe=False, **options).table
    return {word.lower(): figures for word, *figures in table.select("word", *FIGURES).rows()}


def assert_equal_to_reference(documents, max_length, min_count, method="classic", **options):
    mixed = method == "auto"
    expected = reference.measure(documents, max_length, mixed)
    expected = {w: f for w, f in expected.items() if len(reference.symbols(w, mixed)) > 1 and f[0] >= min_count}
    options |= {"min_confidence": 0} if mixed else {}
    found = measured(documents, method=method, max_length=max_length, min_count=min_count, **options)
    found = {word: figures for word, figures in found.items() if len(reference.symbols(word, mixed)) > 1}
    assert found.keys() == expected.keys()
    assert np.allclose([found[word] for word in expected], list(expected.values()), rtol=0, atol=1e-6)


@pytest.mark.parametrize("seed", range(60))
def test_random_texts_equal_the_reference(seed):
    rng = random.Random(seed)
    alphabet = ALPHABETS[seed % len(ALPHABETS)]
    documents = ["天" + "".join(rng.choices(alphabet, k=rng.randrange(200))) for _ in range(rng.randint(1, 4))]
    assert_equal_to_reference(
        documents,
        max_length=rng.choice([1, 2, 3, 5, 8, 32]),
        min_count=rng.choice([1, 1, 2, 5]),
        method=rng.choice(["classic", "auto"]),
        workers=rng.choice([1, 2, 7]),
    )


@pytest.mark.parametrize("alphabet", ["天", "天地", "天地人，"])
def test_a_line_cut_into_many_shards_is_still_exact(alphabet, monkeypatch):
    monkeypatch.setattr(blocks, "BLOCK", 64)
    monkeypatch.setattr("chengci.read.parallel.BLOCK", 64)
    assert_equal_to_reference(["".join(random.Random(0).choices(alphabet, k=1500))], 6, 1, workers=3)


def test_a_run_longer_than_one_window_can_repeat():
    found = measured("啊" + "哈" * 200_000, method="classic", max_length=3)
    assert found["哈哈"][0] == 199_999
    assert found["哈哈哈"][2] == pytest.approx(reference.entropy(["啊"] + ["哈"] * 199_997), abs=1e-9)


def test_a_long_run_of_one_numeral_is_passed_once():
    # Read again from each of its places, it would take hours.
    assert chengci.discover("天地玄黄。" + "〇" * 5_000_000, min_confidence=0)["〇〇"]["count"] == 4_999_999


def test_more_symbols_than_sixteen_bits_hold():
    text = "".join(f"编号{number}天地，" for number in range(70_000))
    assert measured(text * 2, min_confidence=0)["天地"] == pytest.approx([140_000, 2, math.log2(70_000), 0])


def test_ids_that_occur_once_change_no_figure():
    posts = [f"编号{number}天地，号{number % 7}天" for number in range(40_000)]
    assert_equal_to_reference(posts, 3, 2, "auto")
    table = pl.DataFrame({"text": posts + ["天地玄黄宇宙洪荒"] * 3})
    assert contents_of(chengci.discover(table)).main.origin.units == 6 * 40_000 + 8


def test_an_invisible_character_is_white_space_to_the_classic_method():
    text = "天地 天地 天地 玄黄"
    assert measured(text.replace(" ", "\u200b"), method="classic") == measured(text, method="classic")


def test_the_articles_tongue_twister():
    grape = chengci.discover("吃葡萄不吐葡萄皮不吃葡萄倒吐葡萄皮", method="classic")["葡萄"]
    assert (grape["left_entropy"], grape["right_entropy"], grape["freedom"]) == (1, 1.5, 1)


def test_xiyouji_gives_the_articles_figures(data):
    novel = data / "novels/xiyouji.txt"
    generator = chengci.CorpusGenerator(novel, maxlen=5)
    table = generator.result.table
    assert (len(generator.get_characters()), len(generator.result)) == (4460, 824_572)
    ends = table["doa"].min(), table["doa"].max(), table["dof"].min(), table["dof"].max()
    assert ends == pytest.approx((-6.72, 19.17, 0, 7.92), abs=0.005)

    lexicon = chengci.discover(novel, method="classic")
    assert contents_of(lexicon).main.origin.units == 590_374
    assert " ".join(lexicon.words[:14]) == "行者 师父 八戒 唐僧 菩萨 大圣 三藏 和尚 一个 沙僧 怎么 妖精 甚么 老孙"
    for word, *figures in [
        ("行者", 4337, 6.5106, 3.5060, 5.4186),
        ("齐天大圣", 102, 8.4139, 4.6383, 4.2196),
        ("天大圣", 106, 4.2223, 0.2695, 4.1739),
        ("齐天大", 102, 6.7973, 4.6383, 0),
    ]:
        assert [lexicon[word][name] for name in FIGURES] == pytest.approx(figures, abs=5e-5)


def test_corpus_generator(story):
    expected = reference.measure([story], 4)
    generator = chengci.CorpusGenerator(story, maxlen=4, tfreq=6, tDOA=1, tDOF=1)
    assert set(generator.get_possible_words()) == set(expected)
    assert set(generator.get_characters()) == {word for word in expected if len(word) == 1}
    assert generator.get_frequency() == {word: figures[0] for word, figures in expected.items()}
    assert generator.get_doa() == pytest.approx({word: figures[1] for word, figures in expected.items()})
    assert generator.get_dof() == pytest.approx({w: min(f[2:]) for w, f in expected.items()}, abs=1e-6)
    assert generator.result["的"]["doa"] == generator.get_score()["的"] == 0

    pairs = generator.generate()
    assert {word for word, _ in pairs} == {w for w, f in expected.items() if f[0] > 6 and f[1] > 1 and min(f[2:]) > 1}
    assert all(figures == generator.result[word] for word, figures in pairs)
    assert [figures["score"] for _, figures in pairs] == sorted((f["score"] for _, f in pairs), reverse=True)
    generator.topK = 3
    assert generator.generate() == pairs[:3]
    assert chengci.CorpusGenerator().generate() == []


@pytest.mark.parametrize("seed", range(10))
def test_the_lattice_equals_enumerating_every_path(seed):
    from chengci.encode.alphabet import Alphabet

    rng = np.random.default_rng(seed)
    text, words = "".join(rng.choice(list("天地人"), 9)), ["天地", "天地人", "人人", "地天"]
    alphabet = Alphabet.of(["天地人"], mixed=True)
    edges, prefix, nodes = trie.from_words(words, alphabet)
    weight, pair = (rng.uniform(0.1, 1, len(prefix)).astype("f4"), rng.uniform(0, 1, (len(alphabet), 2)).astype("f4"))
    weight[:2], pair[:2] = 1, 0
    node = {spelling: id for id, spelling in enumerate(alphabet.spellings)} | dict(zip(words, nodes, strict=True))

    def paths(rest):
        if not rest:
            yield [], 1.0
        for size in range(1, min(len(rest), 3) + 1):
            word = rest[:size]
            own = weight[node[word]] if word in node else pair[node[word[0]], 0] * pair[node[word[1]], 1] * (size == 2)
            yield from (([word, *path], own * product) for path, product in paths(rest[size:]) if own)

    everything = list(paths(text))
    ids = alphabet.encode_lines([text])
    longest, lengths = trie.longest_matches(edges, ids, alphabet.first_unit)
    uses, pairs = np.zeros((len(prefix), lattice.NARROW), np.uint32), np.zeros(pair.shape, np.uint32)
    weights = lattice.Weights(prefix, weight, pair, alphabet.first_unit)
    lattice.tally_paths(ids, longest, lengths, weights, lattice.NO_TRAITS, uses, pairs)
    total = sum(product for _, product in everything)
    for word in [*words, *"天地人"]:
        expected = sum(path.count(word) * product for path, product in everything) / total
        assert uses[node[word], 0] / lattice.ONE == pytest.approx(expected, abs=0.02)

    lattice.best_path(ids, longest, lengths, prefix, weight, pair)
    best, start = [], 0
    while start < len(text):
        best.append(text[start : (start := start + int(lengths[start]))])
    products = {tuple(path): product for path, product in everything}
    assert products[tuple(best)] == pytest.approx(max(products.values()))
