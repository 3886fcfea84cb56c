"""Device arrays in buffers of wgpu-py."""

import math
import operator
from typing import Any

import numpy as np
from numpy.typing import DTypeLike

from ._device import Device, check_device
from ._device_array import DeviceArray
from ._terms import Shape, Stored


def _borrow(device: Device, buffer: Any, offset: int, size: int | None) -> Any:
    check_device(device)
    if not hasattr(device._open, "borrow"):
        raise TypeError("only a device from Device.from_wgpu() can use the buffers of wgpu-py")
    return device._open.borrow(buffer, operator.index(offset), size)


def from_buffer(
    device: Device, buffer: Any, dtype: DTypeLike, shape: int | Shape = -1, *, offset: int = 0
) -> DeviceArray:
    """A view of a wgpu.GPUBuffer with STORAGE usage, from `offset` bytes on. Nothing is copied.

    Each call on it sees the buffer as it is then. One length of -1 takes as much as fits.
    """
    dtype, lengths = np.dtype(dtype), tuple(map(operator.index, np.atleast_1d(shape)))
    is_plain = dtype.isnative and dtype.itemsize != 0 and not dtype.hasobject and not dtype.shape
    if not is_plain or dtype.kind == "b":
        raise TypeError(
            f"a buffer cannot be viewed as {dtype}; use numbers or records in native byte order"
        )
    if min(lengths, default=0) < -1:
        raise ValueError(f"shape is {shape}; the only negative length is -1")
    row = abs(math.prod(lengths))
    storage = _borrow(device, buffer, offset, None if -1 in lengths else row * dtype.itemsize)
    count = row and storage.size // (row * dtype.itemsize) * row
    flat = DeviceArray(device, Stored(dtype, storage, count, borrowed=True), (count,))
    return flat.reshape(lengths)


def copy_to(x: DeviceArray, buffer: Any, offset: int = 0) -> None:
    """Writes the packed elements into a wgpu.GPUBuffer with STORAGE usage, on the GPU."""
    x.copy()._write(_borrow(x.device, buffer, offset, x.nbytes))
