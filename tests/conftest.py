import json
import lzma
import os
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
SHARED = ROOT.parent / "shared"
STORY = ROOT / "examples/story.txt"
POSTS = ROOT / "examples/posts.csv"
NAMES = ["阿芷", "裴望舒", "贺兰铮", "陆知秋", "雾隐港", "听潮钟", "鲸骨岛", "赤帆商会", "飞鱼号", "星砂"]


def run(*arguments, input=None, env=None, **more):
    """The real command, in a process of its own."""
    command = [sys.executable, "-m", "chengci", *map(str, arguments)]
    environment = os.environ | (env or {})
    done = subprocess.run(command, input=input or b"", capture_output=True, env=environment, **more)
    done.out, done.err = done.stdout.decode(), done.stderr.decode()
    return done


@pytest.fixture(scope="session")
def data():
    if not (SHARED / "data").is_dir():
        pytest.skip("the real corpora are not in ../shared/data")
    return SHARED / "data"


@pytest.fixture(scope="session")
def story():
    return STORY.read_text("utf-8")


@pytest.fixture(scope="session")
def lexicon():
    import chengci

    return chengci.discover(STORY)


@pytest.fixture(scope="session")
def gold(data, tmp_path_factory):
    """A gold corpus with its spaces removed, and a function that scores a result against it."""
    folder = tmp_path_factory.mktemp("gold")

    def load(name):
        segmented, raw = data / f"gold/{name}.txt.xz", folder / f"{name}.txt"
        raw.write_bytes(lzma.decompress(segmented.read_bytes()).replace(b" ", b""))

        def score(job, lines, *options):
            result = folder / "result.txt"
            result.write_text("".join(f"{line}\n" for line in lines), "utf-8")
            command = [sys.executable, SHARED / "tools/score.py", job, segmented, result, *options]
            return json.loads(subprocess.check_output(command))

        return raw, score

    return load
