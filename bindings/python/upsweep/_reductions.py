"""NumPy's reductions and running results, along any axis."""

import functools
import operator
from typing import Any, Literal, overload

import numpy as np
from numpy.typing import DTypeLike

from ._arrays import (
    A,
    Axes,
    DeviceArray,
    Operand,
    along,
    axes_of,
    back,
    beside,
    by_rows,
    call,
    fused,
    moved_beside,
    operand,
    over,
    row_length,
    to_device,
    type_name,
)
from ._casts import ticks
from ._scans import Fold, indexed
from ._snippets import number_name, widened
from ._terms import stored_name

# The library's name for each, and its name on bools, which are then integers of 0 and 1.
OPS: dict[np.ufunc, tuple[str, str]] = {
    np.add: ("add", "or"),
    np.multiply: ("mul", "min"),
    np.minimum: ("min", "min"),
    np.maximum: ("max", "or"),
    np.bitwise_and: ("and", "min"),
    np.bitwise_or: ("or", "or"),
    np.bitwise_xor: ("xor", "xor"),
    np.logical_and: ("min", "min"),
    np.logical_or: ("or", "or"),
    np.logical_xor: ("xor", "xor"),
}


@functools.lru_cache
def _converts_on_load(old: np.dtype[Any], new: np.dtype[Any]) -> bool:
    """Whether a scan or a reduction gives `old` elements the values that astype(new) would."""
    return old == new or (old.kind in "buif" and new.itemsize >= 4 and np.can_cast(old, new))


def _fold(x: Any, op: str, dtype: np.dtype[Any]) -> tuple[Any, Fold]:
    """What to read, and how, to combine x.astype(dtype). A pending expression joins the kernel."""
    if not _converts_on_load(x.dtype, dtype):
        x = x.astype(dtype)
    result = widened(dtype)
    fields: dict[str, object] = {"type": number_name(result), "op": op}
    if isinstance(x, DeviceArray) and (joined := fused(x, result)):
        x, body, fields["wgsl"] = joined
        fields["transform"] = {"input": stored_name(x.dtype), "body": body}
    elif x.dtype != result:
        fields["transform"] = {"input": type_name(x)}
    return x, Fold(fields, indexed(result) if op.startswith("arg") else result)


def _of_rows(primitive: str, x: A, fold: Fold) -> A:
    """Scans or reduces along the last axis."""

    def run(rows: A) -> tuple[A]:
        out = beside(rows, rows.shape[: None if primitive == "scan" else -1], fold.dtype)
        arguments = (fold.fields, {"input": rows}, {"output": out})
        if row := row_length(rows):
            call(f"segmented_{primitive}", *arguments, segments={"row_length": row})
        else:
            call(primitive, *arguments)
        return (out,)

    return by_rows(run, x, itemsize=fold.dtype.itemsize)[0]


def _ordered(x: Any, op: str) -> tuple[Any, int]:
    """Times as integers in which NaT wins, and what was subtracted for that."""
    if x.dtype.kind not in "mM":
        return x, 0
    if not op.endswith(("min", "max")):
        raise TypeError(f"upsweep finds only the least and greatest {x.dtype}; use astype(int64)")
    return (ticks(x) - 1, 1) if op.endswith("max") else (ticks(x), 0)


def _restored(result: Any, subtracted: int, dtype: np.dtype[Any]) -> Any:
    return (np.add(result, subtracted) if subtracted else result).astype(dtype, copy=False)


def _reduced(x: Any, op: str, axis: Axes, dtype: np.dtype[Any], keepdims: bool) -> Any:
    """The fold's own results. One alone comes to the host, unless `keepdims`."""
    axes = axes_of(x, axis if x.ndim != 0 else None)
    shape = tuple(1 if k in axes else n for k, n in enumerate(x.shape) if keepdims or k not in axes)
    rows, fold = _fold(over(x, axes), op, dtype)
    if shape:
        return _of_rows("reduce", rows, fold).reshape(shape)
    out = np.empty((), fold.dtype)
    call("reduce", fold.fields, {"input": rows}, {"output": out})
    return out


@functools.lru_cache
def _result_dtype(
    method: Any, old: np.dtype[Any], ndim: int, axis: Axes, dtype: Any
) -> np.dtype[Any]:
    """NumPy says, and refuses what it would refuse."""
    return np.result_type(method(np.zeros((1,) * ndim, old), axis, dtype))


def _unwrapped(result: Any) -> Any:
    return result[()] if isinstance(result, np.ndarray) and result.ndim == 0 else result


def reduce(
    ufunc: np.ufunc,
    x: Operand,
    axis: Axes = None,
    dtype: DTypeLike | None = None,
    *,
    keepdims: bool = False,
) -> Any:
    """As ufunc.reduce, but over all axes by default."""
    elements: Any = operand(x)
    result = _result_dtype(
        ufunc.reduce,
        elements.dtype,
        elements.ndim,
        axis,
        None if dtype is None else np.dtype(dtype),
    )
    if elements.size == 0:
        empty = ufunc.reduce(
            np.empty(elements.shape, elements.dtype), axis, result.type, keepdims=keepdims
        )
        return empty if np.ndim(empty) == 0 else moved_beside(elements, empty)
    op = OPS[ufunc][result.kind == "b"]
    elements, subtracted = _ordered(elements, op) if result.kind in "mM" else (elements, 0)
    combined = _reduced(
        elements, op, axis, elements.dtype if result.kind in "mM" else result, keepdims
    )
    return _unwrapped(_restored(combined, subtracted, result))


def accumulate(ufunc: np.ufunc, x: A, axis: int | None = None, dtype: DTypeLike | None = None) -> A:
    """As ufunc.accumulate, but of the flat array by default."""
    elements: Any = operand(x)
    rows: Any = along(elements.reshape(1) if elements.ndim == 0 else elements, axis)
    result = _result_dtype(
        ufunc.accumulate, rows.dtype, 1, 0, None if dtype is None else np.dtype(dtype)
    )
    op = OPS[ufunc][result.kind == "b"]
    rows, subtracted = _ordered(rows, op) if result.kind in "mM" else (rows, 0)
    running = _of_rows("scan", *_fold(rows, op, rows.dtype if result.kind in "mM" else result))
    restored: A = _restored(running, subtracted, result)
    return back(restored, axis)


def position(
    op: Literal["argmin", "argmax"],
    x: DeviceArray,
    axis: int | None = None,
    *,
    keepdims: bool = False,
) -> Any:
    if x.size == 0 or x.ndim == 0:
        known = getattr(np, op)(np.zeros(x.shape, x.dtype), axis, keepdims=keepdims)
        return known if np.ndim(known) == 0 else to_device(known, x.device)
    keys = _ordered(x, op)[0]
    best = _reduced(keys, op, axis if axis is None else operator.index(axis), keys.dtype, keepdims)
    return (best["index"] % (x.size // best.size)).astype(np.intp)


def cumsum(x: A, axis: int | None = None, dtype: DTypeLike | None = None) -> A:
    """As numpy.cumsum: bools and integers widen to 64 bits."""
    return accumulate(np.add, x, axis, dtype)


@overload
def sum(
    x: Operand,
    axis: None = None,
    dtype: DTypeLike | None = None,
    *,
    keepdims: Literal[False] = False,
) -> np.number[Any]: ...
@overload
def sum(
    x: A, axis: Axes = None, dtype: DTypeLike | None = None, *, keepdims: bool = False
) -> A: ...
def sum(
    x: Any, axis: Axes = None, dtype: DTypeLike | None = None, *, keepdims: bool = False
) -> Any:
    """As numpy.sum: bools and integers widen to 64 bits."""
    return reduce(np.add, x, axis, dtype, keepdims=keepdims)
