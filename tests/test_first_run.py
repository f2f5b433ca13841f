"""A first run is helped by other processes, which compile what the list of usual kernels names."""

import os
import subprocess
import sys

import pytest
from conftest import STORY

from chengci.run.compiling import USUAL_KERNELS

#: Prints the kernels of each stage as they are first used. The last stage is that of a large, mixed text.
LISTING = """
import itertools, sys
from pathlib import Path
import chengci, numpy
from chengci.models.terms import runs
from chengci.models.words import passes
from chengci.run import compiling, kernel_cache

load = kernel_cache._Cache.load_overload
def listed(self, signature, context):
    print(compiling.line_of(self._py_func, signature))
    return load(self, signature, context)
kernel_cache._Cache.load_overload = listed

story = Path(sys.argv[1])
chengci.discover(story, workers=1), print()
chengci.terms(story, workers=1), print()
passes._FIRST_SAMPLE = 1
widths = itertools.cycle([numpy.uint32, numpy.uint16])  # Of the ids of all words, and of one shard's.
runs.id_type = lambda size: next(widths)
chengci.terms(story.read_text("utf-8") * 2 + "他用Redis和redis。\\n" * 9, workers=1)
"""


def test_the_list_of_usual_kernels_is_current():
    # A run that compiles also lists the kernels that others call.
    _, used = (subprocess.check_output([sys.executable, "-c", LISTING, STORY], text=True) for _ in range(2))
    assert used == USUAL_KERNELS.read_text("utf-8"), f"write this to {USUAL_KERNELS.name}:\n{used}"


def test_under_a_budget_a_helper_compiles_and_is_gone_afterwards(tmp_path):
    program = (
        "import sys, chengci, pathlib, psutil\n"
        f"assert '阿芷' in chengci.terms(pathlib.Path({str(STORY)!r}), memory='500M')\n"
        "assert not psutil.Process().children()\n"
        "from chengci.encode import tokens\n"
        "from chengci.models import network\n"
        "print(*(len(each.stats.cache_misses) for each in (tokens._tokenise, network._multiply)))"
    )
    environment = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path)}
    assert subprocess.check_output([sys.executable, "-c", program], env=environment).split() == [b"0", b"0"]


SHARING = """
import pathlib, sys, threading, time
import chengci, psutil
from chengci.run import kernel_cache

def kill_helper_at_work():
    while len(list(pathlib.Path(sys.argv[2]).rglob("kernel-*"))) < 2:
        time.sleep(0.01)
    psutil.Process().children()[0].kill()

if sys.argv[3] == "killed":
    threading.Thread(target=kill_helper_at_work, daemon=True).start()
compiled, save = [], kernel_cache._Cache.save_overload
kernel_cache._Cache.save_overload = lambda *arguments: compiled.append(save(*arguments))
assert "阿芷" in chengci.discover(pathlib.Path(sys.argv[1]), workers=2, spill_dir=sys.argv[2])
assert not psutil.Process().children()
print(len(compiled))
"""


@pytest.mark.parametrize("helper", ["helps", "killed"])
def test_a_helper_takes_a_share_and_is_not_waited_for_when_it_dies(tmp_path, helper):
    environment = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path / "cache")}
    command = [sys.executable, "-c", SHARING, STORY, tmp_path, helper]
    compiled = int(subprocess.check_output(command, env=environment, timeout=300))
    needed = USUAL_KERNELS.read_text("utf-8").splitlines().index("")
    assert compiled < needed - 1 if helper == "helps" else compiled >= needed - 1
