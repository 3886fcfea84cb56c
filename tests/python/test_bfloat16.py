"""The bfloat16 of ml_dtypes, which NumPy does not count among its floats."""

import numpy as np
import pytest
from ml_dtypes import bfloat16

import upsweep

X = np.array([1, 256, -3.5, -1, 0.1, 7], bfloat16)
WITH_NAN = np.array([1, np.nan, -3, 2, np.nan], bfloat16)


def same(actual, expected):
    actual = np.asarray(actual)
    assert actual.dtype == expected.dtype
    np.testing.assert_array_equal(actual.astype(float), expected.astype(float), strict=True)


@pytest.mark.parametrize(
    "expression",
    [
        "x + 1 + 1",  # 256 + 1 rounds back to 256.
        "(x + 1 == x) * 0.5",
        "np.floor(x) ** 2",
        "(x.astype('f4') * 1.003).astype(x.dtype)",
        "x[2:4].sum(keepdims=True)",
        "np.histogram(x, 100)[0]",
    ],
)
def test_device_arrays_compute_as_ml_dtypes_does(expression):
    there = upsweep.to_device(X)
    same(eval(expression, {"np": np, "x": there}), eval(expression, {"np": np, "x": X}))


def test_nan_is_greatest_and_spreads(on):
    """NumPy's own sort does not know this type's NaN, so float32 gives the answers."""
    same(upsweep.sort(on(WITH_NAN)), np.sort(WITH_NAN.astype("f4")).astype(bfloat16))
    assert np.asarray(upsweep.top_k(on(WITH_NAN), 3)[1]).tolist() == [1, 4, 3]
    assert np.isnan(upsweep.median(on(WITH_NAN)))
