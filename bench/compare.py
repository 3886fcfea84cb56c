#!/usr/bin/env python3
"""Times Upsweep and CUB in turns on one GPU, and prints their ratios as a Markdown table."""

import argparse
import contextlib
import fnmatch
import json
import shlex
import subprocess
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent


@dataclass(frozen=True)
class Row:
    """A case of `upsweep bench`, the CUB case it is held against, and the speeds to reach."""

    case: str
    log2: int
    baseline: str
    first: float | None = None
    then: float | None = None
    distribution: str = ""


ROWS = [
    Row("copy", 28, "copy"),
    Row("scan-u32", 28, "copy", 0.90, 0.95),
    Row("scan-hierarchical", 28, "copy", 0.60, 0.64),
    Row("scan-f32", 28, "copy", 0.90, 0.95),
    Row("reduce-u32", 28, "reduce-u32", 0.95, 1.0),
    Row("sort-keys-u32", 26, "sort-keys-u32", 1.1, 1.4),
    Row("sort-pairs-u32", 26, "sort-pairs-u32", 0.95, 1.15),
    Row("sort-pairs-u32", 20, "sort-pairs-u32", 1.0, 1.6),
    Row("sort-pairs-u32", 16, "sort-pairs-u32", 1.0, 1.6),
    Row("sort-pairs-u32", 10, "sort-pairs-u32", 0.5, 1.0),
    Row("argsort-16bit", 24, "sort-pairs-16bit", 1.0, 1.4),
    Row("argsort-f32-normal", 24, "sort-pairs-u32", 0.95, 1.25),
    Row("sort-pairs-portable", 24, "sort-pairs-u32", 0.32, 0.5),
    Row("sort-keys-f32", 26, "sort-keys-f32"),
    Row("sort-keys-u64", 26, "sort-keys-u64", 0.9, 2.0),
    Row("histogram-f32", 28, "histogram-f32", 0.9, 1.0),
    Row("select-half", 28, "select-half", 1.0, 1.2),
    Row("run-length", 28, "run-length", 1.0, 1.2),
    Row("multisplit-256", 26, "sort-keys-8bit", 1.0, 1.2),
    Row("permutation", 26, "sort-pairs-u32", 1.3, 2.0),
    Row("top-k-1024", 26, "sort-pairs-u32", 5, 8),
    Row("segmented-sort", 24, "segmented-sort", 2.0, 4.0),
]


class BenchError(Exception):
    """A timer could not start, stopped, or refused a request."""


class Timer:
    """A process that answers lines of `CASE COUNT [DISTRIBUTION]` with lines of JSON.

    It prepares and validates a request once, and only times it when the same line comes again.
    """

    def __init__(self, process: subprocess.Popen[str], name: str) -> None:
        assert process.stdin is not None
        assert process.stdout is not None
        self.requests, self.replies, self.name = process.stdin, process.stdout, name

    def send(self, case: str, row: Row) -> None:
        print(case, 1 << row.log2, row.distribution, file=self.requests, flush=True)

    def receive(self) -> dict[str, Any]:
        line = self.replies.readline()
        if not line:
            raise BenchError(f"{self.name} stopped")
        reply: dict[str, Any] = json.loads(line)
        return reply


@contextlib.contextmanager
def start(command: Sequence[str]) -> Iterator[Timer]:
    pipe = subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True) as process:
        yield Timer(process, command[0])


def build_baseline() -> Path:
    folder = ROOT / "build" / "cub"
    for step in (["-S", str(ROOT / "bench"), "-B", str(folder)], ["--build", str(folder)]):
        if subprocess.run(["cmake", *step], stdout=sys.stderr, check=False).returncode != 0:
            raise BenchError("the CUB baseline did not build; it needs nvcc, or give --cub")
    return folder / "cub_baseline"


def select_rows(patterns: list[str], log2s: list[int], distributions: list[str]) -> list[Row]:
    """The rows asked for. Targets stay only with the size and the input that they were set for."""
    for pattern in patterns:
        if not fnmatch.filter((row.case for row in ROWS), pattern):
            raise BenchError(f"no case matches {pattern}")
    rows = [r for r in ROWS if any(fnmatch.fnmatch(r.case, p) for p in patterns or ["*"])]
    if log2s:
        targeted = {(row.case, row.log2): row for row in rows}
        baselines = {row.case: row.baseline for row in rows}
        rows = [
            targeted.get((case, log2), Row(case, log2, baseline))
            for case, baseline in baselines.items()
            for log2 in log2s
        ]
    if distributions:
        rows = [
            replace(row, distribution=name, first=None, then=None)
            for row in rows
            for name in distributions
        ]
    return rows


def race(row: Row, ours: Timer, cub: Timer, rounds: int) -> list[float] | str:
    """Each side's best median in microseconds, or why there is none."""
    sides = [(ours, row.case), (cub, row.baseline)]
    # Both prepare at once and share the GPU meanwhile, so these first times do not count.
    for timer, case in sides:
        timer.send(case, row)
    replies = [timer.receive() for timer, _ in sides]
    for _ in range(rounds):
        if any("error" in reply for reply in replies):
            break
        for timer, case in sides:
            timer.send(case, row)
            replies.append(timer.receive())
    for index, reply in enumerate(replies):
        if "error" in reply:
            return f"{sides[index % 2][0].name}: {reply['error']}"
    return [min(reply["resident_us"] for reply in replies[2 + side :: 2]) for side in (0, 1)]


def verdict(speed: float, target: float | None) -> str:
    if target is None:
        return ""
    return f"{target:g} {'holds' if speed >= target else 'missed'}"


def print_cells(*cells: str) -> None:
    print("|", " | ".join(cells), "|", flush=True)


def compare(rows: list[Row], ours: Timer, cub: Timer, rounds: int) -> bool:
    """Prints the table as it is measured, and says whether every result was right."""
    greeting, cub_greeting = ours.receive(), cub.receive()
    unknown = dict.fromkeys(row.case for row in rows if row.case not in greeting["cases"])
    if unknown:
        print("Skipped, as `upsweep bench` lacks them:", ", ".join(unknown), file=sys.stderr)
    print(f"Upsweep on {greeting['device']}, CUB on {cub_greeting['device']}.")
    print(f"Best of {rounds} medians, in µs. Speed is the baseline's time over Upsweep's.\n")
    print_cells("Case", "n", "Upsweep", "Baseline", "Its time", "Speed", "First", "Then")
    print("|---|--:|--:|---|--:|--:|---|---|")
    right = True
    for row in (row for row in rows if row.case not in unknown):
        label = [f"`{row.case}` {row.distribution}".rstrip(), f"2^{row.log2}"]
        result = race(row, ours, cub, rounds)
        if isinstance(result, str):
            print(f"{row.case} at 2^{row.log2}: {result}", file=sys.stderr)
            print_cells(*label, "failed", *[""] * 5)
            right = False
            continue
        time, baseline_time = result
        speed = baseline_time / time
        print_cells(
            *label,
            f"{time:,.1f}",
            "CUDA copy" if row.baseline == "copy" else f"CUB {row.baseline}",
            f"{baseline_time:,.1f}",
            f"{speed:.3f}",
            verdict(speed, row.first),
            verdict(speed, row.then),
        )
    return right


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", nargs="*", help="names or patterns such as 'sort-*'; default all")
    parser.add_argument("--log2", type=int, nargs="+", default=[], help="other sizes to run")
    parser.add_argument("--distribution", nargs="+", default=[], help="other inputs to run")
    parser.add_argument("--rounds", type=int, default=3, help="turns that each side takes")
    parser.add_argument("--upsweep", default="upsweep", help="the upsweep command")
    parser.add_argument("--cub", help="the cub_baseline command; by default it is built")
    parser.add_argument("--flags", default="", help="for upsweep bench: --flags='--offset 1'")
    args = parser.parse_args()
    if args.rounds < 1 or not all(0 <= log2 < 30 for log2 in args.log2):
        parser.error("--rounds is at least 1, and --log2 from 0 to 29")
    try:
        rows = select_rows(args.cases, args.log2, args.distribution)
        serve = [args.upsweep, "bench", "--serve", "--warm-up", "50", *shlex.split(args.flags)]
        with start([args.cub or str(build_baseline())]) as cub, start(serve) as ours:
            return 0 if compare(rows, ours, cub, args.rounds) else 1
    except (BenchError, OSError) as error:
        print(f"compare.py: {error}", file=sys.stderr)
        return 1


if __name__ == "__main__":
    sys.exit(main())
