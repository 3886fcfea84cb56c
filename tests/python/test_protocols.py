"""Indexing, and NumPy's own functions, on device arrays."""

import numpy as np
import pytest

import upsweep

pytestmark = pytest.mark.filterwarnings("ignore::RuntimeWarning")


def arrays():
    generator = np.random.default_rng(1)
    f = generator.integers(-9, 9, (4, 5, 6)).astype("f4")  # Sums of these are exact in any order.
    t = generator.integers(-99, 99, (3, 8))
    t[1, [2, 5]] = -(2**63)
    return {
        "x": generator.integers(-9, 9, (4, 5, 6), "i4"),
        "f": f,
        "n": np.where(f[0] > 5, np.nan, f[0]),
        "d": generator.integers(-9, 9, 64) / 4,
        "rgb": generator.integers(256, size=(7, 3), dtype="u1"),
        "records": np.array([(k, -k) for k in range(9)], [("a", "u2"), ("b", "f4")]),
        "t": t.view("M8[s]"),
        "wide": np.arange(3 * 2**15, dtype="u4").reshape(3, -1),  # Rows too wide for one gather.
        "at": np.array([[3, -1], [0, -4]]),
    }


def check(actual, expected):
    if isinstance(expected, tuple):
        for pair in zip(actual, expected, strict=True):
            check(*pair)
    elif isinstance(expected, np.ndarray):
        assert isinstance(actual, upsweep.DeviceArray)
        np.testing.assert_array_equal(actual.numpy(), expected, strict=True)
    else:
        assert type(actual) is type(expected)
        np.testing.assert_array_equal(actual, expected, strict=True)


EXPRESSIONS = """
x[1], x[1:3], x[-1, 2, 3], x[0, 0, 0, ...], x[4:], x[:, 9:], at[np.array(1), 0]
x[::-1, None, 1::2, 2], x.T[1:], x[:, 1].reshape(6, 4)[::2], (x + 1)[..., 0]
rgb.ravel()[1:20], rgb[:, 1], rgb.ravel()[3:19].view('u4'), np.sort(rgb.ravel()[1:]), records[::-2]
x[x > 0], x[x[:, :, 0] > 0], x[:, x[0, :, 0] > 0], x[x > 99], x[[True, False, True, False], 1]
rgb[rgb[:, 0] > 99], rgb[at], records[at]
x[at], x[:, at], x[..., at, 1], x[0, :, at], x[[]], d[np.argsort(d)], np.take(x, at, 1)
np.sort(x, 0), np.sort(x, axis=1, kind='heapsort'), np.argsort(x, 1, stable=True), np.sort(x, None)
np.sort(t), np.argsort(t, 0, 'stable'), np.unique(t, True, True, True)
np.cumsum(x, 1), x.cumsum(0, 'i1'), np.maximum.accumulate(x), np.cumsum(d)
x.sum(), x.sum(0), np.sum(x, (0, 2), keepdims=True), x.sum(keepdims=True), x.sum(()), x[:0].sum(0)
f.mean(), f.mean(1), x.mean(), x.mean(0), rgb.mean(), d.mean(), d.var(), d.std(ddof=1)
x.min(), n.max(1), t.max(1), t.min(), rgb.max(0), x[0].prod(1)
n.argmax(1), x.argmin(), x.argmin(0, keepdims=True), t.argmax(1)
(x > 8).any(), x.all(2), np.count_nonzero(n), (x > 0).sum(1), np.add.reduce(x)
np.unique(x, return_inverse=True), np.unique(x, return_counts=True)
np.unique(x[:0], True, True, True)
np.unique(x % 2 * x[0, 0, 0], True, True, True, axis=2)
np.unique(x[..., :2].reshape(-1, 2) % 2, True, True, True, 0)
np.unique(n, True, True, True, equal_nan=False)
np.nonzero(x > 5), np.where(rgb[0]), np.flatnonzero(n)
np.concatenate([rgb, rgb[::-1], np.ones((1, 3), 'u1')]), np.stack([x, f], 2)
np.diff(x, 2, 1, prepend=0)
np.isclose(n, f[0] + 1e-4, equal_nan=True), np.allclose(d, d), np.array_equal(x, f)
rgb.view(bool).sum(), np.count_nonzero(t), rgb.clip(9)
np.percentile(f, 30), np.percentile(x, [10, 55], 1), np.lexsort((x[0], f[0])), np.median(d)
np.quantile(t, [0.2, 0.5, 0.7], 1), np.quantile(t[0], 0.3), np.median(x, (2, 0), keepdims=True)
np.flip(x, 1), np.moveaxis(x, 0, 2), np.shape(x), np.size(x, 1), np.reshape(x, (-1, 3))
int(np.flip(x[1, 2, 3, ...])), x[0, 0, 0, ...][x[0, 0, 0, ...] < 99], x[0, : at[0, 0, ...]], 3 in x
records['b'], records[::-2]['a'], wide[[2, 0]], wide[np.array([True, False, True])]
np.sum(a=x), np.sum(x, 0, None, None, True), x.max(0, None, True), d.var(0, None, None, 1)
np.percentile(+f, 30, 0, None, True, 'lower'), np.take(x, at, mode='raise'), np.around(f)
np.reshape(x, (5, -1), 'F'), x.flatten('F'), x[:1].squeeze(), x.swapaxes(0, 1), x.itemsize
np.zeros_like(f)[0] + np.ones_like(x), np.full_like(x, 2.5), np.full_like(x, x[0])
np.diff([1, 2], prepend=at[0]), np.searchsorted([0, 2], at), np.lexsort((np.ones(2), at[0]))
"""


@pytest.mark.parametrize("expression", EXPRESSIONS.strip().splitlines())
def test_results_are_numpys_and_stay_on_the_device(expression, monkeypatch):
    there = {name: upsweep.to_device(x) for name, x in arrays().items()}
    with monkeypatch.context() as patched:
        patched.delattr(upsweep.DeviceArray, "__array__")
        actual = eval(expression, {"np": np} | there)
    check(actual, eval(expression, {"np": np} | arrays()))


@pytest.mark.parametrize(
    "expression",
    [
        "x[4]",
        "x[at + 1]",
        "x[at - 1]",
        "x[[4]]",
        "x[d]",
        "x[x[0] > 0]",
        "x[0, 0, 0, 0]",
        "x[:0].max()",
        "x.sum(3)",
        "np.sort(x, kind='best')",
        "np.sort(x[0, 0, 0, ...])",
        "x.reshape(7, -1)",
        "np.concatenate([x, d])",
        "np.concatenate([x, x[:, 1:]])",
        "records['c']",
    ],
)
def test_errors_are_numpys(expression):
    with pytest.raises((IndexError, ValueError)) as expected:
        eval(expression, {"np": np} | arrays())
    with pytest.raises(expected.type):
        eval(expression, {"np": np} | {name: upsweep.to_device(x) for name, x in arrays().items()})


def test_uniforms_reach_every_snippet(on):
    x = np.arange(8, dtype="f4")
    m = np.arange(12.0).reshape(3, 4)
    uniforms = {"k": 2, "m": m, "v": [1.0, 2.0, 3.0], "on": True, "wide": np.int64(5 << 32)}
    body = "return dot(u.m * vec4f(x, 1, 0, 0), u.v) * f32(u.k) + f32(u.on + u.wide.y);"
    expected = ((np.outer(x, m[:, 0]) + m[:, 1]) @ [1, 2, 3] * 2 + 6).astype("f4")
    on.same(upsweep.transform({"x": on(x)}, body, uniforms=uniforms), expected)
    for near in (2.5, 5.5):
        on.same(upsweep.select(on(x), "return x > u.near;", uniforms={"near": near}), x[x > near])
    by_distance = upsweep.argsort_by(on(x), "return abs(x - u.eye);", uniforms={"eye": 2.25})
    on.same(by_distance, np.argsort(abs(x - 2.25)).astype("u4"))
    capped = upsweep.Monoid("f32", "return 0;", "return min(a + b, u.cap);", {"cap": 9.0})
    on.same(upsweep.scan(on(x), capped), np.minimum(np.cumsum(x), 9))
    for bad, words in [
        ({"k": 2**31}, "cannot hold"),
        ({"k": np.ones(5)}, "shape"),
        ({"a b": 1}, "name"),
    ]:
        with pytest.raises(ValueError, match=words):
            upsweep.select(on(x), "return true;", uniforms=bad)
