import numpy as np
import pytest


def argsort(keys):
    return np.argsort(keys, kind="stable").astype(np.uint32)


@pytest.mark.parametrize(
    "dtype", ["u1", "i1", "u2", ">i2", "f2", "u4", "i4", "f4", ">f4", "u8", "i8", ">f8"]
)
def test_sorts_every_key_type_as_numpy_does(cli, random_bits, dtype):
    keys = random_bits(dtype)
    keys[::5] = 0
    if keys.dtype.kind == "f":
        keys[::10] = -0.0
    cli.ok("sort", cli.save("k.npy", keys), "-o", "out.npy", "--indices-out", "i.npy")
    cli.holds("out.npy", keys[argsort(keys)])
    cli.holds("i.npy", argsort(keys))


@pytest.mark.parametrize(
    "options",
    [
        "--algorithm onesweep",
        "--algorithm reduce-then-scan",
        "--algorithm four-bit",
        "--algorithm auto --no-subgroups --default-limits",
    ],
)
def test_takes_an_algorithm_and_device_options(cli, random_bits, options):
    keys = random_bits("u4")
    cli.ok("sort", cli.save("k.npy", keys), "-o", "out.npy", *options.split())
    cli.holds("out.npy", np.sort(keys))


@pytest.mark.parametrize("dtype", [">f4", "M8[ns]", "S12", "bool", "i2"])
def test_moves_values_of_any_plain_dtype(cli, random_bits, dtype):
    keys, values = random_bits("u4") % 50, random_bits(dtype)
    cli.save("k.npy", keys)
    cli.save("v.npy", values)
    cli.ok("sort", "k.npy", "-o", "k.npy", "--values", "v.npy", "--values-out", "v.npy")
    cli.holds("k.npy", np.sort(keys))
    cli.holds("v.npy", values[argsort(keys)])


def test_descends_stably_with_values_and_indices_alone(cli):
    cli.save("k.npy", np.array([1, 2, 1, 2], "u4"))
    cli.save("v.npy", np.array(["a", "b", "c", "d"]))
    outputs = ["--values-out", "vo.npy", "--indices-out", "i.npy"]
    cli.ok("sort", "k.npy", "--descending", "--values", "v.npy", *outputs)
    cli.holds("i.npy", np.array([1, 3, 0, 2], "u4"))
    cli.holds("vo.npy", np.array(["b", "d", "a", "c"]))


def test_descends_with_nan_last(cli):
    keys = np.array([1, np.nan, 3, -np.inf, -np.nan], "f4")
    cli.ok("sort", cli.save("k.npy", keys), "--descending", "-o", "out.npy")
    cli.holds("out.npy", keys[[2, 0, 3, 1, 4]])


@pytest.mark.parametrize(("begin", "end"), [(5, 16), (0, 0)])
def test_sorts_by_a_bit_range(cli, random_bits, begin, end):
    keys = random_bits("u4")
    cli.ok("sort", cli.save("k.npy", keys), "-o", "out.npy", "--bits", f"{begin}:{end}")
    cli.holds("out.npy", keys[argsort(keys % (1 << end) >> begin)])


def test_sorts_nothing(cli):
    empty = np.zeros(0, "f4")
    cli.ok("sort", cli.save("k.npy", empty), "-o", "out.npy", "--indices-out", "i.npy")
    cli.holds("out.npy", empty)
    cli.holds("i.npy", empty.astype("u4"))


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("", "needs an output"),
        ("-o o.npy --bits 8", "BEGIN:END"),
        ("-o o.npy --bits 1:2:3", "BEGIN:END"),
        ("-o o.npy --bits=-1:4", "BEGIN:END"),
        ("-o o.npy --bits 9:4", "bits"),
        ("-o o.npy --bits 0:33", "32"),
        ("-o o.npy --algorithm single-pass", "onesweep"),
        ("-o o.npy --values k.npy", "--values-out"),
        ("-o o.npy --values-out vo.npy", "--values"),
        ("-o o.npy --values v.npy --values-out vo.npy", "3 keys, but v.npy has 2 values"),
    ],
)
def test_refuses_bad_options(cli, options, cause):
    cli.save("k.npy", np.arange(3, dtype="u4"))
    cli.save("v.npy", np.arange(2, dtype="u4"))
    assert cause in cli.refuses("sort", "k.npy", *options.split())
