import json
import re

import pytest


def test_the_whole_list_passes_and_is_reported(cli):
    done = cli.run("verify", "--max-log2", "18", "--json", "report.json")
    assert done.returncode == 0, done.stdout + done.stderr
    report = json.loads((cli.folder / "report.json").read_text())
    assert report["failures"] == []
    assert report["largest_count"] == 2**18
    assert done.stdout.startswith(f"{report['cases']} cases, {report['calls']} calls, 0 failed")
    assert report["device"] in done.stdout
    assert len(re.findall(r"^\[\d+/\d+\] case", done.stderr, re.MULTILINE)) == report["cases"]


@pytest.mark.parametrize("seed", range(8))
def test_random_cases_pass(cli, seed):
    """These seeds have every primitive and every setting."""
    options = ["--default-limits"] * (seed % 2)
    options += f"--seed {seed} --random 8 --forms 5 --max-log2 15".split()
    done = cli.run("verify", *options)
    assert done.stdout.startswith("8 cases,"), done.stdout + done.stderr
    assert done.returncode == 0


def test_a_failure_names_the_device_and_a_command_that_repeats_it(cli):
    # 2^24 elements of 8 bytes, and their guards, are more than default limits hold.
    done = cli.run("verify", "--case", "1,14", "--max-log2", "24", "--default-limits")
    assert done.returncode == 1
    assert "1 of 2 cases failed" in done.stderr
    failure = done.stdout.splitlines()[:4]
    assert failure[0].startswith("FAILED case 14: scan, u64")
    assert failure[2].startswith("  device: ")
    again = cli.run(*failure[3].removeprefix("  reproduce: upsweep ").split())
    assert again.stdout.splitlines()[:4] == failure


def test_large_random_cases_pass_in_buffers_that_travel_apart(cli):
    options = "--random 2 --first 1 --min-log2 20 --max-log2 24"
    done = cli.run("verify", *options.split())
    assert done.stdout.startswith(f"2 cases, 2 calls, 0 failed, largest count {2**24},")


def test_a_large_failure_has_a_command_that_repeats_it(cli):
    # 2^26 elements are more than default limits hold.
    options = "--seed 3 --random 1 --first 32 --min-log2 25 --max-log2 26 --default-limits"
    failure = cli.run("verify", *options.split()).stdout.splitlines()[:4]
    assert failure[0].startswith("FAILED case 32: scatter_reduce")
    again = cli.run(*failure[3].removeprefix("  reproduce: upsweep ").split())
    assert again.stdout.splitlines()[:4] == failure


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--case 1000", "--case"),
        ("--seed -1", "--seed"),
        ("--max-log2 25", "--max-log2"),
        ("--random 1 --min-log2 24 --max-log2 29", "--max-log2"),
        ("--random 1 --min-log2 22", "--min-log2 is above"),
        ("--min-log2 8", "requires --random"),
        ("--random 0", "--random"),
        ("--quick --random 5", "excludes"),
        ("--first 3", "requires --random"),
    ],
)
def test_bad_options(cli, options, cause):
    assert cause in cli.refuses("verify", *options.split())
