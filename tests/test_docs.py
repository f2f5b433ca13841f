"""The manual's examples run, its links lead somewhere, and the code is laid out as it says."""

import doctest
import re
import shutil
import subprocess
import sys

import pytest
from conftest import ROOT

PAGES = sorted([*ROOT.glob("README*.md"), *ROOT.glob("docs/*.md")])
#: pip may have put the command in a folder that is not on the PATH.
DEFINITION = f'chengci() {{ "{sys.executable}" -m chengci "$@"; }}; '


@pytest.mark.parametrize(
    "page",
    [page for page in PAGES if re.search("```(console|python)", page.read_text("utf-8"))],
    ids=lambda page: page.name,
)
def test_examples(page, tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    names = {}
    for language, block in re.findall(r"(?s)```(console|python)\n(.*?)```", page.read_text("utf-8")):
        if language == "python":
            example = doctest.DocTestParser().get_doctest(block, names, page.name, None, 0)
            assert example.examples
            assert doctest.DocTestRunner().run(example, clear_globs=False).failed == 0
            names = example.globs
            continue
        for command, expected in re.findall(r"(?m)^\$ (.*)\n((?:[^$].*\n)*)", block):
            printed = subprocess.run(
                DEFINITION + command, shell=True, check=True, stdout=subprocess.PIPE
            ).stdout.decode()
            flags = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
            assert doctest.OutputChecker().check_output(expected, printed, flags), printed


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links(page):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]+)#?([^)]*)\)", page.read_text("utf-8")):
        assert (page.parent / target).exists()
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", (page.parent / target).read_text("utf-8"))
            assert anchor in [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]


def test_imports_go_one_way():
    order = re.findall(r"(?m)^\| `(\w+)` \|", (ROOT / "docs/architecture.md").read_text("utf-8"))
    package = ROOT / "src/chengci"
    assert set(order) == {path.parent.name for path in package.glob("*/__init__.py")}
    for path in package.glob("*/*.py"):
        imported = set(re.findall(r"(?m)^from chengci\.(\w+)", path.read_text("utf-8")))
        assert not imported & set(order[order.index(path.parent.name) + 1 :]), path
