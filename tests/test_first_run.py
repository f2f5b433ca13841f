"""A first run is helped by other processes, which compile what the list of usual kernels names."""

import os
import subprocess
import sys

from conftest import STORY

from chengci.run.compiling import USUAL_KERNELS

#: Prints the kernels of each stage as they are first used. The last stage is that of a large, mixed text.
LISTING = """
import sys
from pathlib import Path
import chengci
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
chengci.terms(story.read_text("utf-8") * 2 + "他用Redis和redis。\\n" * 9, workers=1)
"""


def test_the_list_of_usual_kernels_is_current():
    used = subprocess.check_output([sys.executable, "-c", LISTING, STORY], text=True)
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
