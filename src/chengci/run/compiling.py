"""On a first run, this process and some helpers share out the compiling of the usual kernels.

`usual_kernels.txt` lists them in the order of their use, with an empty line after each stage. Run as a program, this
module is a helper. It hands over its work through the cache of machine code.
"""

import gc
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any

from numba import types

from chengci.progress import log, watcher

USUAL_KERNELS = Path(__file__).with_name("usual_kernels.txt")
#: More would spend their time on starting.
_MOST_HELPERS = 3


def line_of(function: Any, signature: Sequence[Any]) -> str:
    """A kernel and the types of its arguments. An array's has its dimensions, its layout and whether it is writable."""
    words = (
        f"{each.dtype}:{each.ndim}:{each.layout}:{int(each.mutable)}" if isinstance(each, types.Array) else str(each)
        for each in signature
    )
    return " ".join([f"{function.__module__}.{function.__name__}", *words])


def _type_of(word: str) -> Any:
    if ":" not in word:
        return getattr(types, word)
    element, dimensions, layout, is_writable = word.split(":")
    return types.Array(_type_of(element), int(dimensions), layout, readonly=is_writable == "0")


@cache
def _lines() -> list[str]:
    return USUAL_KERNELS.read_text("utf-8").splitlines()


@dataclass
class _Claims:
    """Who compiles which line. Only one process can make a line's file, and it writes there when it is done."""

    folder: Path
    first: int
    own: set[int] = field(default_factory=set)

    def take(self, place: int) -> bool:
        with suppress(FileExistsError):
            self._file(place).touch(exist_ok=False)
            self.own.add(place)
        return place in self.own

    def is_done(self, place: int) -> bool:
        return self._file(place).stat().st_size > 0

    def compile_next(self, stop: int) -> bool:
        """Whether any line before `stop` was left."""
        for place in range(self.first, stop):
            if _lines()[place] and place not in self.own and self.take(place):
                name, *arguments = _lines()[place].split()
                module, _, function = name.rpartition(".")
                getattr(import_module(module), function).compile(tuple(map(_type_of, arguments)))
                self._file(place).write_text("done")
                return True
        return False

    def _file(self, place: int) -> Path:
        return self.folder / f"kernel-{place}"


@dataclass
class _Helpers:
    folder: Path
    count: int
    #: Whether to leave all of the work to them, so that the compiler's memory is free again before the text is read.
    is_waited_for: bool
    show: Callable[[str, float | None], None]
    claims: _Claims | None = None
    processes: list["subprocess.Popen[bytes]"] = field(default_factory=list)

    def on_missing(self, line: str) -> None:
        """It returns when the kernel is in the cache, or is this process's to compile."""
        if line not in _lines():
            return
        place = _lines().index(line)
        self.show("Compiling", place / len(_lines()))
        with suppress(OSError):  # Without helpers it only takes longer.
            claims = self.claims or self._start(place)
            while not claims.take(place) and not claims.is_done(place) and self._is_any_running():
                # This run may need nothing of the later stages.
                if not claims.compile_next(stop=[*_lines(), ""].index("", place)):
                    time.sleep(0.01)

    def _start(self, first: int) -> _Claims:
        self.claims, quiet = _Claims(self.folder, first), subprocess.DEVNULL
        command = [sys.executable, "-P", "-m", __name__, str(self.folder), str(first)]
        for _ in range(self.count):
            self.processes.append(subprocess.Popen(command, stdin=quiet, stdout=quiet, stderr=quiet))
        for process in self.processes * self.is_waited_for:
            process.wait()
        return self.claims

    def _is_any_running(self) -> bool:
        return any(process.poll() is None for process in self.processes)


_running: list[_Helpers] = []


@contextmanager
def helped(folder: Path, cores: int, is_memory_short: bool) -> Iterator[None]:
    """In this block, the first usual kernel that is missing starts the helpers. None outlives the block."""
    # In an application that embeds Python, the executable is that application.
    is_python = Path(sys.executable or "").name.lower().startswith("python")
    count = 1 if is_memory_short else min(cores - 1, _MOST_HELPERS)
    _running.append(helpers := _Helpers(folder, count * is_python, is_memory_short, watcher.get()))
    try:
        yield
    finally:
        _running.remove(helpers)
        for process in helpers.processes:
            process.kill()
            process.wait()


@cache
def announce() -> None:
    log.info("compiling kernels for this machine; only the first run does this")


def ask_for_help(function: Any, signature: Sequence[Any]) -> None:
    """For a kernel that the cache lacks."""
    announce()
    for helpers in _running[-1:]:
        helpers.on_missing(line_of(function, signature))


def _help(claims: _Claims) -> None:
    gc.set_threshold(200_000)
    while claims.compile_next(stop=len(_lines())):
        pass


if __name__ == "__main__":
    _help(_Claims(Path(sys.argv[1]), int(sys.argv[2])))
