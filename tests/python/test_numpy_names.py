"""Each function that has NumPy's name gives NumPy's result and dtype."""

import numpy as np
import pytest
from sweep import some

import upsweep


@pytest.mark.parametrize("dtype", some(["?", "f2", "f4", "i8"], ["i1", "u4", "f8"]))
def test_sort(on, random, dtype):
    x = random(dtype)
    on.same(upsweep.sort(on(x)), np.sort(x))
    on.same(upsweep.argsort(on(x)), np.argsort(x, kind="stable"))


@pytest.mark.parametrize("dtype", some(["f4"], ["f2", "f8", "i4"]))
@pytest.mark.parametrize("shape", [(1001,), (7, 143)])
def test_a_descending_sort_puts_nan_last(on, random, dtype, shape):
    x = random(dtype, shape)
    x[..., ::3] *= -1
    order = np.argsort(~x if dtype == "i4" else -x, kind="stable")
    expected = np.take_along_axis(x, order, -1)
    on.same(upsweep.argsort(on(x), descending=True), order)
    on.same(upsweep.sort_pairs(on(x), x, descending=True), (expected, expected))
    assert np.asarray(upsweep.sort(on(x), descending=True)).tobytes() == expected.tobytes()
    offsets = np.arange(0, x.size + 1, shape[-1])
    on.same(upsweep.segmented_sort(on(x.ravel()), offsets, descending=True), expected.ravel())


@pytest.mark.filterwarnings("ignore:Converting input from bool")
def test_any_byte_but_zero_is_true(on):
    odd = np.array([255, 0, 2, 1, 1, 0], "u1")
    x, plain = on(odd.view(bool)), odd != 0
    assert upsweep.sum(x) == 4
    on.same(upsweep.cumsum(x), np.cumsum(plain))
    on.same(upsweep.argsort(x), np.argsort(plain, kind="stable"))
    on.same(upsweep.unique(x, return_counts=True), np.unique(plain, return_counts=True))
    on.same(upsweep.bincount(x), np.array([2, 4]))
    on.same(upsweep.histogram(x, 2)[0], np.array([2, 4]))
    on.same(upsweep.run_length(x)[1], np.array([1, 1, 3, 1], "u4"))
    on.same(upsweep.top_k(x, 3)[1], np.array([0, 2, 3], "u4"))
    on.same(upsweep.select(on(odd), x), odd[plain])


def test_argsort_takes_an_index_type(on, random):
    x = random("f4")
    on.same(upsweep.argsort(on(x), dtype="u4"), np.argsort(x, kind="stable").astype("u4"))
    with pytest.raises(TypeError, match="dtype is int16"):
        upsweep.argsort(on(x), dtype="i2")


@pytest.mark.parametrize("shape", [(7, 143), (140, 143), (2, 3, 5), (1, 9), (9, 1), (0, 4), (4, 0)])
@pytest.mark.parametrize("axis", [-1, None])
def test_rows(on, random, shape, axis):
    x = random("u4", shape)
    on.same(upsweep.sort(on(x), axis), np.sort(x, axis))
    on.same(upsweep.argsort(on(x), axis), np.argsort(x, axis, kind="stable"))
    on.same(upsweep.cumsum(on(x), axis), np.cumsum(x, axis))
    np.testing.assert_array_equal(upsweep.sum(on(x), axis), np.sum(x, axis), strict=True)


@pytest.mark.parametrize("dtype", some(["?", "i1", "u4", "i8"], ["u2", "i2", "i4"]))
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


@pytest.mark.parametrize("dtype", ["f2", "f8"])
def test_sums_of_other_floats(on, dtype):
    x = (np.arange(60) / 4).astype(dtype).reshape(6, 10)  # Their sums are exact.
    on.same(upsweep.cumsum(on(x), 0), np.cumsum(x, 0))
    on.same(upsweep.sum(on(x), 0, keepdims=True), np.sum(x, 0, keepdims=True))


def test_other_axes_and_times(on, random):
    x = random("i8", (5, 4, 3)).view("m8[s]")  # The least int64 is NaT.
    on.same(upsweep.sort(on(x), 0, "stable"), np.sort(x, 0))
    on.same(upsweep.argsort(on(x), 1), np.argsort(x, 1, stable=True))
    on.same(upsweep.sort(on(x), descending=True), -np.sort(-x))
    on.same(upsweep.sort_pairs(on(x), x), (np.sort(x), np.sort(x)))
    on.same(upsweep.unique(on(x), True, True, True), np.unique(x, True, True, True))
    same_histogram(on, x, np.array([-(2**50), 0, 9, 2**56], "m8[m]"))
    on.same(upsweep.top_k(on(x.view("i8")), 2, axis=0)[0], np.sort(x.view("i8"), 0)[:2:-1])


@pytest.mark.parametrize("function", [upsweep.sum, upsweep.cumsum, upsweep.scan, upsweep.reduce])
def test_impossible_sums_say_what_to_do(function):
    with pytest.raises(TypeError, match="astype"):
        function(np.ones(3, complex))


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


@pytest.mark.parametrize("dtype", some(["i4", "f4"], ["u1"]))
def test_histogram_finds_its_range_and_takes_edges(on, random, dtype):
    x = random(dtype, (7, 143))
    same_histogram(on, x, [-np.inf, -1, 0, 0, 0.5, 200, np.inf])
    x = x[np.isfinite(x)]
    for samples in (x, x[:0], np.full(5, 3, dtype)):
        same_histogram(on, samples)
    same_histogram(on, x, 7, None, True)
    if on.resident:
        with pytest.raises(TypeError, match="download"):
            upsweep.histogram(on(x), "sturges")
    else:
        same_histogram(on, x, "sturges")


@pytest.mark.parametrize(
    "dtype", some(["i1", "f2", "i4", "u8", "f8"], ["u2", "i2", "u4", "f4", "i8"])
)
def test_histogram_finds_the_range_of_every_type(on, dtype):
    low = 3 if dtype[0] == "u" else -90
    for values in (np.arange(low, low + 41), np.arange(low, low + 123)):
        for x in (values, values[::-1], np.roll(values, 9), values[:3]):
            same_histogram(on, x.astype(dtype), 4)


def test_histogram_of_a_device_array_adds_no_kernels():
    def kernels(x, *args):
        timing = upsweep.benchmark(upsweep.histogram, x, *args, dtype="u4", warm_up=0, busy=0)
        return [label for label, _ in timing.kernels]

    x = upsweep.to_device(np.arange(100, dtype="i4"))
    assert kernels(x, 10, (0, 100)) == ["histogram/clear", "histogram/count"]
    assert len(kernels(x, 10)) == 3


E = 1_700_000_000_000_000_000


def test_histogram_takes_wide_integer_edges(on):
    same_histogram(on, E + np.arange(1001), E + np.arange(0, 1001, 100))
    top = np.arange(1000, dtype="u8") + (2**64 - 1000)
    same_histogram(on, top, top[[1, 7, 999]])
    same_histogram(on, E + np.array([200, 5 * 10**9, 10**10 + 100]), 2)


@pytest.mark.parametrize(
    ("dtype", "low", "high"),
    [
        ("i8", E + 200, E + 10**10 + 100),
        ("i8", -(2**53) - 77, 2**53 + 3),
        ("u8", np.uint64(2**63 + 1), np.uint64(2**64 - 9001)),
    ],
)
def test_histogram_rounds_wide_integers_as_numpy_does(on, dtype, low, high):
    edges = np.linspace(float(low), float(high), 4)
    x = np.array([int(edge) + step for edge in edges for step in range(-1500, 1500)], dtype)
    for args in [(3,), (3, (low, high)), (3, (float(low), high)), (edges,)]:
        same_histogram(on, x, *args)
    if not on.resident:
        same_histogram(on, x, "sturges")
    same_histogram(on, x, np.array(sorted([0, abs(low), high]), "u8"))
    same_histogram(on, x.astype("f8"), np.array([low, low + 5000, high], dtype))
    groups = np.diff(upsweep.multisplit(x, 3)[2])
    assert groups.tolist() == np.histogram(x, 3)[0].tolist()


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


@pytest.mark.parametrize("dtype", some(["f4", "i8"], ["i1"]))
def test_unique(on, random, dtype):
    x = random(dtype, (7, 143))
    for samples in (x, x[:0]):
        on.same(upsweep.unique(on(samples)), np.unique(samples))
        extras = {"return_index": True, "return_counts": True}
        on.same(upsweep.unique(on(samples), **extras), np.unique(samples, **extras))


@pytest.mark.parametrize("dtype", some(["?", "f4", "i8"], ["i1", "f2", "i4", "f8"]))
def test_flatnonzero(on, random, dtype):
    x = random(dtype, (7, 143))
    for samples in (x, x[:0], np.zeros(5, dtype)):
        on.same(upsweep.flatnonzero(on(samples)), np.flatnonzero(samples))
