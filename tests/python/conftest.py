import numpy as np
import pytest

import upsweep


class Place:
    """Puts arguments on the host or the device, and checks that results come back there."""

    def __init__(self, resident):
        self.resident = resident

    def __call__(self, x):
        return upsweep.to_device(x) if self.resident else x

    def same(self, actual, expected):
        """Compares shapes, dtypes and elements, of one array or a tuple of them."""
        if isinstance(expected, tuple):
            for pair in zip(actual, expected, strict=True):
                self.same(*pair)
            return
        assert isinstance(actual, upsweep.DeviceArray if self.resident else np.ndarray)
        np.testing.assert_array_equal(np.asarray(actual), expected, strict=True)


@pytest.fixture(params=[False, True], ids=["host", "device"])
def on(request):
    return Place(request.param)


@pytest.fixture
def random():
    """Integers over their whole range, or floats with both zeros, infinities and NaN; with ties."""
    generator = np.random.default_rng(1)

    def make(dtype, shape=1001):
        dtype = np.dtype(dtype)
        if dtype.kind == "f":
            pool = np.append(generator.normal(size=60), [0.0, -0.0, np.inf, -np.inf, np.nan])
        elif dtype.kind == "b":
            pool = np.array([False, True])
        else:
            info = np.iinfo(dtype)
            pool = generator.integers(info.min, info.max, 65, dtype)
            pool[:3] = info.min, 0, info.max
        return generator.choice(pool.astype(dtype), shape)

    return make
