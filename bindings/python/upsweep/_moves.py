"""Calls that move elements along the first axis: of 1, 2 or any multiple of 4 bytes each."""

from typing import Any, overload

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._arrays import (
    A,
    Array,
    DeviceArray,
    Operand,
    beside,
    call,
    on_device,
    packed,
    positions,
    row_size,
    whole,
)
from ._device import Device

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
