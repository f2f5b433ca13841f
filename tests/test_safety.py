"""Nothing is lost or left behind, whatever the shell, the disk or the cache does."""

import errno
import os
import random
import resource
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
from conftest import ROOT, STORY, run

from chengci.output.files import whole_file

COMMAND = [sys.executable, "-m", "chengci"]
CLASSIC = ["-q", "--method", "classic"]


def shell(line, folder):
    definition = f'chengci() {{ "{sys.executable}" -m chengci "$@"; }}; '
    return subprocess.run(definition + line, shell=True, cwd=folder, capture_output=True, encoding="utf-8")


@pytest.mark.parametrize(
    "line",
    [
        "discover -o c.txt < c.txt",
        "discover /dev/stdin -o c.txt < c.txt",
        "segment c.txt >> c.txt",
        "discover . -o c.txt",
        "discover other.txt --known c.txt -o ./c.txt",
    ],
)
def test_the_corpus_is_never_written_over(tmp_path, line):
    corpus = shutil.copy(STORY, tmp_path / "c.txt")
    assert "both read and written" in shell(f"chengci {line}", tmp_path).stderr
    assert corpus.read_bytes() == STORY.read_bytes()


def test_two_results_cannot_share_a_file(tmp_path):
    done = run("discover", STORY, "--format", "ik", "-o", "a.html", "--plot", "./a.html", cwd=tmp_path)
    assert "written twice" in done.err


@pytest.mark.parametrize("redirection", ["-o /dev/stdout >> log", "-o /dev/fd/3 3>> log"])
def test_a_log_is_appended_to(tmp_path, redirection):
    (tmp_path / "log").write_text("earlier\n")
    assert shell(f"chengci discover '{STORY}' -q --format ik --top 1 {redirection}", tmp_path).stderr == ""
    assert (tmp_path / "log").read_text("utf-8") == "earlier\n阿芷\n"


def test_closed_standard_streams_are_no_fault(tmp_path):
    done = shell(f"chengci discover '{STORY}' -q <&- >&-", tmp_path)
    assert (done.returncode, done.stderr) == (0, "")


def test_a_closed_pipe_on_windows_is_a_closed_pipe(monkeypatch):
    monkeypatch.setattr(sys, "platform", "win32")
    with pytest.raises(BrokenPipeError), whole_file(Path("-")):
        raise OSError(errno.EINVAL, "Invalid argument")


@pytest.fixture
def many_rows(tmp_path):
    """The arguments and the environment for a long worksheet, with the temporary folder inside `tmp_path`."""
    (tmp_path / "temporary").mkdir()
    text = "".join(map(chr, random.Random(0).choices(range(0x4E00, 0x5E00), k=30_000)))
    (tmp_path / "c.txt").write_text(text, "utf-8")
    arguments = ["discover", "c.txt", *CLASSIC, "--min-count", "1", "-o", "out.xlsx"]
    yield arguments, {"TMPDIR": str(tmp_path / "temporary")}
    assert {path.name for path in tmp_path.rglob("*")} == {"temporary", "c.txt"}


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_a_workbook_can_be_interrupted(tmp_path, many_rows, stop):
    arguments, environment = many_rows
    command = [*COMMAND, *arguments]
    with subprocess.Popen(command, cwd=tmp_path, env=os.environ | environment, stderr=subprocess.PIPE) as process:
        while not (any(tmp_path.glob("*.part")) and any(tmp_path.glob("temporary/*/*"))):
            assert process.poll() is None
            time.sleep(0.01)
        process.send_signal(stop)
        assert (process.stderr.read(), process.wait()) == (b"", 128 + stop)


def test_a_full_disk_under_a_workbook_is_one_line(tmp_path, many_rows):
    def limit_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (2**21, 2**21))

    done = run(*many_rows[0], cwd=tmp_path, env=many_rows[1], preexec_fn=limit_files)
    assert (done.returncode, len(done.err.splitlines())) == (1, 1)
    assert "cannot write out.xlsx" in done.err


def test_a_damaged_kernel_cache_is_rebuilt(tmp_path):
    (tmp_path / "double.py").write_text(
        "import logging; logging.basicConfig(level='INFO')\n"
        "from chengci.run.kernel import kernel\n"
        "@kernel\n"
        "def double(number): return 2 * number\n"
        "assert double(21) == 42\n"
    )

    def compiles():
        environment = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path)}
        done = subprocess.run([sys.executable, tmp_path / "double.py"], capture_output=True, env=environment)
        assert done.returncode == 0, done.stderr.decode()
        return b"compiling" in done.stderr

    assert compiles()
    for suffix, damage in (("nbi", lambda data: data[:30]), ("nbc", lambda data: data[:400] + bytes(64) + data[464:])):
        [file] = tmp_path.rglob(f"*.{suffix}")
        file.write_bytes(damage(file.read_bytes()))
        assert compiles()
    assert not compiles()


def test_an_upgrade_of_any_file_recompiles_the_kernels(tmp_path):
    shutil.copytree(ROOT / "src/chengci", tmp_path / "chengci", ignore=shutil.ignore_patterns("__pycache__", "*.npz"))
    (tmp_path / "chengci/scaling.py").write_text(
        "from chengci.factor import FACTOR\n"
        "from chengci.run.kernel import kernel\n"
        "@kernel\n"
        "def scaled(number): return FACTOR * number\n"
    )
    versions = []
    for factor in (2, 30):
        (tmp_path / "chengci/factor.py").write_text(f"FACTOR = {factor}\n")
        command = [sys.executable, "-c", "from chengci.scaling import scaled; print(scaled(7))"]
        assert int(subprocess.check_output(command, cwd=tmp_path)) == 7 * factor
        [code] = tmp_path.rglob("scaling*.nbc")
        versions.append(code.read_bytes())
    # As a process leaves it that is stopped between writing the index and the code.
    code.write_bytes(versions[0])
    assert int(subprocess.check_output(command, cwd=tmp_path)) == 7 * factor
