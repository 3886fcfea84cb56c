"""Calls that keep some elements, in order. They wait for the count, to know the result's shape."""

import numpy as np

from ._arrays import (
    A,
    Array,
    DeviceArray,
    Operand,
    along,
    beside,
    call,
    converted,
    device_of,
    first,
    fused,
    moved_beside,
    on_device,
    operand,
    packed,
    room,
    row_size,
    to_device,
    type_name,
    vector,
)
from ._snippets import Uniforms, scope_of
from ._terms import stored_name


def _split(x: A, where: Operand | str, uniforms: Uniforms, keeps_all: bool) -> tuple[A, int]:
    flags: Array | None = None
    how: dict[str, object]
    if isinstance(where, str):
        x = vector("x", x)
        if not where.strip():
            raise ValueError("the predicate is empty; it needs a WGSL body with a `return`")
        how = {"type": type_name(x), "predicate": where, "wgsl": scope_of(uniforms)}
    else:
        x, flags, size = packed(x), operand(where), row_size(packed(x))
        if flags.dtype != np.bool_ and flags.size != 0:
            raise TypeError(f"the mask is {flags.dtype}; it must be bool")
        if flags.shape != x.shape[:1]:
            raise ValueError(f"x has shape {x.shape}, but the mask has shape {flags.shape}")
        if size not in (1, 2) and (size % 4 != 0 or size == 0):
            raise TypeError(f"an element has {size} bytes; pad it to a multiple of 4")
        number = size in (1, 2, 4, 8)
        how = {"type": f"u{size * 8}"} if number else {"element": f"array<u32, {size // 4}>"}
        if uniforms is not None:
            raise TypeError("uniforms are for a WGSL predicate, not for a mask")
        if (
            isinstance(x, DeviceArray)
            and isinstance(flags, DeviceArray)
            and x.ndim == 1
            and x.dtype.kind in "uif"
            and device_of(x, flags)
            and (joined := fused(flags, bool, x))
        ):
            how, flags = {"type": type_name(x), "predicate": joined[1], "wgsl": joined[2]}, None
    out = beside(x, x.shape, x.dtype)
    descriptor = {**how, "flag": "u8", "partition": keeps_all}
    return out, call("select", descriptor, {"input": x, "flags": flags}, {"output": out})


def select(x: A, where: Operand | str, *, uniforms: Uniforms = None) -> A:
    """x[where], for a bool vector, or the elements that pass WGSL such as "return x > 0.5;"."""
    out, kept = _split(x, where, uniforms, False)
    return first(out, kept)


def partition(x: A, where: Operand | str, *, uniforms: Uniforms = None) -> tuple[A, int]:
    """What `select` keeps followed by what it drops, and how many it keeps.

    This is the library's partition, not NumPy's.
    """
    return _split(x, where, uniforms, True)


def _nonzero(flat: DeviceArray) -> DeviceArray:
    flags, indices = flat.astype(bool), on_device(flat.device, flat.shape, np.uint32)
    how: dict[str, object]
    if joined := fused(flags, bool):
        x, predicate, scope = joined
        how, inputs = (
            {"type": stored_name(x.dtype), "predicate": predicate, "wgsl": scope},
            {"input": x},
        )
    else:
        how, inputs = {"flag": "u8"}, {"flags": flags}
    return converted(
        first(indices, call("select", how, inputs, {"output_indices": indices})), np.intp
    )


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
