import numpy as np
import pytest


@pytest.mark.parametrize("dtype", ["<f4", ">f8", "i2"])
def test_counts_in_half_open_bins(cli, dtype):
    random = np.random.default_rng(1).normal(0, 5, 3001)
    samples = np.append(random, [-8, -7.5, 0, 8, 8]).astype(dtype)
    cli.ok(
        "histogram", cli.save("in.npy", samples), "--bins", "32", "--range=-8:8", "-o", "out.npy"
    )
    expected, _ = np.histogram(samples[samples != 8], np.arange(-16, 17) / 2)
    cli.holds("out.npy", expected.astype(np.uint32))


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
