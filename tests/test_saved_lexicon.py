"""A saved lexicon opens rightly or not at all, and carries nothing private."""

import base64
import json
import shutil

import polars as pl
import pytest
from conftest import ROOT, STORY
from polars.testing import assert_frame_equal

import chengci
from chengci import ChengciError, Lexicon
from chengci.lexicon.lexicon import contents_of

FIRST_RELEASE = ROOT / "tests/fixtures/lexicon-0.1.0.parquet"


def with_whole_numerals(words):
    """Those releases cut this numeral."""
    return "|".join(words).replace("七十|三岁", "七十三|岁").split("|")


def everything_in(path):
    metadata = pl.read_parquet_metadata(path)
    parts = [everything_in(base64.b64decode(value)) for key, value in metadata.items() if key.startswith("chengci.")]
    header = json.dumps(json.loads(metadata.get("chengci", "{}")), ensure_ascii=False)
    return "".join([pl.read_parquet(path).write_ndjson(), header, *parts])


def rewritten(source, target, change):
    metadata = {key: value for key, value in pl.read_parquet_metadata(source).items() if key.startswith("chengci")}
    change(pl.read_parquet(source)).write_parquet(target, metadata=metadata)
    return target


def test_a_lexicon_of_the_first_release_opens_whole():
    loaded, then = Lexicon.load(FIRST_RELEASE), json.loads(FIRST_RELEASE.with_suffix(".json").read_bytes())
    assert_frame_equal(loaded.table, pl.read_parquet(FIRST_RELEASE))
    assert loaded.filter(new=False, top=None).words == then["unfiltered"]
    assert loaded.segment("".join(then["segmented"])) == with_whole_numerals(then["segmented"])
    assert (loaded.options["top"], contents_of(loaded).main.origin.names) == (20, ["story.txt"])


def test_terms_of_the_second_release_open_whole():
    path = FIRST_RELEASE.with_name("terms-0.2.0.parquet")
    loaded, then = Lexicon.load(path), json.loads(path.with_suffix(".json").read_bytes())
    assert_frame_equal(loaded.table, pl.read_parquet(path))
    assert loaded.filter(min_confidence=0.05).words == then["doubtful"]
    assert loaded.plain.table.select("word", "confidence", "score").rows() == list(map(tuple, then["words"]))
    assert loaded.segment("".join(then["segmented"])) == with_whole_numerals(then["segmented"])


def test_no_folder_is_saved(tmp_path):
    folder = tmp_path / "mei-private"
    folder.mkdir()
    (folder / "mine.txt").write_text("阿芷\n", "utf-8")
    lexicon = chengci.discover([folder / "mine.txt", STORY], known=folder / "mine.txt")
    lexicon.filter(include=folder / "mine.txt").save(tmp_path / "saved.parquet")
    saved = everything_in(tmp_path / "saved.parquet")
    assert "mine.txt" in saved
    assert "mei-private" not in saved
    assert "examples" not in saved


@pytest.mark.parametrize("options", [{}, {"new": True, "top": 20}, {"method": "classic", "top": 1}])
def test_excluded_words_are_not_saved(tmp_path, story, options):
    text = story + "Alice说好。我问Alice。他给Alice写信。"
    fresh = chengci.discover(text, exclude=["裴望舒", "alice"], include=["裴望舒"], **options)
    fresh.save(tmp_path / "saved.parquet")
    saved = everything_in(tmp_path / "saved.parquet").lower()
    assert "阿芷" in saved
    assert [secret for secret in ("望舒", "裴望", "alice") if secret in saved] == []
    assert_frame_equal(Lexicon.load(tmp_path / "saved.parquet").table, fresh.table)


def test_excluded_terms_are_not_saved_among_the_words(tmp_path):
    for lexicon in (chengci.terms(STORY, exclude=["裴望舒"]), chengci.terms(STORY).filter(exclude=["裴望舒"])):
        lexicon.save(tmp_path / "saved.parquet")
        saved = everything_in(tmp_path / "saved.parquet")
        assert ("阿芷" in saved, "望舒" in saved, "examples" in saved) == (True, False, False)


def test_saving_an_old_lexicon_again_drops_its_excluded_words(tmp_path):
    Lexicon.load(FIRST_RELEASE).save(tmp_path / "again.parquet")
    assert "星砂" in everything_in(FIRST_RELEASE)
    assert "星砂" not in everything_in(tmp_path / "again.parquet")


@pytest.fixture(params=["new", "old"])
def saved(request, tmp_path, lexicon):
    if request.param == "old":
        return FIRST_RELEASE
    lexicon.save(tmp_path / "saved.parquet")
    return tmp_path / "saved.parquet"


def test_rows_sorted_by_another_tool_keep_their_weights(tmp_path, saved):
    original = Lexicon.load(saved)
    loaded = Lexicon.load(rewritten(saved, tmp_path / "sorted.parquet", lambda table: table.sort("word")))
    assert_frame_equal(loaded.table, original.table)
    assert_frame_equal(contents_of(loaded).vocabulary.words, contents_of(original).vocabulary.words)


def test_rows_removed_by_another_tool_are_refused(tmp_path, saved):
    with pytest.raises(ChengciError, match="another program has changed the rows"):
        Lexicon.load(rewritten(saved, tmp_path / "fewer.parquet", lambda table: table[1:]))


def test_a_lexicon_is_never_written_over_its_corpus(tmp_path):
    corpus = shutil.copy(STORY, tmp_path / "c.txt")
    (tmp_path / "link.txt").hardlink_to(corpus)
    lexicon = chengci.discover(tmp_path).filter(top=5)
    for write in (lexicon.save, lambda path: lexicon.export("ik", path)):
        for name in ("c.txt", "link.txt"):
            with pytest.raises(ChengciError, match="both read and written"):
                write(tmp_path / name)
    assert corpus.read_bytes() == STORY.read_bytes()


def test_a_name_never_lies_about_its_format(tmp_path, lexicon):
    lexicon.save(tmp_path / "w.json")
    assert [row["word"] for row in json.loads((tmp_path / "w.json").read_bytes())] == lexicon.words
    lexicon.save(tmp_path / "my.lexicon")
    assert pl.read_parquet(tmp_path / "my.lexicon").height == len(lexicon)
    for refused in (
        lambda: lexicon.save(tmp_path / "w.xls"),
        lambda: lexicon.save(tmp_path / "w.tsv.gz"),
        lambda: chengci.export(lexicon, format="ik", output=tmp_path / "x.xlsx"),
        lambda: chengci.discover(STORY, format="csv", output=tmp_path / "x.parquet"),
        lambda: chengci.segment(STORY, output=tmp_path / "x.csv"),
        lambda: chengci.report(STORY, output=tmp_path / "x.pdf"),
    ):
        with pytest.raises(ChengciError, match=r"name it|cannot tell a format"):
            refused()
    assert {path.name for path in tmp_path.iterdir()} == {"w.json", "my.lexicon"}


def test_an_excluded_pair_is_not_guessed_back(tmp_path):
    chengci.discover(STORY, exclude=["星砂"], output=tmp_path / "saved.parquet")
    assert "星砂" not in Lexicon.load(tmp_path / "saved.parquet").segment("他捧起星砂。")
