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
    doubled, same, odd = view * 2, view**1, view[::2]
    column, halves = odd.reshape(-1, 1)[:1], odd.view("u2,u2")["f0"]
    assert odd.sum() == 4
    view[::-1].copy_to(buffer)
    assert doubled.numpy().tolist() == [2, 4, 6, 8]
    assert same.numpy().tolist() == [1, 2, 3, 4]
    assert view.numpy().tolist() == [3, 2, 1, 4]
    assert column.numpy().tolist() == [[3]] and halves.numpy().tolist() == [3, 1]
    assert odd.sum() == 4 and odd.numpy().tolist() == [3, 1]


def test_a_view_takes_the_rows_that_fit(theirs, ours):
    padded = theirs.create_buffer(size=64, usage=STORAGE)
    assert upsweep.from_buffer(ours, padded, "f4", (-1, 3)).shape == (5, 3)


def test_a_small_result_does_not_hold_its_inputs_size(ours):
    kept = upsweep.select(upsweep.to_device(np.arange(999, dtype="u4"), ours), "return x > 995;")
    assert kept.numpy().tolist() == [996, 997, 998]
    assert kept._memory().buffer.size == 12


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
    with pytest.raises(ValueError, match="20 bytes from offset 0 do not fit"):
        upsweep.from_buffer(ours, buffer, "u4", 5)
    mapped = theirs.create_buffer(size=16, usage=STORAGE, mapped_at_creation=True)
    with pytest.raises(ValueError, match="unmap"):
        upsweep.from_buffer(ours, mapped, "u4").numpy()
    with pytest.raises(TypeError, match="from_wgpu"):
        upsweep.to_device([1]).copy_to(buffer)
    with pytest.raises(TypeError, match="GPUDevice"):
        upsweep.Device.from_wgpu(theirs.adapter)
    view = upsweep.from_buffer(ours, buffer, "u4")
    buffer.destroy()
    with pytest.raises(ValueError, match="destroyed"):
        view.sum()


def test_a_destroyed_device_is_not_out_of_memory():
    theirs = wgpu.gpu.request_adapter_sync().request_device_sync()
    ours = upsweep.Device.from_wgpu(theirs)
    theirs.destroy()
    with pytest.raises(RuntimeError, match="device failed"):
        upsweep.to_device([1], ours)


def test_a_kernel_of_their_own_scans_and_sorts(theirs, ours):
    peak = upsweep.Monoid("f32", "return 0.0;", "return max(a, b);")
    parts = (
        upsweep.WorkgroupScan("sums", "f4"),
        upsweep.WorkgroupScan("peak", op=peak),
        upsweep.WorkgroupSort("falling", "f4", items=2, descending=True),
    )
    code = (
        upsweep.workgroup(64, *parts, device=ours)
        + """
        @group(0) @binding(0) var<storage, read_write> rows: array<vec4f>;
        @compute @workgroup_size(64) fn main(invocation: workgroup_Invocation) {
          let thread = workgroup_enter(invocation);
          let row = rows[thread];
          let keys = falling_sort(array(row.x, row.y), 128u).keys;
          rows[thread] = vec4f(keys[0], keys[1], sums_scan(row.z).inclusive, peak_reduce(row.w));
        }"""
    )
    rows = np.random.default_rng(2).integers(-99, 99, (64, 4)).astype("f4")
    buffer = theirs.create_buffer_with_data(data=rows, usage=STORAGE | wgpu.BufferUsage.COPY_SRC)
    compute = {"module": theirs.create_shader_module(code=code), "entry_point": "main"}
    pipeline = theirs.create_compute_pipeline(layout="auto", compute=compute)
    entries = [{"binding": 0, "resource": {"buffer": buffer}}]
    bound = theirs.create_bind_group(layout=pipeline.get_bind_group_layout(0), entries=entries)
    encoder = theirs.create_command_encoder()
    commands = encoder.begin_compute_pass()
    commands.set_pipeline(pipeline)
    commands.set_bind_group(0, bound)
    commands.dispatch_workgroups(1)
    commands.end()
    theirs.queue.submit([encoder.finish()])
    out = np.frombuffer(theirs.queue.read_buffer(buffer), "f4").reshape(64, 4)
    assert np.array_equal(out[:, :2].ravel(), np.sort(rows[:, :2], None)[::-1])
    assert np.array_equal(out[:, 2], np.cumsum(rows[:, 2]))
    assert (out[:, 3] == rows[:, 3].max()).all()
    with pytest.raises(ValueError, match=r"sorts\[0\].bits"):
        upsweep.workgroup(64, upsweep.WorkgroupSort("a", bits=(0, 33)))
