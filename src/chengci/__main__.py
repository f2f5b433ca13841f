"""The `chengci` program: how it starts, and how it ends."""

import atexit
import gc
import io
import os
import signal
import sys
from contextlib import suppress
from types import FrameType

import click

from chengci.cli.commands import cli
from chengci.errors import ChengciError, in_shell, spelled
from chengci.progress import printable
from chengci.run.memory import share_one_heap


def main() -> None:
    # Start-up makes a million objects that never die. Collecting among them takes 0.1 s.
    gc.set_threshold(500_000)
    # A thread that comes back from a kernel would wait 5 ms for one that runs Python, and its core would lie idle.
    sys.setswitchinterval(0.0003)
    # NumPy would start a thread for each core, which spin for a while and are never used.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Most large arrays are written once. On a virtual machine, huge pages then cost more to get than they save.
    os.environ.setdefault("NUMPY_MADVISE_HUGEPAGE", "0")
    share_one_heap()
    for name in ("SIGTERM", "SIGHUP", "SIGBREAK"):
        # Under nohup, SIGHUP stays ignored.
        if (number := getattr(signal, name, None)) and signal.getsignal(number) == signal.SIG_DFL:
            signal.signal(number, _terminate)
    for name in ("stdin", "stdout", "stderr"):
        stream = getattr(sys, name)
        if stream is None:  # Closed by the caller. Otherwise the next file to be opened would take its number.
            setattr(sys, name, open(os.devnull, "r+"))  # noqa: PTH123, SIM115
        elif name != "stdin" and isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors="backslashreplace")
    in_shell.set(True)
    statuses: list[int] = []
    atexit.register(_leave, statuses)  # Now, so that the clean-ups of libraries that load later run before it.
    statuses.append(_run())
    sys.exit(statuses[0])


def _leave(statuses: list[int]) -> None:
    """After a run that ended in order, skip taking the interpreter apart, which takes up to 0.1 s."""
    if statuses:
        for stream in (sys.stdout, sys.stderr):
            with suppress(OSError):
                stream.flush()
        os._exit(statuses[0])


def _run() -> int:
    try:
        with cli.make_context("chengci", sys.argv[1:]) as context:
            cli.invoke(context)
        sys.stdout.flush()
    except click.exceptions.Exit as done:
        return done.exit_code
    except click.exceptions.NoArgsIsHelpError as error:
        error.show()
        return 2
    except click.UsageError as error:
        return _fail(error.format_message(), 2)
    except ChengciError as error:
        return _fail(str(error))
    except MemoryError:
        return _fail(f"out of memory: set a lower {spelled('memory')}, or a higher {spelled('min_count')}")
    except KeyboardInterrupt:
        return 128 + signal.SIGINT
    except OSError as error:
        # Python flushes standard output once more at exit, which must not fail again.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0 if isinstance(error, BrokenPipeError) else _fail(str(error))
    return 0


def _fail(message: str, status: int = 1) -> int:
    print(f"chengci: error: {printable(message)}", file=sys.stderr)
    return status


def _terminate(number: int, frame: FrameType | None) -> None:
    """Unwind, so that spill files and half-written output are removed. A second signal must not cut that short."""
    if not isinstance(sys.exception(), SystemExit | KeyboardInterrupt):
        raise SystemExit(128 + number)


if __name__ == "__main__":
    main()
