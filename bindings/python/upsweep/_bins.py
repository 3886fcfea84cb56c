"""Histograms and multisplit."""

import math
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core
from ._arrays import (
    A,
    Array,
    DeviceArray,
    beside,
    call,
    converted,
    packed,
    type_name,
    vector,
    whole,
)
from ._sorts import top_k

Range = tuple[float, float] | None


def _extremes(x: Array) -> NDArray[Any]:
    """The least and the greatest element, or nothing if there are none."""
    if x.size == 0:
        return np.empty(0, x.dtype)
    if not isinstance(x, DeviceArray):
        return np.array([x.min(), x.max()], x.dtype)
    ends = [top_k(x.reshape(-1), 1, largest=largest)[0] for largest in (False, True)]
    return np.concatenate([end.numpy() for end in ends])


def _least_rounding_to(edge: float) -> float:
    """The least integer whose nearest float64 is not below `edge`."""
    if not 2**53 <= abs(edge) <= 2**64:
        return edge
    middle = (int(edge) + int(math.nextafter(edge, -math.inf))) // 2
    return middle if float(middle) == edge else middle + 1


def _edges(x: Array, bins: ArrayLike, range: Range) -> tuple[NDArray[Any], list[float]]:
    """NumPy's edges, and those that give NumPy's counts when samples are compared exactly.

    NumPy rounds a 64-bit integer to float64 to compare it with a float, or with an integer of the
    other signedness. But it compares with the integer ends of a range exactly.
    """
    even = np.ndim(bins) == 0
    samples = np.asarray(x) if isinstance(bins, str) else np.empty(0, x.dtype)
    if even and not isinstance(bins, str):
        bins = whole("bins", bins, _core.max_bins)  # type: ignore[arg-type]
        samples = _extremes(x) if range is None else samples
    edges = np.histogram_bin_edges(samples, bins, range)
    compared = np.result_type(x.dtype, edges.dtype)
    if compared.kind not in "buifO" or compared.itemsize > 8:
        raise TypeError(f"the edges are {edges.dtype}; convert them to float64 with astype()")
    exact = edges.astype(compared).tolist()
    if x.dtype.kind == "f" or x.dtype.itemsize < 8 or compared.kind != "f" or edges.size < 2:
        return edges, exact
    exact = [*map(_least_rounding_to, exact[:-1]), -_least_rounding_to(-exact[-1])]
    ends = _extremes(samples) if range is None else range
    if even and len(ends) != 0 and ends[0] != ends[1]:
        for at in (0, -1):
            if np.asarray(ends[at]).dtype.kind in "ui":
                exact[at] = int(ends[at])
    return edges, exact


def _count(x: A, length: int, binning: str, bins: dict[str, object]) -> A:
    counts = beside(x, (length,), np.uint32)
    if length != 0:
        descriptor = {"type": type_name(x), "binning": binning, "close_last": True}
        call("histogram", descriptor, {"input": x}, {"output": counts}, bins=bins)
    return converted(counts, np.intp)


def histogram(x: A, bins: ArrayLike = 10, range: Range = None) -> tuple[A, NDArray[Any]]:
    """As numpy.histogram: the counts and the edges. The last bin includes its upper edge."""
    x = packed(x)
    type_name(x)
    edges, exact = _edges(x, bins, range)
    return _count(x, max(edges.size - 1, 0), "edges", {"edges": exact}), edges


def bincount(x: A, *, minlength: int = 0) -> A:
    """As numpy.bincount, without weights: for those, sort and `reduce_by_key`."""
    x = vector("x", x)
    length = whole("minlength", minlength, _core.max_bins)
    if x.size == 0:
        return beside(x, (length,), np.intp)
    if x.dtype.kind not in "bui":
        raise TypeError(f"bincount counts integers, not {x.dtype}; use histogram()")
    least, greatest = map(int, _extremes(x))
    whole("the least element", least, _core.max_bins - 1)
    length = max(length, whole("the greatest element", greatest, _core.max_bins - 1) + 1)
    return _count(x, length, "even", {"count": length, "high": length})


def multisplit(x: A, bins: ArrayLike, range: Range = None) -> tuple[A, A, A]:
    """Groups a vector stably by the bins of `histogram`.

    Returns the grouped elements, the index that each came from, and the offsets of the groups.
    Elements below the bins join the first group; those above them, and NaN, join the last.
    """
    x = vector("x", x)
    key, (edges, exact) = type_name(x), _edges(x, bins, range)
    out, indices = beside(x, x.shape, x.dtype), beside(x, x.shape, np.uint32)
    offsets = beside(x, edges.shape, np.uint32)
    descriptor: dict[str, object] = {"key": key, "output": "keys-and-indices", "binning": "edges"}
    outputs = {"output_keys": out, "output_indices": indices, "output_offsets": offsets}
    call("multisplit", descriptor, {"keys": x}, outputs, bins={"edges": exact})
    return out, indices, offsets
