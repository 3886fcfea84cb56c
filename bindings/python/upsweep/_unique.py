"""numpy.unique: a sort, and then its runs."""

import itertools
from typing import Any, Literal, NamedTuple, cast, overload

import numpy as np
from numpy.typing import NDArray

from ._arrays import (
    A,
    DeviceArray,
    along,
    beside,
    call,
    converted,
    first,
    in_byte_order_of,
    moved_axis,
    moved_beside,
    operand,
    room,
    to_device,
    type_name,
)
from ._keys import lexsort
from ._moves import gather, scatter, transform
from ._scans import scan
from ._selection import flatnonzero, run_length
from ._snippets import has_nan
from ._sorts import Sorter, argsort, from_keys, sort, to_keys


class Wanted(NamedTuple):
    """The results besides the elements, in NumPy's order."""

    indices: bool
    inverse: bool
    counts: bool


def _run_starts(ordered: DeviceArray) -> DeviceArray:
    starts = beside(ordered, ordered.shape, np.uint32)
    runs = call(
        "unique", {"key": type_name(ordered)}, {"keys": ordered}, {"output_indices": starts}
    )
    return first(starts, runs)


def _extras(order: DeviceArray, starts: Any, wanted: Wanted) -> list[Any]:
    """From the order of a stable sort, and where each run starts in it."""
    extras = [gather(order, starts)] if wanted.indices else []
    if wanted.inverse:
        ones: Any = transform({}, "return u32(i != 0u);", shape=starts.shape, device=order.device)
        extras.append(scatter(scan(scatter(ones, starts, order.size)), order, order.size))
    if wanted.counts:
        ends = np.concatenate([starts[1:], np.array([order.size], starts.dtype)])
        extras.append(ends[: starts.size] - starts)
    return extras


def _of_numbers(flat: DeviceArray, wanted: Wanted) -> list[Any]:
    if not wanted.indices and not wanted.inverse:
        return [*run_length(sort(flat))][: 1 + wanted.counts]
    ordered, order = beside(flat, flat.shape, flat.dtype), beside(flat, flat.shape, np.uint32)
    Sorter().run(flat, out=ordered, indices=order)
    starts = _run_starts(ordered)
    return [gather(ordered, starts), *_extras(order, starts, wanted)]


def _in_chunks(flat: NDArray[Any], wanted: Wanted) -> list[Any]:
    """The same past one binding. Chunks share an element, so that no run's start is missed."""
    order = argsort(flat) if wanted.indices or wanted.inverse else None
    ordered, step = sort(flat) if order is None else flat[order], room(flat)
    later = [
        _run_starts(to_device(ordered[at : at + step])).numpy()[1:] + np.intp(at)
        for at in range(0, flat.size, step - 1)
    ]
    starts = np.concatenate([[0], *later])
    results, counts = [ordered[starts]], np.diff(starts, append=flat.size)
    if order is not None and wanted.indices:
        results.append(order[starts])
    if order is not None and wanted.inverse:
        results.append(np.empty_like(order))
        results[-1][order] = np.repeat(np.arange(starts.size), counts)
    return [*results, counts] if wanted.counts else results


def _of_rows(x: Any, wanted: Wanted) -> list[Any]:
    """Distinct x[i], in which no NaN equals another."""
    if x.size == 0:
        parts = np.unique(np.empty(x.shape, x.dtype), True, True, True, axis=0)
        return [to_device(part, x.device) for part in itertools.compress(parts, (True, *wanted))]
    table = x.reshape(len(x), -1)
    order: Any = converted(cast(DeviceArray, lexsort(table.T[::-1])), np.uint32)
    ordered = table[order]
    differs = (ordered[1:] != ordered[:-1]).any(axis=1)
    starts = converted(flatnonzero(np.concatenate([np.ones(1, bool), differs])), np.uint32)
    return [ordered[starts].reshape(-1, *x.shape[1:]), *_extras(order, starts, wanted)]


@overload
def unique(
    x: A,
    return_index: Literal[False] = ...,
    return_inverse: Literal[False] = ...,
    return_counts: Literal[False] = ...,
    axis: int | None = ...,
    *,
    equal_nan: bool = ...,
    sorted: bool = ...,
) -> A: ...
@overload
def unique(
    x: A,
    return_index: bool = ...,
    return_inverse: bool = ...,
    return_counts: bool = ...,
    axis: int | None = ...,
    *,
    equal_nan: bool = ...,
    sorted: bool = ...,
) -> tuple[A, ...]: ...
def unique(
    x: Any,
    return_index: bool = False,
    return_inverse: bool = False,
    return_counts: bool = False,
    axis: int | None = None,
    *,
    equal_nan: bool = True,
    sorted: bool = True,
) -> Any:
    """As numpy.unique. The result is always sorted."""
    wanted = Wanted(bool(return_index), bool(return_inverse), bool(return_counts))
    given: Any = operand(x)
    if axis is not None and given.ndim == 1:
        given, axis = along(given, axis), None
    if axis is not None:
        values, *extras = _of_rows(moved_axis(to_device(given), axis, 0), wanted)
        values = moved_axis(values, 0, axis)
    elif not equal_nan and has_nan(given.dtype) and given.size != 0:
        values, *extras = _of_rows(to_device(given).reshape(-1), wanted)
    else:
        keys = to_keys(given.reshape(-1))
        type_name(keys)
        fits = isinstance(keys, DeviceArray) or keys.size <= room(keys, 8)
        values, *extras = _of_numbers(to_device(keys), wanted) if fits else _in_chunks(keys, wanted)
        values = from_keys(values, given.dtype)
    if wanted.inverse and axis is None:
        extras[wanted.indices] = extras[wanted.indices].reshape(given.shape)
    distinct = in_byte_order_of(x, moved_beside(x, values))
    if not extras:
        return distinct
    return (distinct, *(moved_beside(x, converted(extra, np.intp)) for extra in extras))
