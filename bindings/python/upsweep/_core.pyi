"""The C++ convenience layer, on bytes. Types are named as the library names them: "f32"."""

import enum
from collections.abc import Callable, Sequence
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

version: str
max_count: int
max_bins: int

class Storage:
    def first(self, size: int, /) -> Storage: ...

_Memory: TypeAlias = Storage | NDArray[np.uint8] | None
_Adapter: TypeAlias = tuple[str, str, str, str, bool, bool]
# A type, an operator, a monoid's (type, identity, combine), and a transform's (input, body).
_Fold: TypeAlias = tuple[str, enum.Enum, tuple[str, str, str], tuple[str, str]]
# A count, a low and a high end, and edges that replace all three.
_Bins: TypeAlias = tuple[int, float, float, Sequence[float]]

def adapters() -> list[_Adapter]: ...
def benchmark(
    function: Callable[[], object], warm_up_seconds: float, busy_seconds: float, kernels: bool, /
) -> list[tuple[str, float, list[tuple[str, float]]]]: ...

class Device:
    Op: type[enum.Enum]
    def __init__(
        self, adapter: str, subgroups: bool, default_limits: bool, profile: str, /
    ) -> None: ...
    @staticmethod
    def wgsl_size(type: str, /) -> int: ...
    def adapter(self) -> _Adapter: ...
    def max_bytes(self) -> int: ...
    def wait(self) -> None: ...
    def trim(self) -> None: ...
    def allocate(self, size: int, /) -> Storage: ...
    def write(self, to: Storage, x: _Memory, /) -> None: ...
    def read(self, x: Storage, to: _Memory, /) -> None: ...
    def resize(self, x: Storage, itemsize: int, to: Storage, to_itemsize: int, /) -> None: ...
    def scan(
        self, fold: _Fold, exclusive: bool, initial: _Memory, x: _Memory, out: _Memory, /
    ) -> None: ...
    def reduce(self, fold: _Fold, initial: _Memory, x: _Memory, out: _Memory, /) -> None: ...
    def segmented_scan(
        self, fold: _Fold, exclusive: bool, offsets: _Memory, row: int, x: _Memory, out: _Memory, /
    ) -> None: ...
    def segmented_reduce(
        self, fold: _Fold, offsets: _Memory, row: int, x: _Memory, out: _Memory, /
    ) -> None: ...
    def sort(
        self,
        key: str,
        value_size: int,
        descending: bool,
        bits: tuple[int, int] | None,
        offsets: _Memory,
        row: int,
        keys: _Memory,
        values: _Memory,
        keys_out: _Memory,
        values_out: _Memory,
        indices: _Memory,
        /,
    ) -> None: ...
    def histogram(self, type: str, bins: _Bins, x: _Memory, out: _Memory, /) -> None: ...
    def multisplit(
        self, key: str, bins: _Bins, x: _Memory, out: _Memory, indices: _Memory, offsets: _Memory, /
    ) -> None: ...
    def select(
        self,
        type: str,
        element: str,
        predicate: str,
        partition: bool,
        x: _Memory,
        flags: _Memory,
        out: _Memory,
        indices: _Memory,
        /,
    ) -> int: ...
    def unique(self, key: str, x: _Memory, firsts: _Memory, starts: _Memory, /) -> int: ...
    def run_length(self, key: str, x: _Memory, firsts: _Memory, lengths: _Memory, /) -> int: ...
    def reduce_by_key(
        self, key: str, fold: _Fold, x: _Memory, values: _Memory, firsts: _Memory, out: _Memory, /
    ) -> int: ...
    def gather(self, size: int, x: _Memory, indices: _Memory, out: _Memory, /) -> None: ...
    def scatter(self, size: int, x: _Memory, indices: _Memory, out: _Memory, /) -> None: ...
    def permutation(self, out: _Memory, seed: int, /) -> None: ...
    def shuffle(self, size: int, seed: int, x: _Memory, out: _Memory, /) -> None: ...
    def top_k(
        self,
        key: str,
        largest: bool,
        k: int,
        row: int,
        x: _Memory,
        best: _Memory,
        indices: _Memory,
        /,
    ) -> None: ...
