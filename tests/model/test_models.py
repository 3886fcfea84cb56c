"""Checks the look-back protocols with Spin, and that it finds the faults planted in them."""

import re
import shutil
import subprocess
from pathlib import Path

import pytest

# Spin writes its checker in C, and calls gcc's preprocessor.
pytestmark = pytest.mark.skipif(
    not (shutil.which("spin") and shutil.which("gcc")), reason="needs spin and gcc"
)

WRONG = "assertion violated"
ENDLESS = "non-progress cycle"
SCAN = "look_back TILES=3 WINDOW=1"
SORT = "digit_look_back TILES=3 RADIX=1 WINDOW=2 MAX_SPINS=1"


def search(case, folder):
    model, *macros = case.split()
    source = Path(__file__).with_name(f"{model}.pml")
    commands = [
        ["spin", *(f"-D{macro}" for macro in macros), "-a", source],
        ["gcc", "-w", "-DNP", "-DNOFAIR", "-DNOREDUCE", "-o", "pan", "pan.c"],
        ["./pan", "-l", "-E", "-n", "-w22"],
    ]
    for command in commands:
        done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.mark.parametrize(
    "case",
    [
        SCAN,
        "look_back TILES=4 WINDOW=2",
        "digit_look_back TILES=3 RADIX=2 WINDOW=2 MAX_SPINS=2",
        "digit_look_back TILES=4 RADIX=1 WINDOW=2 MAX_SPINS=1",
        f"{SORT} REPAIRS",
    ],
)
def test_prefixes_are_right_and_every_workgroup_can_finish_alone(case, tmp_path):
    report = search(case, tmp_path)
    assert "errors: 0" in report
    assert not re.search("too small|not completed|out of memory", report)


@pytest.mark.parametrize(
    ("case", "finding"),
    [
        (f"{SCAN} FAULT_ONE_FLAG", WRONG),
        (f"{SCAN} FAULT_SHARED_WORDS", WRONG),
        (f"{SCAN} FAULT_NO_WALK_FORWARD", WRONG),
        (f"{SCAN} FAULT_NO_FALLBACK", ENDLESS),
        (f"{SCAN} FAULT_NO_BARRIER", ENDLESS),
        (f"{SORT} FAULT_READS_PAST_SILENCE", WRONG),
        (f"{SORT} FAULT_RECOUNT_IS_INCLUSIVE", WRONG),
        (f"{SORT} FAULT_NO_FALLBACK", ENDLESS),
        (f"{SORT} FAULT_NO_FLAG", ENDLESS),
    ],
)
def test_a_planted_fault_is_found(case, finding, tmp_path):
    assert f"pan:1: {finding}" in search(case, tmp_path)
