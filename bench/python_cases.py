"""The cases of `upsweep bench` that the Python package can express, with linear-time checks."""

from collections.abc import Callable
from functools import partial
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

import upsweep
from upsweep import DeviceArray

Host: TypeAlias = NDArray[Any]
# A call, and what says whether its results are right.
Job: TypeAlias = tuple[Callable[[], object], Callable[..., Any]]


def precedes(a: Host, b: Host) -> Host:
    """In the sort's order, where NaN is greatest."""
    less: Host = a < b
    return less | (np.isnan(b) & ~np.isnan(a)) if a.dtype.kind == "f" else less


def bits(x: Host) -> Host:
    return x.view(f"u{x.itemsize}")


def hashes(x: Host) -> Host:
    """Their sum is the same for any order of the elements."""
    mixed: Host = bits(x) * 0x9E3779B1
    mixed ^= mixed >> 15
    mixed *= 0x85EBCA6B
    mixed ^= mixed >> 13
    return mixed


def is_sorted(x: Host, keys: Host) -> bool:
    return not precedes(keys[1:], keys[:-1]).any() and hashes(keys).sum() == hashes(x).sum()


def is_stable_order(x: Host, order: Host, keys: Host | None = None) -> bool:
    """Rising strictly by key and index, `order` repeats none. It picks `keys`, if given."""
    if order.shape != x.shape or order.min() < 0 or order.max() >= x.size:
        return False
    picked = x.take(order)
    before, after = picked[:-1], picked[1:]
    rises = precedes(before, after) | (~precedes(after, before) & (order[:-1] < order[1:]))
    return bool(rises.all()) and (keys is None or np.array_equal(bits(keys), bits(picked)))


def is_scan(x: Host, sums: Host) -> bool:
    if x.dtype.kind != "f":
        return np.array_equal(sums, x.cumsum(dtype=x.dtype))
    exact = x.cumsum(dtype=np.float64)
    finite = np.abs(exact) <= np.finfo(x.dtype).max
    peak = np.abs(exact).max(where=finite, initial=0)
    # Each rounding is bounded by the largest sum, and they add up as a random walk does.
    slack = (64 + 4 * x.size**0.5) * np.finfo(x.dtype).eps * peak
    exact -= sums
    return bool(np.all(np.abs(exact, out=exact) <= slack, where=finite))


def scan(x: Host, there: DeviceArray) -> Job:
    return partial(upsweep.scan, there), partial(is_scan, x)


def reduce(x: Host, there: DeviceArray) -> Job:
    return partial(upsweep.reduce, there), lambda total: total == x.sum(dtype=x.dtype)


def sort_keys(x: Host, there: DeviceArray) -> Job:
    return partial(upsweep.sort, there), partial(is_sorted, x)


def sort_pairs(x: Host, there: DeviceArray) -> Job:
    values = upsweep.to_device(np.arange(x.size, dtype=np.uint32))
    call = partial(upsweep.sort_pairs, there, values)
    return call, lambda keys, order: is_stable_order(x, order, keys)


def argsort(x: Host, there: DeviceArray) -> Job:
    return partial(upsweep.argsort, there, dtype=np.uint32), partial(is_stable_order, x)


def argsort_16bit(x: Host, there: DeviceArray) -> Job:
    call = partial(upsweep.argsort, there, bits=(0, 16), dtype=np.uint32)
    return call, partial(is_stable_order, x.astype(np.uint16))


def histogram(x: Host, there: DeviceArray) -> Job:
    call = partial(upsweep.histogram, there, 256, (-1, 1))
    return call, lambda counts, _: np.array_equal(counts, np.histogram(x, 256, (-1, 1))[0])


def select_half(x: Host, there: DeviceArray) -> Job:
    call = partial(upsweep.select, there, "return x % 2u == 1u;")
    return call, lambda kept: np.array_equal(kept, x.compress(x & 1))


def run_length(x: Host, there: DeviceArray) -> Job:
    def is_right(keys: Host, lengths: Host) -> bool:
        return bool(np.all(keys[1:] != keys[:-1]) and lengths.all()) and np.array_equal(
            keys.repeat(lengths), x
        )

    return partial(upsweep.run_length, there), is_right


def permutation(x: Host, there: DeviceArray) -> Job:
    def is_right(order: Host) -> bool:
        seen = np.zeros(x.size, bool)
        seen[order[order < x.size]] = True
        return order.size == x.size and bool(seen.all())

    return lambda: upsweep.permutation(x.size, 1, device=there.device), is_right


def top_k(x: Host, there: DeviceArray) -> Job:
    k = min(x.size, 1024)

    def is_right(keys: Host, indices: Host) -> bool:
        rivals = np.flatnonzero(x >= np.partition(x, -k)[-k])
        best = rivals[np.argsort(~x[rivals], kind="stable")[:k]]
        return np.array_equal(indices, best) and np.array_equal(keys, x[best])

    return partial(upsweep.top_k, there, k), is_right


def segmented_sort(x: Host, there: DeviceArray) -> Job:
    ends = np.random.default_rng(1).integers(1, 2001, x.size // 500 + 20).cumsum()
    starts = np.append(0, ends[ends < x.size])
    offsets = upsweep.to_device(np.append(starts, x.size).astype(np.uint32))

    def is_right(keys: Host) -> bool:
        falls = np.flatnonzero(keys[1:] < keys[:-1]) + 1
        changes = np.add.reduceat(hashes(keys) - hashes(x), starts, dtype=x.dtype)
        return bool(np.isin(falls, starts).all()) and not changes.any()

    return partial(upsweep.segmented_sort, there, offsets), is_right


CASES: dict[str, Callable[[Host, DeviceArray], Job]] = {
    "scan-u32": scan,
    "scan-f32": scan,
    "reduce-u32": reduce,
    "sort-keys-u32": sort_keys,
    "sort-keys-f32": sort_keys,
    "sort-keys-u64": sort_keys,
    "sort-pairs-u32": sort_pairs,
    "argsort-16bit": argsort_16bit,
    "argsort-f32-normal": argsort,
    "histogram-f32": histogram,
    "select-half": select_half,
    "run-length": run_length,
    "permutation": permutation,
    "top-k-1024": top_k,
    "segmented-sort": segmented_sort,
}
