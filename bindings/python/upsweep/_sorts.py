"""Sorts and top-k. All are stable, and -0 equals +0. A sort puts NaN last, descending too."""

import math
import operator
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import DTypeLike

from ._arrays import (
    A,
    Array,
    DeviceArray,
    Operand,
    along,
    back,
    beside,
    by_rows,
    call,
    converted,
    cuts,
    device_of,
    in_byte_order_of,
    moved_beside,
    on_device,
    operand,
    packed,
    room,
    row_length,
    type_name,
    vector,
    viewed,
    whole,
)

Bits = tuple[int, int] | None

# More indices than this widen faster on the device, which pays for the extra dispatch.
_MOST_WIDENED_ON_HOST = 2**21


@dataclass(frozen=True)
class Sorter:
    descending: bool = False
    bits: Bits = None
    offsets: Array | None = None

    def run(
        self,
        keys: Array,
        *,
        out: Array | None = None,
        indices: Array | None = None,
        values: Array | None = None,
        values_out: Array | None = None,
    ) -> None:
        """Sorts each segment, or else along the last axis. The outputs say what is wanted."""
        descriptor = {
            "key": type_name(keys),
            "value": 0 if values is None else _value_size(keys, values),
            "output": "keys"
            if indices is None
            else "indices"
            if out is None
            else "keys-and-indices",
            "order": "descending" if self.descending else "ascending",
            "nan_last": True,
        }
        inputs = {"keys": keys, "values": values, "segments.offsets": self.offsets}
        outputs = {"output_keys": out, "output_values": values_out, "output_indices": indices}
        bits = None
        if self.bits is not None:
            begin, end = self.bits
            bits = {"begin": whole("bits[0]", begin), "end": whole("bits[1]", end)}
        if self.offsets is None and row_length(keys) == 0:
            call("sort", descriptor, inputs, outputs, bits=bits)
        else:
            rows = {"row_length": row_length(keys)}
            call("segmented_sort", descriptor, inputs, outputs, bits=bits, segments=rows)

    def keys(self, keys: A) -> tuple[A]:
        out = beside(keys, keys.shape, keys.dtype)
        self.run(keys, out=out)
        return (out,)

    def pairs(self, keys: A, values: Array) -> tuple[A, A]:
        out, moved = beside(keys, keys.shape, keys.dtype), beside(keys, values.shape, values.dtype)
        self.run(keys, out=out, values=values, values_out=moved)
        return out, moved

    def order(self, keys: A, dtype: DTypeLike) -> tuple[A]:
        device, row = device_of(keys), row_length(keys)
        there = isinstance(keys, DeviceArray) or _MOST_WIDENED_ON_HOST < keys.size <= room(keys, 8)
        order: Any = on_device(device, keys.shape, "u4") if there else np.empty(keys.shape, "u4")
        self.run(keys, indices=order)
        if row != 0:
            order = order % row  # They count from the start of the whole array.
        return (moved_beside(keys, converted(order, dtype)),)


def _value_size(keys: Array, values: Array) -> int:
    return math.prod(values.shape[keys.ndim :]) * values.dtype.itemsize


def to_keys(x: A, descending: bool = False) -> A:
    """Numbers as they are, and times as integers that put NaT, the least int64, last."""
    if x.dtype.kind not in "mM":
        return x
    return x.view(np.int64) if descending else x.view(np.int64) - 1


def from_keys(keys: A, dtype: np.dtype[Any], descending: bool = False) -> A:
    if dtype.kind not in "mM":
        return keys
    return (keys if descending else keys + 1).view(dtype)


def _sortable(x: A, descending: bool, bits: Bits) -> A:
    if bits is not None and x.dtype.kind in "mM":
        raise TypeError(f"bits does not apply to {x.dtype}; sort x.view(numpy.int64)")
    return to_keys(x, descending)


def _check_options(kind: Any, order: None, stable: bool | None) -> None:
    """Every kind that NumPy takes is served by the stable sort."""
    if order is not None:
        raise TypeError("records cannot be sorted; sort by their fields, with lexsort()")
    if kind is not None or stable is not None:
        np.sort(np.empty(0), kind=kind, stable=stable)


def sort(
    x: A,
    axis: int | None = -1,
    kind: str | None = None,
    order: None = None,
    *,
    stable: bool | None = None,
    descending: bool = False,
    bits: Bits = None,
) -> A:
    """As numpy.sort, and always stable. `bits` is a range [begin, end) of the key to compare."""
    _check_options(kind, order, stable)
    rows = along(x, axis)
    (keys,) = by_rows(Sorter(descending, bits).keys, _sortable(rows, descending, bits))
    return in_byte_order_of(x, back(from_keys(keys, rows.dtype, descending), axis))


def argsort(
    x: A,
    axis: int | None = -1,
    kind: str | None = None,
    order: None = None,
    *,
    stable: bool | None = None,
    descending: bool = False,
    bits: Bits = None,
    dtype: DTypeLike = np.intp,
) -> A:
    """As numpy.argsort, and always stable. A 32-bit `dtype` saves widening the indices."""
    _check_options(kind, order, stable)
    if np.dtype(dtype) not in (np.int32, np.uint32, np.int64, np.uint64):
        raise TypeError(f"dtype is {np.dtype(dtype)}; indices are integers of 32 or 64 bits")
    x = packed(x)
    keys = _sortable(along(x.reshape(1) if x.ndim == 0 else x, axis), descending, bits)
    return back(by_rows(lambda rows: Sorter(descending, bits).order(rows, dtype), keys)[0], axis)


def sort_pairs(
    keys: A, values: Operand, *, descending: bool = False, bits: Bits = None
) -> tuple[A, A]:
    """The keys sorted along their last axis, and the values in the same order.

    A value has 1, 2 or any multiple of 4 bytes, and may be an array itself: `values.shape` starts
    with `keys.shape`.
    """
    keys = along(keys, -1)
    moved: Any = operand(values)
    if moved.shape[: keys.ndim] != keys.shape:
        raise ValueError(f"keys have shape {keys.shape}, but values have shape {moved.shape}")
    pairs, size = Sorter(descending, bits).pairs, _value_size(keys, moved)
    if size % 4 != 0 and size > 2:
        raise TypeError(f"a value has {size} bytes; pad it to a multiple of 4")
    numbers = _sortable(keys, descending, bits)
    if size % 4 == 0:
        out, values_out = by_rows(pairs, numbers, moved, itemsize=size)
    else:  # The sort moves only whole words.
        words = converted(viewed(moved, keys.shape, f"u{size}"), np.uint32)
        out, values_out = by_rows(pairs, numbers, words)
        values_out = viewed(converted(values_out, f"u{size}"), moved.shape, moved.dtype)
    return from_keys(out, keys.dtype, descending), values_out


def segmented_sort(x: A, offsets: Operand, *, descending: bool = False, bits: Bits = None) -> A:
    """Sorts each x[offsets[s]:offsets[s + 1]]."""
    x = vector("x", x)
    return Sorter(descending, bits, cuts(offsets, x.size)).keys(x)[0]


def top_k(x: A, k: int, *, largest: bool = True, axis: int = -1) -> tuple[A, A]:
    """The k largest or smallest along an axis, best first, and their uint32 indices.

    Ties go to the lowest index. NaN is greatest, so it comes first among the largest.
    """
    x = along(x, operator.index(axis))
    k, descriptor = whole("k", k, x.shape[-1]), {"key": type_name(x), "largest": largest}

    def of_rows(rows: A) -> tuple[A, A]:
        shape = (*rows.shape[:-1], k)
        best, indices = beside(rows, shape, rows.dtype), beside(rows, shape, np.uint32)
        if best.size != 0:
            outputs = {"output_keys": best, "output_indices": indices}
            call("top_k", descriptor, {"keys": rows}, outputs, k=k, row_length=row_length(rows))
        return best, indices

    best, indices = by_rows(of_rows, x)
    return back(best, axis), back(indices, axis)
