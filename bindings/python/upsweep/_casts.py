"""Operations on the terms of device arrays, and conversions between dtypes."""

import functools
import math
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from ._device import Device
from ._device_array import DeviceArray
from ._snippets import is_narrow_float, number_name, widened
from ._terms import Constant, Operation, Shape, Term, arrays_of, count_operations, stored_name

NAT = np.int64(-(2**63))


@functools.lru_cache
def seen_as(dtype: np.dtype[Any]) -> str:
    """The type that an expression computes in: bool, or the name of a 32- or 64-bit number."""
    if dtype.kind == "b":
        return "bool"
    return stored_name(dtype) if dtype.itemsize == 8 else number_name(widened(dtype))


def constant(
    device: Device, value: ArrayLike, dtype: DTypeLike | None = None, shape: Shape = ()
) -> DeviceArray:
    number = np.array(value, dtype)
    stored_name(number.dtype)
    return DeviceArray(device, Constant(number.dtype, number), shape)


def _spread(x: DeviceArray, shape: Shape) -> Term:
    term = x._term  # Another thread may replace it with the computed elements.
    if x.size == math.prod(shape) or not arrays_of(term):
        return term
    return x._rearranged(lambda layout: np.broadcast_to(layout, shape))._term


def operation(code: str, dtype: DTypeLike, *operands: DeviceArray) -> DeviceArray:
    """WGSL of the broadcast operands. It runs later, in one kernel with those around it."""
    shapes = {x.shape for x in operands} - {()} or {()}
    shape = shapes.pop() if len(shapes) == 1 else np.broadcast_shapes(*shapes)
    for x in operands:
        stored_name(x.dtype)
    while True:
        term = Operation(np.dtype(dtype), code, tuple(_spread(x, shape) for x in operands))
        if not term.is_too_large():
            break
        max(operands, key=lambda x: count_operations(x._term))._stored()
    result = DeviceArray(operands[0].device, term, shape)
    if any(array.borrowed for array in term.arrays):
        result._stored()  # Before the buffer's owner changes it.
    return result


def fitted(code: str, dtype: np.dtype[Any]) -> str:
    """Wraps a 32-bit integer to a narrower dtype."""
    is_narrow = dtype.kind in "ui" and dtype.itemsize < 4
    return f"extractBits({code}, 0u, {8 * dtype.itemsize}u)" if is_narrow else code


def _conversion(old: str, new: str, code: str) -> str:
    """WGSL that turns `code` from one type of seen_as() into another."""
    if old == new or {old, new} == {"u64", "i64"}:
        return code
    if new == "bool":
        magnitude = {"f32": "f32_magnitude({})", "f64": "f64_abs({})"}.get(old, "{}").format(code)
        if old.endswith("64"):
            return f"any({magnitude} != vec2u())"
        return f"({magnitude} != 0)"
    if old == "bool":
        return _conversion("u32", new, f"u32({code})")
    if (old, new) == ("f32", "u32") or (old == "f32" and new in ("u64", "i64")):
        return _conversion("f64", new, f"f64_from_f32({code})")
    if old.endswith("32") and new.endswith("32"):
        return f"{new}({code})"
    if old in ("u32", "i32"):
        return _conversion(f"{old[0]}64", new, f"{old[0]}64_from_{old}({code})")
    if new in ("u32", "i32"):
        return f"{new}({_conversion(old, 'i64', code)}.x)"
    return f"{new}_from_{old}({code})"


def ticks(x: DeviceArray) -> DeviceArray:
    """Datetimes and timedeltas as int64, and anything else as it is."""
    return operation("{0}", np.int64, x) if x.dtype.kind in "mM" else x


def where(condition: DeviceArray, yes: DeviceArray, no: DeviceArray) -> DeviceArray:
    """For a bool condition, and choices of one dtype."""
    return operation("select({2}, {1}, {0})", yes.dtype, condition, yes, no)


def _in_unit(x: DeviceArray, dtype: np.dtype[Any]) -> DeviceArray:
    """The ticks of times in another unit."""
    (old, old_count), (new, new_count) = np.datetime_data(x.dtype), np.datetime_data(dtype)
    if old == "generic":
        return ticks(x)
    if (old in ("Y", "M")) != (new in ("Y", "M")):
        raise TypeError(f"a DeviceArray has no calendar to turn {x.dtype} into {dtype}")
    steps = np.array(old_count, f"m8[{old}]"), np.array(new_count, f"m8[{new}]")
    common = np.result_type(*steps)
    times, per = (int(step.astype(common).astype(np.int64)) for step in steps)
    shared = math.gcd(times, per)
    scaled = ticks(x) if times == shared else ticks(x) * (times // shared)
    scaled = scaled if per == shared else scaled // (per // shared)
    return where(ticks(x) == NAT, ticks(x), scaled)


def astype(x: DeviceArray, dtype: DTypeLike, *, copy: bool = True) -> DeviceArray:
    """As numpy.ndarray.astype. A float that the integer cannot hold gives any value, as there."""
    old, new = x.dtype, np.dtype(dtype)
    if new.kind in "mM":
        new = np.empty(0, old).astype(new).dtype  # Which gives a generic unit its meaning.
    if old == new:
        return x.copy() if copy else x
    if not new.isnative:
        raise TypeError(f"a DeviceArray is in native byte order, so it cannot hold {new}")
    if isinstance(term := x._term, Constant):
        return constant(x.device, term.value.astype(new), shape=x.shape)
    if new.kind in "mM":
        if old.kind not in ("u", "i", new.kind):
            raise TypeError(f"a DeviceArray of {old} cannot become {new}; go through int64")
        return operation("{0}", new, _in_unit(x, new) if old.kind == new.kind else astype(x, "i8"))
    if old == np.float64 and new == np.float16:
        code = "f16_from_f64({0})"
    elif is_narrow_float(new):
        code = f"{number_name(new)}_from_f32({_conversion(seen_as(old), 'f32', '{0}')})"
    elif new.kind == "u" and new.itemsize < 4 and seen_as(old) == "f32":
        code = "u32(i32({0}))"  # A negative one wraps, as it does on the host.
    else:
        code = _conversion(seen_as(old), seen_as(new), "{0}")
    return operation(fitted(code, new), new, x)
