"""Scans and reductions. Float results have the same bits on every run on one device."""

from typing import Any, Literal, NamedTuple, TypeAlias, overload

import numpy as np

from . import _core
from ._arrays import (
    A,
    Array,
    Operand,
    along,
    beside,
    core,
    cuts,
    first,
    memory,
    operand,
    resized,
    type_name,
    vector,
)


class Monoid(NamedTuple):
    """An associative operation in WGSL, on elements whose dtype has the layout of `type`."""

    type: str
    identity: str
    combine: str


Op: TypeAlias = Literal["add", "mul", "min", "max", "and", "or", "xor", "argmin", "argmax"] | Monoid
Fold: TypeAlias = "tuple[_core._Fold, np.dtype[Any]]"

_OPS = _core.Device.Op.__members__
_NO_MONOID = ("", "", "")


def _fold(x: Array, op: Op) -> Fold:
    """How _core combines the elements of `x`, and the dtype of its results."""
    if isinstance(op, Monoid):
        if (size := _core.Device.wgsl_size(op.type)) != x.dtype.itemsize:
            raise TypeError(
                f"the monoid's type takes {size} bytes, but {x.dtype} takes {x.dtype.itemsize}"
            )
        return ("u32", _OPS["add"], op, ("", "")), x.dtype
    if op not in _OPS:
        raise ValueError(f"op is {op!r}; it must be a Monoid or one of {', '.join(_OPS)}")
    name = type_name(x)
    if name in ("f16", "f64"):
        raise TypeError(f"there is no {x.dtype} arithmetic here; pass x.astype(numpy.float32)")
    indexed = np.dtype([("value", x.dtype), ("index", np.uint32)], align=True)
    return (name, _OPS[op], _NO_MONOID, ("", "")), indexed if op.startswith("arg") else x.dtype


def _numpy_sum(x: A) -> tuple[A, Fold]:
    """The elements and the fold of a sum that widens integers to 64 bits as it loads them."""
    if x.dtype.kind not in "bui" or x.dtype.itemsize == 8:
        return x, _fold(x, "add")
    widen = "return vec2u(bitcast<u32>(x), 0u);"
    if x.dtype.kind == "i":
        spare = 32 - 8 * x.dtype.itemsize
        widen = f"let n = (x << {spare}u) >> {spare}u; return bitcast<vec2u>(vec2i(n, n >> 31u));"
    dtype = np.dtype(np.uint64 if x.dtype.kind == "u" else np.int64)
    return resized(x, np.int32), (("u64", _OPS["add"], _NO_MONOID, ("i32", widen)), dtype)


def _initial(value: object, dtype: np.dtype[Any]) -> "_core._Memory":
    if value is None:
        return None
    scalar = np.array(value, dtype)
    rounded = dtype.kind in "ui" and scalar != value
    spread = dtype.names is not None and not isinstance(value, tuple | np.void)
    if scalar.ndim != 0 or rounded or spread:
        raise ValueError(f"initial is {value!r}; it must be one {dtype}")
    return memory(scalar)


def _scan(x: A, fold: Fold, row: int, exclusive: bool = False, initial: object = None) -> A:
    how, dtype = fold
    out = beside(x, x.shape, dtype)
    if row == 0:
        core(x).scan(how, bool(exclusive), _initial(initial, dtype), memory(x), memory(out))
    else:
        core(x).segmented_scan(how, bool(exclusive), None, row, memory(x), memory(out))
    return out


def _reduce(x: Array, fold: Fold, initial: object = None) -> Any:
    how, dtype = fold
    out = np.empty(1, dtype)
    core(x).reduce(how, _initial(initial, dtype), memory(x), memory(out))
    return out[0]


def cumsum(x: A, axis: int | None = None) -> A:
    """As numpy.cumsum: bools and integers widen to 64 bits."""
    x, row = along(x, axis)
    x, fold = _numpy_sum(x)
    return _scan(x, fold, row)


@overload
def sum(x: Operand, axis: None = None) -> np.number[Any]: ...
@overload
def sum(x: A, axis: int) -> A: ...
def sum(x: Any, axis: int | None = None) -> Any:
    """As numpy.sum: bools and integers widen to 64 bits."""
    x, _ = along(x, axis)
    x, fold = _numpy_sum(x)
    if x.ndim == 1:
        return _reduce(x, fold)
    out = beside(x, x.shape[:-1], fold[1])
    if x.size != 0:
        core(x).segmented_reduce(fold[0], None, x.shape[-1], memory(x), memory(out))
    return out


def scan(x: A, op: Op = "add", *, exclusive: bool = False, initial: object = None) -> A:
    """The running results of a vector, in its own dtype: integers wrap.

    `initial` is combined in first. argmin and argmax give records of `value` and `index`.
    """
    x = vector("x", x)
    return _scan(x, _fold(x, op), 0, exclusive, initial)


def reduce(x: Operand, op: Op = "add", *, initial: object = None) -> Any:
    """All elements combined, as a NumPy scalar of their dtype. None give the identity."""
    elements = operand(x)
    return _reduce(elements, _fold(elements, op), initial)


def segmented_scan(x: A, offsets: Operand, op: Op = "add", *, exclusive: bool = False) -> A:
    """Scans each x[offsets[s]:offsets[s + 1]]."""
    x, at = vector("x", x), cuts(offsets)
    how, dtype = _fold(x, op)
    out = beside(x, x.shape, dtype)
    core(x, at).segmented_scan(how, bool(exclusive), memory(at), 0, memory(x), memory(out))
    return out


def segmented_reduce(x: A, offsets: Operand, op: Op = "add") -> A:
    """Reduces each x[offsets[s]:offsets[s + 1]]. An empty segment gives the identity."""
    x, at = vector("x", x), cuts(offsets)
    how, dtype = _fold(x, op)
    out = beside(x, (at.size - 1,), dtype)
    core(x, at).segmented_reduce(how, memory(at), 0, memory(x), memory(out))
    return out


def reduce_by_key(keys: A, values: Operand, op: Op = "add") -> tuple[A, A]:
    """For each run of equal neighbouring keys, its key and its values reduced."""
    keys, elements = vector("keys", keys), operand(values)
    if elements.shape != keys.shape:
        raise ValueError(f"keys have shape {keys.shape}, but values have shape {elements.shape}")
    how, dtype = _fold(elements, op)
    firsts, totals = beside(keys, keys.shape, keys.dtype), beside(keys, keys.shape, dtype)
    arrays = map(memory, (keys, elements, firsts, totals))
    runs = core(keys, elements).reduce_by_key(type_name(keys), how, *arrays)
    return first(firsts, runs), first(totals, runs)
