#!/usr/bin/env python3
"""Times every case against CUB through C++, Node and Python, and names slow cells and cliffs."""

import argparse
import contextlib
import itertools
import shlex
import sys
import tempfile
import time
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import tables
from cells import INTERFACES, NATIVE, Cell, Matrix
from crew import Crew
from grid import CASES, KINDS, LAYOUTS, File, cells_of, file_cells, in_subset
from inputs import Inputs, describe_files
from timers import (
    ROOT,
    BenchError,
    Timer,
    add_common_arguments,
    build_baseline,
    matching_cases,
    start,
)

CUB_PROCESSES = 4
BUILT_NODE_COMMAND = ROOT / "build" / "js" / "package" / "dist" / "node" / "cli.js"


def choose_cells(
    args: argparse.Namespace, files: Mapping[str, File], interface: str, greeting: Mapping[str, Any]
) -> Iterator[Cell]:
    """Those that the options ask for and the interface offers."""
    for case in matching_cases(CASES, args.cases).intersection(greeting["cases"]):
        boundaries = greeting.get("boundaries", {}).get(case, [])
        for kind in args.kinds:
            cells = file_cells(case, files) if kind == "files" else cells_of(case, kind, boundaries)
            yield from (
                cell._replace(interface=interface)
                for cell in cells
                if 1 << args.min_log2 <= cell.size <= (1 << args.max_log2) + 1
                and cell.layout in greeting.get("layouts", LAYOUTS)
                and (interface == NATIVE or in_subset(cell))
            )


def server_command(interface: str, args: argparse.Namespace) -> list[str]:
    if interface == "python":
        server = [*(args.python or [sys.executable]), str(ROOT / "bench" / "python_server.py")]
    elif interface == "node":
        if not args.node and not BUILT_NODE_COMMAND.exists():
            raise BenchError("the npm package is not built; run ./dev js, or give --node")
        server = [*(args.node or ["node", str(BUILT_NODE_COMMAND)]), "bench", "--serve"]
    else:
        server = [args.upsweep, "bench", "--serve"]
    return [*server, "--warm-up", "10", "--busy", "4"]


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
                crew.measure([cell for cell in wanted if cell.size == size], times, matrix.errors)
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
    files = describe_files(args.files)
    commands = {interface: server_command(interface, args) for interface in args.interfaces}
    baseline = [args.cub or str(build_baseline())]
    with tempfile.TemporaryDirectory() as folder, contextlib.ExitStack() as stack:

        def started(command: list[str], count: int) -> list[Timer]:
            return [stack.enter_context(start(command)) for _ in range(count)]

        own = {interface: started(command, args.jobs) for interface, command in commands.items()}
        theirs = {NATIVE: started(baseline, min(args.jobs, CUB_PROCESSES))}
        inputs = Inputs(files, args.upsweep, Path(folder))
        ours, cub = Crew(own, inputs, keeps_cases=True), Crew(theirs, inputs, keeps_cases=False)
        cells: set[Cell] = set()
        for interface, greeting in ours.greetings.items():
            matrix.device = matrix.device or greeting["device"]
            if greeting["device"] != matrix.device:
                raise BenchError(
                    f"{interface} runs on {greeting['device']}, but the rest on {matrix.device}"
                )
            cells.update(choose_cells(args, files, interface, greeting))
        if not cells:
            raise BenchError("these filters leave no cell")
        measure(cells, ours, cub, matrix, args)
    return matrix


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    add_common_arguments(parser)
    parser.add_argument("-o", "--output", type=Path, required=True, help="the JSON file to write")
    parser.add_argument("--resume", action="store_true", help="keep the cells that the file has")
    parser.add_argument("--kinds", nargs="+", choices=KINDS, default=KINDS, help="kinds of cell")
    parser.add_argument("--interfaces", nargs="+", choices=INTERFACES, default=INTERFACES)
    parser.add_argument("--node", type=shlex.split, help="the upsweep-js command")
    parser.add_argument("--python", type=shlex.split, help="a Python that imports upsweep")
    parser.add_argument("--files", nargs="+", type=Path, default=[], help=".npy inputs to add")
    parser.add_argument("--min-log2", type=int, default=8, help="leave out smaller sizes")
    parser.add_argument("--max-log2", type=int, default=28, help="leave out larger sizes")
    parser.add_argument("--rounds", type=int, default=2, help="times that a finding is timed")
    parser.add_argument("--jobs", type=int, default=10, help="processes for each interface")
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
