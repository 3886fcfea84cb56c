"""Searches and merges of sorted arrays, the sort by a comparator, and repeat."""

from typing import Any, Literal, cast

import numpy as np
from numpy.lib.array_utils import normalize_axis_index
from numpy.typing import DTypeLike

from . import _core
from ._arrays import (
    A,
    Array,
    DeviceArray,
    Operand,
    beside,
    call,
    converted,
    cuts,
    in_byte_order_of,
    moved_axis,
    operand,
    packed,
    positions,
    row_size,
    type_name,
    vector,
    whole,
)
from ._snippets import Uniforms, scope_of
from ._sorts import from_keys, to_keys


def _alike(x: A, other: Operand) -> tuple[A, Array, np.dtype[Any]]:
    """Both as the keys of their common dtype, and that dtype."""
    y: Any = operand(other)
    dtype = np.result_type(x.dtype, y.dtype)
    keys = to_keys(packed(x.astype(dtype, copy=False)))
    return keys, to_keys(packed(y.astype(dtype, copy=False))), dtype


def _narrowed(v: Any, dtype: np.dtype[Any], side: str) -> Any:
    """Host queries as `dtype`, if they then find the same places. That saves widening the keys."""
    is_wider = {v.dtype.kind, dtype.kind} <= {*"uif"} and dtype.itemsize < v.itemsize
    if isinstance(v, DeviceArray) or not is_wider:
        return v
    with np.errstate(all="ignore"):
        narrow = v.astype(dtype)
        if dtype.kind != "f":
            return narrow if (narrow == v).all() else v
        short, end = (narrow < v, np.inf) if side == "left" else (narrow > v, -np.inf)
        return np.where(short, np.nextafter(narrow, dtype.type(end)), narrow)


def searchsorted(
    a: A,
    v: Operand,
    side: Literal["left", "right"] = "left",
    sorter: Operand | None = None,
    *,
    offsets: Operand | None = None,
    segments: Operand | None = None,
    dtype: DTypeLike = np.intp,
) -> A:
    """As numpy.searchsorted. A `dtype` of uint32 saves widening the results.

    If `a` has rows, each row of `v` is searched in its own. With `offsets`, each element of `v` is
    searched in the segment that `segments` names. Results count from that row's or segment's start.
    """
    if side not in ("left", "right"):
        raise ValueError(f"side is {side!r}; it must be 'left' or 'right'")
    if np.dtype(dtype) not in (np.uint32, np.int64, np.uint64, np.intp):
        raise TypeError(f"dtype is {np.dtype(dtype)}; results are uint32 or integers of 64 bits")
    if (offsets is None) != (segments is None):
        raise ValueError("offsets and segments go together; give both or neither")
    a = cast(A, operand(a))
    if a.ndim < 2 or sorter is not None or offsets is not None:
        a = vector("a", a)
    if sorter is not None:
        order = positions("sorter", sorter)
        if order.shape != a.shape:
            raise ValueError(f"a has shape {a.shape}, but sorter has shape {order.shape}")
        a = cast(Any, a)[order]
    keys, queries, _ = _alike(a, _narrowed(operand(v), a.dtype, side))
    how: dict[str, object] = {
        "key": type_name(keys),
        "side": "lower" if side == "left" else "upper",
    }
    inputs: dict[str, Array | None] = {"keys": keys, "queries": queries}
    args: dict[str, object] = {}
    if offsets is not None and segments is not None:
        named = positions("segments", segments)
        if named.shape != queries.shape:
            raise ValueError(f"v has shape {queries.shape}, but segments have shape {named.shape}")
        inputs |= {"segments.offsets": cuts(offsets, keys.size), "query_segments": named}
    elif keys.ndim > 1:
        if keys.shape[:-1] != queries.shape[:-1]:
            raise ValueError(f"a has shape {keys.shape}, so v needs its rows, not {queries.shape}")
        args = {
            "segments": {"row_length": keys.shape[-1]},
            "queries_per_segment": queries.shape[-1],
        }
    out = beside(a, queries.shape, np.uint32)
    if keys.size != 0 and queries.size != 0:
        if args or offsets is not None:
            call(
                "segmented_search", how | {"within_segment": True}, inputs, {"output": out}, **args
            )
        else:
            call("search", how, inputs, {"output": out})
    return cast(A, cast(Any, converted(out, dtype))[()])


def merge(x: A, y: Operand, *, descending: bool = False) -> A:
    """The elements of two sorted vectors, sorted. Of equal ones, those of `x` come first.

    The order is that of `sort`, so NaN is last, descending too.
    """
    keys, others, dtype = _alike(vector("x", x), vector("y", cast(Any, operand(y))))
    if descending and dtype.kind in "mM":
        raise TypeError(f"{dtype} merges only in ascending order")
    out = beside(keys, (keys.size + others.size,), keys.dtype)
    order = "descending" if descending else "ascending"
    how: dict[str, object] = {"key": type_name(keys), "order": order, "nan_last": True}
    call("merge", how, {"keys": keys, "other_keys": others}, {"output_keys": out})
    return from_keys(out, dtype)


def merge_sort(
    x: A, less: str, *, type: str = "", uniforms: Uniforms = None, indices: bool = False
) -> A:
    """Sorts a vector stably by a WGSL function body, which returns whether `a` goes before `b`.

    `type` is the WGSL type of a structured dtype. With `indices`, the result is the uint32 order.
    """
    x = vector("x", x)
    if type and (size := _core.wgsl_size(type)) != x.dtype.itemsize:
        raise TypeError(f"the type takes {size} bytes, but {x.dtype} takes {x.dtype.itemsize}")
    out = beside(x, x.shape, np.uint32 if indices else x.dtype)
    how: dict[str, object] = {
        "key": None if type else type_name(x),
        "output": "indices" if indices else "keys",
        "less": {"type": type, "body": less},
        "wgsl": scope_of(uniforms),
    }
    call("merge_sort", how, {"keys": x}, {"output_indices" if indices else "output_keys": out})
    return out


def _counts(repeats: Operand, length: int) -> tuple[Array, int]:
    """A uint32 for each of `length` elements, and their sum."""
    given: Any = operand(repeats)
    if given.size != 0 and given.dtype.kind not in "bui":
        raise TypeError(f"repeats are {given.dtype}; they must be integers")
    if given.shape not in ((), (1,), (length,)):
        raise ValueError(f"repeats have shape {given.shape}, but there are {length} elements")
    if given.size != 0:
        whole("the least of repeats", int(given.min()))
        whole("the greatest of repeats", int(given.max()))
    counts = packed(np.broadcast_to(given.astype(np.uint32), (length,)))
    return counts, whole("the sum of repeats", int(counts.sum(dtype=np.uint64)), _core.max_count)


def repeat(a: A, repeats: Operand, axis: int | None = None) -> A:
    """As numpy.repeat. It waits for repeats that are on the device, since they give the shape."""
    x: Any = operand(a)
    x = x.reshape(-1) if axis is None or x.ndim == 0 else x
    axis = normalize_axis_index(axis or 0, x.ndim)
    x = packed(moved_axis(x, axis, 0))
    counts, total = _counts(repeats, len(x))
    if row_size(x) in (1, 2, 4, 8, 12, 16):
        out = beside(x, (total, *x.shape[1:]), x.dtype)
        inputs = {"counts": counts, "values": x}
        call("expand", {"value": row_size(x)}, inputs, {"output_values": out}, capacity=total)
    else:
        sources = beside(x, (total,), np.uint32)
        call("expand", {}, {"counts": counts}, {"output_sources": sources}, capacity=total)
        out = x[sources]
    return cast(A, in_byte_order_of(a, moved_axis(out, 0, axis)))
