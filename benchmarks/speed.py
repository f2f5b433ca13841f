"""The suites that time things."""

import socket
import subprocess
import sys
import tempfile
import timeit
from contextlib import ExitStack
from pathlib import Path

from benchmarks.corpora import Corpora
from benchmarks.timing import ENVIRONMENT, Cost, api, cli, heading, peer, row

MB = 10**6
METHODS = ("classic", "auto")


def faster(cost: Cost, path: Path, baseline: Cost, baseline_path: Path) -> str:
    """In bytes per second."""
    return f"{path.stat().st_size / cost.seconds / (baseline_path.stat().st_size / baseline.seconds):.3g}×"


def share(cost: Cost, baseline: Cost) -> str:
    return f"{cost.seconds / baseline.seconds:.2f}"


def discover(corpora: Corpora) -> None:
    heading("Discovery", "Input", "Program", "Cost", "Bytes per second, over smoothnlp's")
    tenth = corpora.head(corpora.novels, 10 * MB)
    for peer_name, peer_input, inputs in [
        ("西游记", corpora.xiyouji, [("西游记", corpora.xiyouji, [])]),
        ("10 MB", tenth, [("10 MB", tenth, ["--min-count", 5]), ("100 MB", corpora.novels, ["--min-count", 5])]),
    ]:
        baseline = peer("smoothnlp", peer_input)
        row(peer_name, "smoothnlp", baseline, "1×")
        for name, path, options in inputs:
            for method in METHODS:
                cost = cli("discover", path, "--method", method, *options)
                row(
                    name,
                    f"`{' '.join(map(str, ['--method', method, *options]))}`",
                    cost,
                    faster(cost, path, baseline, peer_input),
                )
    for method in METHODS:
        with tempfile.TemporaryDirectory() as empty:
            cost = cli(
                "discover", corpora.xiyouji, "--method", method, repeats=1, environment={"NUMBA_CACHE_DIR": empty}
            )
        row("西游记", f"`--method {method}`, first run", cost, "")
    row("", "`--help`", cli("--help"), "")
    row(
        "西游记",
        "`CorpusGenerator.generate()`",
        api(f"chengci.CorpusGenerator({corpora.xiyouji!r}.read_text()).generate()"),
        "",
    )


def inputs(corpora: Corpora) -> None:
    heading("Kinds of input, 100 MB", "Input", "Cost", "Time over plain UTF-8")
    table, table_text = corpora.posts()

    def novels() -> str:
        return corpora.novels.read_text("utf-8")

    for plain, others in {
        corpora.novels: {
            "GBK": corpora.text("gbk.txt", novels, "gb18030"),
            "One line": corpora.text("one-line.txt", lambda: novels().replace("\n", "")),
            "One repeated character": corpora.text("one-character.txt", lambda: "哈" * (100 * MB // 3)),
            "10,000 files": corpora.small_files(corpora.novels, 10_000),
        },
        table_text: {"A million CSV rows, cleaned": table},
    }.items():
        baseline = cli("discover", plain)
        row("Plain UTF-8" if plain == corpora.novels else "The rows' text as plain UTF-8", baseline, "1")
        for name, path in others.items():
            row(name, cost := cli("discover", path), share(cost, baseline))


def contrast(corpora: Corpora) -> None:
    heading("Trends, groups and reports", "Input", "Command", "Cost", "Time over the first row of its input")
    weibo, shop = (corpora.unpacked("time/weibo_trending.jsonl.xz"), corpora.unpacked("groups/shop_reviews.csv.xz"))
    report = ["report", "-o", corpora.folder / "report.html"]
    for name, path, commands in [
        ("A million rows, 1,000 days, 5,000 groups", corpora.posts()[0], [["trends"], ["groups", "--by", "group"]]),
        ("Weibo, 1,100 days", weibo, [["trends"], report]),
        ("Shop reviews", shop, [["groups", "--by", "cat"], [*report, "--by", "cat"]]),
        ("西游记", corpora.xiyouji, [report]),
    ]:
        row(name, "`discover`", baseline := cli("discover", path), "1")
        for command in commands:
            row("", f"`{command[0]}`", cost := cli(*command, path), share(cost, baseline))


def segment(corpora: Corpora) -> None:
    import jieba

    import chengci

    heading("Segmentation", "Program", "Input", "Cost", "chengci is faster by")
    saved = corpora.folder / "novels.parquet"
    lexicon = chengci.discover(corpora.novels, output=saved)
    ours = cli("segment", corpora.novels, "--lexicon", saved, "-o", corpora.folder / "segmented.txt")
    row("chengci, saved lexicon", "100 MB", ours, "")
    for name, size in (("rjieba", 100), ("jieba", 10)):
        part = corpora.head(corpora.novels, size * MB)
        row(name, f"{size} MB", cost := peer(name, part), faster(ours, corpora.novels, cost, part))
    sentence = "那行者跳下云头，见了师父。"
    times = [
        min(timeit.repeat(lambda cut=cut: cut(sentence), number=2000)) / 2000 for cut in (lexicon.segment, jieba.lcut)
    ]
    row("`Lexicon.segment`", "one sentence", f"{times[0] * 1e6:.0f} µs", "")
    row("`jieba.lcut`", "one sentence", f"{times[1] * 1e6:.0f} µs", f"{times[1] / times[0]:.1f}×")


def memory(corpora: Corpora) -> None:
    heading("Bounded memory, default method", "Input", "`--memory`", "Cost", "Bytes per second, over the first row's")
    row("100 MB", "default", baseline := cli("discover", corpora.novels), "1×")
    for name, path, budget in (("100 MB", corpora.novels, "500M"), ("1 GB", corpora.copies(10), "2G")):
        row(
            name,
            budget,
            cost := cli("discover", path, "--memory", budget),
            faster(cost, path, baseline, corpora.novels),
        )


def five_gigabytes(corpora: Corpora) -> None:
    heading("5 GB, default method", "`--memory`", "Cost")
    row("2G", cli("discover", corpora.copies(50), "--memory", "2G"))


def cluster(corpora: Corpora) -> None:
    heading("Dask on one machine, 1 GB", "One-thread workers", "Cost in the client", "Speed-up")
    path, costs = corpora.copies(10), []
    for workers in (1, 2):
        with socket.socket() as free:
            free.bind(("127.0.0.1", 0))
            port = str(free.getsockname()[1])
        address, local = (
            f"tcp://127.0.0.1:{port}",
            ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"],
        )
        commands = [["scheduler", "--port", port], *[["worker", address, "--nthreads", "1"]] * workers]
        with ExitStack() as stack:
            for command in commands:
                arguments = [sys.executable, "-m", "dask", *command, *local]
                process = stack.enter_context(subprocess.Popen(arguments, env=ENVIRONMENT, stderr=subprocess.DEVNULL))
                stack.callback(process.terminate)
            cli("discover", corpora.head(corpora.novels, 10 * MB), "--scheduler", address, repeats=2)
            costs.append(cli("discover", path, "--scheduler", address))
        row(workers, costs[-1], f"{costs[0].seconds / costs[-1].seconds:.2f}×")


def exchange(corpora: Corpora) -> None:
    """The size of every spill file, each of which is written once and lies on the shared storage."""
    from distributed import Client, LocalCluster

    import chengci
    from chengci.progress import watcher

    heading("Bytes written to shared storage, 1 GB", "Stage", "For each input byte")
    path, sizes = corpora.copies(10), {}
    with (
        tempfile.TemporaryDirectory() as folder,
        LocalCluster(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None) as local,
        Client(local) as client,
    ):

        def watch(stage: str, done: float | None) -> None:
            for file in Path(folder).glob("*/*"):
                if file.exists():
                    sizes[file] = sizes.get(file, (stage,))[0], file.stat().st_size

        watcher.set(watch)
        chengci.discover(path, scheduler=client, spill_dir=folder)
    for stage in dict.fromkeys(stage for stage, _ in sizes.values()):
        row(stage, f"{sum(size for each, size in sizes.values() if each == stage) / path.stat().st_size:.2f}")


def every_command(corpora: Corpora) -> None:
    """On inputs that nothing was tuned to. The baseline of each input is `discover` from the command line."""
    laws, news = corpora.unpacked("large/laws.txt.xz"), corpora.unpacked("time/xinwenlianbo.jsonl.xz")
    films = corpora.unpacked("groups/film_reviews.jsonl.xz")
    output, saved = corpora.folder / "output", corpora.folder / "lexicon.parquet"
    on_text = {
        "discover": {}, "discover classic": {"method": "classic"}, "discover new": {"new": True},
        "explain": {}, "segment": {"output": output}, "report": {"output": output},
    }  # fmt: skip
    sizes = {"10 kB": 10**4, "5 MB": 5 * MB, "50 MB": 50 * MB}

    def both(name: str, first: Path, options: dict) -> str:
        command, words = name.split()[0], ["人民"] * (name == "explain")
        flags = [each for key, value in options.items() for each in [f"--{key}", value][: 1 if value is True else 2]]
        call = f"chengci.{command}({', '.join(map(repr, [*words, first]))}, **{options!r})"
        return f"{cli(command, *words, first, *flags, repeats=2)} / {api(call, repeats=2).seconds:.2f} s"

    heading("Every command on laws: command line / Python", "Command", *sizes)
    parts = [corpora.head(laws, size) for size in sizes.values()]
    for name, options in on_text.items():
        row(f"`{name}`", *(both(name, part, options) for part in parts))
    row("smoothnlp", *(peer("smoothnlp", part) for part in parts[:2]), "")
    lexicons = [
        corpora.made(f"{part.stem}.parquet", lambda path, part=part: cli("discover", part, "-o", path, repeats=1))
        for part in parts
    ]
    row("`Lexicon.load`", *(api(f"len(chengci.Lexicon.load({each!r}))") for each in lexicons))
    row(
        "`segment --lexicon`",
        *(
            both("segment", part, {"lexicon": each, "output": output})
            for part, each in zip(parts, lexicons, strict=True)
        ),
    )
    for format in ("jieba", "ik", "hanlp", "pkuseg", "rime", "hf"):
        row(f"`export {format}`", *(both("export", each, {"format": format}) for each in lexicons))
    for suffix in ("csv", "xlsx", "jsonl"):
        row(
            f"`discover -o .{suffix}`",
            *(both("discover", part, {"output": saved.with_suffix(f".{suffix}")}) for part in parts),
        )

    heading("Posts and mixed text: command line / Python", "Input", "Command", "A hundredth", "A tenth", "All")
    for name, path, commands in [
        ("News, 13 MB", news, {"discover": {}, "trends": {}, "groups": {"by": "weekday"}}),
        ("Short reviews, 3 MB", films, {"discover": {}, "groups": {"by": "score"}}),
        ("Mixed Latin, 17 MB", corpora.mixed(), {"discover": {}, "segment": {"output": output}}),
    ]:
        parts = [*(corpora.head(path, path.stat().st_size // part) for part in (100, 10)), path]
        for command, options in commands.items():
            row(name, f"`{command}`", *(both(command, part, options) for part in parts))
