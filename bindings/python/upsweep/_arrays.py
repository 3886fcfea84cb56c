"""The steps that treat device arrays and NumPy's alike."""

from __future__ import annotations

import math
import operator
from collections.abc import Callable, Mapping
from typing import Any, SupportsIndex, TypeAlias, TypeVar, cast

import numpy as np
from numpy.lib.array_utils import normalize_axis_index, normalize_axis_tuple
from numpy.typing import ArrayLike, DTypeLike, NDArray

from ._device import Device, check_device, default_device
from ._device_array import DeviceArray as DeviceArray
from ._snippets import Scope, number_name
from ._terms import Operation, Stored, snippet
from ._terms import Shape as Shape

A = TypeVar("A", NDArray[Any], DeviceArray)
Array: TypeAlias = NDArray[Any] | DeviceArray
Axes: TypeAlias = int | tuple[int, ...] | None
Operand: TypeAlias = ArrayLike | DeviceArray


def to_device(x: Operand, device: Device | None = None) -> DeviceArray:
    """Uploads an array, in native byte order. One that is already there is returned as it is."""
    if isinstance(x, DeviceArray) and device in (None, x.device):
        return x
    host = x.numpy() if isinstance(x, DeviceArray) else operand(x)
    array = on_device(device or default_device(), host.shape, host.dtype)
    array.device._open.write(memory(array), memory(host))
    return array


def packed(x: A) -> A:
    """The array contiguous, in native byte order and with bools of 0 or 1. It is seldom copied."""
    if isinstance(x, DeviceArray):
        return x
    if type(x) is not np.ndarray and isinstance(x, np.ma.MaskedArray):
        raise TypeError("a masked array would lose its mask; pass x.compressed() or x.filled()")
    if isinstance(x, list | tuple) and DeviceArray in set(map(type, x)):
        raise TypeError("a list of device arrays would be downloaded; join them with numpy.stack()")
    host = np.asarray(x)
    if host.dtype.hasobject:
        raise TypeError(f"{host.dtype} cannot go to a GPU; convert it to numbers with astype()")
    if host.dtype.kind == "b" and host.view(np.uint8).max(initial=0) > 1:
        host = host.view(np.uint8) != 0
    return np.asarray(
        host, None if host.dtype.isnative else host.dtype.newbyteorder("="), order="C"
    )


def operand(x: Operand) -> Array:
    """As packed(), for an argument that may be any sequence or number."""
    return packed(cast(NDArray[Any], x))


def vector(name: str, x: A) -> A:
    x = packed(x)
    if x.ndim != 1:
        raise ValueError(f"{name} has shape {x.shape}; it must have one dimension")
    return x


def memory(x: Array) -> Any:
    """A packed array as _core takes it."""
    return x._memory() if isinstance(x, DeviceArray) else x.reshape(-1).view(np.uint8)


def device_of(*arrays: object) -> Device:
    device = None
    for x in arrays:
        if isinstance(x, DeviceArray):
            if device is not None and x._device is not device:
                raise ValueError("the arrays are on different devices; move one with to_device()")
            device = x._device
    return device or default_device()


def call(
    primitive: str,
    descriptor: dict[str, object],
    inputs: Mapping[str, Array | None],
    outputs: Mapping[str, Array | None],
    **args: object,
) -> int:
    """Runs any primitive on packed arrays, and returns its output count if it has one.

    Every name is that of the primitive's C++ table, which also checks the call. A struct is a dict,
    an enum is a string, and None leaves a field or an array out. The descriptor's `wgsl` may be a
    Scope.
    """
    device = device_of(*inputs.values(), *outputs.values())
    read = {name: memory(x) for name, x in inputs.items() if x is not None}
    written = {name: memory(x) for name, x in outputs.items() if x is not None}
    if isinstance(scope := descriptor.get("wgsl"), Scope):
        descriptor, read = descriptor | {"wgsl": scope.fields}, read | scope.arrays
    return device._open.call(primitive, descriptor, args, read, written)


def room(x: Array, itemsize: int = 0) -> int:
    """How many elements of `x` one binding holds, if each takes a word and `itemsize` bytes."""
    return device_of(x)._open.chunk_length(max(x.dtype.itemsize, itemsize, 4))


def on_device(device: Device, shape: Shape, dtype: DTypeLike) -> DeviceArray:
    """Zeros."""
    check_device(device)
    size, dtype = math.prod(shape), np.dtype(dtype)
    return DeviceArray(
        device, Stored(dtype, device._open.allocate(size * dtype.itemsize), size), shape
    )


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
        storage = x.device._open.first(memory(x), count * row_size(x))
        return DeviceArray(x.device, Stored(x.dtype, storage, math.prod(shape)), shape)
    x.resize(shape, refcheck=False)
    return x


def viewed(x: A, shape: Shape, dtype: DTypeLike) -> A:
    """The same bytes as another array."""
    if isinstance(x, DeviceArray):
        return x._retyped(shape, np.dtype(dtype))
    return x.reshape(-1).view(np.uint8).view(dtype).reshape(shape)


def converted(x: A, dtype: DTypeLike) -> A:
    """Integers as another integer type."""
    if x.dtype.itemsize == np.dtype(dtype).itemsize and not is_pending(x):
        return viewed(x, x.shape, dtype)
    result: A = x.astype(dtype)
    return result


def is_pending(x: Array) -> bool:
    """Whether the array is an expression that has not been computed."""
    return isinstance(x, DeviceArray) and isinstance(x._term, Operation)


def fused(
    x: DeviceArray, dtype: DTypeLike, input: DeviceArray | None = None
) -> tuple[DeviceArray, str, Scope] | None:
    """How a kernel of one input can compute a pending x.astype(dtype) itself, if it can.

    Returns that input, which is one of the expression's arrays unless it is given, and the snippet.
    """
    if not is_pending(x) or x.size > room(x, 8):
        return None
    given = None if input is None else input._contiguous()
    body, inputs, scope = snippet(x.astype(dtype)._term, most_inputs=1, x=given)
    return next(((DeviceArray(x.device, read, x.shape), body, scope) for read in inputs), None)


def row_size(x: Array) -> int:
    """The bytes of x[0]."""
    if x.ndim == 0:
        raise ValueError("the array must have at least one dimension")
    return math.prod(x.shape[1:]) * x.dtype.itemsize


def type_name(x: Array) -> str:
    """The library's name for the type of the elements."""
    return number_name(x.dtype)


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
    if isinstance(x, DeviceArray) and x.dtype.itemsize == 8:
        x = np.minimum(x.astype(np.uint64), 2**32 - 1)
    return converted(x, np.uint32)


def cuts(offsets: Operand, length: int) -> Array:
    """Offsets into `length` elements, as uint32. A DeviceArray is read back once, to be checked."""
    x = operand(offsets)
    if x.ndim != 1 or x.size == 0:
        raise ValueError(f"offsets have shape {x.shape}; they must be a vector that starts at 0")
    if not isinstance(x, DeviceArray):
        return positions("offsets", x)
    x = x.copy()
    if length not in x._as_offsets:
        words, host = positions("offsets", x), x.numpy()
        if host[0] != 0 or host[-1] != length or (host[1:] < host[:-1]).any():
            raise ValueError(f"offsets are {host}; they must rise from 0 to the length, {length}")
        x._as_offsets[length] = words
    return cast(Array, x._as_offsets[length])


def moved_axis(x: A, source: int | range, destination: int | range) -> A:
    view: A = np.moveaxis(cast(Any, x), source, destination)
    return view


def along(x: A, axis: int | None) -> A:
    """The packed array with `axis` last, or flat if that is None."""
    x = packed(x)
    if axis is None:
        return x.reshape(-1)
    if normalize_axis_index(axis, x.ndim) == x.ndim - 1:
        return x
    return packed(moved_axis(x, axis, -1))


def axes_of(x: Array, axis: Axes) -> tuple[int, ...]:
    """The axes that a reduction takes away, in order."""
    return tuple(range(x.ndim) if axis is None else sorted(normalize_axis_tuple(axis, x.ndim)))


def over(x: A, axes: tuple[int, ...]) -> A:
    """The packed array, with the axes of axes_of() joined into its last."""
    kept: list[int] = [k for k in range(x.ndim) if k not in axes]
    shape = (*(x.shape[k] for k in kept), math.prod(x.shape[k] for k in axes))
    return packed((x if kept == [*range(len(kept))] else x.transpose(*kept, *axes)).reshape(shape))


def back(x: A, axis: int | None) -> A:
    """Moves the last axis to where along() took it from."""
    return x if axis is None or axis in (-1, x.ndim - 1) else moved_axis(x, -1, axis)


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
