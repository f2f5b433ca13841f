"""Each dictionary is loaded into its real consumer, wherever a registry has that."""

import json
import re
import shutil
import subprocess
import sys
from pathlib import Path

import jieba
import openpyxl
import pytest
from conftest import NAMES, run

import chengci

RIME_SCHEMA = """
schema: {schema_id: story, version: "1"}
engine:
  processors: [speller, selector, express_editor]
  segmentors: [abc_segmentor]
  translators: [script_translator]
translator: {dictionary: story, enable_user_dict: false}
"""


@pytest.fixture
def odd_words(tmp_path):
    path = tmp_path / "odd.tsv"
    path.write_text("word\tcount\n月经\t2\n雾隐港\t9000\nK线图\t5\n迈克尔·乔丹\t5\n𠮷野家\t5\ntwo words\t3\n", "utf-8")
    return path


def jieba_with(path):
    tokenizer = jieba.Tokenizer()
    with path.open("rb") as file:
        tokenizer.load_userdict(file)
    return tokenizer


def test_jieba_keeps_every_name_whole_in_context(tmp_path, lexicon, story):
    lexicon.export("jieba", tmp_path / "user.dict")
    words = jieba_with(tmp_path / "user.dict").lcut(story)
    assert {name: words.count(name) for name in NAMES} == {name: story.count(name) for name in NAMES}
    assert "赤帆商会" not in jieba.lcut(story)


def test_jieba_is_never_weakened_and_hears_of_what_it_cannot_match(tmp_path, lexicon, odd_words, caplog):
    jieba.initialize()
    for source in (lexicon, odd_words):
        text = chengci.export(source, format="jieba", output=tmp_path / "user.dict")
        assert all(re.fullmatch(r"\S+ \d+", line) for line in text.splitlines())
        tokenizer = jieba_with(tmp_path / "user.dict")
        assert all(tokenizer.FREQ[word] >= jieba.dt.FREQ.get(word, 1) for word in text.split()[::2])
    assert tokenizer.lcut("月经不调看K线图", HMM=False)[-1] == "K线图"
    assert "2 words that jieba cannot match" in caplog.text


def test_doubtful_words_stay_out_unless_the_user_vouches_for_them(story, caplog):
    lexicon = chengci.discover(story, min_confidence=0.1)
    doubtful = lexicon.filter(new=True, sort="confidence").words[-1]
    assert doubtful not in lexicon.export("jieba").split()
    assert "under min_confidence=0.8" in caplog.text
    assert doubtful in lexicon.export("jieba", min_confidence=0).split()
    assert doubtful in lexicon.filter(include=[doubtful]).export("pkuseg").split()


def test_hugging_face(lexicon):
    from tokenizers import Tokenizer, models

    words = json.loads(lexicon.export("hf"))
    tokenizer = Tokenizer(models.WordLevel({"[UNK]": 0}, unk_token="[UNK]"))
    tokenizer.add_tokens(words)
    assert len(words) == len(set(words)) == len(lexicon)
    compiled = tokenizer.compile()
    assert [compiled.id_to_token(id) for id in compiled.encode("裴望舒雾隐港").ids] == ["裴望舒", "雾隐港"]


def test_pkuseg(tmp_path, lexicon):
    """Its models are not in any registry, so this runs the stage that reads and applies the dictionary."""
    from spacy_pkuseg import Preprocesser

    lexicon.export("pkuseg", tmp_path / "user.txt")
    pieces, is_word, _ = Preprocesser(str(tmp_path / "user.txt")).solve("听说裴望舒住在雾隐港")
    assert [piece for piece, found in zip(pieces, is_word, strict=True) if found] == ["裴望舒", "雾隐港"]


@pytest.mark.skipif(not shutil.which("rime_deployer"), reason="Debian's librime-bin is not installed")
def test_rime(tmp_path, lexicon):
    lexicon.export("rime", tmp_path / "story.dict.yaml")
    (tmp_path / "story.schema.yaml").write_text(RIME_SCHEMA)
    (tmp_path / "default.yaml").write_text("config_version: '1'\nschema_list: [{schema: story}]\n")
    subprocess.run(["rime_deployer", "--build", tmp_path], check=True)
    typed = subprocess.check_output(
        [sys.executable, Path(__file__).with_name("type_in_rime.py"), tmp_path, "wuyingang "]
    )
    assert typed.decode() == "雾隐港"


def test_the_documented_rules_of_the_rest(odd_words, caplog):
    assert chengci.export(odd_words, format="ik") == "月经\n雾隐港\nk线图\n"
    assert chengci.export(odd_words, format="hanlp").startswith("月经 nz 2\n雾隐港 nz 9000\n")
    assert chengci.export(odd_words, format="ltp").startswith("月经\n雾隐港\n")
    assert (
        chengci.export(odd_words, format="rime")
        .split("...\n")[1]
        .startswith("月经\tyue jing\t2\n雾隐港\twu yin gang\t9000\n")
    )
    assert "1 word with white space" in caplog.text
    assert "without pinyin" in caplog.text


def test_a_filtered_table_exports(lexicon):
    assert json.loads(chengci.export(lexicon.table.head(3), format="hf")) == lexicon.words[:3]


def test_rows_deleted_in_a_spreadsheet_stay_out(tmp_path, lexicon):
    lexicon.save(tmp_path / "words.xlsx")
    book = openpyxl.load_workbook(tmp_path / "words.xlsx")
    book.active.delete_rows(2)
    for cell in book.active[2]:
        cell.value = None
    book.active.append(["自添词"])
    book.active.insert_rows(1)
    book.active["A1"] = "我的词表"
    book.create_sheet("删除").append(["word", "count", "a", "b"])
    book.save(tmp_path / "words.xlsx")
    assert json.loads(run("export", tmp_path / "words.xlsx", "--format", "hf").out) == [*lexicon.words[2:], "自添词"]
