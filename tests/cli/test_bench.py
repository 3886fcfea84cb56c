import json

import numpy as np
import pytest

QUICK = ("--warm-up", "0", "--busy", "0", "--json", "out.json")
HOST_FIELDS = {"copy_us", "round_trip_us", "cpu_us", "cold_bind_us", "warm_bind_us", "record_us"}


def report(cli):
    return json.loads((cli.folder / "out.json").read_text())


def resident(cli, *args):
    cli.ok("bench", *args, "--resident-only", *QUICK)
    return report(cli)["results"]


def test_every_case_validates_with_an_offset_and_a_gpu_count(cli):
    rows = resident(cli, "5001", "--offset", "3", "--gpu-count", "--capacity", "13")
    assert [row["case"] for row in rows] == cli.ok("bench", "--help").split("Cases:")[1].split()
    assert all(row["count"] == 5001 and not HOST_FIELDS & row.keys() for row in rows)
    assert report(cli)["options"].items() >= {"offset": 3, "capacity": 8192}.items()


def test_reports_the_host_the_baselines_and_each_kernel(cli):
    table = cli.ok("bench", "sort-pairs-u32", "13", "--kernels", "--algorithm", "four-bit", *QUICK)
    assert report(cli).items() >= {"format": "upsweep-bench", "version": 1}.items()
    (row,) = report(cli)["results"]
    assert row.keys() >= HOST_FIELDS | {"resident_us", "clock", "trials"}
    assert row["raw_us"] >= row["resident_us"]
    assert (row["count"], row["algorithm"], row["digit_bits"]) == (8192, "four-bit", 4)
    assert row["scratch_bytes"] >= 8 * 8192
    assert len(row["kernels"]) >= 8
    assert all(kernel["label"] in table for kernel in row["kernels"])


def test_runs_each_distribution_and_says_which_clock(cli):
    rows = resident(cli, "scan-f32", "12", "--distribution", "zipf,equal", "--cpu-clock")
    assert [(row["input"], row["clock"]) for row in rows] == [("zipf", "cpu"), ("equal", "cpu")]


@pytest.mark.parametrize(("dtype", "name"), [("f4", "f32"), ("f2", "f16")])
def test_takes_a_file_with_the_cases_of_its_type(cli, random_bits, dtype, name):
    rows = resident(cli, "--input", cli.save("keys.npy", random_bits(dtype)))
    assert {(row["type"], row["count"], row["input"]) for row in rows} == {(name, 3001, "keys.npy")}


def test_a_failing_route_does_not_stop_the_others(cli):
    routes = ["onesweep,128,4,exact,2,8,0", "onesweep,100", "single-pass,128,4", "four-bit,128,5"]
    args = ["sort-keys-u32", "scan-u32", "12", "--silence", "2", "--resident-only", *QUICK]
    done = cli.run("bench", *args, *(f"--route={route}" for route in routes))
    assert done.returncode == 1
    assert "1 of 4 rows failed" in done.stderr
    first, failed, *others = report(cli)["results"]
    assert (first["route"], first["algorithm"]) == (routes[0], "onesweep")
    assert "threads" in failed["error"]
    assert "resident_us" not in failed
    assert [row["algorithm"] for row in others] == ["four-bit", "single-pass"]


@pytest.mark.parametrize(
    ("args", "cause"),
    [
        ("shuffle-cards", "shuffle-cards"),
        ("30", "2^30"),
        ("12k", "12k"),
        ("--distribution lumpy", "lumpy"),
        ("--algorithm bubble", "bubble"),
        ("scan --algorithm onesweep", "onesweep"),
        ("--route onesweep,many", "onesweep,many"),
        ("--route onesweep,256,8,sloppy", "sloppy"),
        ("--capacity 20", "--gpu-count"),
        ("copy --threshold banks", "NAME=VALUE"),
        ("scan --key-bits 8", "--key-bits"),
        ("copy:k=3", 'no "k"'),
        ("multisplit-256:bins=9", 'no "bins"'),
        ("row-sum-4:row_length=0", "row_length=0"),
        ("row-top-8-of-256:row_length=7", "k is more than a row"),
        ("--input missing.npy", "missing.npy"),
        ("--input short.npy", "i16"),
        ("--input empty.npy", "empty"),
        ("--input words.npy 10", "size"),
        ("--input words.npy scan-f32", "u32"),
        ("--json missing/out.json", "missing/out.json"),
    ],
)
def test_bench_refuses(cli, args, cause):
    cli.save("short.npy", np.ones(3, "i2"))
    cli.save("empty.npy", np.ones(0, "u4"))
    cli.save("words.npy", np.ones(3, "u4"))
    assert cause in cli.refuses("bench", *args.split())


def test_a_request_may_name_a_layout(cli):
    lines = "".join(f"copy 4000 few {layout}\n" for layout in ("plain", "gpu-count", "sideways"))
    done = cli.run("bench", "--serve", "--kernels", "--warm-up", "0", "--busy", "0", input=lines)
    greeting, plain, counted, refused = map(json.loads, done.stdout.splitlines())
    assert 10 in greeting["boundaries"]["sort-keys-u32"]
    assert len(counted["kernels"]) == len(plain["kernels"]) + 1
    assert "sideways" in refused["error"]


def test_a_request_may_name_a_generated_file(cli):
    cli.ok("generate", "f32", "4", "sorted", "-o", "my keys.npy")
    cli.holds("my keys.npy", np.array([-1, -0.5, 0, 0.5], "f4") - np.float32([0, *[2**-23] * 3]))
    asked = ["scan-f32 4", "scan-f32 5", "scan-u32 4"]
    lines = "".join(f"{work} mine offset my keys.npy\n" for work in asked)
    done = cli.run("bench", "--serve", "--warm-up", "0", "--busy", "0", input=lines)
    _, row, longer, other = map(json.loads, done.stdout.splitlines())
    assert (row["input"], "resident_us" in row) == ("my keys.npy", True)
    assert "holds 4 f32, not 5 f32" in longer["error"]
    assert "holds 4 f32, not 4 u32" in other["error"]
    assert "flat" in cli.refuses("generate", "u32", "4", "flat", "-o", "x.npy")


def test_serves_requests_past_bad_ones(cli):
    lines = "copy 4000 few\ncopy 4000 few\nnothing 5\ncopy -1\nreduce-u32 7\n"
    done = cli.run("bench", "--serve", "--warm-up", "0", input=lines)
    greeting, *rows = map(json.loads, done.stdout.splitlines())
    assert "copy" in greeting["cases"]
    assert ["resident_us" in row for row in rows] == [True, True, False, False, True]
    assert "nothing" in rows[2]["error"]


def test_a_case_that_starts_others_names_means_only_itself(cli):
    assert [row["case"] for row in resident(cli, "run-length", "6")] == ["run-length"]
    assert len(resident(cli, "row-sum", "6")) == 3


def test_sorts_by_so_many_key_bits(cli):
    rows = resident(cli, "sort-keys-u32", "copy", "10", "--key-bits", "8,32")
    assert [row.get("key_bits") for row in rows] == [8, None, None]


def test_a_case_takes_other_parameters(cli):
    names = ["top-k-f32-50", "top-k-f32-50:k=5000"]
    rows = resident(cli, *names, "15", "--kernels")
    assert [row["case"] for row in rows] == names
    assert [any("pick" in k["label"] for k in row["kernels"]) for row in rows] == [True, False]


def test_a_threshold_reaches_the_planner(cli):
    for most in (50, 49):
        setting = f"top_k_most_picked={most}"
        (row,) = resident(cli, "top-k-f32-50", "15", "--kernels", "--threshold", setting)
        assert row["thresholds"] == setting
        assert (most == 50) == any("pick" in kernel["label"] for kernel in row["kernels"])
    assert "rivers" in cli.run("bench", "copy", "8", "--threshold", "rivers=2").stderr


def test_tune_writes_the_thresholds_that_it_says_won(cli):
    printed = cli.ok("tune", "--workload", "thresholds", "--max-log2", "24", "--seconds", "0")
    assert printed.startswith("resident_threads: ")
    written = (cli.folder / "upsweep.profile").read_text()
    assert ("resident_threads" in written) == (", now " in printed)
    assert resident(cli, "copy", "8", "--profile", "upsweep.profile")
    assert "need --max-log2 24" in cli.run("tune", "--workload=thresholds", "--max-log2=9").stderr


def test_tune_writes_a_profile_that_commands_accept(cli):
    args = ["--max-log2", "12", "--seconds", "0", "--workload", "scan,sort-keys"]
    printed = cli.ok("tune", "-o", "gpu.txt", *args)
    assert "scan: tried 1 of" in printed
    assert "sort-keys: tried 1 of" in printed
    assert (cli.folder / "gpu.txt").read_text().startswith("upsweep-profile")
    (row,) = resident(cli, "sort-keys-u32", "8", "--profile", "gpu.txt")
    assert "resident_us" in row


def test_tune_tries_every_candidate_given_time(cli):
    done = cli.run("tune", "--max-log2", "8", "--workload", "reduce")
    tried, _, candidates = done.stdout.split()[2:5]
    assert (done.returncode, tried) == (0, candidates)
    assert "left out" not in done.stderr
    assert "scan" not in done.stdout


@pytest.mark.parametrize(
    ("args", "cause"),
    [
        ("-o missing/gpu.txt", "missing/gpu.txt"),
        ("-o gpu.txt --adapter abacus", "abacus"),
        ("--max-log2 40", "--max-log2"),
        ("--workload knitting", "knitting"),
        ("--profile gpu.txt", "--profile"),
    ],
)
def test_tune_refuses(cli, args, cause):
    cli.write("gpu.txt", b"an earlier profile")
    assert cause in cli.refuses("tune", *args.split())
