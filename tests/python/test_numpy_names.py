"""Each function that has NumPy's name gives NumPy's result and dtype."""

import numpy as np
import pytest

import upsweep


@pytest.mark.parametrize("dtype", ["?", "i1", "f2", "u4", "f4", "i8", "f8"])
def test_sort(on, random, dtype):
    x = random(dtype)
    on.same(upsweep.sort(on(x)), np.sort(x))
    on.same(upsweep.argsort(on(x)), np.argsort(x, kind="stable"))


def test_argsort_takes_an_index_type(on, random):
    x = random("f4")
    on.same(upsweep.argsort(on(x), dtype="u4"), np.argsort(x, kind="stable").astype("u4"))
    with pytest.raises(TypeError, match="dtype is int16"):
        upsweep.argsort(on(x), dtype="i2")


@pytest.mark.parametrize("shape", [(7, 143), (2, 3, 5), (1, 9), (9, 1), (0, 4), (4, 0)])
@pytest.mark.parametrize("axis", [-1, None])
def test_rows(on, random, shape, axis):
    x = random("u4", shape)
    on.same(upsweep.sort(on(x), axis), np.sort(x, axis))
    on.same(upsweep.argsort(on(x), axis), np.argsort(x, axis, kind="stable"))
    on.same(upsweep.cumsum(on(x), axis), np.cumsum(x, axis))
    np.testing.assert_array_equal(upsweep.sum(on(x), axis), np.sum(x, axis), strict=True)


@pytest.mark.parametrize("dtype", ["?", "i1", "u2", "i2", "i4", "u4", "i8"])
def test_integer_sums_widen(on, random, dtype):
    x = random(dtype)
    on.same(upsweep.cumsum(on(x)), np.cumsum(x))
    total = upsweep.sum(on(x))
    assert type(total) is type(np.sum(x)) and total == np.sum(x)


def test_float_sums(on):
    x = np.random.default_rng(1).random(20_001, np.float32)
    sums = np.asarray(upsweep.cumsum(on(x)))
    assert sums.dtype == upsweep.sum(on(x)).dtype == np.float32
    np.testing.assert_allclose(sums, np.cumsum(x, dtype=float), rtol=1e-5)
    np.testing.assert_allclose(upsweep.sum(on(x)), np.sum(x, dtype=float), rtol=1e-5)


@pytest.mark.parametrize("dtype", ["f2", "f8", "c8"])
@pytest.mark.parametrize("function", [upsweep.sum, upsweep.cumsum, upsweep.scan, upsweep.reduce])
def test_impossible_sums_say_what_to_do(function, dtype):
    with pytest.raises(TypeError, match="astype"):
        function(np.ones(3, dtype))


def same_histogram(on, x, *args):
    counts, edges = upsweep.histogram(on(x), *args)
    expected_counts, expected_edges = np.histogram(x, *args)
    on.same(counts, expected_counts)
    np.testing.assert_array_equal(edges, expected_edges, strict=True)


@pytest.mark.parametrize("dtype", ["f4", "f8"])
@pytest.mark.parametrize(("bins", "span"), [(7, (0.1, 0.9)), (1000, (-1 / 3, 1e3)), (1, (2, 2))])
def test_histogram_rounds_edges_as_numpy_does(on, dtype, bins, span):
    edges = np.linspace(*span, bins + 1).astype(dtype)
    near = [np.nextafter(edges, -np.inf), edges, np.nextafter(edges, np.inf)]
    x = np.concatenate(near)
    same_histogram(on, np.append(x, np.array([np.nan, np.inf], dtype)), bins, span)
    same_histogram(on, x, max(bins, 3), (np.float64(-0.7), np.float64(2.1)))


@pytest.mark.parametrize("dtype", ["u1", "i4", "f4"])
def test_histogram_finds_its_range_and_takes_edges(on, random, dtype):
    x = random(dtype, (7, 143))
    same_histogram(on, x, [-np.inf, -1, 0, 0, 0.5, 200, np.inf])
    x = x[np.isfinite(x)]
    for samples in (x, x[:0], np.full(5, 3, dtype)):
        same_histogram(on, samples)
    same_histogram(on, x, "sturges")


@pytest.mark.parametrize(
    ("args", "cause"),
    [
        ((0,), "bins"),
        ((-1,), "bins"),
        ((2**30,), "bins"),
        ((4, (2, 1)), "range"),
        (([0, 2, 1],), "bins"),
        ((), "not finite"),
    ],
)
def test_histogram_refuses_bad_bins(on, args, cause):
    with pytest.raises(ValueError, match=cause):
        upsweep.histogram(on(np.array([1, np.nan], "f4")), *args)


@pytest.mark.parametrize("dtype", ["?", "u1", "i4", "i8"])
def test_bincount(on, dtype):
    x = np.random.default_rng(1).integers(256, size=1001).astype(dtype)
    for samples, minlength in [(x, 0), (x, 300), (x[:0], 0), (x[:0], 2)]:
        on.same(
            upsweep.bincount(on(samples), minlength=minlength),
            np.bincount(samples, minlength=minlength),
        )


def test_bincount_refuses_what_numpy_does(on):
    with pytest.raises(ValueError, match="least element is -1"):
        upsweep.bincount(on(np.array([2, -1], "i4")))
    with pytest.raises(TypeError, match="histogram"):
        upsweep.bincount(on(np.ones(2, "f4")))


@pytest.mark.parametrize("dtype", ["i1", "f4", "i8"])
def test_unique(on, random, dtype):
    x = random(dtype, (7, 143))
    for samples in (x, x[:0]):
        on.same(upsweep.unique(on(samples)), np.unique(samples))
        extras = {"return_index": True, "return_counts": True}
        on.same(upsweep.unique(on(samples), **extras), np.unique(samples, **extras))


@pytest.mark.parametrize("dtype", ["?", "i1", "f2", "i4", "f4", "i8", "f8"])
def test_flatnonzero(on, random, dtype):
    x = random(dtype, (7, 143))
    for samples in (x, x[:0], np.zeros(5, dtype)):
        on.same(upsweep.flatnonzero(on(samples)), np.flatnonzero(samples))
