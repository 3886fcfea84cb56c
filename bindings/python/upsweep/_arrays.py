"""Device arrays, and the steps that treat them and NumPy's alike."""

from __future__ import annotations

import math
import operator
from collections.abc import Callable, Mapping
from typing import Any, NoReturn, SupportsIndex, TypeAlias, TypeVar, cast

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
        self._as_offsets: dict[int, Array] = {}  # By the length that they were checked for.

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

    def __bool__(self) -> bool:
        if self.size != 1:
            raise ValueError(f"an array of {self.size} elements is neither true nor false")
        return bool(self.numpy())

    def __eq__(self, other: object) -> NoReturn:
        raise TypeError(
            "a DeviceArray has no == or !=; compare x.numpy(), or select() by a WGSL predicate"
        )

    __hash__ = object.__hash__

    def reshape(self, shape: int | Shape) -> DeviceArray:
        """The same memory in another shape. One length may be -1."""
        resolved = np.broadcast_to(False, self.size).reshape(shape).shape
        return viewed(self, resolved, self.dtype)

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
    """The array contiguous, in native byte order and with bools of 0 or 1. It is seldom copied."""
    if isinstance(x, DeviceArray):
        return x
    if isinstance(x, np.ma.MaskedArray):
        raise TypeError("a masked array would lose its mask; pass x.compressed() or x.filled()")
    host = np.asarray(x)
    if host.dtype.hasobject:
        raise TypeError(f"{host.dtype} cannot go to a GPU; convert it to numbers with astype()")
    if host.dtype.kind == "b" and host.view(np.uint8).max(initial=0) > 1:
        host = host.view(np.uint8) != 0
    return np.asarray(host, host.dtype.newbyteorder("="), order="C")


def operand(x: Operand) -> Array:
    return x if isinstance(x, DeviceArray) else packed(np.asanyarray(x))


def vector(name: str, x: A) -> A:
    x = packed(x)
    if x.ndim != 1:
        raise ValueError(f"{name} has shape {x.shape}; it must have one dimension")
    return x


def memory(x: Array) -> _core._Memory:
    """A packed array as _core takes it."""
    return x._storage if isinstance(x, DeviceArray) else x.reshape(-1).view(np.uint8)


def device_of(*arrays: Array | None) -> Device:
    devices = {x.device for x in arrays if isinstance(x, DeviceArray)}
    if len(devices) > 1:
        raise ValueError("the arrays are on different devices; move one with to_device()")
    return devices.pop() if devices else default_device()


def call(
    primitive: str,
    descriptor: dict[str, object],
    inputs: Mapping[str, Array | None],
    outputs: Mapping[str, Array | None],
    **args: object,
) -> int:
    """Runs any primitive on packed arrays, and returns its output count if it has one.

    Every name is that of the primitive's C++ table, which also checks the call. A struct is a dict,
    an enum is a string, and None leaves a field or an array out.
    """
    device = device_of(*inputs.values(), *outputs.values())
    read = {name: memory(x) for name, x in inputs.items() if x is not None}
    written = {name: memory(x) for name, x in outputs.items() if x is not None}
    return device._open.call(primitive, descriptor, args, read, written)


def room(x: Array, itemsize: int = 0) -> int:
    """How many elements of `x` one binding holds, if each takes a word and `itemsize` bytes."""
    return device_of(x)._open.chunk_length(max(x.dtype.itemsize, itemsize, 4))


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
    """x[:count] of a result that nothing else refers to. It lets go of the unused memory."""
    shape = (count, *x.shape[1:])
    if isinstance(x, DeviceArray):
        storage = x.device._open.first(x._storage, count * row_size(x))
        return DeviceArray(x.device, storage, shape, x.dtype)
    x.resize(shape, refcheck=False)
    return x


def viewed(x: A, shape: Shape, dtype: DTypeLike) -> A:
    """The same bytes as another array."""
    if isinstance(x, DeviceArray):
        return DeviceArray(x.device, x._storage, shape, np.dtype(dtype))
    return x.reshape(-1).view(np.uint8).view(dtype).reshape(shape)


def converted(x: A, dtype: DTypeLike) -> A:
    """Integers as another integer type. Only unsigned ones may widen to 64 bits.

    On the device, a 64-bit one that is no uint32 becomes 2^32 - 1.
    """
    old, new = x.dtype.itemsize, np.dtype(dtype).itemsize
    if old == new:
        return viewed(x, x.shape, dtype)
    if not isinstance(x, DeviceArray):
        return x.astype(dtype)
    word = "select(x.x, ~0u, x.y != 0u)" if old == 8 else "u32(x)"
    descriptor: dict[str, object] = {
        "inputs": [{"name": "x", "type": type_name(x)}],
        "type": f"u{8 * new}",
        "body": f"return vec2u({word}, 0u);" if new == 8 else f"return {word};",
    }
    out = on_device(x.device, x.shape, dtype)
    call("transform", descriptor, {"inputs[0]": x}, {"output": out})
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
    """Indices of any integer type, as uint32.

    One that does not fit is refused on the host. On the device it becomes an index past any array.
    """
    x = cast(NDArray[Any], operand(given))
    if x.size != 0 and x.dtype.kind not in "ui":
        raise TypeError(f"{name} are {x.dtype}; they must be integers")
    if isinstance(x, np.ndarray) and x.size != 0 and x.dtype != np.uint32:
        whole(f"the least of {name}", x.min())
        whole(f"the greatest of {name}", x.max())
    return converted(x, np.uint32)


def cuts(offsets: Operand, length: int) -> Array:
    """Offsets into `length` elements, as uint32. A DeviceArray is read back once, to be checked."""
    x = operand(offsets)
    if x.ndim != 1 or x.size == 0:
        raise ValueError(f"offsets have shape {x.shape}; they must be a vector that starts at 0")
    if not isinstance(x, DeviceArray):
        return positions("offsets", x)
    if length not in x._as_offsets:
        words, host = positions("offsets", x), x.numpy()
        if host[0] != 0 or host[-1] != length or (host[1:] < host[:-1]).any():
            raise ValueError(f"offsets are {host}; they must rise from 0 to the length, {length}")
        x._as_offsets[length] = words
    return x._as_offsets[length]


def along(x: A, axis: int | None) -> A:
    """The packed array, flat if `axis` is None."""
    x = packed(x)
    if axis is None:
        return x.reshape(-1)
    if x.ndim == 0 or operator.index(axis) not in (-1, x.ndim - 1):
        raise ValueError(
            f"axis is {axis} of shape {x.shape}; it must be None or the last: see numpy.moveaxis"
        )
    return x


def row_length(x: Array) -> int:
    """The length of the last axis, or 0 if there is at most one row."""
    return 0 if x.size in (0, x.shape[-1]) else whole("a row's length", x.shape[-1])


def by_rows(
    function: Callable[..., tuple[A, ...]], x: A, *others: Array, itemsize: int = 0
) -> tuple[A, ...]:
    """function(x, *others), for a function of each row alone, whose widest element has `itemsize`.

    A NumPy array that is too large for one binding is taken a block of rows at a time.
    """
    if isinstance(x, DeviceArray) or row_length(x) == 0 or x.size <= room(x, itemsize):
        return function(x, *others)
    rows, step = x.size // x.shape[-1], max(room(x, itemsize) // x.shape[-1], 1)
    tables = [np.asarray(a).reshape(rows, *a.shape[x.ndim - 1 :]) for a in (x, *others)]
    blocks = [function(*(t[at : at + step] for t in tables)) for at in range(0, rows, step)]
    results = (np.concatenate(parts) for parts in zip(*blocks, strict=True))
    return tuple(result.reshape(*x.shape[:-1], *result.shape[1:]) for result in results)


def in_byte_order_of(x: A, result: A) -> A:
    if isinstance(x, np.ndarray) and isinstance(result, np.ndarray):
        return result.astype(x.dtype, copy=False)
    return result
