"""A sequence that keeps its items on disk, so that a job's memory does not grow with its vectors."""

import io
import pickle
import tempfile
import weakref
from array import array
from collections.abc import Iterable, Sequence
from typing import Any, TypeVar

T = TypeVar("T")
_BYTES_IN_MEMORY = 2**14


class Spool(Sequence[T]):
    """It only grows, gives out copies, and serves one thread at a time. Its file is its own and has no name."""

    def __init__(self, items: Iterable[T] = ()) -> None:
        self._file = tempfile.SpooledTemporaryFile(_BYTES_IN_MEMORY)  # noqa: SIM115
        weakref.finalize(self, self._file.close)
        self._starts = array("Q")
        for item in items:
            self.append(item)

    def append(self, item: T) -> None:
        self._starts.append(self._file.seek(0, io.SEEK_END))
        pickle.dump(item, self._file)

    def __len__(self) -> int:
        return len(self._starts)

    def __getitem__(self, index: int | slice) -> Any:
        if isinstance(index, slice):
            return [self[each] for each in range(len(self))[index]]
        self._file.seek(self._starts[index])
        return pickle.load(self._file)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, list | Spool) and list(self) == list(other)
