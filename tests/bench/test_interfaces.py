"""The wide matrix through Node and Python."""

import json
import subprocess
import sys

import numpy as np
import pytest

import upsweep
from cells import INTERFACES, Matrix
from grid import key_type
from python_cases import CASES
from timers import ROOT


def test_a_resumed_run_adds_interfaces_and_files(run, tmp_path):
    np.save(tmp_path / "my depths.npy", np.linspace(9, 1, 70_000, dtype="f4"))
    options = "scan-* --kinds layouts files --max-log2 17 --rounds 1"
    assert run(f"{options} --interfaces c++").returncode == 0
    first = Matrix.load(tmp_path / "matrix.json")
    done = run(f"{options} --resume --interfaces node python", "--files", "my depths.npy")
    assert done.returncode == 0, done.stdout + done.stderr

    both = Matrix.load(tmp_path / "matrix.json")
    assert first.ours.items() < both.ours.items()
    layouts = {
        name: [c.layout for c in both.speeds() if c.interface == name] for name in INTERFACES
    }
    assert [(len(own), len(set(own))) for own in layouts.values()] == [(6, 3), (7, 3), (3, 1)]
    assert "| `scan-f32` | python | my_depths | 70,000 |" in done.stdout
    assert "depths.npy" not in (tmp_path / "matrix.json").read_text()


@pytest.mark.parametrize("case", CASES)
def test_a_python_check_passes_the_result_and_fails_a_changed_one(case):
    x = np.random.default_rng(1).integers(0, 900, 3000)
    x = (x / 450 - 1 if key_type(case) == "f32" else x).astype(
        f"{key_type(case)[0]}{8 if '64' in case else 4}"
    )
    call, is_right = CASES[case](x, upsweep.to_device(x))
    results = call()
    first, *others = map(np.array, results if isinstance(results, tuple) else [results])
    assert is_right(first, *others)
    changed = first.copy()
    changed.flat[first.size // 2] += 1
    assert not is_right(changed, *others)
    # Any order is a permutation.
    if first.size > 1 and case != "permutation":
        assert not is_right(first[::-1], *others)


def test_the_python_checks_want_nan_last_and_ties_in_order():
    x = np.array([np.nan, 0.0, -0.0, -1], "f4")
    _, is_right = CASES["argsort-f32-normal"](x, upsweep.to_device(x))
    orders = ([3, 1, 2, 0], [3, 2, 1, 0], [0, 3, 1, 2])
    assert [is_right(np.array(order)) for order in orders] == [True, False, False]


def test_the_python_server_names_what_it_refuses(tmp_path):
    np.save(tmp_path / "x.npy", np.arange(5, dtype="u4"))
    causes = {
        "reduce-u32 5 few": "a request is",
        "copy 5 x plain x.npy": "no case is named copy",
        "reduce-u32 5 x offset x.npy": "not offset",
        "reduce-u32 5 x plain gone.npy": "gone.npy",
        "scan-f32 5 x plain x.npy": "not 5 float32",
    }
    done = subprocess.run(
        [sys.executable, ROOT / "bench" / "python_server.py", "--warm-up", "0"],
        input="\n".join([*causes, "reduce-u32 5 x plain x.npy"]),
        cwd=tmp_path,
        capture_output=True,
        text=True,
    )
    _, *refusals, row = map(json.loads, done.stdout.splitlines())
    for cause, refusal in zip(causes.values(), refusals, strict=True):
        assert cause in refusal["error"]
    assert row["resident_us"] > 0
