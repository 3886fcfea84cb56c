import numpy as np
import pytest

E = 1_700_000_000_000_000_000


def count(cli, samples, bins, low, high):
    name = cli.save("in.npy", samples)
    cli.ok("histogram", name, f"--bins={bins}", f"--range={low}:{high}", "-o", "out.npy")
    counts = np.load(cli.folder / "out.npy")
    assert counts.dtype == np.uint32
    return counts.tolist()


@pytest.mark.parametrize("dtype", ["f2", "<f4", ">f8", "i2"])
@pytest.mark.parametrize(("bins", "low", "high"), [(10, 0, 1), (7, -0.3, 2.2), (98, -8, 8)])
def test_counts_as_numpy_does(cli, dtype, bins, low, high):
    edges = np.linspace(low, high, bins + 1).astype(dtype)
    samples = np.concatenate([edges, np.nextafter(edges, -9), np.nextafter(edges, 9)]).astype(dtype)
    expected, _ = np.histogram(samples, bins, (low, high))
    assert count(cli, samples, bins, low, high) == expected.tolist()


@pytest.mark.parametrize(
    ("dtype", "low", "high"),
    [
        ("i8", E + 200, E + 10**10 + 100),
        ("i8", -1.7e18, -1.6e18),
        ("u8", np.uint64(2**63 + 1), np.uint64(2**64 - 9001)),
    ],
)
def test_counts_wide_integers_as_numpy_does(cli, dtype, low, high):
    edges = np.linspace(float(low), float(high), 4)
    samples = np.array([int(e) + step for e in edges for step in range(-1500, 1500)], dtype)
    expected, _ = np.histogram(samples, 3, (low, high))
    assert count(cli, samples, 3, low, high) == expected.tolist()


def test_counts_exactly_in_bins_too_narrow_for_numpy(cli):
    assert count(cli, E + np.arange(-5, 1005), 10, E + 1, E + 1001) == [100] * 9 + [101]


def test_a_leading_zero_is_not_octal(cli):
    assert count(cli, np.arange(10), "010", "00", "010") == [1] * 10


@pytest.mark.parametrize("samples", [[], [np.nan, np.inf, -np.inf]])
def test_counts_nothing(cli, samples):
    name = cli.save("in.npy", np.array(samples, np.float32))
    cli.ok("histogram", name, "--bins", "3", "--range", "0:1e3", "-o", name)
    cli.holds(name, np.zeros(3, np.uint32))


@pytest.mark.parametrize(
    ("bins", "span", "cause"),
    [
        ("0", "0:1", "--bins"),
        ("-1", "0:1", "--bins"),
        ("4", "1", "--range"),
        ("4", "0:x", "--range"),
        ("4", "1:1", "range"),
        ("4", "2:1", "range"),
        ("4", "0:nan", "range"),
        ("4", "0:inf", "range"),
    ],
)
def test_refuses_bad_bins(cli, bins, span, cause):
    name = cli.save("in.npy", np.ones(3, np.float32))
    assert cause in cli.refuses("histogram", name, f"--bins={bins}", f"--range={span}", "-o", name)
