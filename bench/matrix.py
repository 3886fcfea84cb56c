#!/usr/bin/env python3
"""Times every case against CUB over sizes, inputs and layouts, and names slow cells and cliffs."""

import argparse
import contextlib
import itertools
import sys
import time
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path

import tables
from cells import BASELINES, Cell, Matrix
from timers import (
    BenchError,
    Timer,
    add_common_arguments,
    build_baseline,
    matching_cases,
    race,
    start,
)

KINDS = ["sizes", "inputs", "layouts"]
SORTS = ["sort-keys-u32", "sort-keys-f32", "sort-keys-u64", "sort-pairs-u32", "argsort-f32-normal"]
SCANS = ["scan-u32", "scan-f32"]
FEELS_SKEW = [
    "argsort-16bit",
    "multisplit-256",
    "top-k-1024",
    "segmented-sort",
    "histogram-f32",
    "run-length",
]
# These force a route that this GPU's users do not get.
FORCED = ["scan-hierarchical", "sort-pairs-portable"]
# Those that compile slowest come first, and so get a process each.
CASES = [
    c for c in dict.fromkeys([*SORTS, "permutation", *FEELS_SKEW, *BASELINES]) if c not in FORCED
]

SIZES = [*(1 << log2 for log2 in range(8, 29, 2)), 100_003, 3_000_017, 25_000_009]
FEW_SIZES = [1 << 16, 1 << 20, 1 << 24, 1 << 26]
DISTRIBUTIONS = [
    "uniform",
    "normal",
    "narrow",
    "zipf",
    "low-entropy",
    "few",
    "equal",
    "sorted",
    "reversed",
]
LAYOUTS = ["plain", "offset", "gpu-count"]
# The cells that are prepared at once have so many elements at most, to fit the GPU's memory.
MOST_ELEMENTS = 1 << 30
LARGEST_KEPT = 1 << 25
CUB_PROCESSES = 4


def usual_input(case: str) -> str:
    return "normal" if case == "argsort-f32-normal" else "uniform"


def cells_of(case: str, kind: str, boundaries: Iterable[int]) -> list[Cell]:
    usual = usual_input(case)
    if kind == "sizes":
        sizes = [*SIZES, *((1 << log2) + step for log2 in boundaries for step in (0, 1))]
        # 2^28 of these keys are 2 GiB, which is past a binding.
        largest = 1 << (27 if case == "sort-keys-u64" else 28)
        return [Cell(case, min(size, largest), usual) for size in sizes]
    if kind == "inputs" and case in SORTS:
        return [Cell(case, size, name) for size in FEW_SIZES for name in DISTRIBUTIONS]
    if kind == "inputs" and case in FEELS_SKEW:
        return [Cell(case, 1 << 24, name) for name in ("zipf", "equal", "sorted")]
    if kind == "layouts" and case in SORTS + SCANS:
        return [Cell(case, size, usual, layout) for size in FEW_SIZES for layout in LAYOUTS]
    return []


def choose_cells(args: argparse.Namespace, boundaries: Mapping[str, list[int]]) -> set[Cell]:
    cells = {
        cell
        for case in matching_cases(CASES, args.cases)
        for kind in args.kinds
        for cell in cells_of(case, kind, boundaries[case])
        if 1 << args.min_log2 <= cell.size <= (1 << args.max_log2) + 1
    }
    if not cells:
        raise BenchError("these filters leave no cell")
    return cells


class Crew:
    """Processes of one program. They compile and validate at once, and are timed in turn."""

    def __init__(self, timers: Sequence[Timer], keeps_cases: bool) -> None:
        self.timers = timers
        self.keeps_cases = keeps_cases  # Each case stays with the process that has its kernels.
        self.greeting, *_ = [timer.receive() for timer in timers]

    def measure(self, cells: Iterable[Cell], times: dict[Cell, float], errors: list[str]) -> None:
        """Times cells of one size. A cell that has a time keeps the better one."""
        for wave in self._waves(sorted(cells)):
            results = race([(timer, cell.request) for timer, cell in wave], 1)
            for (_, cell), result in zip(wave, results, strict=True):
                if isinstance(result, str):
                    errors.append(f"{cell.request}: {result}")
                else:
                    times[cell] = min(result, times.get(cell, result))
            # A process keeps its buffers until its next request.
            if wave[0][1].size > LARGEST_KEPT:
                race([(timer, "copy 1") for timer, _ in wave], 0)

    def _waves(self, cells: list[Cell]) -> Iterator[list[tuple[Timer, Cell]]]:
        queues: list[list[Cell]] = [[] for _ in self.timers]
        if self.keeps_cases:
            cells.sort(key=lambda cell: CASES.index(cell.case))
        for turn, cell in enumerate(cells):
            queues[(CASES.index(cell.case) if self.keeps_cases else turn) % len(queues)].append(
                cell
            )
        while busy := [pair for pair in zip(self.timers, queues, strict=True) if pair[1]]:
            room = max(MOST_ELEMENTS // cells[0].size, 1)
            yield [(timer, queue.pop(0)) for timer, queue in busy[:room]]


def measure(
    cells: set[Cell], ours: Crew, cub: Crew, matrix: Matrix, args: argparse.Namespace
) -> None:
    """Times what the matrix lacks, then both sides of each finding again. Saves as it goes."""
    began = time.monotonic()
    own = cells - matrix.ours.keys()
    theirs = {cell.baseline for cell in cells} - matrix.cub.keys()
    for turn in range(1, args.rounds + 1):
        for size in sorted({cell.size for cell in own | theirs}):
            spent = []
            for crew, wanted, times in ((cub, theirs, matrix.cub), (ours, own, matrix.ours)):
                before = time.monotonic()
                crew.measure((cell for cell in wanted if cell.size == size), times, matrix.errors)
                spent.append(time.monotonic() - before)
                matrix.save(args.output)
            print(
                f"{time.monotonic() - began:5.0f} s: round {turn}, {tables.size_name(size)}: "
                f"CUB {spent[0]:.1f} s, Upsweep {spent[1]:.1f} s",
                file=sys.stderr,
            )
        slow = cells.intersection(matrix.slow_cells())
        own = slow | cells.intersection(itertools.chain(*matrix.cliffs()))
        theirs = {cell.baseline for cell in slow}


def run(args: argparse.Namespace) -> Matrix:
    matrix = Matrix.load(args.output) if args.resume else Matrix()
    matrix.errors.clear()
    serve = [args.upsweep, "bench", "--serve", "--warm-up", "10", "--busy", "4"]
    baseline = [args.cub or str(build_baseline())]
    with contextlib.ExitStack() as stack:
        own = [stack.enter_context(start(serve)) for _ in range(args.jobs)]
        theirs = [stack.enter_context(start(baseline)) for _ in own[:CUB_PROCESSES]]
        ours, cub = Crew(own, keeps_cases=True), Crew(theirs, keeps_cases=False)
        if args.resume and matrix.device != ours.greeting["device"]:
            raise BenchError(f"{args.output} is from another device, {matrix.device}")
        matrix.device = ours.greeting["device"]
        measure(choose_cells(args, ours.greeting["boundaries"]), ours, cub, matrix, args)
    return matrix


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    add_common_arguments(parser)
    parser.add_argument("-o", "--output", type=Path, required=True, help="the JSON file to write")
    parser.add_argument("--resume", action="store_true", help="keep the cells that the file has")
    parser.add_argument("--kinds", nargs="+", choices=KINDS, default=KINDS, help="kinds of cell")
    parser.add_argument("--min-log2", type=int, default=8, help="leave out smaller sizes")
    parser.add_argument("--max-log2", type=int, default=28, help="leave out larger sizes")
    parser.add_argument("--rounds", type=int, default=2, help="times that a finding is timed")
    parser.add_argument("--jobs", type=int, default=10, help="Upsweep's processes")
    args = parser.parse_args()
    if min(args.rounds, args.jobs) < 1 or not 0 <= args.min_log2 <= args.max_log2 <= 28:
        parser.error("--rounds and --jobs are at least 1, and the log2s rise from 0 to 28")
    try:
        matrix = run(args)
    except (BenchError, OSError, ValueError) as error:
        print(f"matrix.py: {error}", file=sys.stderr)
        return 1
    print(tables.report(matrix))
    return 1 if matrix.errors else 0


if __name__ == "__main__":
    sys.exit(main())
