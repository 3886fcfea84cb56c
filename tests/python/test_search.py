"""Search, merge, repeat, scatter-reduce, weights and scan by key, against NumPy."""

import math

import numpy as np
import pytest
from sweep import some

import upsweep


def falling(x):
    """Descending, with NaN last."""
    return np.append(np.sort(x[x == x])[::-1], x[x != x])


@pytest.mark.parametrize("dtype", some(["i1", "f4"], ["f8"]))
def test_searchsorted_and_merge(on, random, dtype):
    a, v = np.sort(random(dtype)), random(dtype, (3, 50))
    for side in ("left", "right"):
        on.same(upsweep.searchsorted(on(a), v, side), np.searchsorted(a, v, side))
    on.same(upsweep.searchsorted(on(a[:0]), v), np.searchsorted(a[:0], v))
    for other in (np.sort(v[0]), a[:0]):
        on.same(upsweep.merge(on(a), other), np.sort(np.append(a, other)))
        on.same(
            upsweep.merge(on(falling(other)), falling(a), descending=True),
            falling(np.append(a, other)),
        )


@pytest.mark.parametrize("side", ["left", "right"])
def test_wider_queries_are_compared_exactly(side):
    a = np.float32([-np.inf, 0, 0.1, 0.7, 3e38, np.inf, np.nan])
    v = [0.1, 0.7, float(a[2]), 1e-300, -1e-300, 1e300, -1e300, np.inf, np.nan]
    assert upsweep.searchsorted(a, v, side).tolist() == np.searchsorted(a, v, side).tolist()
    assert upsweep.searchsorted(np.int8([1, 5]), [3, 259], side).tolist() == [1, 2]


def test_merge_takes_what_a_descending_sort_gives(on):
    x = upsweep.sort(on(np.array([1, np.nan, 5, -2], np.float32)), descending=True)
    on.same(upsweep.merge(x, x, descending=True), np.float32([5, 5, 1, 1, -2, -2, np.nan, np.nan]))


def test_searchsorted_takes_a_sorter_mixed_types_rows_and_segments(on, random):
    x = random("i1")
    order = np.argsort(x)
    on.same(
        upsweep.searchsorted(on(x), [0.5, 300], sorter=order),
        np.searchsorted(x, [0.5, 300], sorter=order),
    )
    assert int(upsweep.searchsorted(on(x[order]), 7)) == np.searchsorted(x[order], 7)
    days = np.array(["2020-01-01", "2021-01-01", "NaT"], "M8[D]")
    on.same(upsweep.searchsorted(on(days), days), np.arange(3))

    rows, v = np.sort(random("f4", (5, 40))), random("f4", (5, 3))
    expected = np.array([np.searchsorted(*pair) for pair in zip(rows, v, strict=True)])
    on.same(upsweep.searchsorted(on(rows), v), expected)
    segments = np.arange(15).reshape(5, 3) // 3
    found = upsweep.searchsorted(on(rows.ravel()), v, offsets=range(0, 201, 40), segments=segments)
    on.same(found, expected)


def test_merge_sort_is_stable_on_records(on, random):
    x = np.rec.fromarrays([random("u4") % 5, np.arange(1001, dtype="f4")]).view(np.ndarray)
    record = "struct { key: u32, at: f32 }"
    order = np.argsort(-x["f0"].astype(int), kind="stable")
    on.same(upsweep.merge_sort(on(x), "return a.key > b.key;", type=record), x[order])
    found = upsweep.merge_sort(on(x["f0"]), "return a > b;", indices=True)
    on.same(found, order.astype("u4"))


def test_repeat(on, random):
    x, counts = random("u1", (7, 3)), np.array([0, 5, 1, 0, 0, 3000, 2])
    for args in ((counts, 0), (2, None), ([0, 2, 1], -1), (0, 1)):
        on.same(upsweep.repeat(on(x), *args), np.repeat(x, *args))
    on.same(upsweep.repeat(on(counts), on(counts)), np.repeat(counts, counts))
    assert upsweep.repeat(counts.astype(">i8"), 2).dtype == ">i8"


def test_weights(on):
    generator = np.random.default_rng(1)
    x, weights = generator.integers(0, 40, 5000), generator.integers(-99, 99, 5000)
    on.same(upsweep.bincount(on(x), weights / 4, 50), np.bincount(x, weights / 4, 50))
    on.same(upsweep.bincount(on(x[:0]), weights[:0], 2), np.zeros(2))
    for dtype in ("i2", "f4"):
        found = upsweep.histogram(on(x), 7, weights=weights.astype(dtype))[0]
        on.same(found, np.histogram(x, 7, weights=weights.astype(dtype))[0])

    wild = (generator.normal(size=5000) * 10.0 ** generator.integers(-30, 30, 5000)).astype("f4")
    exact = np.array([math.fsum(wild[x == k]) for k in range(40)], "f4")
    on.same(upsweep.bincount(on(x), wild, dtype="f4"), exact)
    least = np.full(41, np.inf, "f4")
    np.minimum.at(least, x, wild)
    on.same(upsweep.scatter_reduce(on(wild), x, 41, "min"), least)


def test_scan_by_key(on):
    keys, x = np.array([np.nan, np.nan, 0, -0.0, 0, 1]), np.arange(1, 7, dtype="i4")
    on.same(upsweep.scan_by_key(on(keys), x, exclusive=True), np.array([0, 1, 0, 3, 7, 0], "i4"))


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda x: upsweep.searchsorted(x, 1, "middle"), "side is 'middle'"),
        (lambda x: upsweep.searchsorted(x.reshape(2, 2), x), "needs its rows"),
        (lambda x: upsweep.repeat(x, [1, -1, 1, 1]), "the least of repeats is -1"),
        (lambda x: upsweep.repeat(x, [1, 2]), "there are 4 elements"),
        (lambda x: upsweep.repeat(x, 2**29), "the sum of repeats"),
        (lambda x: upsweep.bincount(x, [1.0]), "weights have shape"),
        (lambda x: upsweep.scatter_reduce(x, x, 3), r"indices\[3\] is 3"),
    ],
)
def test_refusals_name_the_cause(call, words):
    with pytest.raises(ValueError, match=words):
        call(np.arange(4))
