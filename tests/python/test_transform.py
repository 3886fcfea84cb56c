import numpy as np
import pytest

import upsweep


def test_several_inputs_of_any_shape():
    x = np.arange(6000, dtype=np.float32).reshape(3, 2000)
    y = (np.arange(6000) % 251 - 125).astype(np.int8).reshape(x.shape)
    result = upsweep.transform({"x": x, "y": y}, "return x * f32(y);")
    np.testing.assert_array_equal(result, x * y, strict=True)


def test_device_arrays_stay_and_take_another_dtype():
    x = np.arange(-5, 5) << 32
    result = upsweep.transform({"x": upsweep.to_device(x)}, "return i32(x.y);", np.int16)
    np.testing.assert_array_equal(result.numpy(), (x >> 32).astype(np.int16), strict=True)


def test_a_sequence_needs_no_input():
    expected = np.arange(0, 12, 2, dtype=np.uint32).reshape(2, 3)
    np.testing.assert_array_equal(
        upsweep.transform({}, "return 2u * i;", shape=(2, 3)), expected, strict=True
    )
    there = upsweep.transform({}, "return 2u * i;", shape=6, device=upsweep.default_device())
    np.testing.assert_array_equal(there.numpy(), expected.ravel(), strict=True)


def test_refusals():
    x = np.zeros((2, 3), np.uint32)
    with pytest.raises(ValueError, match=r"y has shape \(3, 2\)"):
        upsweep.transform({"x": x, "y": x.T}, "return x;")
    with pytest.raises(ValueError, match="shape is required"):
        upsweep.transform({}, "return i;")
    with pytest.raises(TypeError, match="uint8"):
        upsweep.transform({"x": x}, "return x;", bool)
    with pytest.raises(ValueError, match="body, line 1"):
        upsweep.transform({"x": x}, "return z;")
