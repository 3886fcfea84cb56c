"""Every case's inputs and check, through `upsweep case`, with NumPy doing the work."""

import itertools
import json
import os
import subprocess

import numpy as np
import pytest
from ml_dtypes import bfloat16

import serve

UPSWEEP = os.environ["UPSWEEP"]
CASES = json.loads(subprocess.check_output([UPSWEEP, "case"]))


def order(c, x):
    return np.argsort(x & x.dtype.type(2**c.bits - 1) if c.bits else x, kind="stable")


def sum_type(x):
    return "f8" if x.dtype.kind == "f" else np.promote_types(x.dtype, "u4")


def segments(x, offsets):
    return list(x) if offsets is None else [x[a:b] for a, b in itertools.pairwise(offsets)]


def runs(x):
    starts = np.flatnonzero(np.append(True, x[1:] != x[:-1]))
    return x[starts], starts


def top_k(c, x):
    best = np.argsort(-x.astype("f8"), kind="stable")[..., : c.k]
    return np.take_along_axis(x, best, -1), best


def depth_argsort(c, splats):
    x, y, z, _ = splats.reshape(-1, 4).T
    return np.argsort(((x / 4 + y / 8 + z) * 256).clip(0, 65535).astype("u2"), kind="stable")


def masked_top_k(c, x, mask):
    allowed = np.unpackbits(mask.view("u1"), count=x.size, bitorder="little")
    return top_k(c, np.where(allowed, x, np.float32(-3e38)))


def select(c, x):
    passes = x > 0 if x.dtype.kind == "f" else x % 2 == 1
    return x[passes], passes.sum()


def segmented_sort(c, x, offsets=None):
    keys = np.concatenate([np.sort(s) for s in segments(x, offsets)])
    return (keys, order(c, x) + np.arange(0, x.size, x.shape[-1])[:, None]) if c.pairs else keys


def histogram(c, x):
    return np.histogram(x, c.bins, (-1, 1) if x.dtype.kind == "f" else (0, c.bins))[0]


def search(c, keys, queries):
    rows = zip(np.atleast_2d(keys), np.atleast_2d(queries), strict=True)
    return np.array([np.searchsorted(*row) for row in rows])


def merge(c, *arrays):
    keys = np.concatenate(arrays[:2])
    return (np.sort(keys), order(c, keys)) if len(arrays) == 4 else np.sort(keys)


def scattered(ufunc, start, values, indices, bins):
    totals = np.full(bins, start, values.dtype)
    ufunc.at(totals, indices, values)
    return totals


WORK = {
    "search": search,
    "merge": merge,
    "merge_sort": lambda c, x, *values: (np.sort(x), *(v[order(c, x)] for v in values)),
    "expand": lambda c, counts, values: np.repeat(values, counts),
    "scatter_add": lambda c, x, at: scattered(np.add, 0, x, at, serve.targets(c)),
    "scatter_max": lambda c, x, at: scattered(np.maximum, -np.inf, x, at, serve.targets(c)),
    "weighted_histogram": lambda c, x, at: np.bincount(at, x, c.bins),
    "scan_by_key": lambda c, keys, x: np.concatenate(
        [s.cumsum() for s in np.split(x, runs(keys)[1][1:])]
    ),
    "transform": lambda c, x, y: 2 * x + y,
    "sequence": lambda c: np.arange(c.count),
    "maximum": lambda c, x: x.max(),
    "running_maximum": lambda c, x: np.maximum.accumulate(x),
    "masked_top_k": masked_top_k,
    "copy": lambda c, x: x,
    "scan": lambda c, x: x.cumsum(dtype=sum_type(x)),
    "reduce": lambda c, x: x.sum(dtype=sum_type(x)),
    "argmax": lambda c, x: np.array([x.max().view("u4"), x.argmax()]),
    "sort_keys": lambda c, x: np.sort(x),
    "sort_pairs": lambda c, x, values: (x[order(c, x)], values[order(c, x)]),
    "argsort": order,
    "depth_argsort": depth_argsort,
    "median": lambda c, x: np.sort(x)[x.size // 2],
    "histogram": histogram,
    "select": select,
    "run_length": lambda c, x: (runs(x)[0], np.diff(runs(x)[1], append=x.size)),
    "multisplit": lambda c, x: (x[order(c, x)], np.sort(x % 256).searchsorted(range(257))),
    "permutation": lambda c: np.random.default_rng(1).permutation(c.count),
    "top_k": top_k,
    "segmented_sort": segmented_sort,
    "segmented_sum": lambda c, x, o=None: np.array([s.sum(dtype="f8") for s in segments(x, o)]),
    "segmented_scan": lambda c, x, o=None: np.concatenate([s.cumsum() for s in segments(x, o)]),
    "reduce_by_key": lambda c, keys, x: (runs(keys)[0], np.add.reduceat(x, runs(keys)[1])),
}


def check(name, change=lambda results: None):
    """Has NumPy's results for the case checked, once `change` has seen them."""
    row = CASES[name]["row_length"]
    case = serve.Case(**CASES[name], count=row * max(2, 70_000 // row) if row else 70_001)

    def call(*args):
        given = WORK[case.work](*args)
        results = tuple(map(np.array, given if isinstance(given, tuple) else [given]))
        change(results)
        return results

    library = serve.Library("", "", {case.work: call}, serve.wall_clock)
    if case.dtype == serve.BF16:
        library = library._replace(send=lambda x: x.view(bfloat16).astype("f4"))
        if case.work == "sort_keys":
            library = library._replace(fetch=lambda x: x.astype(bfloat16).view("V2"))
    return serve.prepare(library, case, UPSWEEP, f"{name} {case.count}")()


@pytest.mark.parametrize("name", CASES)
def test_a_check_passes_numpys_results_and_fails_each_changed_one(name):
    for changed, place in itertools.product(range(len(check(name))), (0, -1)):

        def change(results, changed=changed, place=place):
            # A few floats may be in the bin next to theirs, and a long sum may round by 2.
            is_loose = name in ("histogram-f32", "reduce-f16")
            results[changed].reshape(-1)[place:][:1] += 9 if is_loose else 1

        with pytest.raises(ValueError, match="wrong result"):
            check(name, change)


def test_results_that_end_early_are_refused():
    done = subprocess.run([UPSWEEP, "case", "copy 4"], input=bytes(15), capture_output=True)
    assert (done.returncode, b"ended before" in done.stderr) == (1, True)


@pytest.fixture
def generate(tmp_path):
    def generate(dtype, distribution):
        path = tmp_path / "x.npy"
        subprocess.run([UPSWEEP, "generate", dtype, "100000", distribution, "-o", path], check=True)
        return np.load(path)

    return generate


def test_timestamps_come_in_daily_bursts(generate):
    times = generate("i64", "timestamps").astype("M8[ns]")
    days = times.astype("M8[D]")
    hours = (times - days) / np.timedelta64(1, "h")
    assert np.unique(days).size == 365
    assert (hours.mean(), hours.std()) == pytest.approx((14, 1.5), abs=0.05)


def test_prices_are_whole_cents_and_repeat(generate):
    prices = generate("f64", "prices")
    assert np.array_equal(prices, prices.round(2))
    assert np.unique(prices).size < prices.size / 5
    assert np.log(prices).std() == pytest.approx(1, abs=0.05)


def test_a_few_vertices_have_many_edges(generate):
    edges = generate("u64", "edges")
    for ends in (edges >> 32, edges & 0xFFFFFFFF):
        degrees = np.unique(ends, return_counts=True)[1]
        assert (np.median(degrees), degrees.max() > 300, ends.max() < 2**24) == (1, True, True)


@pytest.mark.parametrize(("dtype", "bits"), [("u32", 10), ("u64", 21)])
def test_morton_codes_lie_on_a_torus(generate, dtype, bits):
    codes = generate(dtype, "morton")
    assert int(codes.max()).bit_length() == 3 * bits
    z, y, x = (
        sum((codes >> (3 * bit + axis) & 1) << bit for bit in range(bits)) / 2**bits - 0.5
        for axis in range(3)
    )
    assert np.hypot((np.hypot(x, y) - 0.35) / 0.12, z * 8) == pytest.approx(1, abs=0.02)


def test_depths_cluster_in_a_deep_scene_and_lie_below_their_tiles(generate):
    keys = generate("u64", "tile-depth")
    assert int(keys.max()).bit_length() == 45
    for depths in (generate("f32", "depths"), keys.astype("u4").view("f4")):
        assert np.mean(abs(depths - 5) < 1.5) == pytest.approx(0.82, abs=0.02)
        assert (depths.min(), depths.max()) == pytest.approx((0.25, 256), rel=0.01)


def test_cells_are_nearly_in_order(generate):
    cells = generate("u32", "cells")
    assert int(cells.max()).bit_length() == 21
    assert 0.02 < np.mean(cells[1:] < cells[:-1]) < 0.1
