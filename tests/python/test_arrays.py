"""Layouts, device arrays, threads and timing."""

import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import upsweep

LAYOUTS = {
    "strided": lambda x: x[::-3],
    "transposed": lambda x: x.reshape(7, 143).T,
    "broadcast": lambda x: np.broadcast_to(x[0], 50),
    "read-only": lambda x: np.frombuffer(x.tobytes(), x.dtype),
    "unaligned": lambda x: np.frombuffer(b"-" + x.tobytes(), x.dtype, offset=1),
    "big-endian": lambda x: x.astype(">u4"),
    "empty": lambda x: x[:0],
    "list": lambda x: x.tolist(),
}


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("name", ["sort", "cumsum", "sum", "unique", "flatnonzero"])
def test_any_layout_works_and_is_left_alone(random, layout, name):
    x = LAYOUTS[layout](random("u4"))
    before = np.array(x)
    np.testing.assert_array_equal(getattr(upsweep, name)(x), getattr(np, name)(x), strict=True)
    assert np.array_equal(x, before)


def test_calls_chain_on_the_device_and_leave_their_arguments(random):
    x = random("u4")
    there = upsweep.to_device(x)
    sums = upsweep.cumsum(upsweep.sort(there.reshape((7, -1))))
    assert (sums.shape, sums.dtype, len(sums)) == ((1001,), np.uint64, 1001)
    there.device.trim()
    assert np.array_equal(sums.numpy(), np.cumsum(np.sort(x.reshape(7, -1))))
    assert np.array_equal(there.numpy(), x)
    assert upsweep.to_device(there) is there
    with pytest.raises(ValueError, match="reshape"):
        there.reshape((2, -1))


def test_arrays_stay_on_their_device():
    first, other = upsweep.default_device(), upsweep.Device(subgroups=False, default_limits=True)
    assert first.adapter == upsweep.adapters()[0]
    x = upsweep.to_device(np.arange(5, dtype="u4"))
    upsweep.set_default_device(other)
    try:
        y = upsweep.to_device([1, 0])
        assert (upsweep.scan(x).device, y.device) == (first, other)
        with pytest.raises(ValueError, match="different devices"):
            upsweep.gather(x, y)
        assert upsweep.gather(upsweep.to_device(x, other), y).numpy().tolist() == [1, 0]
    finally:
        upsweep.set_default_device(first)


def test_threads_share_a_device(random):
    arrays = [random("u4", 500 + i) for i in range(16)]
    with ThreadPoolExecutor(4) as pool:
        for x, actual in zip(arrays, pool.map(upsweep.sort, arrays), strict=True):
            assert np.array_equal(actual, np.sort(x))


def test_the_gil_is_released():
    """With switching off, another thread gets to run only if a call lets go of the lock."""
    device = upsweep.default_device()
    x, go, ran = upsweep.to_device(np.ones(1001, "u4")), threading.Event(), []
    thread = threading.Thread(target=lambda: ran.append(go.wait()))
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1000)
    try:
        thread.start()
        go.set()
        for _ in range(10_000):
            if ran:
                break
            upsweep.scan(x)
            device.wait()
        assert ran
    finally:
        sys.setswitchinterval(interval)
        thread.join()


def test_only_one_element_is_true_or_false():
    x = upsweep.to_device([3, 1, 3])
    with pytest.raises(ValueError, match="neither true nor false"):
        bool(x)
    assert [bool(upsweep.to_device([n])) for n in (0, 5)] == [False, True]
    assert {x: 1}[x] == 1


@pytest.mark.parametrize("dtype", ["i1", "i2", "i4", "i8", "u8"])
def test_a_bad_device_index_names_no_element(dtype):
    x = np.arange(1, 70_000, dtype="u4")
    bad = {"i8": [-1, -(2**32) + 1, 2**32 + 1], "u8": [2**32, 2**63 + 1]}.get(dtype, [-1, -128])
    at = upsweep.to_device(np.array([5, *bad], dtype))
    assert upsweep.gather(x, at).tolist() == [6] + [0] * len(bad)
    assert np.flatnonzero(upsweep.scatter(x[: at.size], at, x.size)).tolist() == [5]


@pytest.mark.parametrize(
    ("offsets", "dtype"),
    [([0, 2, -1], "i1"), ([0, 2**32 + 2, 2**32 + 4], "i8"), ([0, 3, 2, 300], "u4"), ([0, 3], "u4")],
)
@pytest.mark.parametrize("name", ["segmented_sort", "segmented_scan", "segmented_reduce"])
def test_bad_device_offsets_are_refused(name, offsets, dtype):
    with pytest.raises(ValueError, match="offsets"):
        getattr(upsweep, name)(np.ones(300, "u4"), upsweep.to_device(np.array(offsets, dtype)))


def test_a_small_host_result_holds_only_its_own_memory():
    kept = upsweep.select(np.ones(5000, "u4"), np.arange(5000) < 3)
    assert (kept if kept.base is None else kept.base).nbytes == 12


def test_a_bad_profile_is_refused_by_name(tmp_path):
    (tmp_path / "odd.profile").write_bytes(b"\xff nonsense")
    with pytest.raises(ValueError, match=r"odd\.profile: "):
        upsweep.Device(profile=tmp_path / "odd.profile")


def test_benchmark_labels_the_kernels(random):
    timing = upsweep.benchmark(upsweep.sort, random("u4"), warm_up=0, bits=(0, 8))
    assert timing.median_us > 0
    assert timing.clock == ("gpu" if upsweep.default_device().adapter.timestamps else "cpu")
    assert timing.kernels and all(label.startswith("sort/") for label, _ in timing.kernels)
    quick = upsweep.benchmark(upsweep.sum, random("u4"), warm_up=0, busy=0, kernels=False)
    assert quick.median_us > 0
    assert quick.kernels == []
    with pytest.raises(ValueError, match="busy is -1"):
        upsweep.benchmark(upsweep.sum, [1], busy=-1)
    with pytest.raises(ValueError, match="nothing"):
        upsweep.benchmark(np.sort, [1])
    with pytest.raises(TypeError, match="astype"):
        upsweep.benchmark(upsweep.sum, np.ones(3, complex))
