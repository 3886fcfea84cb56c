"""Device arrays, and the steps that treat them and NumPy's alike."""

from __future__ import annotations

import math
import operator
from typing import Any, SupportsIndex, TypeAlias, TypeVar, cast

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from . import _core
from ._device import Device, default_device

Shape: TypeAlias = tuple[int, ...]


class DeviceArray:
    """An immutable array in GPU memory, made by `to_device` or by a call on another."""

    def __init__(
        self, device: Device, storage: _core.Storage, shape: Shape, dtype: np.dtype[Any]
    ) -> None:
        self._device, self._storage, self._shape, self._dtype = device, storage, shape, dtype

    @property
    def device(self) -> Device:
        return self._device

    @property
    def shape(self) -> Shape:
        return self._shape

    @property
    def dtype(self) -> np.dtype[Any]:
        return self._dtype

    @property
    def ndim(self) -> int:
        return len(self.shape)

    @property
    def size(self) -> int:
        return math.prod(self.shape)

    def __len__(self) -> int:
        if not self.shape:
            raise TypeError("an array of no dimensions has no length")
        return self.shape[0]

    def reshape(self, shape: int | Shape) -> DeviceArray:
        """The same memory in another shape. One length may be -1."""
        resolved = np.broadcast_to(False, self.size).reshape(shape).shape
        return DeviceArray(self.device, self._storage, resolved, self.dtype)

    def numpy(self) -> NDArray[Any]:
        """Waits for the elements, and copies them to the host."""
        out = np.empty(self.shape, self.dtype)
        self.device._open.read(self._storage, memory(out))
        return out

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        if copy is False:
            raise ValueError("a DeviceArray reaches the host only by a copy")
        return np.asarray(self.numpy(), dtype)

    def __repr__(self) -> str:
        return f"DeviceArray(shape={self.shape}, dtype={self.dtype}, device={self.device})"


A = TypeVar("A", NDArray[Any], DeviceArray)
Array: TypeAlias = NDArray[Any] | DeviceArray
Operand: TypeAlias = ArrayLike | DeviceArray


def to_device(x: Operand, device: Device | None = None) -> DeviceArray:
    """Uploads an array, in native byte order. One that is already there is returned as it is."""
    if isinstance(x, DeviceArray) and device in (None, x.device):
        return x
    host = packed(np.asanyarray(x))
    array = on_device(device or default_device(), host.shape, host.dtype)
    array.device._open.write(array._storage, memory(host))
    return array


def packed(x: A) -> A:
    """The array contiguous and in native byte order. It is copied only if it was not."""
    if isinstance(x, DeviceArray):
        return x
    if isinstance(x, np.ma.MaskedArray):
        raise TypeError("a masked array would lose its mask; pass x.compressed() or x.filled()")
    host = np.asarray(x)
    if host.dtype.hasobject:
        raise TypeError(f"{host.dtype} cannot go to a GPU; convert it to numbers with astype()")
    return np.asarray(host, host.dtype.newbyteorder("="), order="C")


def operand(x: Operand) -> Array:
    return x if isinstance(x, DeviceArray) else packed(np.asanyarray(x))


def vector(name: str, x: A) -> A:
    x = packed(x)
    if x.ndim != 1:
        raise ValueError(f"{name} has shape {x.shape}; it must have one dimension")
    return x


def memory(x: Array | None) -> _core._Memory:
    """A packed array as _core takes it."""
    if isinstance(x, DeviceArray):
        return x._storage
    return None if x is None else x.reshape(-1).view(np.uint8)


def device_of(*arrays: Array | None) -> Device:
    devices = {x.device for x in arrays if isinstance(x, DeviceArray)}
    if len(devices) > 1:
        raise ValueError("the arrays are on different devices; move one with to_device()")
    return devices.pop() if devices else default_device()


def core(*arrays: Array | None) -> _core.Device:
    return device_of(*arrays)._open


def on_device(device: Device, shape: Shape, dtype: DTypeLike) -> DeviceArray:
    """Zeros."""
    storage = device._open.allocate(math.prod(shape) * np.dtype(dtype).itemsize)
    return DeviceArray(device, storage, shape, np.dtype(dtype))


def beside(x: A, shape: Shape, dtype: DTypeLike) -> A:
    """Zeros, where `x` is."""
    if isinstance(x, DeviceArray):
        return on_device(x.device, shape, dtype)
    return np.zeros(shape, dtype)


def moved_beside(x: A, result: Array) -> A:
    """`result`, where `x` is."""
    if isinstance(x, DeviceArray):
        return to_device(result, x.device)
    return np.asarray(result)


def first(x: A, count: int) -> A:
    """x[:count]"""
    if isinstance(x, DeviceArray):
        storage = x._storage.first(count * row_size(x))
        return DeviceArray(x.device, storage, (count, *x.shape[1:]), x.dtype)
    return x[:count]


def resized(x: A, dtype: DTypeLike) -> A:
    """Each element's bits, cut off or extended with zeros to the size of `dtype`."""
    old, new = x.dtype.itemsize, np.dtype(dtype).itemsize
    if not isinstance(x, DeviceArray):
        return x.view(f"u{old}").astype(f"u{new}", copy=False).view(dtype)
    if old == new:
        return DeviceArray(x.device, x._storage, x.shape, np.dtype(dtype))
    out = on_device(x.device, x.shape, dtype)
    core(x).resize(x._storage, old, out._storage, new)
    return out


def row_size(x: Array) -> int:
    """The bytes of x[0]."""
    if x.ndim == 0:
        raise ValueError("the array must have at least one dimension")
    return math.prod(x.shape[1:]) * x.dtype.itemsize


def type_name(x: Array) -> str:
    """The library's name for the type of the elements."""
    if x.dtype.kind not in "buif" or x.dtype.itemsize > 8:
        raise TypeError(
            f"WebGPU cannot compute with {x.dtype}; "
            "convert it to integers or floats of at most 64 bits with astype()"
        )
    return f"{x.dtype.kind.replace('b', 'u')}{x.dtype.itemsize * 8}"


def whole(name: str, number: SupportsIndex, most: int = 2**32 - 1) -> int:
    value = operator.index(number)
    if not 0 <= value <= most:
        raise ValueError(f"{name} is {value}; it must be from 0 to {most}")
    return value


def positions(name: str, given: Operand) -> Array:
    """Indices or offsets of any integer type, as uint32. Those on the host are checked to fit."""
    x = cast(NDArray[Any], operand(given))
    if x.size != 0 and x.dtype.kind not in "ui":
        raise TypeError(f"{name} are {x.dtype}; they must be integers")
    if isinstance(x, np.ndarray) and x.size != 0 and x.dtype != np.uint32:
        whole(f"the least of {name}", x.min())
        whole(f"the greatest of {name}", x.max())
    return resized(x, np.uint32)


def cuts(offsets: Operand) -> Array:
    x = positions("offsets", offsets)
    if x.ndim != 1 or x.size == 0:
        raise ValueError(f"offsets have shape {x.shape}; they must be a vector that starts at 0")
    return x


def along(x: A, axis: int | None) -> tuple[A, int]:
    """The array, flat if `axis` is None, and the length of its rows, or 0 if it is just one."""
    x = packed(x)
    if axis is None:
        return x.reshape(-1), 0
    if x.ndim == 0 or axis not in (-1, x.ndim - 1):
        raise ValueError(
            f"axis is {axis} of shape {x.shape}; it must be None or the last: see numpy.moveaxis"
        )
    return x, 0 if x.size in (0, x.shape[-1]) else whole("a row's length", x.shape[-1])


def in_byte_order_of(x: A, result: A) -> A:
    if isinstance(x, np.ndarray) and isinstance(result, np.ndarray):
        return result.astype(x.dtype, copy=False)
    return result
