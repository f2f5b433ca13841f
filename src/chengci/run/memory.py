"""How much memory a run may use."""

import ctypes
import sys
from pathlib import Path

#: Python, Numba and polars, before any text is read.
BASE_BYTES = 220 * 2**20
_SHARE_OF_FREE = 0.6
_LARGEST_REUSED = 31 * 2**20
_M_ARENA_MAX = -8
_CGROUP_ROOT = Path("/sys/fs/cgroup")


def default_budget() -> int:
    """A share of the memory that is free, or of the container's limit if that is lower."""
    import psutil

    free = min([psutil.virtual_memory().available, *container_limits()])
    return int(free * _SHARE_OF_FREE)


def reuse_freed() -> None:
    """glibc keeps freed blocks up to the largest size that it has seen freed. Fresh ones cost a fault for each page."""
    bytes(_LARGEST_REUSED)


def share_one_heap() -> None:
    """With a heap for each thread, glibc would fetch fresh pages for one while another's lie unused."""
    _ask_glibc("mallopt", _M_ARENA_MAX, 1)


def trim_heaps() -> None:
    """glibc keeps what each thread has freed, out of the reach of polars and of the next stage's large arrays."""
    _ask_glibc("malloc_trim", 0)


def _ask_glibc(name: str, *arguments: int) -> None:
    if sys.platform == "linux" and (function := getattr(ctypes.CDLL(None), name, None)):
        function(*arguments)


def container_limits(root: Path = _CGROUP_ROOT, membership: Path = Path("/proc/self/cgroup")) -> list[int]:
    """The limits of this process's control groups and of their ancestors, in cgroup v1 and v2."""
    if not membership.exists():
        return []
    files = []
    for line in membership.read_text().splitlines():
        group = Path(line.split(":", 2)[2].lstrip("/"))
        for folder in (group, *group.parents):
            files += [root / folder / "memory.max", root / "memory" / folder / "memory.limit_in_bytes"]
    limits = [file.read_text().strip() for file in files if file.exists()]
    return [int(limit) for limit in limits if limit.isdigit()]
