"""In a forked child, segmenting works and all else raises. Each script runs in a process of its own."""

import multiprocessing
import subprocess
import sys

import pytest
from conftest import STORY

pytestmark = pytest.mark.skipif("fork" not in multiprocessing.get_all_start_methods(), reason="there is no fork here")
OPENING = f"""
import multiprocessing, pickle, chengci
from pathlib import Path
story, fork = Path({str(STORY)!r}), multiprocessing.get_context("fork")
lines = story.read_text("utf-8").splitlines()
"""


def run_script(script, folder):
    done = subprocess.run([sys.executable, "-c", OPENING + script], capture_output=True, timeout=300, cwd=folder)
    assert done.returncode == 0, done.stderr.decode()


def test_any_lexicon_segments_in_a_forked_pool(tmp_path):
    script = """
learned = chengci.discover(story)
learned.save("a.parquet"), learned.save("a.tsv")
makers = [
    lambda: chengci.discover(story, new=True),
    lambda: chengci.discover(story, method="classic").filter(top=50),
    lambda: chengci.Lexicon.load("a.parquet"),
    lambda: chengci.Lexicon.load("a.tsv"),
    lambda: chengci.terms(story, script="simplified"),
    lambda: pickle.loads(pickle.dumps(learned)),
]
def inherited(line):
    return lexicon.segment(line)
for make in makers:
    lexicon = make()
    with fork.Pool(2) as pool:
        unused, pickled = pool.map(inherited, lines), pool.map(lexicon.segment, lines)
    expected = lexicon.segment(lines)
    with fork.Pool(2) as pool:
        assert unused == pickled == pool.map(inherited, lines) == expected
        assert pool.map(lexicon.__contains__, ["阿芷", "孙悟空"]) == [True, False]
"""
    run_script(script, tmp_path)


def test_datasets_maps_in_two_processes(tmp_path):
    pytest.importorskip("datasets")
    script = """
import datasets, multiprocess
multiprocess.set_start_method("fork")
lexicon = chengci.discover(story)
rows = datasets.Dataset.from_dict({"text": lines}).map(lambda row: {"words": lexicon.segment(row["text"])}, num_proc=2)
assert list(rows["words"]) == lexicon.segment(lines)
"""
    run_script(script, tmp_path)


def test_all_else_works_before_polars_has_started_and_raises_after(tmp_path):
    script = """
calls = [
    lambda: chengci.discover(story),
    lambda: chengci.Lexicon.load("a.parquet"),
    lambda: chengci.export("a.parquet", format="ik"),
    lambda: chengci.CorpusGenerator("葡萄葡萄").generate(),
    lambda: lexicon.filter(top=3),
    lambda: lexicon.save("b.tsv"),
    lambda: lexicon.export("ik"),
    lambda: lexicon.table,
    lambda: chengci.plot(hot),
    lambda: generator.generate(),
]
def outcome(number):
    try:
        calls[number]()
    except chengci.ChengciError as error:
        return "spawn" in str(error)
with fork.Pool(1, lambda: __import__("polars").Series([2, 1]).sort()) as pool:
    assert pool.map(outcome, [0]) == [None]
with fork.Pool(1) as pool:
    assert pool.map(outcome, [0, 0]) == [None, None]
lexicon = chengci.discover(story, output="a.parquet")
hot, generator = chengci.trends(story.with_name("posts.csv")), chengci.CorpusGenerator("葡萄葡萄")
generator.generate()
with fork.Pool(1) as pool:
    assert pool.map(outcome, range(len(calls))) == [True] * len(calls)
"""
    run_script(script, tmp_path)
