"""NumPy's ufuncs on device arrays.

NumPy chooses the dtypes. Each rule gives NumPy's bits, except those of ROUNDED and a float's third
and fourth powers.
"""

import functools
import operator
from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np

from ._arrays import DeviceArray, device_of, operand, to_device
from ._casts import NAT, astype, constant, fitted, operation, seen_as, ticks, where
from ._device import Device
from ._snippets import is_narrow_float
from ._terms import Constant

# WGSL in which T is the operands' type, or a function of the operands in terms of other ufuncs.
Rule: TypeAlias = str | Callable[..., Any]

WORDS, WIDE, FLOATS = "u32 i32", "u64 i64", "f32 f64"
INTEGERS = f"{WORDS} {WIDE}"
COMPARISONS = (np.less, np.less_equal, np.greater, np.greater_equal, np.equal, np.not_equal)


def _like(x: DeviceArray, value: Any) -> DeviceArray:
    return constant(x.device, value, x.dtype, x.shape)


def _never(x: DeviceArray) -> DeviceArray:
    return constant(x.device, False, shape=x.shape)


def _rint(x: Any) -> Any:
    """Adding the least float that has no fraction rounds the fraction off."""
    large = x.dtype.type(2 ** np.finfo(x.dtype).nmant)
    return where(abs(x) < large, np.copysign((abs(x) + large) - large, x), x)


def _floor(x: Any) -> Any:
    near = _rint(x)
    return where(near > x, near - 1, near)


def _float_remainder(a: Any, b: Any) -> Any:
    rest = np.fmod(a, b)
    return where(rest == 0, np.copysign(rest, b), where((b < 0) != (rest < 0), rest + b, rest))


def _float_quotient(a: Any, b: Any) -> Any:
    rest = np.fmod(a, b)
    near = (a - rest) / b
    near = where((rest != 0) & ((b < 0) != (rest < 0)), near - 1, near)
    whole = _floor(near)
    whole = where(near - whole > 0.5, whole + 1, whole)
    return where(b == 0, a / b, where(near == 0, np.copysign(near, a / b), whole))


def _power(x: Any, exponent: DeviceArray) -> Any:
    way_out = "write np.exp(y * np.log(x)) for x ** y"
    if exponent.shape or not isinstance(exponent._term, Constant):
        raise TypeError(
            f"with a DeviceArray, an exponent must be one number on the host; {way_out}"
        )
    power = exponent._term.value.item()
    if x.dtype.kind == "f" and power in (-1, 0.5):
        return np.sqrt(x) if power == 0.5 else 1 / x
    if x.dtype.kind == "f" and power not in range(5):
        raise TypeError(
            f"a DeviceArray of floats has the powers -1, 0, 0.5, 1, 2, 3 and 4, not {power}; "
            + way_out
        )
    if power < 0:
        raise ValueError("integers cannot be raised to negative powers")
    if power in (0, 1):
        return +x if power else _like(x, 1)
    result = x
    for digit in f"{int(power):b}"[1:]:
        result = result * result * x if digit == "1" else result * result
    return result


def _log1p(x: Any) -> Any:
    """The quotient makes up for the rounding of the sum."""
    near = 1 + x
    return where((near == 1) | (x == np.inf), x, np.log(near) * (x / (near - 1)))


def _expm1(x: Any) -> Any:
    """The quotient makes up for the rounding of the exponential."""
    near = np.exp(x)
    return where(near == 1, x, where(abs(x) < 1, (near - 1) * (x / np.log(near)), near - 1))


def _tanh(x: Any) -> Any:
    below = np.expm1(-2 * abs(x))
    return np.copysign(below / (below + 2), x)


def _comparing(of_bools: str, sign: str, name: str) -> dict[str, Rule]:
    return {
        "bool": of_bools,
        WORDS: f"{{0}} {sign} {{1}}",
        f"{WIDE} {FLOATS}": f"T_{name}({{0}}, {{1}})",
    }


def _arithmetic(sign: str, name: str) -> dict[str, Rule]:
    return {
        WORDS: f"{{0}} {sign} {{1}}",
        "f32": f"f32_rounded({{0}} {sign} {{1}}, {{zero}})",
        f"{WIDE} f64": f"T_{name}({{0}}, {{1}})",
    }


def _extreme(name: str, of_bools: str, of_floats: Rule) -> dict[str, Rule]:
    return {
        "bool": of_bools,
        WORDS: f"{name}({{0}}, {{1}})",
        WIDE: f"T_{name}({{0}}, {{1}})",
        FLOATS: of_floats,
    }


def _rounding(of_floats: Rule) -> dict[str, Rule]:
    return {f"bool {INTEGERS}": "{0}", FLOATS: of_floats}


ALL = f"bool {INTEGERS} {FLOATS}"
# NumPy does not promise the nearest float for these either.
ROUNDED: dict[np.ufunc, dict[str, Rule]] = {
    np.exp: {"f32": "f32_exp({0}, {zero})", "f64": "f64_exp({0})"},
    np.log: {FLOATS: "T_log({0})"},
    np.expm1: {FLOATS: _expm1},
    np.log1p: {FLOATS: _log1p},
    np.tanh: {FLOATS: _tanh},
}
# For each ufunc, the rule for each group of types.
RULES: dict[np.ufunc, dict[str, Rule]] = {
    **ROUNDED,
    np.add: {"bool": "{0} | {1}", **_arithmetic("+", "add")},
    np.subtract: _arithmetic("-", "sub"),
    np.multiply: {"bool": "{0} & {1}", **_arithmetic("*", "mul")},
    np.divide: {FLOATS: "T_div({0}, {1})"},
    np.floor_divide: {INTEGERS: "T_div({0}, {1})", FLOATS: _float_quotient},
    np.remainder: {
        INTEGERS: lambda a, b: where(b == 0, b, a - a // b * b),
        FLOATS: _float_remainder,
    },
    np.fmod: {
        "f32": "f32_from_f64(f64_fmod(f64_from_f32({0}), f64_from_f32({1})))",
        "f64": "f64_fmod({0}, {1})",
    },
    np.divmod: {ALL: lambda a, b: (a // b, a % b)},
    np.power: {ALL: _power},
    np.square: {ALL: lambda x: x * x},
    np.reciprocal: {FLOATS: lambda x: 1 / x},
    np.sqrt: {"f32": "f32_from_f64(f64_sqrt(f64_from_f32({0}), 25u))", "f64": "f64_sqrt({0}, 54u)"},
    np.positive: {ALL: "{0}"},
    np.negative: {
        WORDS: "T(0) - {0}",
        WIDE: "i64_neg({0})",
        "f32": "f32_with_sign({0}, ~bitcast<u32>({0}))",
        "f64": "f64_neg({0})",
    },
    np.absolute: {
        "bool u32 u64": "{0}",
        "i32": "abs({0})",
        "f32": "f32_with_sign({0}, 0u)",
        "i64 f64": "T_abs({0})",
    },
    np.fabs: {FLOATS: abs},
    np.sign: {
        ALL: lambda x: where(np.isnan(x), x, astype(x > 0, x.dtype) - astype(x < 0, x.dtype))
    },
    np.signbit: {"f32": "bitcast<i32>({0}) < 0", "f64": "i32({0}.y) < 0"},
    np.copysign: {
        "f32": "f32_with_sign({0}, bitcast<u32>({1}))",
        "f64": "f64_abs({0}) | ({1} ^ f64_abs({1}))",
    },
    np.rint: _rounding(_rint),
    np.floor: _rounding(_floor),
    np.ceil: _rounding(lambda x: -_floor(-x)),
    np.trunc: _rounding(lambda x: np.copysign(_floor(abs(x)), x)),
    np.minimum: _extreme("min", "{0} & {1}", lambda a, b: where((a < b) | np.isnan(a), a, b)),
    np.maximum: _extreme("max", "{0} | {1}", lambda a, b: where((a > b) | np.isnan(a), a, b)),
    np.fmin: _extreme("min", "{0} & {1}", lambda a, b: where((a < b) | np.isnan(b), a, b)),
    np.fmax: _extreme("max", "{0} | {1}", lambda a, b: where((a > b) | np.isnan(b), a, b)),
    np.less: _comparing("!{0} & {1}", "<", "less"),
    np.less_equal: _comparing("!{0} | {1}", "<=", "less_equal"),
    np.equal: _comparing("{0} == {1}", "==", "equal"),
    np.greater: {ALL: lambda a, b: b < a},
    np.greater_equal: {ALL: lambda a, b: b <= a},
    np.not_equal: {ALL: lambda a, b: ~(a == b)},
    np.isnan: {f"bool {INTEGERS}": _never, FLOATS: "T_is_nan({0})"},
    np.isinf: {f"bool {INTEGERS}": _never, FLOATS: lambda x: abs(x) == np.inf},
    np.isfinite: {f"bool {INTEGERS}": lambda x: ~_never(x), FLOATS: lambda x: abs(x) < np.inf},
    np.isnat: {},
    np.invert: {"bool": "!{0}", INTEGERS: "~{0}"},
    np.bitwise_and: {f"bool {INTEGERS}": "{0} & {1}"},
    np.bitwise_or: {f"bool {INTEGERS}": "{0} | {1}"},
    np.bitwise_xor: {"bool": "{0} != {1}", INTEGERS: "{0} ^ {1}"},
    np.left_shift: {
        WORDS: "select(T(0), {0} << u32({1}), u32({1}) < 32u)",
        WIDE: "u64_left({0}, {1})",
    },
    np.right_shift: {
        "u32": "select(0u, {0} >> {1}, {1} < 32u)",
        "i32": "{0} >> min(u32({1}), 31u)",
        WIDE: "T_right({0}, {1})",
    },
    np.logical_not: {ALL: lambda x: ~astype(x, bool)},
    np.logical_and: {ALL: lambda a, b: astype(a, bool) & astype(b, bool)},
    np.logical_or: {ALL: lambda a, b: astype(a, bool) | astype(b, bool)},
    np.logical_xor: {ALL: lambda a, b: astype(a, bool) ^ astype(b, bool)},
}


def _refusal(ufunc: np.ufunc, *operands: DeviceArray) -> TypeError:
    dtypes = " and ".join(str(x.dtype) for x in operands)
    return TypeError(
        f"numpy.{ufunc.__name__} does not run on a DeviceArray{dtypes and ' of '}{dtypes}; "
        "use upsweep.transform(), or download it with x.numpy()"
    )


@functools.cache
def _rule(ufunc: np.ufunc, name: str) -> Rule | None:
    rule = next((rule for names, rule in RULES[ufunc].items() if name in names.split()), None)
    return rule.replace("T", name) if isinstance(rule, str) else rule


def _of_times(ufunc: Any, dtype: np.dtype[Any], *operands: DeviceArray) -> Any:
    """NaT spreads as NaN does."""
    numbers: list[Any] = [ticks(x) for x in operands]
    missing = functools.reduce(
        operator.or_, (ticks(x) == NAT for x in operands if x.dtype.kind in "mM")
    )
    if ufunc in (np.isnat, np.isnan):
        return missing
    if ufunc is np.isfinite:
        return ~missing
    if ufunc in COMPARISONS:
        return ufunc(*numbers) | missing if ufunc is np.not_equal else ufunc(*numbers) & ~missing
    kept = (np.add, np.subtract, np.multiply, np.negative, np.absolute, np.minimum, np.maximum)
    if dtype.kind in "mM" and ufunc in kept and all(x.dtype.kind == "i" for x in numbers):
        absent: Any = NAT
    elif dtype.kind not in "mM" and ufunc in (np.divide, np.floor_divide):
        absent = np.nan if ufunc is np.divide else 0
    else:
        raise _refusal(ufunc, *operands)
    result = ufunc(*numbers)
    return astype(where(missing, _like(result, absent), result), dtype)


def as_dtype(device: Device, x: Any, dtype: np.dtype[Any]) -> DeviceArray:
    """An operand on the device. A single number stays on the host until its kernel runs."""
    if not isinstance(x, DeviceArray) and np.ndim(x) == 0:
        return constant(device, x, dtype)
    return astype(to_device(x, device), dtype, copy=False)


def weak(x: Any) -> Any:
    """An operand as an array, unless it is a Python number, which takes the dtype of the others."""
    return x if type(x) in (int, float) else operand(x)


def _is_beyond(number: Any, x: Any) -> bool:
    if type(number) is not int or not isinstance(x, DeviceArray) or x.dtype.kind not in "ui":
        return False
    return not np.iinfo(x.dtype).min <= number <= np.iinfo(x.dtype).max


def apply(ufunc: Any, *inputs: Any) -> Any:
    if ufunc not in RULES:
        raise _refusal(ufunc)
    given = [weak(x) for x in inputs]
    device = device_of(*given)
    if ufunc in COMPARISONS and (_is_beyond(*given) or _is_beyond(*given[::-1])):
        answer = ufunc(*(x if type(x) is int else x.dtype.type(0) for x in given))
        shape = next(x.shape for x in given if type(x) is not int)
        return constant(device, answer, shape=shape)
    dtypes = ufunc.resolve_dtypes(
        (*(getattr(x, "dtype", type(x)) for x in given), *[None] * ufunc.nout)
    )
    operands = [as_dtype(device, x, dtype) for x, dtype in zip(given, dtypes, strict=False)]
    first, out = dtypes[0], dtypes[-1]
    if any(dtype.kind in "mM" for dtype in dtypes):
        return _of_times(ufunc, out, *operands)
    if ufunc in COMPARISONS and first != dtypes[1]:  # An int64 and a uint64.
        signed = operands[first.kind == "u"]
        if_negative = constant(device, ufunc(*(-(x is signed) for x in operands)))
        return where(signed < 0, if_negative, ufunc(*(astype(x, "u8") for x in operands)))
    if is_narrow_float(first) and ufunc.nout == 1:  # NumPy too computes these as float32.
        return astype(apply(ufunc, *(astype(x, np.float32) for x in operands)), out)
    rule = _rule(ufunc, seen_as(first))
    if rule is None:
        raise _refusal(ufunc, *operands)
    return (
        operation(fitted(rule, out), out, *operands) if isinstance(rule, str) else rule(*operands)
    )
