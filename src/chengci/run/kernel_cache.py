"""Numba's cache of machine code, made quick to load and proof against damage.

These classes are outside Numba's public interface, which is why pyproject.toml bounds its version.
"""

import pickle
import zlib
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

from numba.core import caching, serialize
from numba.core.runtime import rtsys

from chengci.run import compiling


def cache_for(function: Any) -> Any:
    try:
        return _Cache(function)
    except RuntimeError:  # With no writable folder, each process compiles anew.
        return _NoCache()


@cache
def _package_stamp() -> int:
    return zlib.crc32(b"".join(path.read_bytes() for path in sorted(Path(__file__).parents[1].rglob("*.py"))))


class _Checked(caching.CompileResultCacheImpl):  # type: ignore[misc]
    """Damaged machine code would crash the process, so it is stored with a checksum.

    That covers the source too: a process that is stopped between writing index and code leaves the old code in place.
    """

    def reduce(self, compiled: Any) -> tuple[bytes, int]:
        data = serialize.dumps(super().reduce(compiled))
        return data, zlib.crc32(data, _package_stamp())

    def rebuild(self, context: Any, stored: tuple[bytes, int]) -> Any:
        data, checksum = stored
        return super().rebuild(context, pickle.loads(data)) if zlib.crc32(data, _package_stamp()) == checksum else None


class _Cache(caching.FunctionCache):  # type: ignore[misc]
    _impl_class = _Checked

    def __init__(self, function: Any) -> None:
        """Numba would look only at the kernel's own file, but machine code also holds what that file imports."""
        super().__init__(function)
        self._cache_file = caching.IndexDataCacheFile(self._cache_path, self._impl.filename_base, _package_stamp())

    def load_overload(self, signature: Any, context: Any) -> Any:
        """Numba would first import its whole compiler, and SciPy. Finished code needs only the allocator."""
        rtsys.initialize(context)
        if (compiled := self._load(signature, context)) is None:
            compiling.ask_for_help(self._py_func, signature)
        return compiled or self._load(signature, context)

    def _load(self, signature: Any, context: Any) -> Any:
        try:
            compiled = self._load_overload(signature, context)
            # Two processes that compile at once can file different signatures under one name.
            if compiled is not None and compiled.signature.args == tuple(signature):
                return compiled
        except Exception:  # Unpickling a damaged file can raise anything.
            with suppress(OSError):
                self.flush()
        return None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        with suppress(Exception):  # A full disk, or a damaged index that cannot be replaced, costs only the cache.
            super().save_overload(signature, compiled)


class _NoCache(caching.NullCache):  # type: ignore[misc]
    def load_overload(self, signature: Any, context: Any) -> None:
        compiling.announce()
