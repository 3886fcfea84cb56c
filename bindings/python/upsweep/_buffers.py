"""Device arrays in buffers of wgpu-py."""

import math
import operator
from typing import Any

import numpy as np
from numpy.typing import DTypeLike

from ._device import Device
from ._device_array import DeviceArray
from ._terms import Shape, Stored


def _borrow(device: Device, buffer: Any, offset: int, size: int | None) -> Any:
    if not hasattr(device._open, "borrow"):
        raise TypeError("only a device from Device.from_wgpu() can use the buffers of wgpu-py")
    return device._open.borrow(buffer, operator.index(offset), size)


def from_buffer(
    device: Device, buffer: Any, dtype: DTypeLike, shape: int | Shape = -1, *, offset: int = 0
) -> DeviceArray:
    """A view of a wgpu.GPUBuffer with STORAGE usage, from `offset` bytes on. Nothing is copied.

    Each call on it sees the buffer as it is then. One length of -1 takes the rest of the buffer.
    """
    dtype, lengths = np.dtype(dtype), tuple(map(operator.index, np.atleast_1d(shape)))
    if (
        dtype.hasobject
        or dtype.shape
        or not dtype.isnative
        or dtype.kind == "b"
        or dtype.itemsize == 0
    ):
        raise TypeError(f"a buffer cannot be viewed as {dtype}")
    size = None if -1 in lengths else math.prod(lengths) * dtype.itemsize
    storage = _borrow(device, buffer, offset, size)
    count = storage.size // dtype.itemsize
    return DeviceArray(device, Stored(dtype, storage, count, borrowed=True), (count,)).reshape(
        lengths
    )


def copy_to(x: DeviceArray, buffer: Any, offset: int = 0) -> None:
    """Writes the packed elements into a wgpu.GPUBuffer with STORAGE usage, on the GPU."""
    x.copy()._write(_borrow(x.device, buffer, offset, x.nbytes))
