"""Scans and reductions. Float results have the same bits on every run on one device."""

import contextlib
from typing import Any, Literal, NamedTuple, TypeAlias, overload

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._arrays import (
    A,
    Array,
    Operand,
    along,
    beside,
    by_rows,
    call,
    converted,
    cuts,
    first,
    operand,
    row_length,
    type_name,
    vector,
)


class Monoid(NamedTuple):
    """An associative operation in WGSL, on elements whose dtype has the layout of `type`."""

    type: str
    identity: str
    combine: str


Op: TypeAlias = Literal["add", "mul", "min", "max", "and", "or", "xor", "argmin", "argmax"] | Monoid


class Fold(NamedTuple):
    """How elements combine."""

    fields: dict[str, object]  # Of the descriptor.
    dtype: np.dtype[Any]  # Of the results.


def _fold(x: Array, op: Op) -> Fold:
    if isinstance(op, Monoid):
        if (size := _core.wgsl_size(op.type)) != x.dtype.itemsize:
            raise TypeError(
                f"the monoid's type takes {size} bytes, but {x.dtype} takes {x.dtype.itemsize}"
            )
        return Fold({"monoid": op._asdict()}, x.dtype)
    if not isinstance(op, str):
        raise ValueError(f"op is {op!r}; it must be a Monoid or a name such as 'add'")
    name = type_name(x)
    if name in ("f16", "f64"):
        raise TypeError(f"upsweep has no {x.dtype} arithmetic; pass x.astype(numpy.float32)")
    indexed = np.dtype([("value", x.dtype), ("index", np.uint32)], align=True)
    return Fold({"type": name, "op": op}, indexed if op.startswith("arg") else x.dtype)


def _numpy_sum(x: A) -> tuple[A, Fold]:
    """The elements and the fold of a sum that widens integers to 64 bits as it loads them."""
    if x.dtype.kind not in "bui" or x.dtype.itemsize == 8:
        return x, _fold(x, "add")
    high = "x >> 31u" if x.dtype.kind == "i" else "0"
    widen = f"return bitcast<vec2u>(vec2i(x, {high}));"
    dtype = np.dtype(np.uint64 if x.dtype.kind == "u" else np.int64)
    fields: dict[str, object] = {"type": "u64", "transform": {"input": "i32", "body": widen}}
    return converted(x, np.int32), Fold(fields, dtype)


def _holds(scalar: NDArray[Any], value: Any) -> bool:
    """Whether the conversion of `value` kept its integers exactly, and spread it over no fields."""
    if names := scalar.dtype.names:
        parts: Any = value if isinstance(value, tuple | np.void) else ()
        return len(parts) == len(names) and all(map(_holds, (scalar[n] for n in names), parts))
    return scalar.dtype.kind not in "ui" or bool(
        np.all(scalar.astype(object) == np.array(value).astype(object))
    )


def _initial(value: object, dtype: np.dtype[Any]) -> bytes | None:
    if value is None:
        return None
    with contextlib.suppress(OverflowError), np.errstate(invalid="ignore"):
        scalar = np.array(value, dtype)
        if scalar.ndim == 0 and _holds(scalar, value):
            return scalar.tobytes()
    raise ValueError(f"initial is {value!r}; it must be one {dtype}")


def _scan_rows(x: A, fold: Fold) -> A:
    out, row = beside(x, x.shape, fold.dtype), row_length(x)
    if row != 0:
        call(
            "segmented_scan",
            fold.fields,
            {"input": x},
            {"output": out},
            segments={"row_length": row},
        )
    else:
        call("scan", fold.fields, {"input": x}, {"output": out})
    return out


def _reduce(x: Array, fold: Fold, initial: object = None) -> Any:
    out = np.empty(1, fold.dtype)
    start = _initial(initial, fold.dtype)
    call("reduce", fold.fields, {"input": x}, {"output": out}, initial=start)
    return out[0]


def _reduce_rows(x: A, fold: Fold) -> A:
    out = beside(x, x.shape[:-1], fold.dtype)
    arguments = (fold.fields, {"input": x}, {"output": out})
    if row := row_length(x):
        call("segmented_reduce", *arguments, segments={"row_length": row})
    elif x.size != 0:
        call("reduce", *arguments)
    return out


def cumsum(x: A, axis: int | None = None) -> A:
    """As numpy.cumsum: bools and integers widen to 64 bits."""
    x, fold = _numpy_sum(along(x, axis))
    return by_rows(lambda rows: (_scan_rows(rows, fold),), x, itemsize=fold.dtype.itemsize)[0]


@overload
def sum(x: Operand, axis: None = None) -> np.number[Any]: ...
@overload
def sum(x: A, axis: int) -> A: ...
def sum(x: Any, axis: int | None = None) -> Any:
    """As numpy.sum: bools and integers widen to 64 bits."""
    x, fold = _numpy_sum(along(x, axis))
    if x.ndim == 1:
        return _reduce(x, fold)
    return by_rows(lambda rows: (_reduce_rows(rows, fold),), x, itemsize=fold.dtype.itemsize)[0]


def scan(
    x: A,
    op: Op = "add",
    *,
    exclusive: bool = False,
    initial: object = None,
    append_total: bool = False,
) -> A:
    """The running results of a vector, in its own dtype: integers wrap.

    `initial` is combined in first. argmin and argmax give records of `value` and `index`.
    `append_total` adds the total as one more element, which turns lengths into offsets.
    """
    x = vector("x", x)
    how, dtype = _fold(x, op)
    out = beside(x, (x.size + bool(append_total),), dtype)
    how |= {"exclusive": exclusive, "append_total": append_total}
    call("scan", how, {"input": x}, {"output": out}, initial=_initial(initial, dtype))
    return out


def reduce(x: Operand, op: Op = "add", *, initial: object = None) -> Any:
    """All elements combined, as a NumPy scalar of their dtype. None give the identity."""
    elements = operand(x)
    return _reduce(elements, _fold(elements, op), initial)


def segmented_scan(x: A, offsets: Operand, op: Op = "add", *, exclusive: bool = False) -> A:
    """Scans each x[offsets[s]:offsets[s + 1]]."""
    x = vector("x", x)
    at = cuts(offsets, x.size)
    how, dtype = _fold(x, op)
    out = beside(x, x.shape, dtype)
    inputs = {"input": x, "segments.offsets": at}
    call("segmented_scan", how | {"exclusive": exclusive}, inputs, {"output": out})
    return out


def segmented_reduce(x: A, offsets: Operand, op: Op = "add") -> A:
    """Reduces each x[offsets[s]:offsets[s + 1]]. An empty segment gives the identity."""
    x = vector("x", x)
    at = cuts(offsets, x.size)
    how, dtype = _fold(x, op)
    out = beside(x, (at.size - 1,), dtype)
    call("segmented_reduce", how, {"input": x, "segments.offsets": at}, {"output": out})
    return out


def reduce_by_key(keys: A, values: Operand, op: Op = "add") -> tuple[A, A]:
    """For each run of equal neighbouring keys, its key and its values reduced."""
    keys, elements = vector("keys", keys), operand(values)
    if elements.shape != keys.shape:
        raise ValueError(f"keys have shape {keys.shape}, but values have shape {elements.shape}")
    how, dtype = _fold(elements, op)
    firsts, totals = beside(keys, keys.shape, keys.dtype), beside(keys, keys.shape, dtype)
    runs = call(
        "reduce_by_key",
        how | {"key": type_name(keys)},
        {"keys": keys, "values": elements},
        {"output_keys": firsts, "output_values": totals},
    )
    return first(firsts, runs), first(totals, runs)
