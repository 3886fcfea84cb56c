"""Scans, reductions and sorts as WGSL, for kernels of the user's own."""

from typing import NamedTuple

import numpy as np
from numpy.typing import DTypeLike

from ._device import Device, default_device
from ._scans import Monoid, Op
from ._snippets import number_name
from ._sorts import Bits


class WorkgroupScan(NamedTuple):
    """Declares NAME_scan(value) and NAME_reduce(value). A Monoid's type replaces `dtype`."""

    name: str
    dtype: DTypeLike = np.uint32
    op: Op = "add"
    declarations: str = ""  # What a Monoid uses.

    def _descriptor(self) -> dict[str, object]:
        fields: dict[str, object] = {"name": self.name, "declarations": self.declarations}
        if not isinstance(self.op, Monoid):
            return fields | {"type": number_name(np.dtype(self.dtype)), "op": self.op}
        monoid = self.op._asdict()
        if monoid.pop("uniforms"):
            raise ValueError("a workgroup's monoid takes no uniforms; declare them in your shader")
        return fields | {"monoid": monoid}


class WorkgroupSort(NamedTuple):
    """Declares NAME_sort(keys, count) and NAME_sort_keys, of `items` keys from each thread."""

    name: str
    dtype: DTypeLike = np.uint32
    items: int = 4
    descending: bool = False
    bits: Bits = None

    def _descriptor(self) -> dict[str, object]:
        return {
            "name": self.name,
            "key": number_name(np.dtype(self.dtype)),
            "items": self.items,
            "order": "descending" if self.descending else "ascending",
            "bits": self.bits and dict(zip(("begin", "end"), self.bits, strict=True)),
        }


def workgroup(
    threads: int, *parts: WorkgroupScan | WorkgroupSort, device: Device | None = None
) -> str:
    """WGSL that declares the parts for workgroups of `threads`, to put before a shader."""
    scans = [part._descriptor() for part in parts if isinstance(part, WorkgroupScan)]
    sorts = [part._descriptor() for part in parts if isinstance(part, WorkgroupSort)]
    if len(scans) + len(sorts) != len(parts):
        raise TypeError("each part must be a WorkgroupScan or a WorkgroupSort")
    descriptor = {"threads": threads, "scans": scans, "sorts": sorts}
    return (device or default_device())._open.workgroup(descriptor)
