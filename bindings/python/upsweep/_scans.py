"""Scans and reductions. Float results have the same bits on every run on one device."""

import contextlib
from typing import Any, Literal, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._arrays import (
    A,
    Array,
    Operand,
    beside,
    call,
    cuts,
    first,
    operand,
    positions,
    type_name,
    vector,
    whole,
)
from ._snippets import Uniforms, scope_of, widened


class Monoid(NamedTuple):
    """An associative operation in WGSL, on elements whose dtype has the layout of `type`."""

    type: str
    identity: str
    combine: str
    uniforms: Uniforms = None  # The members of `u`.


Op: TypeAlias = Literal["add", "mul", "min", "max", "and", "or", "xor", "argmin", "argmax"] | Monoid


class Fold(NamedTuple):
    """How elements combine."""

    fields: dict[str, object]  # Of the descriptor.
    dtype: np.dtype[Any]  # Of the results.


def indexed(dtype: np.dtype[Any]) -> np.dtype[Any]:
    """The results of argmin and argmax."""
    return np.dtype([("value", dtype), ("index", np.uint32)], align=True)


def _fold(x: Array, op: Op) -> Fold:
    if isinstance(op, Monoid):
        if (size := _core.wgsl_size(op.type)) != x.dtype.itemsize:
            raise TypeError(
                f"the monoid's type takes {size} bytes, but {x.dtype} takes {x.dtype.itemsize}"
            )
        monoid = {"type": op.type, "identity": op.identity, "combine": op.combine}
        return Fold({"monoid": monoid, "wgsl": scope_of(op.uniforms)}, x.dtype)
    if not isinstance(op, str):
        raise ValueError(f"op is {op!r}; it must be a Monoid or a name such as 'add'")
    dtype = widened(x.dtype)
    return Fold({"type": type_name(x), "op": op}, indexed(dtype) if op.startswith("arg") else dtype)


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


def scan(
    x: A,
    op: Op = "add",
    *,
    exclusive: bool = False,
    initial: object = None,
    append_total: bool = False,
) -> A:
    """The running results of a vector, in its own dtype, of at least 32 bits: integers wrap.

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
    how, dtype = _fold(elements, op)
    out = np.empty(1, dtype)
    call("reduce", how, {"input": elements}, {"output": out}, initial=_initial(initial, dtype))
    return out[0]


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


def _keyed(keys: A, values: Operand) -> tuple[A, Array]:
    keys, elements = vector("keys", keys), operand(values)
    if elements.shape != keys.shape:
        raise ValueError(f"keys have shape {keys.shape}, but values have shape {elements.shape}")
    return keys, elements


def reduce_by_key(keys: A, values: Operand, op: Op = "add") -> tuple[A, A]:
    """For each run of equal neighbouring keys, its key and its values reduced."""
    keys, elements = _keyed(keys, values)
    how, dtype = _fold(elements, op)
    firsts, totals = beside(keys, keys.shape, keys.dtype), beside(keys, keys.shape, dtype)
    runs = call(
        "reduce_by_key",
        how | {"key": type_name(keys)},
        {"keys": keys, "values": elements},
        {"output_keys": firsts, "output_values": totals},
    )
    return first(firsts, runs), first(totals, runs)


def scan_by_key(keys: A, values: Operand, op: Op = "add", *, exclusive: bool = False) -> A:
    """Scans the values of each run of equal neighbouring keys."""
    keys, elements = _keyed(keys, values)
    how, dtype = _fold(elements, op)
    out = beside(keys, keys.shape, dtype)
    how |= {"key": type_name(keys), "exclusive": exclusive}
    call("scan_by_key", how, {"keys": keys, "values": elements}, {"output": out})
    return out


def scatter_reduce(x: A, indices: Operand, length: int, op: Op = "add") -> A:
    """`length` identities, with each x[i] combined in at indices[i], as by numpy.add.at."""
    x, at = vector("x", x), positions("indices", indices)
    if at.shape != x.shape:
        raise ValueError(f"x has shape {x.shape}, but indices have shape {at.shape}")
    how, dtype = _fold(x, op)
    out = beside(x, (whole("length", length, _core.max_count),), dtype)
    call("scatter_reduce", how, {"input": x, "indices": at}, {"output": out}, clear=True)
    return out
