"""Where the work runs, and in how much memory."""

import math
import re
from pathlib import Path
from typing import Any, Protocol

from chengci.options.declaration import Kind, Options, Parsed, option
from chengci.options.kinds import whole, within

_LEAST_MEMORY = 2**20


class Client(Protocol):
    """A `distributed.Client`."""

    def get_executor(self) -> Any: ...


def _size(value: object) -> int:
    number, prefix = re.findall(r"^([\d.]+) ?([KMGT]?)I?B?$", str(value).upper())[0]
    return int(within(float(number) * 1024 ** " KMGT".index(prefix or " "), _LEAST_MEMORY, math.inf))


def _scheduler(value: object) -> object:
    if not isinstance(value, str) and not hasattr(value, "get_executor"):
        raise TypeError(value)
    return value


class RunOptions(Options, section="Resources"):
    memory: Parsed[str | int | None, int | None] = option(
        Kind("SIZE", "a size such as 500M or 2G", _size),
        "Memory budget, such as 2G; the rest spills to disk. Default: 60% of what is free.",
    )
    workers: int | None = option(whole(1, 1024), "Threads. Default: one for each core, as far as memory allows.")
    scheduler: str | Client | None = option(
        Kind("ADDRESS", "an address or a Dask Client", _scheduler), "Run on this Dask cluster."
    )
    spill_dir: Parsed[Path | str | None, Path | None] = option(
        Kind("DIR", "a folder", Path), "Where spill files go. Default: the temporary folder."
    )
