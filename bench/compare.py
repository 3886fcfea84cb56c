#!/usr/bin/env python3
"""Times Upsweep and CUB in turns on one GPU, and prints their ratios as a Markdown table."""

import argparse
import shlex
import sys
from dataclasses import replace

from rows import ROWS, Row
from timers import (
    BenchError,
    Timer,
    add_common_arguments,
    build_baseline,
    matching_cases,
    race,
    start,
)


def select_rows(patterns: list[str], log2s: list[int], distributions: list[str]) -> list[Row]:
    """The rows asked for. Targets stay only with the size and the input that they were set for."""
    cases = matching_cases([row.case for row in ROWS], patterns)
    rows = [row for row in ROWS if row.case in cases]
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
        work = f"{1 << row.log2} {row.distribution}"
        sides = [(ours, f"{row.case} {work}"), (cub, f"{row.baseline} {work}")]
        time, baseline_time = race(sides, rounds)
        if isinstance(time, str) or isinstance(baseline_time, str):
            why = time if isinstance(time, str) else baseline_time
            print(f"{row.case} at 2^{row.log2}: {why}", file=sys.stderr)
            print_cells(*label, "failed", *[""] * 5)
            right = False
            continue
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
    add_common_arguments(parser)
    parser.add_argument("--log2", type=int, nargs="+", default=[], help="other sizes to run")
    parser.add_argument("--distribution", nargs="+", default=[], help="other inputs to run")
    parser.add_argument("--rounds", type=int, default=3, help="turns that each side takes")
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
