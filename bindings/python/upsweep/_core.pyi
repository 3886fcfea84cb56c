"""The C++ convenience layer, on bytes. Types are named as the library names them: "f32"."""

from collections.abc import Callable
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

version: str
max_count: int
max_bins: int
persistent_bytes: int

class Storage:
    def part(self, offset: int, size: int, /) -> Storage: ...

_Memory: TypeAlias = Storage | NDArray[np.uint8]
_Adapter: TypeAlias = tuple[str, str, str, str, bool, bool]

_Range: TypeAlias = tuple[int, int, int]  # A buffer's number, an offset and a size.
# A label, a kernel, its bindings, its workgroups, and the indirect arguments that replace those.
_Dispatch: TypeAlias = tuple[str, int, list[_Range], tuple[int, int], _Range | None]

def adapters() -> list[_Adapter]: ...
def wgsl_size(type: str, /) -> int: ...
def benchmark(
    function: Callable[[], object], warm_up_seconds: float, busy_seconds: float, kernels: bool, /
) -> list[tuple[str, float, list[tuple[str, float]]]]: ...

class Device:
    def __init__(
        self, adapter: str, subgroups: bool, default_limits: bool, profile: bytes, path: str, /
    ) -> None: ...
    def adapter(self) -> _Adapter: ...
    def chunk_length(self, itemsize: int, /) -> int: ...
    def wait(self) -> None: ...
    def trim(self) -> None: ...
    def workgroup(self, descriptor: dict[str, object], /) -> str: ...
    def allocate(self, size: int, /) -> Storage: ...
    def first(self, x: Storage, size: int, /) -> Storage: ...
    def write(self, to: Storage, x: _Memory, /) -> None: ...
    def read(self, x: Storage, to: _Memory, /) -> None: ...
    def call(
        self,
        primitive: str,
        descriptor: dict[str, object],
        args: dict[str, object],
        inputs: dict[str, _Memory],
        outputs: dict[str, _Memory],
        /,
    ) -> int: ...

class Planner:
    def __init__(
        self,
        subgroups: bool,
        threads: int,
        workgroup_bytes: int,
        groups: int,
        storage_buffers: int,
        binding_bytes: int,
        name: str,
        vendor_id: int,
        software: bool,
        /,
    ) -> None: ...
    def plan(
        self,
        primitive: str,
        descriptor: dict[str, object],
        args: dict[str, object],
        arrays: dict[str, tuple[int, int, int, NDArray[np.uint8] | None]],
        buffers: list[tuple[int, int]],
        /,
    ) -> tuple[bytes, list[int], list[_Dispatch], int | None]:
        """The parameters, the scratch's sizes, the dispatches, and the count if it is known."""
    def kernel(self, kernel: int, /) -> tuple[str, str, list[str]]: ...
    def workgroup(self, descriptor: dict[str, object], /) -> str: ...
    def explain(self, kernel: int, message: str, /) -> str: ...
