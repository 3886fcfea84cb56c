"""Calls that keep some elements, in order. They wait for the count, to know the result's shape."""

from typing import Any, Literal, overload

import numpy as np
from numpy.typing import NDArray

from ._arrays import (
    A,
    Array,
    DeviceArray,
    Operand,
    along,
    beside,
    call,
    converted,
    first,
    in_byte_order_of,
    moved_beside,
    on_device,
    operand,
    packed,
    room,
    row_size,
    to_device,
    type_name,
    vector,
    viewed,
)
from ._moves import gather
from ._sorts import Sorter, argsort, sort


def _split(x: A, where: Operand | str, keeps_all: bool) -> tuple[A, int]:
    flags: Array | None = None
    if isinstance(where, str):
        x = vector("x", x)
        if not where.strip():
            raise ValueError("the predicate is empty; it needs a WGSL body with a `return`")
        if type_name(x) not in ("u32", "i32", "f32", "u64", "i64"):
            raise TypeError(
                f"a predicate takes 32-bit numbers and 64-bit integers, not {x.dtype}; "
                "pass a mask, or convert x with astype()"
            )
        how = {"type": type_name(x), "predicate": where}
    else:
        x, flags, size = packed(x), operand(where), row_size(packed(x))
        if flags.dtype != np.bool_ and flags.size != 0:
            raise TypeError(f"the mask is {flags.dtype}; it must be bool")
        if flags.shape != x.shape[:1]:
            raise ValueError(f"x has shape {x.shape}, but the mask has shape {flags.shape}")
        if size % 4 != 0 and size > 2:
            raise TypeError(f"an element has {size} bytes; pad it to a multiple of 4")
        number = size in (1, 2, 4, 8)
        how = {"type": f"u{size * 8}"} if number else {"element": f"array<u32, {size // 4}>"}
    out = beside(x, x.shape, x.dtype)
    descriptor = {**how, "flag": "u8", "partition": keeps_all}
    return out, call("select", descriptor, {"input": x, "flags": flags}, {"output": out})


def select(x: A, where: Operand | str) -> A:
    """x[where], for a bool vector, or the elements that pass WGSL such as "return x > 0.5;"."""
    out, kept = _split(x, where, False)
    return first(out, kept)


def partition(x: A, where: Operand | str) -> tuple[A, int]:
    """What `select` keeps followed by what it drops, and how many it keeps.

    This is the library's partition, not NumPy's.
    """
    return _split(x, where, True)


def _nonzero(flat: DeviceArray) -> DeviceArray:
    bits = int(type_name(flat)[1:])
    indices = on_device(flat.device, flat.shape, np.uint32)
    if bits == 8:
        kept = call("select", {"flag": "u8"}, {"flags": flat}, {"output_indices": indices})
    else:
        # Shifting a float's sign out makes -0 zero.
        shift = (32 - bits) % 32 + 1 if flat.dtype.kind == "f" else 0
        test = f"(x.x | (x.y << {shift}u))" if bits == 64 else f"(x << {shift}u)"
        words = converted(
            viewed(flat, flat.shape, f"u{bits // 8}"), np.uint64 if bits == 64 else np.uint32
        )
        how: dict[str, object] = {"type": type_name(words), "predicate": f"return {test} != 0u;"}
        kept = call("select", how, {"input": words}, {"output_indices": indices})
    return converted(first(indices, kept), np.intp)


def _run_starts(ordered: DeviceArray) -> DeviceArray:
    starts = beside(ordered, ordered.shape, np.uint32)
    runs = call(
        "unique", {"key": type_name(ordered)}, {"keys": ordered}, {"output_indices": starts}
    )
    return first(starts, runs)


def flatnonzero(x: A) -> A:
    """As numpy.flatnonzero."""
    flat = along(x, None)
    step = room(flat, 8)
    if isinstance(flat, DeviceArray) or flat.size <= step:
        return moved_beside(x, _nonzero(to_device(flat)))
    chunks = range(0, flat.size, step)
    return np.concatenate([_nonzero(to_device(flat[at : at + step])).numpy() + at for at in chunks])


def run_length(x: A) -> tuple[A, A]:
    """For each run of equal neighbours, its first element and its uint32 length."""
    x = vector("x", x)
    firsts, lengths = beside(x, x.shape, x.dtype), beside(x, x.shape, np.uint32)
    outputs = {"output_keys": firsts, "output_lengths": lengths}
    runs = call("run_length", {"key": type_name(x)}, {"keys": x}, outputs)
    return first(firsts, runs), first(lengths, runs)


def _unique(flat: DeviceArray, with_index: bool) -> list[Any]:
    """The distinct elements, their counts, and perhaps their first indices."""
    ordered = beside(flat, flat.shape, flat.dtype)
    order = beside(flat, flat.shape, np.uint32) if with_index else None
    Sorter().run(flat, out=ordered, indices=order)
    return [*run_length(ordered), *([] if order is None else [gather(order, _run_starts(ordered))])]


def _unique_in_chunks(flat: NDArray[Any], with_index: bool, step: int) -> list[Any]:
    """The same past one binding. Chunks share an element, so that no run's start is missed."""
    order = argsort(flat) if with_index else None
    ordered = sort(flat) if order is None else flat[order]
    later = [
        _run_starts(to_device(ordered[at : at + step])).numpy()[1:] + np.intp(at)
        for at in range(0, flat.size, step - 1)
    ]
    starts = np.concatenate([[0], *later])
    return [
        ordered[starts],
        np.diff(starts, append=flat.size),
        *([] if order is None else [order[starts]]),
    ]


@overload
def unique(
    x: A, *, return_index: Literal[False] = ..., return_counts: Literal[False] = ...
) -> A: ...
@overload
def unique(x: A, *, return_index: bool = ..., return_counts: bool = ...) -> tuple[A, ...]: ...
def unique(x: Any, *, return_index: bool = False, return_counts: bool = False) -> Any:
    """As numpy.unique: the sorted distinct elements, with all NaNs as one."""
    flat = along(x, None)
    type_name(flat)
    if isinstance(flat, DeviceArray) or flat.size <= room(flat, 8):
        values, counts, *extras = _unique(to_device(flat), return_index)
    else:
        values, counts, *extras = _unique_in_chunks(flat, return_index, room(flat))
    if return_counts:
        extras.append(counts)
    distinct = in_byte_order_of(x, moved_beside(x, values))
    if not extras:
        return distinct
    return (distinct, *(moved_beside(x, converted(extra, np.intp)) for extra in extras))
