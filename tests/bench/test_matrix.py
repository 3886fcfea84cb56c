"""bench/matrix.py: its verdicts on made-up times, and a run with Upsweep standing in for CUB."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

import matrix
import tables
from cells import Cell, Matrix

SORT = Cell("sort-keys-u32", 1 << 16)


@pytest.mark.parametrize(
    ("cell", "time", "slow"),
    [
        (SORT, 109.9, False),
        (SORT, 110.1, True),
        (SORT._replace(layout="gpu-count"), 110.1, True),
        (SORT._replace(case="scan-f32"), 110.1, True),
        (SORT._replace(size=(1 << 16) - 1), 500, False),
        (SORT._replace(case="histogram-f32"), 500, False),
    ],
)
def test_the_bound_is_5_percent_plus_5_microseconds_for_large_sorts_and_scans(cell, time, slow):
    results = Matrix(ours={cell: time}, cub={cell._replace(layout="plain"): 100})
    assert results.slow_cells() == [cell] * slow
    assert tables.slow_cells(results).startswith(f"{int(slow)} of")


@pytest.mark.parametrize(
    ("size", "time", "cliff"),
    [
        (SORT.size + 1, 134, False),
        (SORT.size + 1, 136, True),
        (SORT.size * 4, 524, False),
        (SORT.size * 4, 526, True),
        (SORT.size + 1, 74, False),
        (SORT.size + 1, 72, True),
    ],
)
def test_a_cliff_is_between_neighbours_of_one_series(size, time, cliff):
    larger = SORT._replace(size=size)
    results = Matrix(ours={larger: time, larger._replace(distribution="zipf"): 9999, SORT: 100})
    assert results.cliffs() == [(SORT, larger)] * cliff


def test_sizes_lie_on_both_sides_of_a_route_boundary():
    sizes = {cell.size for cell in matrix.cells_of("scan-u32", "sizes", [21])}
    assert {1 << 8, 1 << 21, (1 << 21) + 1, 1 << 28} <= sizes


@pytest.mark.skipif(sys.platform == "win32", reason="stands a shell script in for CUB")
def test_a_run_saves_its_cells_and_resumes_and_reports_failures(tmp_path):
    upsweep, stand_in, file = os.environ["UPSWEEP"], tmp_path / "cub", tmp_path / "matrix.json"
    stand_in.write_text(f'#!/bin/sh\nexec "{upsweep}" bench --serve --warm-up 0 --busy 0\n')
    stand_in.chmod(0o755)

    def run(options):
        command = [sys.executable, Path(matrix.__file__), "-o", file, "--jobs", "2"]
        command += ["--upsweep", upsweep, "--cub", stand_in, *options.split()]
        return subprocess.run(command, capture_output=True, text=True)

    done = run("scan-* --kinds layouts --max-log2 16")
    assert done.returncode == 0, done.stderr
    assert " of 6 sort and scan cells" in done.stdout
    first = Matrix.load(file)
    assert (len(first.speeds()), len(first.cub)) == (6, 2)

    # The stand-in lacks the baseline of multisplit.
    done = run("multisplit-256 --resume --min-log2 10 --max-log2 10")
    assert done.returncode == 1
    assert "Failed: sort-keys-8bit 1024" in done.stdout
    assert first.ours.items() < Matrix.load(file).ours.items()
