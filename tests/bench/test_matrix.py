"""bench/matrix.py: its verdicts on made-up times, and a run with Upsweep standing in for CUB."""

import numpy as np
import pytest

import grid
import tables
from cells import Cell, Matrix

SORT = Cell("sort-keys-u32", 1 << 16)


@pytest.mark.parametrize(
    ("cell", "time", "slow"),
    [
        (SORT, 109.9, False),
        (SORT, 110.1, True),
        (SORT._replace(layout="gpu-count"), 110.1, True),
        (SORT._replace(interface="python"), 110.1, True),
        (SORT._replace(case="scan-f32"), 110.1, True),
        (SORT._replace(size=(1 << 16) - 1), 500, False),
        (SORT._replace(case="histogram-f32"), 500, False),
    ],
)
def test_the_bound_is_5_percent_plus_5_microseconds_for_large_sorts_and_scans(cell, time, slow):
    results = Matrix(ours={cell: time}, cub={Cell(cell.case, cell.size): 100})
    assert results.slow_cells() == [cell] * slow
    assert tables.slow_cells(results).startswith(f"{int(slow)} of")


@pytest.mark.parametrize(
    ("size", "time", "cliff"),
    [
        (SORT.size + 1, 134, False),
        (SORT.size + 1, 136, True),
        (SORT.size * 4, 524, False),
        (SORT.size * 4, 526, True),
        (SORT.size * 4 + 1, 9999, False),
        (SORT.size + 1, 74, False),
        (SORT.size + 1, 72, True),
    ],
)
def test_a_cliff_is_between_neighbours_of_one_series(size, time, cliff):
    larger = SORT._replace(size=size)
    others = {larger._replace(distribution="zipf"): 9999, larger._replace(interface="node"): 9999}
    results = Matrix(ours={larger: time, SORT: 100} | others)
    assert results.cliffs() == [(SORT, larger)] * cliff


def test_sizes_lie_on_both_sides_of_a_route_boundary():
    sizes = {cell.size for cell in grid.cells_of("scan-u32", "sizes", [21])}
    assert {1 << 8, 1 << 21, (1 << 21) + 1, 1 << 28} <= sizes


def test_the_other_interfaces_get_a_subset():
    cells = {c for kind in grid.KINDS for c in grid.cells_of("sort-pairs-u32", kind, [20])}
    kept = [(c.size.bit_length() - 1, c.distribution, c.layout) for c in cells if grid.in_subset(c)]
    assert set(kept) == {
        *((log2, "uniform", "plain") for log2 in (10, 26)),
        *((log2, "uniform", layout) for log2 in (16, 20, 24) for layout in grid.LAYOUTS),
        *((24, name, "plain") for name in grid.DISTRIBUTIONS),
    }


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ("gone.npy", "No such file or directory: 'gone.npy'"),
        ("cub", "cub is not a whole .npy file"),
        ("wide.npy", "wide.npy holds float64"),
        ("table.npy", "shape (2, 2)"),
        ("few.npy", "another input is named few"),
        ("x.npy x.npy", "another input is named x"),
    ],
)
def test_a_wrong_file_is_refused(run, tmp_path, files, cause):
    good = np.ones(4, "u4")
    for name, array in {
        "wide": np.ones(4),
        "table": good.reshape(2, 2),
        "few": good,
        "x": good,
    }.items():
        np.save(tmp_path / name, array)
    done = run(f"--interfaces c++ --files {files}")
    assert done.returncode == 1
    assert cause in done.stderr


def test_a_file_goes_to_the_sorts_and_scans_of_its_type():
    files = {"depth": grid.File("depth.npy", "f32", 500)}
    cells = [cell for case in grid.CASES for cell in grid.file_cells(case, files)]
    assert cells == [
        Cell(case, 500, "depth") for case in ("sort-keys-f32", "argsort-f32-normal", "scan-f32")
    ]


def test_a_run_saves_its_cells_and_resumes_and_reports_failures(run, tmp_path):
    file = tmp_path / "matrix.json"
    done = run("scan-* --kinds layouts --max-log2 16 --interfaces c++")
    assert done.returncode == 0, done.stderr
    assert " of 6 sort and scan cells" in done.stdout
    first = Matrix.load(file)
    assert (len(first.speeds()), len(first.cub)) == (6, 2)

    # The stand-in lacks the baseline of multisplit.
    done = run("multisplit-256 --resume --min-log2 10 --max-log2 10 --interfaces c++")
    assert done.returncode == 1
    assert "Failed: sort-keys-8bit 1024" in done.stdout
    assert first.ours.items() < Matrix.load(file).ours.items()
