"""Histograms and multisplit."""

import math
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from . import _core
from ._arrays import (
    A,
    Array,
    beside,
    call,
    converted,
    packed,
    type_name,
    vector,
    whole,
)
from ._extremes import extremes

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
    even = np.ndim(bins) == 0
    samples = np.asarray(x) if isinstance(bins, str) else np.empty(0, x.dtype)
    if even and not isinstance(bins, str):
        bins = whole("bins", bins, _core.max_bins)  # type: ignore[arg-type]
        samples = extremes(x) if range is None else samples
    edges = np.histogram_bin_edges(samples, bins, range)
    compared = np.result_type(x.dtype, edges.dtype)
    if compared.kind not in "buifO" or compared.itemsize > 8:
        raise TypeError(f"the edges are {edges.dtype}; convert them to float64 with astype()")
    if x.dtype.kind != "f" and _are_whole_and_even(edges):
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


def _count(x: A, length: int, bins: Bins, dtype: DTypeLike) -> A:
    counts = beside(x, (length,), np.uint32)
    if length != 0:
        descriptor = {"type": type_name(x), "binning": _binning(bins), "close_last": True}
        call("histogram", descriptor, {"input": x}, {"output": counts}, bins=bins)
    return converted(counts, dtype)


def _count_type(dtype: DTypeLike) -> np.dtype[Any]:
    if np.dtype(dtype) not in (np.uint32, np.int64, np.uint64, np.intp):
        raise TypeError(f"dtype is {np.dtype(dtype)}; counts are uint32 or integers of 64 bits")
    return np.dtype(dtype)


def histogram(
    x: A, bins: ArrayLike = 10, range: Range = None, *, dtype: DTypeLike = np.intp
) -> tuple[A, NDArray[Any]]:
    """As numpy.histogram: the counts and the edges. The last bin includes its upper edge.

    A `dtype` of uint32 saves widening the counts.
    """
    x, dtype = packed(x), _count_type(dtype)
    type_name(x)
    edges, exact = _edges(x, bins, range)
    return _count(x, max(edges.size - 1, 0), exact, dtype), edges


def bincount(x: A, *, minlength: int = 0, dtype: DTypeLike = np.intp) -> A:
    """As numpy.bincount, without weights: for those, sort and `reduce_by_key`."""
    x, dtype = vector("x", x), _count_type(dtype)
    length = whole("minlength", minlength, _core.max_bins)
    if x.size == 0:
        return beside(x, (length,), dtype)
    if x.dtype.kind not in "bui":
        raise TypeError(f"bincount counts integers, not {x.dtype}; use histogram()")
    least, greatest = map(int, extremes(x))
    whole("the least element", least, _core.max_bins - 1)
    length = max(length, whole("the greatest element", greatest, _core.max_bins - 1) + 1)
    return _count(x, length, {"count": length, "high": length}, dtype)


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
