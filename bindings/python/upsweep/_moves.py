"""Calls that compute each element alone, or that move elements along the first axis.

A moved element has 1, 2 or any multiple of 4 bytes.
"""

from collections.abc import Mapping
from typing import Any, overload

import numpy as np
from numpy.typing import DTypeLike, NDArray

from . import _core
from ._arrays import (
    A,
    Array,
    DeviceArray,
    Operand,
    Shape,
    beside,
    call,
    on_device,
    operand,
    packed,
    positions,
    row_size,
    type_name,
    whole,
)
from ._device import Device
from ._snippets import Uniforms, scope_of

LARGEST_SEED = 2**64 - 1


def gather(x: A, indices: Operand) -> A:
    """x[indices], for indices that are not negative."""
    at: Array = positions("indices", indices)
    x = packed(x)
    out = beside(x, (*at.shape, *x.shape[1:]), x.dtype)
    call("gather", {"element": row_size(x)}, {"input": x, "indices": at}, {"output": out})
    return out


def scatter(x: A, indices: Operand, length: int) -> A:
    """`length` zeros, with out[indices[i]] = x[i]. A repeated index gets any one element."""
    x, at = packed(x), positions("indices", indices)
    if x.shape[:1] != (at.size,):
        raise ValueError(f"x has shape {x.shape}, but there are {at.size} indices")
    out = beside(x, (whole("length", length), *x.shape[1:]), x.dtype)
    call("scatter", {"element": row_size(x)}, {"input": x, "indices": at}, {"output": out})
    return out


@overload
def permutation(n: int, seed: int, *, device: None = None) -> NDArray[Any]: ...
@overload
def permutation(n: int, seed: int, *, device: Device) -> DeviceArray: ...
def permutation(n: int, seed: int, *, device: Device | None = None) -> Array:
    """The uint32 numbers below n in a uniformly random order, the same on every device.

    With a `device`, the result stays there.
    """
    shape = (whole("n", n, _core.max_count),)
    out = np.empty(shape, np.uint32) if device is None else on_device(device, shape, np.uint32)
    call("permutation", {}, {}, {"output": out}, seed=whole("seed", seed, LARGEST_SEED))
    return out


def shuffle(x: A, seed: int) -> A:
    """x[permutation(len(x), seed)]"""
    x = packed(x)
    out = beside(x, x.shape, x.dtype)
    seed = whole("seed", seed, LARGEST_SEED)
    call("shuffle", {"element": row_size(x)}, {"input": x}, {"output": out}, seed=seed)
    return out


def transform(
    inputs: Mapping[str, Operand],
    body: str,
    dtype: DTypeLike | None = None,
    *,
    shape: int | Shape | None = None,
    device: Device | None = None,
    uniforms: Uniforms = None,
) -> Array:
    """Each element by a WGSL function body, which sees the inputs by name, and the flat index `i`.

    The result has the first input's shape and dtype, and is where that input is. Without inputs
    it has `shape` and is uint32 by default. With a `device`, it stays there.
    `uniforms` are the members of `u`.
    """
    arrays = {name: operand(x) for name, x in inputs.items()}
    first = next(iter(arrays.values()), None)
    if first is not None:
        shape = first.shape if shape is None else shape
        dtype = first.dtype if dtype is None else dtype
        device = device or (first.device if isinstance(first, DeviceArray) else None)
    if shape is None:
        raise ValueError("shape is required, since there are no inputs")
    dtype = np.dtype(np.uint32 if dtype is None else dtype).newbyteorder("=")
    if dtype.kind == "b":
        raise TypeError("a transform cannot return bools; pass dtype=np.uint8")
    shape = np.broadcast_shapes(shape)  # Which takes one number too.
    out = np.empty(shape, dtype) if device is None else on_device(device, shape, dtype)
    for name, x in arrays.items():
        if x.shape != out.shape:
            raise ValueError(f"{name} has shape {x.shape}, but the result has {out.shape}")
    typed = [{"name": name, "type": type_name(x)} for name, x in arrays.items()]
    listed = {f"inputs[{k}]": x for k, x in enumerate(arrays.values())}
    call(
        "transform",
        {"inputs": typed, "type": type_name(out), "body": body, "wgsl": scope_of(uniforms)},
        listed,
        {"output": out},
    )
    return out
