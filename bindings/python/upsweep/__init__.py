"""Sorts, scans and other parallel primitives for NumPy arrays, on any GPU through WebGPU.

A result lives where the first argument does: NumPy in, NumPy out, and a DeviceArray in, a
DeviceArray out. No function changes its arguments.
"""

from . import _core, _indexing, _protocols  # noqa: F401 (DeviceArray's methods are in these.)
from ._arrays import DeviceArray, to_device
from ._benchmark import Timing, benchmark
from ._bins import bincount, histogram, multisplit
from ._buffers import from_buffer
from ._device import Adapter, Device, adapters, default_device, set_default_device
from ._keys import argsort_by, lexsort, top_k_by
from ._moves import gather, permutation, scatter, shuffle, transform
from ._quantiles import median, nth_element, quantile
from ._reductions import cumsum, sum
from ._scans import (
    Monoid,
    reduce,
    reduce_by_key,
    scan,
    scan_by_key,
    scatter_reduce,
    segmented_reduce,
    segmented_scan,
)
from ._search import merge, merge_sort, repeat, searchsorted
from ._selection import flatnonzero, partition, run_length, select
from ._sorts import argsort, segmented_sort, sort, sort_pairs, top_k
from ._unique import unique
from ._workgroup import WorkgroupScan, WorkgroupSort, workgroup

__version__ = _core.version
__all__ = [
    "Adapter",
    "Device",
    "DeviceArray",
    "Monoid",
    "Timing",
    "WorkgroupScan",
    "WorkgroupSort",
    "adapters",
    "argsort",
    "argsort_by",
    "benchmark",
    "bincount",
    "cumsum",
    "default_device",
    "flatnonzero",
    "from_buffer",
    "gather",
    "histogram",
    "lexsort",
    "median",
    "merge",
    "merge_sort",
    "multisplit",
    "nth_element",
    "partition",
    "permutation",
    "quantile",
    "reduce",
    "reduce_by_key",
    "repeat",
    "run_length",
    "scan",
    "scan_by_key",
    "scatter",
    "scatter_reduce",
    "searchsorted",
    "segmented_reduce",
    "segmented_scan",
    "segmented_sort",
    "select",
    "set_default_device",
    "shuffle",
    "sort",
    "sort_pairs",
    "sum",
    "to_device",
    "top_k",
    "top_k_by",
    "transform",
    "unique",
    "workgroup",
]
