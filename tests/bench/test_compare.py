"""bench/compare.py, with scripts standing in for the peers, and its tables on made-up times."""

import json
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import tables
from tables import TABLES, Cell, Results, Table

SORT = Cell("sort-keys-u32", 1 << 16)


@pytest.fixture
def peer(tmp_path):
    """Makes a program that has these cases, and gives these replies in turn. None ends it."""
    if sys.platform == "win32":
        pytest.skip("runs a script as a program")

    def peer(name, cases, replies):
        script = tmp_path / name
        greeting = {"device": "GPU", "version": f"{name} 9", "cases": cases}
        script.write_text(
            f"#!{sys.executable}\n"
            "import json, sys\n"
            f"print(json.dumps({greeting}), flush=True)\n"
            f"for line, reply in zip(sys.stdin, {replies}):\n"
            "    print(json.dumps(reply or sys.exit(3)), flush=True)\n"
        )
        script.chmod(0o755)
        return script

    return peer


def times(*all_us):
    return [{"resident_us": us, "raw_us": us + 2, "entry_point": f"way {us}"} for us in all_us]


def test_each_program_gets_the_same_rounds_and_its_best_counts(run, peer):
    cub = peer("cub", ["copy"], times(1, 5000, 3000, 4000))
    parent = peer("parent", ["scan-u32"], times(1, 70, 60, 80))
    done, results = run("copy scan-u32 --sizes 8 --rounds 3", "--cub", cub, "--parent", parent)
    assert done.returncode == 0, done.stderr
    copy, scan = results.cells.values()
    assert (list(copy), list(scan)) == (["upsweep", "cub"], ["upsweep", "parent"])
    assert copy["cub"] == times(3000)[0] | {"rounds_us": [5000, 3000, 4000]}
    ours = copy["upsweep"]
    assert ours["raw_us"] >= ours["resident_us"] == pytest.approx(min(ours["rounds_us"]), abs=0.01)
    assert len(ours["rounds_us"]) == 3
    assert f"| way 3000 | 3,000.0 | 3,002.0 | {3000 / ours['resident_us']:.2f} |" in done.stdout
    assert f"| 60.0 | {60 / scan['upsweep']['resident_us']:.2f} |" in done.stdout
    assert "cub 9." in done.stdout


def test_a_program_that_ends_fails_its_cell_and_starts_again(run, peer):
    done, results = run("copy --sizes 6 7 8", "--cub", peer("cub", ["copy"], [*times(1, 9), None]))
    assert done.returncode == 1
    assert "cub failed at `copy` of 128: ended with status 3" in done.stderr
    assert [own["cub"].get("resident_us") for own in results.cells.values()] == [9, None, 9]


def test_files_layouts_and_distributions_make_cells(run, tmp_path):
    np.save(tmp_path / "my depths.npy", np.linspace(9, 1, 300, dtype="f4"))
    done, results = run("scan-f32 --layout plain offset --files", "my depths.npy")
    assert done.returncode == 0, done.stderr
    assert "| `scan-f32`, my depths.npy, offset | 300 |" in done.stdout
    done, results = run("copy --sizes 40 --distribution few lumpy")
    assert ["error" in own["upsweep"] for own in results.cells.values()] == [False, True]


def test_a_run_that_is_out_of_time_keeps_what_it_has(run):
    done, results = run("uniform --seconds 0")
    assert (done.returncode, results.cells) == (0, {})
    assert "22 cells left" in done.stderr


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("srot", "srot"),
        ("copy --files gone.npy", "gone.npy"),
        ("copy --cub ./gone", "gone"),
        ("copy -o missing/out.json", "missing"),
    ],
)
def test_a_wrong_command_names_the_cause(run, options, cause):
    done, _ = run(options)
    assert done.returncode == 1
    assert cause in done.stderr
    assert "Traceback" not in done.stderr


def test_every_case_is_in_a_table_and_every_table_in_the_manual():
    cases = json.loads(subprocess.check_output([os.environ["UPSWEEP"], "case"]))
    assert {cell.listed_case for table in TABLES.values() for cell in table.cells} == set(cases)
    page = (Path(__file__).parents[2] / "docs" / "performance.md").read_text(encoding="utf-8")
    for name in TABLES:
        assert (f"(performance/{name}.svg)" if name in tables.PLOTTED else f"<!-- {name} ") in page


def test_the_faster_peer_counts():
    replies = dict(zip(["upsweep", "cub", "torch"], times(10, 40, 30), strict=True))
    text = tables.markdown(Results(cells={SORT: replies}), Table([SORT], ("cub", "torch")))
    assert text.endswith("| `sort-keys-u32` | 2^16 | 10.0 | 12.0 | way 30 | 30.0 | 32.0 | 3.00 |")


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
    cells = {larger: time, SORT: 100, larger._replace(input="zipf"): 9999}
    results = Results(cells={cell: {"upsweep": times(us)[0]} for cell, us in cells.items()})
    assert len(tables.cliffs(results)) == cliff


@pytest.mark.parametrize(("time", "cliff"), [(264, False), (266, True), (37, False), (36, True)])
def test_time_may_follow_a_parameter_either_way(time, cliff):
    cells = {"top:k=16": time, "top:k=8": 100, "top:row_length=9": 9999}
    results = Results(cells={Cell(case, 99): {"upsweep": times(t)[0]} for case, t in cells.items()})
    assert len(tables.cliffs(results)) == cliff


def test_a_version_1_matrix_opens_whole():
    path = Path(__file__).with_name("matrix-version-1.json")
    results, saved = Results.load(path), json.loads(path.read_text())
    loaded = {reply["resident_us"] for own in results.cells.values() for reply in own.values()}
    assert loaded == {row[-1] for row in saved["upsweep"] + saved["cub"]}
    assert results.cells[Cell("argsort-16bit", 1 << 20)]["node"] == {"resident_us": 29.51}
