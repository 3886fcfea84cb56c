"""Operators, ufuncs and astype on device arrays give NumPy's bits and dtype."""

import functools
import itertools

import numpy as np
import pytest
from sweep import EVERY, some

import upsweep
from upsweep import to_device
from upsweep._ufuncs import ROUNDED, RULES

pytestmark = pytest.mark.filterwarnings("ignore::RuntimeWarning")

DTYPES = ["?", "i1", "u1", "i2", "u2", "i4", "u4", "i8", "u8", "f2", "f4", "f8"]


def numbers(dtype):
    """The edges of the type, small numbers and random bits."""
    dtype, generator = np.dtype(dtype), np.random.default_rng(1)
    if dtype.kind == "b":
        return np.array([False, True])
    noise = np.frombuffer(generator.bytes(40 * dtype.itemsize), dtype)
    if dtype.kind == "f":
        info = np.finfo(dtype)
        edges = [0, 0.1, 0.5, 1, 1.5, 2.5, 3, 7, 1 / info.eps, 1 / info.eps - 0.5, info.max, np.inf]
        edges = np.array(
            [*edges, info.tiny, info.smallest_subnormal, *generator.random(9) * 99], dtype
        )
        return np.concatenate([edges, -edges, noise, np.array([np.nan], dtype)])
    small = np.array([0, 1, 2, 3, 7, 8, 31, 32, 33, 63, 64, 100, -1, -2, -7, 2**32]).astype(dtype)
    return np.concatenate(
        [
            small,
            np.array([np.iinfo(dtype).min, np.iinfo(dtype).max], dtype),
            noise,
            noise >> 3 * dtype.itemsize,
        ]
    )


def same(actual, expected, where=...):
    assert isinstance(actual, upsweep.DeviceArray)
    actual, expected = actual.numpy()[where], np.asarray(expected)[where]
    np.testing.assert_array_equal(actual, expected, strict=True)
    if expected.dtype.kind == "f":
        np.testing.assert_array_equal(
            np.signbit(actual[expected == 0]), np.signbit(expected[expected == 0])
        )


def is_subnormal(x):
    return (x != 0) & (abs(x) < np.finfo("f4").tiny)


def cases():
    ufuncs = [ufunc for ufunc in RULES if ufunc not in (np.power, np.isnat, *ROUNDED)]
    for k, ufunc in enumerate(ufuncs):
        taken = [d for d in DTYPES if any(t[0] == np.dtype(d).char for t in ufunc.types)]
        taken = [d for d in taken if d[0] == "f" or ufunc not in (np.fmod, np.reciprocal)]
        by_hand = ufunc in (np.divide, np.floor_divide, np.sqrt, np.less)
        for dtype in (
            taken
            if EVERY
            else {
                taken[k % len(taken)],
                *(by_hand * taken[-2:]),
                *(ufunc is np.floor_divide) * ["i4", "i8"],
            }
        ):
            yield ufunc.__name__, dtype


@pytest.mark.parametrize(("name", "dtype"), sorted(cases()))
def test_ufuncs(name, dtype):
    ufunc = getattr(np, name)
    given = [x.ravel() for x in np.meshgrid(*[numbers(dtype)] * ufunc.nin)]
    expected, actual = ufunc(*given), ufunc(*map(to_device, given))
    for ours, theirs in (
        zip(actual, expected, strict=True) if ufunc.nout > 1 else [(actual, expected)]
    ):
        defined = np.ones(theirs.shape, bool)
        if dtype == "f4" and name in [
            "add",
            "subtract",
            "multiply",
            "square",
            "remainder",
            "floor_divide",
            "divmod",
        ]:
            inner = [np.fmod(*given)] if name in ("remainder", "floor_divide", "divmod") else []
            defined = ~np.any(
                [is_subnormal(x) for x in (*given, *inner, theirs)], 0
            )  # A GPU may flush them.
        if name in ("minimum", "maximum", "fmin", "fmax"):
            defined = (given[0] != 0) | (
                given[1] != 0
            )  # NumPy's choice of zero depends on the CPU.
        same(ours, theirs, defined)


@pytest.mark.parametrize(
    ("expression", "dtype"),
    some(
        [
            *itertools.product(["np.exp(x)", "np.log(x)"], ["f4", "f8"]),
            *itertools.product(["np.expm1(x)", "np.log1p(x)", "np.tanh(x)", "x**3"], ["f4"]),
        ],
        itertools.product(["np.expm1(x)", "np.log1p(x)", "np.tanh(x)", "x**4"], ["f2", "f8"]),
    ),
)
def test_rounded_functions_are_within_5_ulp(expression, dtype):
    generator, limit = np.random.default_rng(1), 1.2 * float(np.log(np.finfo(dtype).max))
    small = generator.normal(size=999) * 10 ** generator.uniform(-17, 1, 999)
    x = np.concatenate([numbers(dtype), np.linspace(-limit, limit, 999), small, 1 + small])
    x = x.astype(dtype)
    exact = eval(expression, {"np": np, "x": x.astype(np.longdouble)})
    nearest, ours = exact.astype(dtype), eval(expression, {"np": np, "x": to_device(x)})
    special = ~np.isfinite(nearest) | (exact == 0)
    same(ours, nearest, special)
    may_flush = dtype == "f4" and expression in ("np.tanh(x)", "x**3")
    plain = ~special & ~(is_subnormal(exact) & may_flush)
    errors = abs(ours.numpy() - exact) / np.spacing(abs(nearest))
    assert errors[plain].max() <= 5


CASTS = list(itertools.permutations(DTYPES, 2))


@pytest.mark.parametrize(("old", "new"), CASTS if EVERY else [*CASTS[::9], ("f8", "f2")])
def test_astype(old, new):
    x = numbers(old)
    if old == "f8":
        x = np.append(
            x, [1 + 2**-11 + 2**-40, 2**-25 + 2**-70, 65519.99999999]
        )  # Rounding twice is wrong.
    if old[0] == "f" and new[0] in "ui":
        x = x[(x.astype("f8") > np.iinfo(new).min - 1.0) & (x.astype("f8") < np.iinfo(new).max)]
    same(to_device(x).astype(new), x.astype(new))


@pytest.mark.parametrize(
    "expression",
    [
        "f * 0.1 + f * f - 1",  # Not fused into multiply-adds.
        "(f + (large := f * 1e8)) - large",
        "i / 3 + f",
        "(2 - u) * np.int8(3)",
        "(u < 300) & (u != -1) & (i > -(2**70))",
        "w < w.astype('u8')",
        "w.astype('u8') <= np.int64(-1)",
        "i**3 + u**0",
        "f**2 + abs(f) ** 0.5 + f**-1",
        "host + f",
        "f.reshape(4, 1, 6) * i[:3, None]",
        "np.where(f > 0, u, 2.5)",
        "np.clip(u, -5, 99) + f.round(1)",
        "sum(f[k : k + 9] for k in range(12))",  # More arrays than one kernel binds.
        "functools.reduce(lambda x, k: x * 3 + k, range(60), i)",
        "(t - t[::-1]) / np.timedelta64(1, 'h')",
        "(t < np.datetime64('1970-01-02')) | (t != t)",
        "np.maximum(t.astype('M8[D]'), t[::-1]) + np.timedelta64(2, 'ms')",
    ],
)
def test_expressions(expression):
    generator = np.random.default_rng(1)
    given = {
        "f": generator.normal(size=24).astype("f4"),
        "i": generator.integers(-999, 999, 24, "i4"),
        "u": generator.integers(256, size=24, dtype="u1"),
        "w": generator.integers(-9, 9, 24),
        "t": np.append(generator.integers(-(10**6), 10**6, 23), -(2**63)).view("M8[s]"),
    }
    others = {"np": np, "functools": functools, "host": np.arange(24, dtype="i2")}
    there = {name: to_device(x) for name, x in given.items()}
    same(eval(expression, others | there), eval(expression, others | given))


def kernels(function):
    return [label for label, _ in upsweep.benchmark(function, warm_up=0, busy=0).kernels]


def test_a_chain_is_one_kernel_or_joins_the_next():
    x, y = to_device(np.arange(100, dtype="f4")), to_device(np.arange(100, dtype="u1"))
    assert kernels(lambda: (x[1:] - x[:-1]) * 2 + y[:0:-1]) == ["transform"]
    assert kernels(lambda: x[(x > 3) & (y < 50)]) == kernels(
        lambda: upsweep.select(x, "return x > 3;")
    )
    assert kernels(lambda: ((x - y) ** 2).sum()) == kernels(lambda: x.sum())
    assert kernels(lambda: x[::2].reshape(-1, 1) * x[:2]) == ["transform"]
    assert kernels(lambda: np.searchsorted(x, 0.1, "right")) == kernels(
        lambda: np.searchsorted(x, np.float32(0.1), "right")
    )
    assert kernels(lambda: np.sort(x[8:])) == kernels(lambda: np.sort(x))


@pytest.mark.parametrize(
    ("expression", "error", "words"),
    [
        ("np.sin(x)", TypeError, "numpy.sin does not run"),
        ("x**2.5", TypeError, "np.exp"),
        ("np.fft.fft(x)", TypeError, "x.numpy()"),
        ("np.partition(x, 1)", TypeError, "numpy.partition does not run"),
        ("np.add.outer(x, x)", TypeError, "outer"),
        ("np.add(x, x, where=True)", TypeError, "where"),
        ("x.__iadd__(1)", TypeError, "immutable"),
        ("np.ones(3).__iadd__(x)", TypeError, "out"),
        ("x.__setitem__(0, 1)", TypeError, "immutable"),
        ("list(x)", TypeError, "download"),
        ("reversed(x)", TypeError, "download"),
        ("x + [x]", TypeError, "stack"),
        ("np.ravel(x, 'K')", ValueError, "order is 'K'"),
        ("np.take(x, [0], None, None, 'wrap')", TypeError, "takes no `mode`"),
        ("to_device(x, 'cuda')", TypeError, "upsweep.Device, not str"),
        ("x ** (x[:, None] ** 0)", TypeError, "exponent"),
        ("np.isclose(x, x.astype('m8[s]'))", TypeError, "astype"),
        ("x + 1j", TypeError, "complex"),
        ("x + 2**31", OverflowError, "int32"),
        ("x**x", TypeError, "exponent"),
        ("x**-1", ValueError, "negative"),
        ("x + x[1:]", ValueError, "broadcast"),
        ("x + np.ma.ones(3)", TypeError, "mask"),
        ("x.astype('M8[D]').astype('M8[M]')", TypeError, "calendar"),
        ("x + to_device([1], upsweep.Device())", ValueError, "different devices"),
    ],
)
def test_refusals(expression, error, words):
    with pytest.raises(error, match=words):
        eval(expression, globals(), {"x": to_device(np.arange(3, dtype="i4"))})


def test_a_square_of_bools_has_numpys_dtype():
    x = np.array([False, True])
    same(to_device(x) ** 2, x**2)
