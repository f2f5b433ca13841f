"""One result in memory, on disk and on a cluster; and faults that leave nothing behind."""

import multiprocessing
import os
import random
import resource
import signal
import socket
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest
from conftest import POSTS, STORY, run

import chengci
from chengci import ChengciError
from chengci.measure.engine import CANDIDATE_BYTES
from chengci.models.words import passes
from chengci.options.running import RunOptions
from chengci.progress import watcher
from chengci.run import cluster, memory
from chengci.run.runner import start
from chengci.run.store import Store


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    """Some millions of characters, in several shards: the story's clauses, shuffled."""
    rng = random.Random(0)
    clauses = STORY.read_text("utf-8").replace("\n", "").replace("。", "，").split("，")
    lines = ("".join(rng.choices(clauses, k=3)) + f"{rng.randrange(999)}。" for _ in range(70_000))
    path = tmp_path_factory.mktemp("corpus") / "corpus.txt"
    path.write_text("\n".join(lines), "utf-8")
    return path


@pytest.fixture
def client():
    from distributed import Client, LocalCluster

    with (
        LocalCluster(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None) as local,
        Client(local) as client,
    ):
        yield client


def everything(corpus, folder, **options):
    options["spill_dir"] = folder
    chengci.segment(corpus, output=folder / "cut.txt", **options)
    results = [
        chengci.discover(corpus, **options).table.rows(),
        chengci.discover(corpus, method="classic", min_count=20, **options).table.rows(),
        chengci.terms(corpus, min_confidence=0, **options).table.rows(),
        chengci.trends(POSTS, **options).rows(),
        chengci.groups([corpus, STORY], by="file", **options).rows(),
        chengci.explain("潮钟", corpus, **options),
        (folder / "cut.txt").read_bytes(),
    ]
    assert [path.name for path in folder.iterdir()] == ["cut.txt"]
    return results


@pytest.fixture(scope="module")
def in_memory(corpus, tmp_path_factory):
    return everything(corpus, tmp_path_factory.mktemp("memory"))


def test_a_tiny_budget_spills_and_changes_nothing(corpus, tmp_path, in_memory, monkeypatch):
    files, new_file = [], Store.new_file
    monkeypatch.setattr(Store, "new_file", lambda store: files.append(1) or new_file(store))
    assert everything(corpus, tmp_path, memory="1M") == in_memory
    assert len(files) > 20


def test_two_worker_processes_change_nothing(corpus, tmp_path, in_memory, client):
    assert everything(corpus, tmp_path, scheduler=client) == in_memory
    assert all(client.run(lambda dask_worker: dask_worker.state.executed_count).values())
    done = run("discover", corpus, "--scheduler", client.scheduler.address, "--top", "5")
    assert [line.split("\t")[0] for line in done.out.splitlines()[1:]] == [row[0] for row in in_memory[0][:5]]


def killing(victims):
    """A progress watcher that kills these processes in the middle of the run."""

    def watch(stage, done):
        while stage == "Measuring" and victims:
            os.kill(victims.pop(), signal.SIGKILL)

    return watch


def test_a_killed_worker_changes_nothing(corpus, tmp_path, in_memory, client):
    victims = list(client.run(os.getpid).values())[:1]
    token = watcher.set(killing(victims))
    table = chengci.discover(corpus, scheduler=client, spill_dir=tmp_path).table
    watcher.reset(token)
    assert (victims, list(tmp_path.iterdir())) == ([], [])
    assert table.rows() == in_memory[0]


def test_a_cluster_without_workers_is_an_error(client, monkeypatch):
    monkeypatch.setattr(cluster, "WORKERLESS_SECONDS", 0.5)
    client.retire_workers(list(client.nthreads()), close_workers=True)
    with pytest.raises(ChengciError, match="no workers"):
        chengci.discover(STORY, scheduler=client)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ("import chengci; chengci.__version__ = '0.0.7'", "has chengci 0.0.7"),
        ("sys.modules['chengci'] = None", "cannot import"),
    ],
)
def test_a_worker_with_another_chengci_or_none_is_named(client, change, cause):
    worker = max(client.nthreads())
    client.run(exec, f"import sys; {change}", {}, workers=[worker])
    with pytest.raises(ChengciError, match=f"worker {worker} {cause}"):
        chengci.discover(STORY, scheduler=client)


def test_an_unreachable_scheduler_is_an_error(tmp_path, monkeypatch):
    monkeypatch.setattr(cluster, "CONNECT_SECONDS", 1)
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        with pytest.raises(ChengciError, match="cannot reach a Dask scheduler"):
            chengci.discover(STORY, scheduler=f"tcp://127.0.0.1:{unused.getsockname()[1]}", spill_dir=tmp_path)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("options", "cause"),
    [(["--memory", "290M", "--min-count", "9"], "no room for spill files"), ([], "cannot write out.txt")],
)
def test_a_full_disk_leaves_the_earlier_output_and_nothing_else(corpus, tmp_path, in_memory, options, cause):
    def limit_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (2**18, 2**18))

    (tmp_path / "out.txt").write_text("earlier")
    done = run(
        "segment", corpus, "-q", "-o", "out.txt", "--spill-dir", ".", *options, cwd=tmp_path, preexec_fn=limit_files
    )
    assert (done.returncode, len(done.err.splitlines())) == (1, 1)
    assert cause in done.err
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("out.txt", "earlier")]


def test_more_candidates_than_the_budget_holds_is_a_clear_refusal():
    text = "".join(map(chr, random.Random(0).choices(range(0x4E00, 0x5E00), k=400_000)))
    with pytest.raises(ChengciError, match="raise `memory`, or min_count"):
        chengci.discover(text, min_count=1, memory="300M")


def test_a_small_budget_has_few_threads_on_many_cores(monkeypatch):
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: range(16), raising=False)
    with start(RunOptions(memory="500M")) as tight, start(RunOptions(memory="8G")) as roomy:
        assert (tight.thread_count, roomy.thread_count) == (3, 16)


def test_threads_whose_tallies_do_not_fit_stay_idle(story, monkeypatch):
    monkeypatch.setattr("chengci.text.blocks.BLOCK", 400)
    monkeypatch.setattr("chengci.read.parallel.BLOCK", 400)
    tasks, tally = [], passes._tally
    monkeypatch.setattr(passes, "_tally", lambda shards, **more: tasks.append(1) or tally(shards, **more))
    roomy = chengci.discover(story, workers=6, memory="1G")
    assert len(tasks) == 2 * 6
    whole_budget = passes.tally

    def with_no_room(candidates, *arguments):
        runner = replace(arguments[-1], table_bytes=len(candidates) * CANDIDATE_BYTES)
        return whole_budget(candidates, *arguments[:-1], runner)

    monkeypatch.setattr(passes, "tally", with_no_room)
    assert chengci.discover(story, workers=6, memory="1G").table.equals(roomy.table)
    assert len(tasks) == 2 * 6 + 2 * 2


def test_container_limits(tmp_path):
    (tmp_path / "pods/mine").mkdir(parents=True)
    (tmp_path / "pods/mine/memory.max").write_text("max\n")
    (tmp_path / "pods/memory.max").write_text("1000000\n")
    (tmp_path / "membership").write_text("0::/pods/mine\n")
    assert memory.container_limits(tmp_path, tmp_path / "membership") == [1_000_000]


def test_two_threads_at_once(lexicon):
    with ThreadPoolExecutor(2) as pool:
        assert [each.words for each in pool.map(chengci.discover, [STORY] * 4)] == [lexicon.words] * 4


def test_inside_a_multiprocessing_child(lexicon):
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        assert pool.apply(chengci.discover, [STORY]).words == lexicon.words
