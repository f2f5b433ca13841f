"""Arrays that wait between stages: in memory while they fit, in the spill folder after that."""

import pickle
import uuid
from dataclasses import dataclass
from pathlib import Path
from typing import Generic, TypeVar, cast

import numpy as np

from chengci.run.kernel import Array

T = TypeVar("T")


@dataclass(frozen=True)
class Stored:
    """An array, or the file that holds it."""

    place: Array | Path

    def load(self) -> Array:
        return np.load(self.place) if isinstance(self.place, Path) else self.place

    def rows(self, start: int, stop: int) -> Array:
        whole = np.load(self.place, mmap_mode="r") if isinstance(self.place, Path) else self.place
        return np.array(whole[start:stop])

    def take(self) -> Array:
        """Load it for the last time, and free its room on the disk."""
        array = self.load()
        if isinstance(self.place, Path):
            self.place.unlink()
        return array


@dataclass(frozen=True)
class Shared(Generic[T]):
    """A large object that many tasks read. A cluster gets it through the spill folder, not the scheduler."""

    place: T | Stored

    def get(self) -> T:
        return cast(T, pickle.loads(self.place.load().data)) if isinstance(self.place, Stored) else self.place


@dataclass
class Store:
    folder: Path
    #: Bytes that may still stay in memory. Threads race for it, which costs at most an array each.
    allowance: int

    def put(self, array: Array) -> Stored:
        if array.nbytes < self.allowance:
            self.allowance -= array.nbytes
            return Stored(array)
        path = self.new_file()
        with path.open("wb") as file:
            # np.save would report a full disk without its error number.
            np.lib.format.write_array_header_1_0(file, np.lib.format.header_data_from_array_1_0(array))
            file.write(array.data)
        return Stored(path)

    def share(self, value: T) -> Shared[T]:
        return Shared(self.put(np.frombuffer(pickle.dumps(value, pickle.HIGHEST_PROTOCOL), np.uint8)))

    def new_file(self) -> Path:
        """A name of its own for every attempt, so that a retried task cannot meet half a file."""
        return self.folder / uuid.uuid4().hex
