"""On a first run, other processes compile the usual kernels from the far end of the work, and meet this one halfway.

`usual_kernels.txt` lists them in the order of their use, with an empty line after each stage. Run as a program, this
module is such a helper. It hands over its work through the cache of machine code.
"""

import gc
import subprocess
import sys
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
class _Helpers:
    count: int
    #: Whether to leave all of the work to them, so that the compiler's memory is free again before the text is read.
    is_waited_for: bool
    show: Callable[[str, float | None], None]
    processes: list["subprocess.Popen[bytes]"] = field(default_factory=list)

    def on_missing(self, line: str) -> None:
        if line not in _lines():
            return
        place = _lines().index(line)
        self.show("Compiling", place / len(_lines()))
        if self.processes:
            return
        first = place + (not self.is_waited_for)
        for number in range(self.count):
            command = [sys.executable, "-P", "-m", __name__, *map(str, (first, number, self.count))]
            quiet = subprocess.DEVNULL
            with suppress(OSError):  # Without them it only takes longer.
                self.processes.append(subprocess.Popen(command, stdin=quiet, stdout=quiet, stderr=quiet))
        for process in self.processes * self.is_waited_for:
            process.wait()


_running: list[_Helpers] = []


@contextmanager
def helped(cores: int, is_memory_short: bool) -> Iterator[None]:
    """In this block, the first usual kernel that is missing starts the helpers. None outlives the block."""
    # In an application that embeds Python, the executable is that application.
    is_python = Path(sys.executable or "").name.lower().startswith("python")
    count = 1 if is_memory_short else min(cores - 1, _MOST_HELPERS)
    _running.append(helpers := _Helpers(count * is_python, is_memory_short, watcher.get()))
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


def _compile_share(first: int, number: int, count: int) -> None:
    gc.set_threshold(200_000)
    for stage in "\n".join(_lines()[first:]).split("\n\n"):
        for line in list(filter(None, stage.split("\n")))[::-1][number::count]:
            name, *arguments = line.split()
            module, _, function = name.rpartition(".")
            getattr(import_module(module), function).compile(tuple(map(_type_of, arguments)))


if __name__ == "__main__":
    _compile_share(*map(int, sys.argv[1:]))
