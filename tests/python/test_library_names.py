from itertools import pairwise

import numpy as np
import pytest

import upsweep

OFFSETS = [0, 0, 1, 400, 400, 1001]


def test_scan_and_reduce_keep_the_dtype(on, random):
    x = random("i4")
    on.same(upsweep.scan(on(x)), np.cumsum(x, dtype="i4"))
    on.same(
        upsweep.scan(on(x), "max", exclusive=True, initial=-5),
        np.maximum.accumulate(np.insert(x, 0, -5))[:-1],
    )
    assert upsweep.reduce(on(x), "xor", initial=3) == np.bitwise_xor.reduce(x, initial=3)
    assert upsweep.reduce(on(x), "argmin").tolist() == (x.min(), x.argmin())
    assert upsweep.reduce(on(x[:0])) == 0


def test_initial_keeps_all_64_bits():
    big = 2**63 + 1
    assert upsweep.reduce(np.ones(2, "u8"), initial=big) == big + 2
    assert upsweep.reduce(np.ones(2, "u8"), "argmax", initial=(big, 7)).tolist() == (big, 7)


def test_a_monoid_keeps_operand_order(on):
    compose = upsweep.Monoid(
        "vec2u", "return vec2u(1u, 0u);", "return vec2u(a.x * b.x, a.y * b.x + b.y);"
    )
    maps = np.array([(2, 1), (3, 0), (1, 5)], "u4,u4")
    on.same(upsweep.scan(on(maps), compose), np.array([(2, 1), (6, 3), (6, 8)], "u4,u4"))
    with pytest.raises(TypeError, match="takes 8 bytes"):
        upsweep.scan(on(np.ones(4, "u4")), compose)
    with pytest.raises(ValueError, match=r"monoid\.combine, line 1"):
        upsweep.scan(on(maps), compose._replace(combine="return c;"))


@pytest.mark.parametrize(("dtype", "trailing"), [("f4", ()), ("f4", (3,)), ("u1", ())])
@pytest.mark.parametrize("shape", [(1001,), (7, 143)])
def test_sort_pairs(on, random, shape, dtype, trailing):
    keys, values = random("u4", shape), random(dtype, shape + trailing)
    order = np.argsort(keys, kind="stable")
    moved = np.take_along_axis(values, order.reshape(shape + (1,) * len(trailing)), len(shape) - 1)
    on.same(upsweep.sort_pairs(on(keys), values), (np.sort(keys), moved))


def test_sort_options(on, random):
    x = random("u4")
    expected = np.argsort(~x >> 4 & 255, kind="stable")
    on.same(upsweep.argsort(on(x), descending=True, bits=(4, 12)), expected)


def test_segments(on, random):
    x, offsets = random("u4"), on(np.array(OFFSETS))
    parts = [x[begin:end] for begin, end in pairwise(OFFSETS)]
    on.same(upsweep.segmented_sort(on(x), offsets), np.concatenate([np.sort(p) for p in parts]))
    on.same(
        upsweep.segmented_scan(on(x), offsets),
        np.concatenate([np.cumsum(p, dtype="u4") for p in parts]),
    )
    on.same(
        upsweep.segmented_reduce(on(x), offsets, "max"), np.array([p.max(initial=0) for p in parts])
    )


@pytest.mark.parametrize("shape", [(1001,), (7, 143), (0, 20)])
@pytest.mark.parametrize("k", [0, 20])
def test_top_k(on, random, shape, k):
    x = random("i4", shape)
    for largest in (True, False):
        order = np.argsort(~x if largest else x, kind="stable")[..., :k]
        on.same(
            upsweep.top_k(on(x), k, largest=largest),
            (np.take_along_axis(x, order, -1), order.astype("u4")),
        )


@pytest.mark.parametrize(("dtype", "shape"), [("u1", 1001), ("f4", (1001, 3)), ("f4", 0)])
def test_moves(on, random, dtype, shape):
    x = random(dtype, shape)
    order = upsweep.permutation(len(x), 7)
    np.testing.assert_array_equal(np.sort(order), np.arange(len(x), dtype="u4"), strict=True)
    on.same(upsweep.shuffle(on(x), 7), x[order])
    on.same(upsweep.gather(on(x), on(order[:500].astype("i8"))), x[order[:500]])
    expected = np.zeros_like(x)
    expected[order[:500]] = x[:500]
    on.same(upsweep.scatter(on(x[:500]), on(order[:500]), len(x)), expected)

    mask = random("?", len(x))
    on.same(upsweep.select(on(x), on(mask)), x[mask])
    parts, kept = upsweep.partition(on(x), mask)
    on.same(parts, np.concatenate([x[mask], x[~mask]]))
    assert kept == mask.sum()


def test_a_permutation_depends_only_on_its_seed():
    resident = upsweep.permutation(1001, 2**64 - 1, device=upsweep.default_device())
    assert np.array_equal(resident.numpy(), upsweep.permutation(1001, 2**64 - 1))
    assert np.count_nonzero(resident.numpy() == upsweep.permutation(1001, 2**32 - 1)) < 20


def test_select_by_a_predicate(on, random):
    x = random("i4")
    on.same(upsweep.select(on(x), "return x < 0 && i > 10u;"), x[11:][x[11:] < 0])


def test_runs(on, random):
    keys, values = random("?"), random("u4")
    starts = np.flatnonzero(np.diff(keys, prepend=~keys[0]))
    lengths = np.diff(starts, append=keys.size).astype("u4")
    on.same(upsweep.run_length(on(keys)), (keys[starts], lengths))
    on.same(
        upsweep.reduce_by_key(on(keys), values),
        (keys[starts], np.add.reduceat(values, starts, dtype="u4")),
    )


def test_lengths_become_offsets(on):
    x = on(np.array([1, 1, 2, 2, 2, 3, 3, 3], "u4"))
    offsets = upsweep.scan(upsweep.run_length(x)[1], exclusive=True, append_total=True)
    on.same(upsweep.segmented_reduce(x, offsets), np.array([2, 6, 9], "u4"))


def test_multisplit(on, random):
    x = random("f4")
    groups = np.digitize(x, [-0.5, 0, 0.5])
    order = np.argsort(groups, kind="stable")
    offsets = np.searchsorted(groups[order], range(5))
    on.same(
        upsweep.multisplit(on(x), 4, (-1, 1)), (x[order], order.astype("u4"), offsets.astype("u4"))
    )


X = np.arange(4, dtype="u4")


@pytest.mark.parametrize(
    ("call", "error", "cause"),
    [
        (lambda: upsweep.scan(X, "sum"), ValueError, "op is 'sum'"),
        (lambda: upsweep.scan(X, initial=0.5), ValueError, "initial is 0.5"),
        (lambda: upsweep.scan(X, initial=-1), ValueError, "initial is -1"),
        (lambda: upsweep.scan(X, "argmin", initial=(0.5, 0)), ValueError, "initial is"),
        (lambda: upsweep.sort_pairs(X, np.ones((4, 3), "u1")), TypeError, "3 bytes"),
        (lambda: upsweep.scan(X, "argmin", initial=1), ValueError, "initial is 1"),
        (lambda: upsweep.scan(X.reshape(2, 2)), ValueError, "one dimension"),
        (lambda: upsweep.sort(X.reshape(2, 2), 2), ValueError, "axis 2"),
        (lambda: upsweep.sort(X, bits=(0, 33)), ValueError, "bits"),
        (lambda: upsweep.sort(np.array(["a"])), TypeError, "astype"),
        (lambda: upsweep.sort(np.array([None])), TypeError, "object"),
        (lambda: upsweep.sort(np.ma.masked_equal(X, 1)), TypeError, "mask"),
        (lambda: upsweep.sort_pairs(X, X[:3]), ValueError, "values have shape"),
        (lambda: upsweep.sort(X.astype("M8[s]"), bits=(0, 1)), TypeError, "bits does not apply"),
        (lambda: upsweep.scatter(X, [1], 4), ValueError, "there are 1 indices"),
        (lambda: upsweep.select(np.ones((4, 0)), X > 1), TypeError, "0 bytes"),
        (lambda: upsweep.top_k(X, 5), ValueError, "k is 5"),
        (lambda: upsweep.gather(X, [4]), ValueError, r"indices\[0\] is 4"),
        (lambda: upsweep.gather(X, [-1]), ValueError, "indices is -1"),
        (lambda: upsweep.gather(X, [2**32]), ValueError, "indices is 4294967296"),
        (lambda: upsweep.gather(X, [0.0]), TypeError, "integers"),
        (lambda: upsweep.select(X, X), TypeError, "must be bool"),
        (lambda: upsweep.select(X, [True]), ValueError, "mask has shape"),
        (lambda: upsweep.select(X.astype(float), "return x > 1.0;"), ValueError, "f64_less"),
        (lambda: upsweep.segmented_sort(X, [0, 3, 2, 4]), ValueError, r"offsets\[2\] is 2"),
        (lambda: upsweep.segmented_scan(X, []), ValueError, "offsets have shape"),
        (lambda: upsweep.permutation(-1, 0), ValueError, "n is -1"),
        (lambda: upsweep.shuffle(X, -1), ValueError, "seed is -1"),
        (lambda: upsweep.Device("no such adapter"), RuntimeError, "no such adapter"),
    ],
)
def test_refusals_name_the_cause(call, error, cause):
    with pytest.raises(error, match=cause):
        call()


def test_narrow_numbers_are_widened(on):
    x = np.arange(-100, 100, dtype="i1")
    on.same(upsweep.scan(on(x), initial=1000), np.cumsum(x, dtype="i4") + 1000)
    on.same(upsweep.select(on(x), "return x < -90;"), x[x < -90])
    assert upsweep.reduce(on(x.astype("f2")), "argmin").tolist() == (-100, 0)
