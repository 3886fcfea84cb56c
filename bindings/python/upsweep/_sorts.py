"""Sorts and top-k. All are stable; -0 equals +0, and NaN is greatest."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import DTypeLike

from ._arrays import (
    A,
    Array,
    DeviceArray,
    Operand,
    along,
    beside,
    core,
    cuts,
    device_of,
    in_byte_order_of,
    memory,
    moved_beside,
    on_device,
    operand,
    resized,
    type_name,
    vector,
    whole,
)
from ._moves import gather

Bits = tuple[int, int] | None


@dataclass(frozen=True)
class Sorter:
    descending: bool = False
    bits: Bits = None
    row: int = 0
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
        value_size = 0 if values is None else _value_size(keys, values)
        bits = self.bits and (whole("bits[0]", self.bits[0]), whole("bits[1]", self.bits[1]))
        arrays = (keys, values, out, values_out, indices)
        core(self.offsets, *arrays).sort(
            type_name(keys),
            value_size,
            bool(self.descending),
            bits,
            memory(self.offsets),
            self.row,
            *map(memory, arrays),
        )


def _value_size(keys: Array, values: Array) -> int:
    return int(np.prod(values.shape[keys.ndim :])) * values.dtype.itemsize


def sort(x: A, axis: int | None = -1, *, descending: bool = False, bits: Bits = None) -> A:
    """As numpy.sort. `bits` is a range [begin, end) of the key to compare."""
    keys, row = along(x, axis)
    out = beside(keys, keys.shape, keys.dtype)
    Sorter(descending, bits, row).run(keys, out=out)
    return in_byte_order_of(x, out)


def argsort(
    x: A,
    axis: int | None = -1,
    *,
    descending: bool = False,
    bits: Bits = None,
    dtype: DTypeLike = np.intp,
) -> A:
    """As numpy.argsort with kind="stable". A 32-bit `dtype` saves widening the indices."""
    if np.dtype(dtype) not in (np.int32, np.uint32, np.int64, np.uint64):
        raise TypeError(f"dtype is {np.dtype(dtype)}; indices are integers of 32 or 64 bits")
    keys, row = along(x, axis)
    device = device_of(keys)
    # Indices widen faster on the device, if it has the room.
    fits = isinstance(keys, DeviceArray) or keys.size * 8 <= core(keys).max_bytes()
    order: Array = on_device(device, keys.shape, "u4") if fits else np.empty(keys.shape, "u4")
    sorter = Sorter(descending, bits, row)
    if row == 0:
        sorter.run(keys, indices=order)
    else:
        columns = operand(np.broadcast_to(np.arange(row, dtype="u4"), keys.shape))
        unused = on_device(device, keys.shape, keys.dtype)
        sorter.run(keys, out=unused, values=columns, values_out=order)
    if isinstance(order, DeviceArray):
        return moved_beside(keys, resized(order, dtype))
    return moved_beside(keys, order.astype(dtype))


def sort_pairs(
    keys: A, values: Operand, *, descending: bool = False, bits: Bits = None
) -> tuple[A, A]:
    """The keys sorted along their last axis, and the values in the same order.

    A value has 1, 2 or any multiple of 4 bytes, and may be an array itself: `values.shape` starts
    with `keys.shape`.
    """
    keys, row = along(keys, -1)
    moved: Array = operand(values)
    if moved.shape[: keys.ndim] != keys.shape:
        raise ValueError(f"keys have shape {keys.shape}, but values have shape {moved.shape}")
    sorter = Sorter(descending, bits, row)
    out = beside(keys, keys.shape, keys.dtype)
    if _value_size(keys, moved) % 4 == 0:
        values_out = beside(keys, moved.shape, moved.dtype)
        sorter.run(keys, out=out, values=moved, values_out=values_out)
        return out, values_out
    # The sort moves only whole words.
    order = beside(keys, keys.shape, np.uint32)
    sorter.run(keys, out=out, indices=order)
    flat = moved_beside(keys, moved).reshape((keys.size, *moved.shape[keys.ndim :]))
    return out, gather(flat, order)


def segmented_sort(x: A, offsets: Operand, *, descending: bool = False, bits: Bits = None) -> A:
    """Sorts each x[offsets[s]:offsets[s + 1]]."""
    x = vector("x", x)
    out = beside(x, x.shape, x.dtype)
    Sorter(descending, bits, offsets=cuts(offsets)).run(x, out=out)
    return out


def top_k(x: A, k: int, *, largest: bool = True) -> tuple[A, A]:
    """The k largest or smallest along the last axis, best first, and their uint32 indices.

    Ties go to the lowest index.
    """
    x, row = along(x, -1)
    shape = (*x.shape[:-1], whole("k", k, x.shape[-1]))
    key = type_name(x)
    best, indices = beside(x, shape, x.dtype), beside(x, shape, np.uint32)
    if best.size != 0:
        core(x).top_k(key, bool(largest), shape[-1], row, memory(x), memory(best), memory(indices))
    return best, indices
