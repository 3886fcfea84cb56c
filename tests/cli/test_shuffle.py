import numpy as np
import pytest


def shuffled(cli, count, seed, *options):
    cli.ok("shuffle", str(count), "--seed", str(seed), "-o", "out.npy", *options)
    return np.load(cli.folder / "out.npy")


@pytest.mark.parametrize("count", [0, 1, 3001])
def test_writes_a_permutation(cli, count):
    order = shuffled(cli, count, 2**64 - 1)
    np.testing.assert_array_equal(np.sort(order), np.arange(count, dtype=np.uint32), strict=True)


def test_the_order_depends_on_the_seed_and_not_on_the_device(cli):
    order = shuffled(cli, 3001, 1)
    assert np.array_equal(order, shuffled(cli, 3001, 1, "--no-subgroups", "--default-limits"))
    assert np.count_nonzero(order == shuffled(cli, 3001, 2)) < 20


@pytest.mark.parametrize(
    ("count", "seed", "cause"),
    [
        ("1.5", "1", "N is"),
        (str(2**30), "1", "N is"),
        ("4", "-1", "--seed"),
        ("4", str(2**64), "--seed"),
    ],
)
def test_refuses_bad_numbers(cli, count, seed, cause):
    assert cause in cli.refuses("shuffle", count, f"--seed={seed}", "-o", "out.npy")
