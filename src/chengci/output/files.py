"""Files are written whole or not at all, and never over a file that was read."""

import errno
import os
import shutil
import stat
import sys
import uuid
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from pathlib import Path
from typing import IO

from chengci.errors import ChengciError
from chengci.progress import end_progress

#: Standard input where a file is read, and standard output where one is written.
STANDARD_STREAM = Path("-")
_MOST_LINKS = 40


def is_screen(path: Path | None) -> bool:
    return path == STANDARD_STREAM and sys.stdout.isatty()


def check_target(path: Path) -> None:
    """Fail before the work, not after it."""
    if _descriptor(path) is not None:
        return
    target = path.expanduser()
    try:
        folder = target.resolve().parent
        if target.is_dir():
            raise ChengciError(f"cannot write {path}: it is a folder")
        if not folder.is_dir():
            raise ChengciError(f"cannot write {path}: there is no folder {path.parent}")
        if not os.access(target if target.exists() else folder, os.W_OK):
            raise ChengciError(f"cannot write {path}: permission denied")
    except (OSError, RuntimeError) as error:  # A name that is too long, or a loop of links.
        raise ChengciError(f"cannot write {path}: {getattr(error, 'strerror', error)}") from error


def can_be_lost(target: Path) -> bool:
    """Whether it is an ordinary file with something in it."""
    return _identity(target, stream=1) is not None


def refuse_overwriting(read: Iterable[Path], written: Iterable[Path]) -> None:
    """Files are compared by what they are, so links, letter case and the shell's < and >> hide nothing."""
    if targets := {_identity(path, stream=1) for path in written} - {None}:
        for path in read:
            if _identity(path, stream=0) in targets:
                name = "the file on standard input" if path == STANDARD_STREAM else path
                raise ChengciError(f"{name} is both read and written: choose another name for the output")


def _identity(path: Path, stream: int) -> tuple[int, int] | None:
    try:
        status = os.fstat(stream) if path == STANDARD_STREAM else path.expanduser().stat()
    except (OSError, ValueError, RuntimeError):
        return None
    return (status.st_dev, status.st_ino) if stat.S_ISREG(status.st_mode) and status.st_size else None


def _descriptor(path: Path) -> int | None:
    """The open file that a name such as /dev/stdout stands for. Opened anew, that file would be emptied."""
    if path == STANDARD_STREAM:
        return 1
    for _ in range(_MOST_LINKS):
        if path.name.isdecimal() and path.parent.resolve() == Path("/dev/fd").resolve():
            return int(path.name)
        if not os.path.islink(path):  # noqa: PTH114
            break
        path = path.parent / path.readlink()
    return None


@contextmanager
def whole_file(path: Path) -> Iterator[IO[bytes]]:
    """What is written replaces `path` only when the block ends well. A stream or a device gets it as it comes."""
    check_target(path)
    descriptor, target = _descriptor(path), path.expanduser()
    is_stream = descriptor is not None or (target.exists() and not target.is_file())
    try:
        with _stream(target, descriptor) if is_stream else _draft_of(target.resolve()) as file:
            yield file
            file.flush()
    except BrokenPipeError:
        raise
    except OSError as error:
        if is_stream and sys.platform == "win32" and error.errno == errno.EINVAL:  # Its word for a closed pipe.
            raise BrokenPipeError(errno.EPIPE, "the reader closed the pipe") from error
        name = "to standard output" if path == STANDARD_STREAM else path
        raise ChengciError(f"cannot write {name}: {error.strerror or error}") from error


def _stream(path: Path, descriptor: int | None) -> AbstractContextManager[IO[bytes]]:
    if descriptor is None:
        return path.open("wb")
    sys.stdout.flush()
    if descriptor == 1 and sys.stdout.isatty():
        end_progress()
        return nullcontext(sys.stdout.buffer)  # A Windows console shows UTF-8 rightly only through this.
    return os.fdopen(descriptor, "wb", closefd=False)


@contextmanager
def _draft_of(target: Path) -> Iterator[IO[bytes]]:
    draft = target.with_name(f".chengci-{uuid.uuid4().hex[:12]}.part")
    try:
        with draft.open("wb") as file:
            if target.exists():
                shutil.copymode(target, draft)
            yield file
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)
