"""Calls that keep some elements, in order. They wait for the count, to know the result's shape."""

from typing import Any, Literal, overload

import numpy as np

from ._arrays import (
    A,
    Array,
    DeviceArray,
    Operand,
    beside,
    core,
    first,
    in_byte_order_of,
    memory,
    moved_beside,
    on_device,
    operand,
    packed,
    resized,
    row_size,
    to_device,
    type_name,
    vector,
)
from ._moves import gather
from ._sorts import Sorter


def _split(x: A, where: Operand | str, keeps_all: bool) -> tuple[A, int]:
    flags: Array | None = None
    if isinstance(where, str):
        x = vector("x", x)
        if not where.strip():
            raise ValueError("the predicate is empty; it needs a WGSL body with a `return`")
        if type_name(x) not in ("u32", "i32", "f32", "u64", "i64"):
            raise TypeError(f"WGSL has no {x.dtype}; pass a mask, or convert x with astype()")
        how = (type_name(x), "", where)
    else:
        x, flags, size = packed(x), operand(where), row_size(packed(x))
        if flags.dtype != np.bool_ and flags.size != 0:
            raise TypeError(f"the mask is {flags.dtype}; it must be bool")
        if flags.shape != x.shape[:1]:
            raise ValueError(f"x has shape {x.shape}, but the mask has shape {flags.shape}")
        if size % 4 != 0 and size > 2:
            raise TypeError(f"an element has {size} bytes; pad it to a multiple of 4")
        how = (
            (f"u{size * 8}", "", "")
            if size in (1, 2, 4, 8)
            else ("", f"array<u32, {size // 4}>", "")
        )
    out = beside(x, x.shape, x.dtype)
    return out, core(x, flags).select(*how, keeps_all, memory(x), memory(flags), memory(out), None)


def select(x: A, where: Operand | str) -> A:
    """x[where], for a bool vector, or the elements that pass WGSL such as "return x > 0.5;"."""
    out, kept = _split(x, where, False)
    return first(out, kept)


def partition(x: A, where: Operand | str) -> tuple[A, int]:
    """What `select` keeps followed by what it drops, and how many it keeps.

    This is the library's partition, not NumPy's.
    """
    return _split(x, where, True)


def flatnonzero(x: A) -> A:
    """As numpy.flatnonzero."""
    flat = to_device(packed(x)).reshape(-1)
    bits = int(type_name(flat)[1:])
    indices = on_device(flat.device, flat.shape, np.uint32)
    if bits == 8:
        kept = core(flat).select("u32", "", "", False, None, memory(flat), None, memory(indices))
    else:
        # Shifting a float's sign out makes -0 zero.
        shift = (32 - bits) % 32 + 1 if flat.dtype.kind == "f" else 0
        test = f"(x.x | (x.y << {shift}u))" if bits == 64 else f"(x << {shift}u)"
        words = resized(flat, np.uint64 if bits == 64 else np.uint32)
        how = (type_name(words), "", f"return {test} != 0u;")
        kept = core(flat).select(*how, False, memory(words), None, None, memory(indices))
    return moved_beside(x, resized(first(indices, kept), np.intp))


def run_length(x: A) -> tuple[A, A]:
    """For each run of equal neighbours, its first element and its uint32 length."""
    x = vector("x", x)
    firsts, lengths = beside(x, x.shape, x.dtype), beside(x, x.shape, np.uint32)
    runs = core(x).run_length(type_name(x), memory(x), memory(firsts), memory(lengths))
    return first(firsts, runs), first(lengths, runs)


@overload
def unique(
    x: A, *, return_index: Literal[False] = ..., return_counts: Literal[False] = ...
) -> A: ...
@overload
def unique(x: A, *, return_index: bool = ..., return_counts: bool = ...) -> tuple[A, ...]: ...
def unique(x: Any, *, return_index: bool = False, return_counts: bool = False) -> Any:
    """As numpy.unique: the sorted distinct elements, with all NaNs as one."""
    flat = to_device(x).reshape(-1)
    ordered = beside(flat, flat.shape, flat.dtype)
    order = beside(flat, flat.shape, np.uint32) if return_index else None
    Sorter().run(flat, out=ordered, indices=order)
    values, lengths = run_length(ordered)
    extras: list[DeviceArray] = []
    if order is not None:
        starts = beside(flat, flat.shape, np.uint32)
        runs = core(flat).unique(type_name(flat), memory(ordered), None, memory(starts))
        extras.append(gather(order, first(starts, runs)))
    if return_counts:
        extras.append(lengths)
    distinct = in_byte_order_of(x, moved_beside(x, values))
    if not extras:
        return distinct
    return (distinct, *(moved_beside(x, resized(extra, np.intp)) for extra in extras))
