"""The elements at given places of the sorted order, and the statistics that NumPy makes of them."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._arrays import (
    A,
    Array,
    Axes,
    DeviceArray,
    Operand,
    along,
    axes_of,
    beside,
    call,
    moved_beside,
    operand,
    over,
    room,
    row_length,
    to_device,
    type_name,
    whole,
)
from ._moves import gather
from ._snippets import has_nan
from ._sorts import from_keys, sort, to_keys, top_k

# For more places than this, one sort is quicker than a selection for each.
_MOST_SELECTIONS = 3

# The methods that return one element, and how each rounds its place.
_ROUNDINGS: dict[str, Any] = {"lower": np.floor, "higher": np.ceil, "nearest": np.rint}
_METHODS = ("linear", "midpoint", *_ROUNDINGS)


def nth_element(x: A, n: int, *, largest: bool = False) -> tuple[A, A]:
    """Along the last axis, what a stable sort puts at place n, and its uint32 index.

    NaN is greatest. With `largest`, places count from the largest.
    """
    x = along(x, -1)
    if x.shape[-1] == 0:
        raise ValueError(f"x has shape {x.shape}, and so no n-th element")
    n, descriptor = whole("n", n, x.shape[-1] - 1), {"key": type_name(x), "largest": largest}
    found, indices = beside(x, x.shape[:-1], x.dtype), beside(x, x.shape[:-1], np.uint32)
    if found.size != 0:
        outputs = {"output_keys": found, "output_indices": indices}
        call("nth_element", descriptor, {"keys": x}, outputs, n=n, row_length=row_length(x))
    return found, indices


def _elements_at(x: Array, places: Iterable[int]) -> dict[int, NDArray[Any]]:
    """For each place, that of every sorted row, on the host. A row with NaN or NaT gives that."""
    wanted, length = sorted(set(places)), x.shape[-1]
    fits = isinstance(x, DeviceArray) or x.size <= room(x)
    rows: Any = to_keys(to_device(x)) if fits else to_keys(np.asarray(x))
    if not fits:  # Only a sort goes past one binding.
        *found, greatest = np.moveaxis(sort(rows)[..., [*wanted, length - 1]], -1, 0)
    elif len(wanted) > _MOST_SELECTIONS:
        starts = np.arange(0, x.size, length).reshape(x.shape[:-1])
        at = np.add.outer([*wanted, length - 1], starts)
        *found, greatest = gather(sort(rows).reshape(-1), at).numpy()
    else:
        found = [nth_element(rows, n)[0].numpy() for n in wanted]
        greatest = top_k(rows, 1)[0].numpy()[..., 0] if has_nan(x.dtype) else 0
    if has_nan(x.dtype):
        *found, greatest = from_keys(np.array([*found, greatest]), x.dtype)
        found = [np.where(np.isnan(greatest), greatest, each) for each in found]
    return dict(zip(wanted, found, strict=True))


def _placed(result: Any, like: Array, axis: Axes, keepdims: bool) -> Any:
    """A NumPy scalar, or else an array where `like` is."""
    if keepdims:
        result = np.expand_dims(result, tuple(each - like.ndim for each in axes_of(like, axis)))
    return result[()] if np.ndim(result) == 0 else moved_beside(like, result)  # type: ignore[type-var]


def quantile(
    a: Operand,
    q: Operand,
    axis: Axes = None,
    *,
    method: str = "linear",
    keepdims: bool = False,
) -> Any:
    """As numpy.quantile, for the methods linear, midpoint, lower, higher and nearest."""
    given: Any = operand(a)
    x = over(given, axes_of(given, axis))
    if method not in _METHODS:
        raise ValueError(f"method is {method!r}; it must be one of {', '.join(_METHODS)}")
    if isinstance(q, DeviceArray):
        q = q.numpy()  # NumPy interpolates on the host.
    if np.asarray(q).dtype.kind not in "buif":
        raise TypeError(f"q is {q!r}; it must be floats or integers")

    def by_numpy(rows: NDArray[Any], shares: Any) -> Any:
        return np.quantile(rows, shares, axis=-1, method=method)  # type: ignore[call-overload]

    # NumPy checks q, and gives the result's shape and dtype.
    last = x.shape[-1] - 1
    result = np.array(by_numpy(np.zeros((*x.shape[:-1], min(last + 1, 1)), x.dtype), q))
    if x.size == 0:
        return _placed(result, given, axis, keepdims)

    shares = np.asarray(q)
    exact = np.asarray(last * shares)
    lows = np.minimum(_ROUNDINGS.get(method, np.floor)(exact).astype(np.intp), last)
    interpolates = method not in _ROUNDINGS and shares.dtype.kind == "f"
    highs = np.minimum(lows + interpolates, last)
    found = _elements_at(x, np.append(lows, highs).tolist())
    for at in np.ndindex(shares.shape):
        low, high = found[int(lows[at])], found[int(highs[at])]
        # Between two elements NumPy rounds as it would among all of them.
        share = exact[at] % 1 if interpolates else shares[at]
        result[at] = by_numpy(
            np.stack([low, high], -1), float(share) if type(q) is float else share
        )
    return _placed(result, given, axis, keepdims)


def median(a: Operand, axis: Axes = None, *, keepdims: bool = False) -> Any:
    """As numpy.median."""
    given: Any = operand(a)
    x = over(given, axes_of(given, axis))
    if x.size == 0:
        middle = np.zeros(x.shape, x.dtype)
    else:
        places = [(x.shape[-1] - 1) // 2, x.shape[-1] // 2]
        middle = np.stack(list(_elements_at(x, places).values()), -1)
    return _placed(np.median(middle, axis=-1), given, axis, keepdims)
