"""x[key] for device arrays."""

import math
from typing import Any, cast

import numpy as np

from ._arrays import DeviceArray, moved_axis, operand, row_size, to_device, viewed
from ._moves import gather
from ._selection import select

_WIDEST_SELECTED, _WIDEST_GATHERED = 256, 65536  # Bytes.


def _is_basic(part: Any) -> bool:
    if isinstance(part, bool | np.bool_):
        raise TypeError("a DeviceArray cannot be indexed by one bool")
    return part is None or part is Ellipsis or isinstance(part, slice | int | np.integer)


def _index(part: Any) -> Any:
    if _is_basic(part):
        return part
    array = operand(part)
    return array[()] if array.ndim == 0 and array.dtype.kind in "ui" else array


def _moves_whole(size: int, most: int) -> bool:
    return size in (1, 2) or (size % 4 == 0 and 0 < size <= most)


def _rows(x: DeviceArray, at: Any) -> DeviceArray:
    """x[at], for indices that are in range."""
    if x.size == 0:
        return to_device(np.empty((*at.shape, *x.shape[1:]), x.dtype), x.device)
    size = row_size(x)
    if _moves_whole(size, _WIDEST_GATHERED):
        return gather(x, at)
    piece = math.gcd(size, _WIDEST_GATHERED)
    pieces = np.arange(size // piece, dtype=np.uint32)
    starts = to_device(at, x.device).astype(np.uint32).reshape(-1, 1) * pieces.size
    picked = gather(viewed(x, (x.nbytes // piece, piece), np.uint8), starts + pieces)
    return viewed(picked, (*at.shape, *x.shape[1:]), x.dtype)


def checked_indices(indices: Any, length: int) -> Any:
    """Indices that may count from the end, as ones that do not. Waits for a DeviceArray."""
    if indices.size == 0:
        return np.zeros(indices.shape, np.uint32)
    if indices.dtype.kind not in "ui":
        raise IndexError(f"indices are {indices.dtype}; they must be integers or bools")
    if ((indices < -length) | (indices >= length)).any():
        raise IndexError(f"an index is out of bounds for an axis of size {length}")
    words = indices.astype(np.uint32, copy=False)
    return words if indices.dtype.kind == "u" else np.where(indices < 0, words + length, words)


def _by_array(x: DeviceArray, key: Any) -> DeviceArray:
    """Indices name rows, and a mask covers the first axes."""
    if key.dtype.kind != "b":
        if x.ndim == 0:
            raise IndexError("an array of no dimensions takes no indices")
        return _rows(x, checked_indices(key, len(x)))
    if key.shape != x.shape[: key.ndim]:
        raise IndexError(f"the mask has shape {key.shape}, but its axes have {x.shape[: key.ndim]}")
    rows, mask = x.reshape(key.size, *x.shape[key.ndim :]), key.reshape(-1)
    if _moves_whole(row_size(rows), _WIDEST_SELECTED):
        return select(rows, mask)
    return _rows(rows, np.flatnonzero(mask))


def _field(x: DeviceArray, name: Any) -> Any:
    like = np.empty(0, x.dtype)[name]  # NumPy refuses an unknown name.
    dtype, offset = cast(Any, x.dtype.fields)[name][:2]
    unit = math.gcd(offset, x.itemsize, like.itemsize, 8)
    words = x.reshape(*x.shape, 1).view(f"u{unit}")
    own = words[..., offset // unit : (offset + dtype.itemsize) // unit]
    return own.view(like.dtype).reshape((*x.shape, *dtype.shape))


def getitem(x: DeviceArray, key: Any) -> Any:
    """Slices are views. One element comes to the host, as a NumPy scalar."""
    if isinstance(key, str):
        return _field(x, key)
    parts = [_index(p) for p in (key if isinstance(key, tuple) else (key,))]
    arrays = [at for at, part in enumerate(parts) if not _is_basic(part)]
    is_open = any(part is Ellipsis for part in parts)
    if not arrays:
        view = x._rearranged(lambda layout: layout[(*parts, ...) if not is_open else tuple(parts)])
        return view if view.ndim != 0 or is_open else view.numpy()[()]
    if len(arrays) > 1:
        raise TypeError("a DeviceArray takes one array in an index; index x.ravel(), or in steps")
    at = arrays[0]
    array: Any = parts[at]
    if len(parts) == 1:
        return _by_array(x, array)

    # The array's axes are kept whole at first, and are then moved to the front for it.
    covered = array.ndim if array.dtype.kind == "b" else 1
    view = getitem(
        x, (*parts[:at], *[slice(None)] * covered, *parts[at + 1 :], *([] if is_open else [...]))
    )
    kept = [part is None or isinstance(part, slice) for part in parts]
    if any(part is Ellipsis for part in parts[:at]):
        axis = view.ndim - covered - sum(kept[at + 1 :])
    else:
        axis = sum(kept[:at])
    picked = _by_array(moved_axis(view, range(axis, axis + covered), range(covered)), array)
    # NumPy leaves the new axes in front if a slice comes between the array and an integer.
    numbers = [k for k, part in enumerate(parts) if not kept[k] and part is not Ellipsis]
    if numbers[-1] - numbers[0] >= len(numbers):
        return picked
    new = picked.ndim - (view.ndim - covered)
    return moved_axis(picked, range(new), range(axis, axis + new))
