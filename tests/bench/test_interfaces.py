"""The comparison through Node, Python and PlayCanvas."""

import json
import os
import subprocess
import sys

import numpy as np

import serve


def timed(results):
    return [{name for name in own if "resident_us" in own[name]} for own in results.cells.values()]


def ask(library, lines, folder=None):
    command = [sys.executable, serve.__file__, library, "--upsweep", os.environ["UPSWEEP"]]
    done = subprocess.run(
        command, input="\n".join(lines), cwd=folder, capture_output=True, text=True
    )
    return list(map(json.loads, done.stdout.splitlines()))


def test_every_interface_times_a_cell_that_it_has(run):
    done, results = run(
        "sort-pairs-u32 --sizes 1500 --layout plain offset --with node python playcanvas"
    )
    assert done.returncode == 0, done.stderr
    assert timed(results) == [{"upsweep", "node", "python", "playcanvas"}, {"upsweep", "node"}]


def test_round_trips_are_held_against_numpy(run):
    done, results = run("round-trips --sizes 8")
    assert done.returncode == 0, done.stderr
    assert timed(results) == [{"round-trip", "numpy"}] * 4


def test_kernels_on_the_workgroup_layer_are_right(run):
    done, results = run("workgroup --sizes 13 --distribution few")
    assert done.returncode == 0, done.stderr
    assert timed(results) == [{"workgroup"}] * 10


def test_python_is_right_on_every_kind_of_work_that_it_has():
    listed = json.loads(subprocess.check_output([os.environ["UPSWEEP"], "case"]))
    (greeting,) = ask("python", [])
    kinds = {
        (listed[n]["work"], listed[n]["row_length"] > 0): n for n in reversed(greeting["cases"])
    }
    assert {work for work, _ in kinds} == {c["work"] for c in listed.values()} - {
        "copy",
        "depth_argsort",
        "masked_top_k",
        "multisplit",
        "sequence",
    }
    _, *replies = ask("python", [f"{name} 4096" for name in kinds.values()])
    assert [reply.get("error", list(reply)) for reply in replies] == [["resident_us"]] * len(kinds)


def test_the_python_server_names_what_it_refuses(tmp_path):
    np.save(tmp_path / "x.npy", np.arange(5, dtype="u4"))
    causes = {
        "copy 5": "no case is named copy",
        "reduce-u32 5 x offset x.npy": "not offset",
        "reduce-u32 5 x plain gone.npy": "gone.npy",
        "scan-f32 5 x plain x.npy": "not 5 f32",
    }
    lines = [*causes, "row-sum-4 5", "reduce-u32 5 x plain x.npy"]
    _, *refusals, short, row = ask("python", lines, tmp_path)
    for cause, refusal in zip(causes.values(), refusals, strict=True):
        assert cause in refusal["error"]
    assert ("skipped" in short, row["resident_us"] > 0) == (True, True)
