"""Histograms and multisplit."""

import math
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from . import _core
from ._arrays import (
    A,
    Array,
    DeviceArray,
    Operand,
    beside,
    call,
    converted,
    operand,
    packed,
    type_name,
    vector,
    whole,
)
from ._extremes import extremes
from ._snippets import is_float, widened

Range = tuple[float, float] | None
Bins = dict[str, object]  # As the library takes them.


def _least_rounding_to(edge: float) -> float:
    """The least integer whose nearest float64 is not below `edge`."""
    if not 2**53 <= abs(edge) <= 2**64:
        return edge
    middle = (int(edge) + int(math.nextafter(edge, -math.inf))) // 2
    return middle if float(middle) == edge else middle + 1


def _are_whole_and_even(edges: NDArray[Any]) -> bool:
    """Then integers find their bins by a division, and nothing is rounded."""
    if (
        edges.size < 2
        or edges.dtype.kind == "O"
        or not (-(2**52) < float(edges[0]) < float(edges[-1]) < 2**52)
    ):
        return False
    steps = np.diff(edges.astype(float))
    return bool(float(edges[0]) % 1 == 0 and steps[0] % 1 == 0 and (steps == steps[0]).all())


def _edges(x: Array, bins: ArrayLike, range: Range) -> tuple[NDArray[Any], Bins]:
    """NumPy's edges, and bins that give NumPy's counts when samples are compared exactly.

    NumPy rounds a 64-bit integer to float64 to compare it with a float, or with an integer of the
    other signedness. But it compares with the integer ends of a range exactly.
    """
    if isinstance(bins, DeviceArray):
        bins = bins.numpy()  # The edges are a result on the host.
    if isinstance(bins, str) and isinstance(x, DeviceArray):
        raise TypeError(f"bins is {bins!r}, a rule that would download the array; give a number")
    even = np.ndim(bins) == 0
    samples = np.asarray(x) if isinstance(bins, str) else np.empty(0, x.dtype)
    if even and not isinstance(bins, str):
        bins = whole("bins", bins, _core.max_bins)  # type: ignore[arg-type]
        samples = extremes(x) if range is None else samples
    edges = np.histogram_bin_edges(samples, bins, range)
    compared = np.result_type(x.dtype, edges.dtype)
    if not (compared.kind in "buiO" or is_float(compared)) or compared.itemsize > 8:
        raise TypeError(f"the edges are {edges.dtype}; convert them to float64 with astype()")
    if not is_float(x.dtype) and _are_whole_and_even(edges):
        return edges, {"count": edges.size - 1, "low": int(edges[0]), "high": int(edges[-1])}
    exact = edges.astype(compared).tolist()
    if x.dtype.kind == "f" or x.dtype.itemsize < 8 or compared.kind != "f" or edges.size < 2:
        return edges, {"edges": exact}
    exact = [*map(_least_rounding_to, exact[:-1]), -_least_rounding_to(-exact[-1])]
    ends = extremes(samples) if range is None else range
    if even and len(ends) != 0 and ends[0] != ends[1]:
        for at in (0, -1):
            if np.asarray(ends[at]).dtype.kind in "ui":
                exact[at] = int(ends[at])
    return edges, {"edges": exact}


def _binning(bins: Bins) -> str:
    return "edges" if "edges" in bins else "even"


def _count(x: A, length: int, bins: Bins, dtype: np.dtype[Any], weights: Array | None) -> A:
    totals = beside(x, (length,), np.uint32 if weights is None else widened(weights.dtype))
    if length != 0 and x.size != 0:
        descriptor = {"type": type_name(x), "binning": _binning(bins), "close_last": True}
        descriptor["weight"] = None if weights is None else type_name(weights)
        call(
            "histogram", descriptor, {"input": x, "weights": weights}, {"output": totals}, bins=bins
        )
    return converted(totals, dtype) if weights is None else totals.astype(dtype, copy=False)


def _weighing(
    x: Array, weights: Operand | None, dtype: DTypeLike | None
) -> tuple[np.dtype[Any], Array | None]:
    """The result's dtype, and the weights as that. By default it is theirs, or intp for counts."""
    if weights is None:
        counted = np.dtype(np.intp if dtype is None else dtype)
        if counted not in (np.uint32, np.int64, np.uint64, np.intp):
            raise TypeError(f"dtype is {counted}; counts are uint32 or integers of 64 bits")
        return counted, None
    given: Any = operand(weights)
    if given.shape != x.shape:
        raise ValueError(f"x has shape {x.shape}, but weights have shape {given.shape}")
    type_name(given)
    given = given if dtype is None else packed(given.astype(dtype, copy=False))
    return given.dtype, given


def histogram(
    x: A,
    bins: ArrayLike = 10,
    range: Range = None,
    density: bool | None = None,
    weights: Operand | None = None,
    *,
    dtype: DTypeLike | None = None,
) -> tuple[A, NDArray[Any]]:
    """As numpy.histogram: the counts and the edges. The last bin includes its upper edge.

    A `dtype` of uint32 saves widening the counts. Weights are summed in theirs, or else in `dtype`.
    """
    x = packed(x)
    if isinstance(bins, str) and weights is not None:
        raise TypeError(f"bins is {bins!r}, which cannot be estimated for weighted samples")
    if x.dtype.kind in "mM":
        edges = np.asarray(bins)
        if edges.ndim != 1 or edges.dtype.kind != x.dtype.kind or np.isnat(edges).any():
            raise TypeError(f"a histogram of {x.dtype} needs edges of that kind, without NaT")
        common = np.result_type(x.dtype, edges.dtype)
        x = x.astype(common, copy=False).view(np.int64)
        exact = _edges(x, edges.astype(common).view(np.int64), None)[1]
    else:
        type_name(x)
        edges, exact = _edges(x, bins, range)
    totals: Any = _count(x, max(edges.size - 1, 0), exact, *_weighing(x, weights, dtype))
    if density:
        totals = totals / np.diff(edges).astype(float) / totals.sum(keepdims=True)
    return totals, edges


def bincount(
    x: A, weights: Operand | None = None, minlength: int = 0, *, dtype: DTypeLike | None = None
) -> A:
    """As numpy.bincount. Weights are summed as float64; a `dtype` of float32 is much faster."""
    x = vector("x", x)
    weighing = _weighing(x, weights, np.float64 if dtype is None and weights is not None else dtype)
    length = whole("minlength", minlength, _core.max_bins)
    if x.size != 0:
        if x.dtype.kind not in "bui":
            raise TypeError(f"bincount counts integers, not {x.dtype}; use histogram()")
        least, greatest = map(int, extremes(x))
        whole("the least element", least, _core.max_bins - 1)
        length = max(length, whole("the greatest element", greatest, _core.max_bins - 1) + 1)
    return _count(x, length, {"count": length, "high": length}, *weighing)


def multisplit(x: A, bins: ArrayLike, range: Range = None) -> tuple[A, A, A]:
    """Groups a vector stably by the bins of `histogram`.

    Returns the grouped elements, the index that each came from, and the offsets of the groups.
    Elements below the bins join the first group; those above them, and NaN, join the last.
    """
    x = vector("x", x)
    key, (edges, exact) = type_name(x), _edges(x, bins, range)
    out, indices = beside(x, x.shape, x.dtype), beside(x, x.shape, np.uint32)
    offsets = beside(x, edges.shape, np.uint32)
    descriptor: dict[str, object] = {
        "key": key,
        "output": "keys-and-indices",
        "binning": _binning(exact),
    }
    outputs = {"output_keys": out, "output_indices": indices, "output_offsets": offsets}
    call("multisplit", descriptor, {"keys": x}, outputs, bins=exact)
    return out, indices, offsets
