"""Computed keys, lexsort and quantiles against NumPy."""

import numpy as np
import pytest

import upsweep


def test_argsort_by_rows_of_positions(on):
    points = np.random.default_rng(1).integers(0, 99, (3001, 3)).astype("f4")
    order = upsweep.argsort_by(on(points), "return u32(x[0] + 2 * x[2]);", np.uint16)
    on.same(order, np.argsort(points[:, 0] + 2 * points[:, 2], kind="stable").astype("u4"))
    with pytest.raises(ValueError, match="rows of 32-bit numbers"):
        upsweep.argsort_by(on(points.astype("f8")), "return x;")


def test_top_k_by_masks_logits(on):
    logits = np.random.default_rng(1).normal(size=(3, 500)).astype("f2")
    masked = np.where(np.arange(500) % 2 == 0, logits.astype("f4"), -99)
    best = np.argsort(-masked, kind="stable")[:, :4]
    found = upsweep.top_k_by(on(logits), 4, "return select(-99.0, x, i % 2u == 0u);", np.float32)
    on.same(found, (np.take_along_axis(masked, best, -1), best.astype("u4")))


@pytest.mark.parametrize("shape", [(1001,), (7, 143), (0,)])
def test_lexsort(on, random, shape):
    keys = [random(dtype, shape) for dtype in ("f8", "i1", "f2", "?")]
    on.same(upsweep.lexsort([on(key) for key in keys]), np.lexsort(keys))
    stacked = random("f4", (2, *shape))
    on.same(upsweep.lexsort(on(stacked)), np.lexsort(stacked))
    on.same(upsweep.lexsort(on(stacked), 0), np.lexsort(stacked, 0))


def test_lexsort_refuses_unlike_keys():
    with pytest.raises(ValueError, match="different shapes"):
        upsweep.lexsort([np.zeros(3), np.zeros(4)])
    with pytest.raises(TypeError, match="at least one"):
        upsweep.lexsort([])


def test_nth_element(on, random):
    x = random("f4", (3, 2001))
    order = np.argsort(x, kind="stable")[:, 700]
    on.same(upsweep.nth_element(on(x), 700), (x[range(3), order], order.astype("u4")))
    with pytest.raises(ValueError, match="n is 2001"):
        upsweep.nth_element(on(x), 2001)


def check(on, name, x, *args, **options):
    with np.errstate(all="ignore"):
        actual = getattr(upsweep, name)(on(x), *args, **options)
        expected = getattr(np, name)(x, *args, **options)
    if np.ndim(expected) == 0:
        np.testing.assert_array_equal(actual, expected, strict=True)
    else:
        on.same(actual, expected)


@pytest.mark.parametrize("method", ["linear", "midpoint", "lower", "higher", "nearest"])
@pytest.mark.parametrize("dtype", ["f4", "i8"])
def test_quantile(on, dtype, method):
    x = (np.random.default_rng(1).normal(size=(3, 1502)) * 1e6).astype(dtype)
    for q in (0.5, 0.137, 1, 1.0, np.float32(0.3), [0.25], np.linspace(0, 1, 6).reshape(2, 3)):
        check(on, "quantile", x, q, method=method)
        check(on, "quantile", x, q, axis=-1, method=method, keepdims=True)


def test_nans_and_infinities_give_what_numpy_does(on):
    x = np.array([[1, np.nan, 3, 4], [1, 2, np.inf, np.inf], [-np.inf, 0, 5, 7]])
    for q in (0.0, 1 / 3, 0.5, 1.0, [0, 0.3, 0.6, 1]):
        check(on, "quantile", x, q, axis=1)
    check(on, "median", x, axis=1)
    check(on, "quantile", x, [0.2, 0.5], axis=0, keepdims=True)
    check(on, "median", x, keepdims=True)


@pytest.mark.parametrize("length", [1, 2000, 2001])
def test_median(on, random, length):
    check(on, "median", random("u1", length))
    check(on, "median", np.random.default_rng(1).normal(size=(2, length)), 1, keepdims=True)


def test_q_may_be_on_the_device():
    x, q = np.arange(11.0), np.array([0.1, 0.75])
    assert upsweep.quantile(x, upsweep.to_device(q)).tolist() == [1, 7.5]
    assert np.percentile(x, upsweep.to_device(q * 100)).numpy().tolist() == [1, 7.5]


def test_the_nth_element_of_a_device_vector_converts_to_numbers():
    x = upsweep.to_device(np.array([8, 2.5, 1], np.float32))
    key, index = upsweep.nth_element(x, 1)
    assert (float(key), int(index)) == (2.5, 1)
    with pytest.raises(TypeError, match="is not one number"):
        float(x)


def test_quantile_refuses_what_it_cannot_give():
    with pytest.raises(ValueError, match=r"range \[0, 1\]"):
        upsweep.quantile(np.zeros(3), 1.5)
    with pytest.raises(ValueError, match="method is 'hazen'"):
        upsweep.quantile(np.zeros(3), 0.5, method="hazen")
