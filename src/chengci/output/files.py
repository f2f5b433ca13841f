"""Files are written whole or not at all."""

import os
import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from chengci.errors import ChengciError


def check_target(path: Path) -> None:
    """Fail before the work, not after it."""
    target = path.expanduser().resolve()
    if target.is_dir():
        raise ChengciError(f"cannot write {path}: it is a folder")
    if not target.parent.is_dir() and not path.exists():
        raise ChengciError(f"cannot write {path}: there is no folder {path.parent}")
    if not os.access(path if path.exists() else target.parent, os.W_OK):
        raise ChengciError(f"cannot write {path}: permission denied")


@contextmanager
def whole_file(path: Path) -> Iterator[IO[bytes]]:
    """What is written replaces `path` only when the block ends well."""
    check_target(path)
    is_device = path.exists() and not path.is_file()
    target = path.expanduser().resolve()
    draft = path if is_device else target.with_name(f".chengci-{uuid.uuid4().hex[:12]}.part")
    try:
        with draft.open("wb") as file:
            yield file
        if not is_device:
            if target.exists():
                shutil.copymode(target, draft)
            draft.replace(target)
    except BrokenPipeError:
        raise
    except OSError as error:
        raise ChengciError(f"cannot write {path}: {error.strerror or error}") from error
    finally:
        if not is_device:
            draft.unlink(missing_ok=True)
