"""Calls on a device of wgpu-py, and on its buffers."""

import numpy as np
import pytest
import wgpu

import upsweep

STORAGE = wgpu.BufferUsage.STORAGE


@pytest.fixture(scope="module", params=[[], ["subgroup"]], ids=["plain", "subgroups"])
def theirs(request):
    adapter = wgpu.gpu.request_adapter_sync(power_preference="high-performance")
    return adapter.request_device_sync(
        required_features=sorted(adapter.features & {*request.param})
    )


@pytest.fixture(scope="module")
def ours(theirs):
    return upsweep.Device.from_wgpu(theirs)


def test_points_are_sorted_from_one_buffer_into_another(theirs, ours):
    points = np.random.default_rng(1).normal(size=(20_000, 3)).astype("f4")
    source = theirs.create_buffer_with_data(data=points, usage=STORAGE)
    target = theirs.create_buffer(
        size=8 + 4 * len(points), usage=STORAGE | wgpu.BufferUsage.COPY_SRC
    )
    there = upsweep.from_buffer(ours, source, "f4", (-1, 3))
    np.argsort(there[:, 2] * 2 - there[:, 0]).astype("u4").copy_to(target, 4)
    written = np.frombuffer(theirs.queue.read_buffer(target), "u4")
    assert written.tolist() == [0, *np.argsort(points[:, 2] * 2 - points[:, 0], stable=True), 0]
    assert np.array_equal(there[there[:, 0] > 1].numpy(), points[points[:, 0] > 1])
    assert np.array_equal(there.numpy(), points)
    assert ours.adapter.subgroups == ("subgroup" in theirs.features)


def test_a_view_follows_its_buffer_and_a_result_does_not(theirs, ours):
    buffer = theirs.create_buffer_with_data(data=np.arange(6, dtype="u4"), usage=STORAGE)
    view = upsweep.from_buffer(ours, buffer, "u4", 4, offset=4)
    doubled, odd = view * 2, view[::2]
    assert odd.sum() == 4
    view[::-1].copy_to(buffer)
    assert doubled.numpy().tolist() == [2, 4, 6, 8]
    assert view.numpy().tolist() == [3, 2, 1, 4]
    assert odd.sum() == 4 and odd.numpy().tolist() == [3, 1]


def test_host_arrays_and_empty_ones(ours):
    x = upsweep.to_device(np.array([5, 6, 7], "u1"), ours)
    assert upsweep.gather(x, [2, 0]).numpy().tolist() == [7, 5]
    assert upsweep.reduce(x[:0], "max") == 0
    assert np.unique(x[:0]).shape == (0,)
    ours.trim()
    with pytest.raises(ValueError, match=r"indices\[0\] is 3"):
        upsweep.gather(x, [3])
    with pytest.raises(ValueError, match="body, line 1"):
        upsweep.transform({"x": x}, "return z;")


def test_refusals(theirs, ours):
    buffer = theirs.create_buffer(size=16, usage=STORAGE)
    with pytest.raises(ValueError, match="STORAGE"):
        upsweep.from_buffer(ours, theirs.create_buffer(size=16, usage="VERTEX"), "u4")
    with pytest.raises(ValueError, match="16 bytes"):
        upsweep.from_buffer(ours, buffer, "u4", 5)
    with pytest.raises(TypeError, match="from_wgpu"):
        upsweep.to_device([1]).copy_to(buffer)
    with pytest.raises(TypeError, match="GPUDevice"):
        upsweep.Device.from_wgpu(theirs.adapter)
    view = upsweep.from_buffer(ours, buffer, "u4")
    buffer.destroy()
    with pytest.raises(ValueError, match="destroyed"):
        view.sum()
