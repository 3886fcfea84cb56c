import numpy as np
import pytest

UFUNCS = {
    "add": np.add,
    "min": np.minimum,
    "max": np.maximum,
    "mul": np.multiply,
    "and": np.bitwise_and,
    "or": np.bitwise_or,
    "xor": np.bitwise_xor,
}


@pytest.mark.parametrize(
    ("op", "dtype"),
    [
        ("add", "u4"),
        ("add", ">i8"),
        ("min", "i4"),
        ("max", "u8"),
        ("mul", ">i4"),
        ("and", "u4"),
        ("or", "i8"),
        ("xor", "u4"),
    ],
)
def test_scans_and_reduces_integers_in_their_own_type(cli, random_bits, op, dtype):
    # Odd numbers keep a product from reaching zero.
    native = random_bits(dtype) | 1
    expected = UFUNCS[op].accumulate(native, dtype=native.dtype.type)
    cli.ok("scan", cli.save("in.npy", native.astype(dtype)), "-o", "out.npy", "--op", op)
    cli.holds("out.npy", expected.astype(dtype))
    assert cli.ok("reduce", "in.npy", "--op", op) == f"{expected[-1]}\n"


@pytest.mark.parametrize("algorithm", ["auto", "single-pass", "hierarchical"])
def test_scans_exclusively_over_its_input(cli, algorithm):
    cli.save("in.npy", np.ones(20_000, "u4"))
    cli.ok("scan", "in.npy", "-o", "in.npy", "--exclusive", "--algorithm", algorithm)
    cli.holds("in.npy", np.arange(20_000, dtype="u4"))


def test_sums_floats_within_rounding(cli):
    values = np.random.default_rng(2).random(5000, "f4")
    cli.ok("scan", cli.save("in.npy", values), "-o", "out.npy")
    exact = np.cumsum(values, dtype="f8")
    np.testing.assert_allclose(np.load(cli.folder / "out.npy"), exact, rtol=1e-5)
    assert float(cli.ok("reduce", "in.npy")) == pytest.approx(exact[-1], rel=1e-5)


@pytest.mark.parametrize(
    ("values", "dtype", "op", "printed"),
    [
        ([0.1, -3], "f4", "max", "0.1"),
        ([1, -np.nan, 3], "f4", "max", "nan"),
        ([], "f4", "min", "inf"),
        ([], "u4", "add", "0"),
        ([4, -1, 7, -1], "f4", "argmin", "1"),
        ([4, -1, 2**40, 2**40], "i8", "argmax", "2"),
        ([0.1, 0.2], ">f8", "add", "0.30000000000000004"),
        ([-100, -100], "i1", "add", "-200"),
    ],
)
def test_prints_a_reduction(cli, values, dtype, op, printed):
    cli.save("in.npy", np.array(values, dtype))
    assert cli.ok("reduce", "in.npy", "--op", op) == printed + "\n"


def test_a_scan_of_narrow_numbers_has_32_bits(cli):
    cli.ok("scan", cli.save("in.npy", np.array([60000, 60000, 0.5], ">f2")), "-o", "out.npy")
    cli.holds("out.npy", np.array([60000, 120000, 120000.5], "f4"))


@pytest.mark.parametrize(
    ("command", "dtype", "count", "cause"),
    [
        ("reduce --op xor", "f4", 3, "integer"),
        ("reduce --op argmin", "f4", 0, "empty"),
        ("scan -o out.npy --op mean", "f4", 3, "add,min,max"),
        ("scan -o out.npy --algorithm onesweep", "f4", 3, "hierarchical"),
        ("scan", "f4", 3, "--output is required"),
    ],
)
def test_refuses_what_it_cannot_compute(cli, command, dtype, count, cause):
    assert cause in cli.refuses(*command.split(), cli.save("in.npy", np.ones(count, dtype)))
