"""Histograms and multisplit."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core
from ._arrays import (
    A,
    Array,
    DeviceArray,
    beside,
    core,
    memory,
    packed,
    resized,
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


def _edges(x: Array, bins: ArrayLike, range: Range) -> NDArray[Any]:
    """NumPy rounds even edges to the samples' float type, and then goes by those."""
    if isinstance(bins, str):
        return np.histogram_bin_edges(np.asarray(x), bins, range)
    if np.ndim(bins) != 0:
        return np.histogram_bin_edges(np.empty(0, x.dtype), bins, range)
    count = whole("bins", bins, _core.max_bins)  # type: ignore[arg-type]
    return np.histogram_bin_edges(
        _extremes(x) if range is None else np.empty(0, x.dtype), count, range
    )


def _count(x: A, length: int, bins: "_core._Bins") -> A:
    counts = beside(x, (length,), np.uint32)
    if length != 0:
        core(x).histogram(type_name(x), bins, memory(x), memory(counts))
    return resized(counts, np.intp)


def histogram(x: A, bins: ArrayLike = 10, range: Range = None) -> tuple[A, NDArray[Any]]:
    """As numpy.histogram: the counts and the edges. The last bin includes its upper edge."""
    x = packed(x)
    type_name(x)
    edges = _edges(x, bins, range)
    return _count(x, max(edges.size - 1, 0), (0, 0, 0, edges.astype(float).tolist())), edges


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
    return _count(x, length, (length, 0, length, []))


def multisplit(x: A, bins: ArrayLike, range: Range = None) -> tuple[A, A, A]:
    """Groups a vector stably by the bins of `histogram`.

    Returns the grouped elements, the index that each came from, and the offsets of the groups.
    Elements below the bins join the first group; those above them, and NaN, join the last.
    """
    x = vector("x", x)
    key, edges = type_name(x), _edges(x, bins, range)
    out, indices = beside(x, x.shape, x.dtype), beside(x, x.shape, np.uint32)
    offsets = beside(x, edges.shape, np.uint32)
    arrays = map(memory, (x, out, indices, offsets))
    core(x).multisplit(key, (0, 0, 0, edges.astype(float).tolist()), *arrays)
    return out, indices, offsets
