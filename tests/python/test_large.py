"""Arrays and results just past a binding of WebGPU's default limits."""

import numpy as np
import pytest

import upsweep

N = 2**25 + 1
WIDE_N = 2**24 + 1  # Of 64-bit results.


@pytest.fixture(scope="module", autouse=True)
def default_limits():
    usual = upsweep.default_device()
    upsweep.set_default_device(upsweep.Device(default_limits=True))
    yield
    upsweep.set_default_device(usual)


@pytest.fixture(scope="module")
def keys():
    return np.random.default_rng(1).integers(256, size=N, dtype="u1")


def test_sort_pairs_with_narrow_values(keys):
    values = np.arange(N, dtype="u4").astype("u1")
    order = np.argsort(keys, kind="stable")
    actual_keys, actual_values = upsweep.sort_pairs(keys, values)
    assert np.array_equal(actual_keys, keys[order])
    assert np.array_equal(actual_values, values[order])


def test_argsort_widens_its_indices_wherever_they_fit(keys):
    for n in (2**21 + 1, WIDE_N):
        expected = np.argsort(keys[:n], kind="stable")
        np.testing.assert_array_equal(upsweep.argsort(keys[:n]), expected, strict=True)


def test_unique(keys):
    keys = keys[:WIDE_N]
    extras = {"return_index": True, "return_counts": True}
    for actual, expected in zip(
        upsweep.unique(keys, **extras), np.unique(keys, **extras), strict=True
    ):
        np.testing.assert_array_equal(actual, expected, strict=True)


def test_flatnonzero(keys):
    keys = keys[:WIDE_N]
    assert np.array_equal(upsweep.flatnonzero(keys), np.flatnonzero(keys))


@pytest.mark.parametrize("shape", [(2**12 + 1, 2**12), (2, 2**24)])
def test_rows(keys, shape):
    x = keys[: shape[0] * shape[1]].reshape(shape)
    np.testing.assert_array_equal(upsweep.sum(x, -1), np.sum(x, -1), strict=True)
    assert np.array_equal(upsweep.cumsum(x, -1), np.cumsum(x, -1))


def test_a_device_result_may_be_larger_than_a_binding():
    there = upsweep.to_device(np.ones(WIDE_N, "u1"))
    assert np.array_equal(upsweep.flatnonzero(there), np.arange(there.size))


def test_what_cannot_be_split_is_refused_by_name():
    with pytest.raises(ValueError, match="input"):
        upsweep.shuffle(np.zeros(N, "u4"), 1)
