"""NumPy's functions that run on device arrays only. Each is found by its name, as numpy.NAME."""

import functools
import math
import operator
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.lib.array_utils import normalize_axis_index
from numpy.typing import DTypeLike

from . import _casts
from ._arrays import (
    Axes,
    DeviceArray,
    axes_of,
    device_of,
    moved_axis,
    on_device,
    operand,
)
from ._quantiles import quantile
from ._reductions import accumulate, position, reduce
from ._selection import flatnonzero
from ._snippets import is_narrow_float
from ._ufuncs import as_dtype, weak

FUNCTIONS: dict[str, Callable[..., Any]] = {
    "shape": lambda x: x.shape,
    "ndim": lambda x: x.ndim,
    "size": lambda x, axis=None: np.size(np.empty(x.shape, "V0"), axis),
    "reshape": lambda x, shape, order="C": x.reshape(shape, order=order),
    "ravel": DeviceArray.ravel,
    "zeros_like": lambda x, dtype=None: _full_like(x, 0, dtype),
    "ones_like": lambda x, dtype=None: _full_like(x, 1, dtype),
    "copy": DeviceArray.copy,
    "astype": _casts.astype,
    "prod": functools.partial(reduce, np.multiply),
    "cumprod": functools.partial(accumulate, np.multiply),
    "argmin": functools.partial(position, "argmin"),
    "argmax": functools.partial(position, "argmax"),
}


def _function(function: Callable[..., Any]) -> Callable[..., Any]:
    FUNCTIONS[function.__name__.lstrip("_")] = function
    return function


def _common_dtype(*operands: Any) -> np.dtype[Any]:
    return np.result_type(*(getattr(x, "dtype", x) for x in operands))


def _view(name: str, x: DeviceArray, *args: Any, **kwargs: Any) -> DeviceArray:
    return x._rearranged(lambda layout: np.asarray(getattr(np, name)(layout, *args, **kwargs)))


def _reduce(ufunc: np.ufunc, x: DeviceArray, axis: Axes = None, *, keepdims: bool = False) -> Any:
    return reduce(ufunc, x, axis, keepdims=keepdims)


for _name in (
    "broadcast_to",
    "diagonal",
    "expand_dims",
    "flip",
    "moveaxis",
    "squeeze",
    "swapaxes",
    "transpose",
):
    FUNCTIONS[_name] = functools.partial(_view, _name)
for _names, _ufunc in [
    ("min amin", np.minimum),
    ("max amax", np.maximum),
    ("all", np.logical_and),
    ("any", np.logical_or),
]:
    FUNCTIONS |= dict.fromkeys(_names.split(), functools.partial(_reduce, _ufunc))


@_function
def _full_like(x: DeviceArray, fill_value: Any, dtype: DTypeLike | None = None) -> Any:
    device = device_of(x, fill_value)
    filler = as_dtype(device, fill_value, x.dtype if dtype is None else np.dtype(dtype))
    return np.broadcast_to(filler, x.shape).copy()


@_function
def _count_nonzero(x: DeviceArray, axis: Axes = None, *, keepdims: bool = False) -> Any:
    return reduce(np.add, x.astype(bool), axis, np.intp, keepdims=keepdims)


def _count(x: DeviceArray, axis: Axes) -> np.intp:
    """How many elements each result of a reduction has."""
    return np.intp(math.prod(x.shape[k] for k in axes_of(x, axis)))


def _divided(total: Any, count: Any) -> Any:
    """NumPy divides in float64, which gives the float32 quotient if both numbers are float32."""
    if total.dtype == np.float32 and count < 2**24 and count % 1 == 0:
        return total / np.float32(count)
    return (total / count).astype(total.dtype)


@_function
def _mean(
    x: DeviceArray, axis: Axes = None, dtype: DTypeLike | None = None, *, keepdims: bool = False
) -> Any:
    count, is_half = _count(x, axis), dtype is None and is_narrow_float(x.dtype)
    if dtype is None and x.dtype.kind in "bui":
        # An integer sum is exact, and far quicker than one of float64 in software.
        exact = np.int64 if x.dtype.itemsize < 8 and count < 2**31 else np.float64
        return reduce(np.add, x, axis, exact, keepdims=keepdims) / count
    mean = _divided(
        reduce(np.add, x, axis, np.float32 if is_half else dtype, keepdims=keepdims), count
    )
    return mean.astype(x.dtype) if is_half else mean


@_function
def _var(
    x: DeviceArray,
    axis: Axes = None,
    dtype: DTypeLike | None = None,
    *,
    ddof: float = 0,
    keepdims: bool = False,
) -> Any:
    squares = np.square(x - _mean(x, axis, dtype, keepdims=True))
    total = reduce(np.add, squares, axis, dtype, keepdims=keepdims)
    return _divided(total, np.maximum(_count(x, axis) - ddof, 0))


@_function
def _std(
    x: DeviceArray,
    axis: Axes = None,
    dtype: DTypeLike | None = None,
    *,
    ddof: float = 0,
    keepdims: bool = False,
) -> Any:
    variance = _var(x, axis, dtype, ddof=ddof, keepdims=keepdims)
    return np.sqrt(variance).astype(variance.dtype)


@_function
def _percentile(
    x: DeviceArray,
    q: Any,
    axis: Axes = None,
    *,
    method: str = "linear",
    keepdims: bool = False,
) -> Any:
    shares = q / 100 if type(q) in (int, float) else np.divide(q, 100)
    return quantile(x, shares, axis, method=method, keepdims=keepdims)


@_function
def _nonzero(x: DeviceArray) -> tuple[DeviceArray, ...]:
    if x.ndim == 0:
        raise ValueError("an array of no dimensions has no indices")
    flat: Any = flatnonzero(x)
    if x.ndim == 1:
        return (flat,)
    words = flat.astype(np.uint32)
    return tuple(
        (words // math.prod(x.shape[k + 1 :]) % x.shape[k]).astype(np.intp) for k in range(x.ndim)
    )


@_function
def _where(condition: DeviceArray, *choices: Any) -> Any:
    if not choices:
        return _nonzero(condition)
    if len(choices) != 2:
        raise ValueError("either both or neither of x and y should be given")
    yes, no = map(weak, choices)
    device, dtype = device_of(condition, yes, no), _common_dtype(yes, no)
    return _casts.where(
        condition.astype(bool, copy=False),
        as_dtype(device, yes, dtype),
        as_dtype(device, no, dtype),
    )


@_function
def _clip(x: Any, a_min: Any = ..., a_max: Any = ..., *, min: Any = ..., max: Any = ...) -> Any:
    if (a_min is ...) != (a_max is ...):
        raise TypeError("clip takes both a_min and a_max, or neither")
    if a_min is not ... and (min is not ... or max is not ...):
        raise ValueError("clip takes a_min and a_max, or min and max")
    low, high = (
        (a_min, a_max) if a_min is not ... else (None if b is ... else b for b in (min, max))
    )
    if x.dtype.kind in "ui":  # A Python integer past the dtype's range is no bound.
        low = None if type(low) is int and low <= np.iinfo(x.dtype).min else low
        high = None if type(high) is int and high >= np.iinfo(x.dtype).max else high
    x = x.astype(_common_dtype(x, *(weak(bound) for bound in (low, high) if bound is not None)))
    x = x if low is None else np.maximum(x, low)
    return x if high is None else np.minimum(x, high)


@_function
def _round(x: Any, decimals: int = 0) -> Any:
    if x.dtype.kind in "ui" and decimals >= 0:
        return x.copy()
    if decimals == 0:
        return np.rint(x)
    if x.dtype.kind != "f" or abs(decimals) > 22:
        raise TypeError(
            f"a DeviceArray of {x.dtype} cannot be rounded to {decimals} decimals; "
            "floats can, to at most 22"
        )
    scale = 10.0 ** abs(operator.index(decimals))
    return np.rint(x * scale) / scale if decimals > 0 else np.rint(x / scale) * scale


FUNCTIONS["around"] = _round


@_function
def _diff(x: Any, n: int = 1, axis: int = -1, prepend: Any = None, append: Any = None) -> Any:
    if n < 0:
        raise ValueError(f"n is {n}; it must not be negative")
    if n != 0 and (prepend is not None or append is not None):
        edge = [*x.shape]
        edge[normalize_axis_index(axis, x.ndim)] = 1
        parts = [operand(part) for part in (prepend, x, append) if part is not None]
        x = _concatenate([np.broadcast_to(p, edge) if p.ndim == 0 else p for p in parts], axis)
    for _ in range(n):
        before = (slice(None),) * normalize_axis_index(axis, x.ndim)
        later, earlier = x[(*before, slice(1, None))], x[(*before, slice(-1))]
        x = later != earlier if x.dtype == bool else later - earlier
    return x


@_function
def _take(x: Any, indices: Any, axis: int | None = None) -> Any:
    at: Any = operand(indices)
    at = at.astype(np.intp) if at.dtype == bool else at
    if axis is None or x.ndim == 0:
        return x.reshape(-1)[at]
    return x[(*[slice(None)] * normalize_axis_index(axis, x.ndim), at)]


@_function
def _concatenate(
    arrays: Sequence[Any], axis: int | None = 0, *, dtype: DTypeLike | None = None
) -> DeviceArray:
    if isinstance(arrays, DeviceArray):
        raise TypeError("the arrays to join must be in a list or a tuple")
    given: list[Any] = [weak(x) for x in arrays]
    device, dtype = device_of(*given), _common_dtype(*given) if dtype is None else np.dtype(dtype)
    if not all(np.can_cast(_common_dtype(x), dtype, "same_kind") for x in given):
        raise TypeError(f"the arrays cannot all be cast to {dtype} by the rule 'same_kind'")
    parts = [as_dtype(device, x, dtype) for x in given]
    if axis is None:
        parts, axis = [x.reshape(-1) for x in parts], 0
    if len({x.ndim for x in parts}) != 1 or parts[0].ndim == 0:
        raise ValueError("the arrays to join need the same number of dimensions, at least one")
    axis = normalize_axis_index(axis, parts[0].ndim)
    if len({x.shape[:axis] + x.shape[axis + 1 :] for x in parts}) != 1:
        raise ValueError(f"the shapes {[x.shape for x in parts]} may differ only along axis {axis}")
    parts = [moved_axis(x, axis, 0) if axis else x for x in parts]
    out, offset = on_device(device, (sum(map(len, parts)), *parts[0].shape[1:]), dtype), 0
    for x in parts:
        x._write(out._memory().part(offset, x.nbytes))
        offset += x.nbytes
    return moved_axis(out, 0, axis)


@_function
def _stack(arrays: Sequence[Any], axis: int = 0, *, dtype: DTypeLike | None = None) -> Any:
    return _concatenate([np.expand_dims(operand(x), axis) for x in arrays], axis, dtype=dtype)


@_function
def _array_equal(a: Any, b: Any, equal_nan: bool = False) -> bool:
    a, b = operand(a), operand(b)
    if a.shape != b.shape:
        return False
    return bool((((a == b) | (np.isnan(a) & np.isnan(b))) if equal_nan else a == b).all())


@_function
def _isclose(a: Any, b: Any, rtol: Any = 1e-05, atol: Any = 1e-08, equal_nan: bool = False) -> Any:
    a, b = weak(a), weak(b)
    if any(_common_dtype(x).kind in "mM" for x in (a, b)):
        raise TypeError("isclose does not run on a DeviceArray of times; use astype(int64)")
    b = float(b) if type(b) in (int, float) else b.astype(np.result_type(b.dtype, 1.0))
    with np.errstate(invalid="ignore"):
        close = (abs(a - b) <= atol + rtol * abs(b)) & np.isfinite(b) | (a == b)
    return close | (np.isnan(a) & np.isnan(b)) if equal_nan else close


@_function
def _allclose(*args: Any, **kwargs: Any) -> bool:
    return bool(_isclose(*args, **kwargs).all())
