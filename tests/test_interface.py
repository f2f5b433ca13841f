"""What Python callers see: signatures, help, messages, frames, and a process left as it was."""

import ast
import inspect
import pydoc
import re
import subprocess
import sys

import pytest
from conftest import POSTS, ROOT, STORY, run

import chengci
from chengci import ChengciError
from chengci.cli.commands import cli
from chengci.commands.command import COMMANDS
from chengci.options.declaration import declared


@pytest.mark.parametrize("name", COMMANDS)
def test_every_option_is_in_the_help_the_signature_and_the_flags(name):
    function, options = getattr(chengci, name), declared(COMMANDS[name].options)
    shown = " ".join(pydoc.render_doc(function, renderer=pydoc.plaintext).split())
    parameters = inspect.signature(function).parameters
    assert list(parameters) == [*COMMANDS[name].arguments, *options]
    assert {each.name for each in cli.commands[name].params} == {*parameters, "quiet"}
    for option, declaration in options.items():
        assert parameters[option].annotation is not inspect.Parameter.empty
        assert f"default {declaration.default!r} {declaration.help}" in shown


def test_help_gives_type_default_and_meaning():
    assert "min_count : int | None, default None\n    Least count." in chengci.discover.__doc__
    assert "top" in inspect.signature(chengci.Lexicon.filter).parameters


def test_an_error_names_an_option_as_its_caller_wrote_it(tmp_path):
    with pytest.raises(ChengciError, match=r"^min_count must be"):
        chengci.discover(STORY, min_count=0)
    # This one is raised on another thread.
    (tmp_path / "a.csv").write_text("text\n天地\n", "utf-8")
    with pytest.raises(ChengciError, match="text_column"):
        chengci.discover(tmp_path / "a.csv", text_column="body")
    assert "--text-column" in run("discover", tmp_path / "a.csv", "--text-column", "body").err


def test_no_message_spells_a_flag_itself():
    for path in (ROOT / "src/chengci").rglob("*.py"):
        if path.parent.name not in ("cli", "commands"):
            nodes = list(ast.walk(ast.parse(path.read_bytes())))
            docstrings = {node.value for node in nodes if isinstance(node, ast.Expr)}
            texts = [str(node.value) for node in nodes if isinstance(node, ast.Constant) and node not in docstrings]
            assert [text for text in texts if re.search(r"(^|[ (])--[a-z]", text)] == [], path


def test_a_switch_that_is_off_contradicts_nothing():
    assert chengci.trends(POSTS, word="星砂", events=False, falling=False)["count"].sum() > 0


@pytest.mark.parametrize("option", [{"method": "auto"}, {"max_length": 4}])
def test_an_option_that_would_do_nothing_is_refused(lexicon, option):
    with pytest.raises(ChengciError, match="has no effect beside `lexicon`"):
        chengci.segment("文本", lexicon=lexicon, **option)


def test_results_become_pandas_frames_without_pyarrow(lexicon, monkeypatch):
    hot = chengci.trends(POSTS)
    pytest.importorskip("pandas")
    monkeypatch.setattr(type(hot), "to_arrow", None)
    monkeypatch.setattr(type(hot), "to_pandas", None)
    assert lexicon.to_pandas().to_dict("records") == lexicon.table.to_dicts()
    assert chengci.to_pandas(hot)["word"].tolist() == hot["word"].to_list()
    monkeypatch.setitem(sys.modules, "pandas", None)
    with pytest.raises(ChengciError, match="pip install pandas"):
        lexicon.to_pandas()


def test_the_library_changes_no_global_state():
    script = f"""
import csv, gc, logging, os, pathlib, signal, sys, numba, polars
def state():
    poisoned = [name for name, module in sys.modules.items() if module is None]
    handlers = [signal.getsignal(each) for each in signal.valid_signals()]
    settings = csv.field_size_limit(), gc.isenabled(), gc.get_threshold(), dict(os.environ)
    return settings, poisoned, handlers, logging.root.handlers[:]
before = state()
import chengci
chengci.discover(pathlib.Path({str(POSTS)!r}))
assert state() == before
"""
    subprocess.run([sys.executable, "-c", script], check=True)
