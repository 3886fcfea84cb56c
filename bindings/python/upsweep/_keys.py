"""Orders by keys that are computed as they are read, or that lie in several columns."""

import operator
from collections.abc import Sequence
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
    call,
    converted,
    device_of,
    on_device,
    operand,
    packed,
    row_length,
    to_device,
    type_name,
    whole,
)
from ._moves import transform
from ._snippets import Uniforms, scope_of
from ._sorts import to_keys


def _computed(
    x: Array, element: str, body: str, dtype: DTypeLike | None, uniforms: Uniforms
) -> dict[str, object]:
    key = type_name(x if dtype is None else np.empty(0, dtype))
    return {"key": key, "transform": {"input": element, "body": body}, "wgsl": scope_of(uniforms)}


def argsort_by(
    x: A,
    body: str,
    dtype: DTypeLike | None = None,
    *,
    descending: bool = False,
    uniforms: Uniforms = None,
) -> A:
    """The uint32 indices that sort `x` stably, by keys of `dtype` that a WGSL body returns.

    The body sees x[i] as `x`, and `i`. If x[i] is a row of 32-bit numbers, `x` is an array of them.
    """
    x = packed(x)
    if x.ndim != 1 and (x.ndim != 2 or x.dtype.itemsize != 4):
        raise ValueError(
            f"x is {x.dtype} of shape {x.shape}; it must be a vector, or rows of 32-bit numbers"
        )
    element = type_name(x) if x.ndim == 1 else f"array<{type_name(x)}, {x.shape[1]}>"
    order = beside(x, x.shape[:1], np.uint32)
    descriptor = _computed(x, element, body, dtype, uniforms) | {
        "output": "indices",
        "order": "descending" if descending else "ascending",
        "nan_last": True,
    }
    call("sort", descriptor, {"keys": x}, {"output_indices": order})
    return order


def top_k_by(
    x: A,
    k: int,
    body: str,
    dtype: DTypeLike | None = None,
    *,
    largest: bool = True,
    uniforms: Uniforms = None,
) -> tuple[A, A]:
    """As top_k, of keys of `dtype` that a WGSL function body returns.

    The body sees an element as `x`, and its flat index `i`.
    """
    x = along(x, -1)
    shape = (*x.shape[:-1], whole("k", k, x.shape[-1]))
    best = beside(x, shape, x.dtype if dtype is None else np.dtype(dtype).newbyteorder("="))
    indices = beside(x, shape, np.uint32)
    descriptor = _computed(x, type_name(x), body, dtype, uniforms) | {"largest": largest}
    if best.size != 0:
        outputs = {"output_keys": best, "output_indices": indices}
        call("top_k", descriptor, {"keys": x}, outputs, k=shape[-1], row_length=row_length(x))
    return best, indices


def _sorted_by(order: DeviceArray, key: str, body: str, column: Array) -> DeviceArray:
    """`order`, sorted stably by a body that sees one of its indices as `x`, and `column`."""
    descriptor = {
        "key": key,
        "value": 4,
        "transform": {"input": "u32", "body": body},
        "wgsl": {"buffers": [{"name": "column", "type": key}]},
    }
    out = on_device(order.device, order.shape, np.uint32)
    inputs = {"keys": order, "values": order, "wgsl.buffers[0]": column}
    call("sort", descriptor, inputs, {"output_values": out})
    return out


def lexsort(keys: Sequence[Operand] | Array, axis: int = -1) -> Array:
    """As numpy.lexsort: the indices that sort by the last key, then the one before, and so on."""
    given: list[Any] = [operand(keys[j]) for j in range(len(keys))]
    if not given:
        raise TypeError("keys is empty; it needs at least one")
    if any(key.shape != given[0].shape for key in given):
        raise ValueError(f"the keys have different shapes: {[key.shape for key in given]}")
    columns = [to_keys(along(key, operator.index(axis))) for key in given]

    shape, device = columns[0].shape, device_of(*columns)
    order = to_device(transform({}, "return i;", shape=shape, device=device))
    for column in columns if order.size != 0 else []:
        order = _sorted_by(order, type_name(column), "return column(x);", column)
    if row := row_length(order):
        order = _sorted_by(order, "u32", "return x / column(0u);", np.array([row], np.uint32))
        order = order % np.uint32(row)
    indices: Array = back(converted(order, np.intp), axis)
    return indices if any(isinstance(key, DeviceArray) for key in given) else np.asarray(indices)
