#!/usr/bin/env python3
"""Times Upsweep and its peers in turns on one GPU, and prints Markdown tables."""

import argparse
import contextlib
import fnmatch
import importlib.util
import json
import shlex
import subprocess
import sys
import time
from collections.abc import Mapping, Sequence
from pathlib import Path

from numpy.lib.format import open_memmap

import tables
from tables import PEERS, TABLES, VARIANTS, Cell, Reply, Results, Table

ROOT = Path(__file__).resolve().parent.parent


class Program:
    """A process that speaks the protocol of `upsweep bench --serve`. It is restarted if it ends."""

    def __init__(self, command: Sequence[str]) -> None:
        self.command = command
        self.greeting: Reply = {}
        self._start()

    def _start(self) -> None:
        pipe = subprocess.PIPE
        self.process = subprocess.Popen(self.command, stdin=pipe, stdout=pipe, bufsize=0)

    def greet(self) -> None:
        self.greeting = self.receive()
        if "cases" not in self.greeting:
            raise ValueError(f"{shlex.join(self.command)} did not start: {self.greeting}")

    def takes(self, cell: Cell) -> bool:
        layouts = self.greeting.get("layouts", [cell.layout])
        return cell.listed_case in self.greeting["cases"] and cell.layout in layouts

    def send(self, request: str) -> None:
        if self.process.returncode is not None:
            self._start()
            self.greet()
        assert self.process.stdin is not None
        with contextlib.suppress(BrokenPipeError):  # receive() reports it.
            self.process.stdin.write(f"{request}\n".encode())

    def receive(self) -> Reply:
        assert self.process.stdout is not None
        line = self.process.stdout.readline()
        try:
            reply: Reply = json.loads(line)
        except ValueError:
            self.close()
            return {"error": f"ended with status {self.process.returncode} after {line!r}"}
        return reply

    def close(self) -> None:
        if self.process.returncode is None:
            self.process.communicate()


def request(cell: Cell, usual_input: str) -> str:
    if cell.input.endswith(".npy"):
        return f"{cell.case} {cell.size} file {cell.layout} {cell.input}"
    return f"{cell.case} {cell.size} {cell.input or usual_input} {cell.layout}"


def take_turns(programs: Mapping[str, Program], line: str, rounds: int) -> dict[str, Reply]:
    """Each program's best round, or its error. All get the same number of rounds."""
    # They prepare at once and share the GPU meanwhile, so these first times do not count.
    for program in programs.values():
        program.send(line)
    replies = {name: [program.receive()] for name, program in programs.items()}
    for _ in range(rounds):
        for name, program in programs.items():
            if "resident_us" in replies[name][-1]:
                program.send(line)
                replies[name].append(program.receive())
    results = {}
    for name, own in replies.items():
        timed = "resident_us" in own[-1]
        best = min(own[1:], key=lambda reply: reply["resident_us"]) if timed else own[-1]
        kept = ("resident_us", "raw_us", "entry_point", "error", "skipped")
        results[name] = {key: best[key] for key in kept if key in best}
        if timed:
            results[name]["rounds_us"] = [round(reply["resident_us"], 2) for reply in own[1:]]
    return results


def commands(args: argparse.Namespace) -> dict[str, list[str]]:
    """The programs that this run may use."""
    serve = ["bench", "--serve", "--warm-up", "20", "--busy", "10", *shlex.split(args.flags)]
    script = [sys.executable, str(ROOT / "bench" / "serve.py"), "--upsweep", args.upsweep]
    built = ROOT / "build" / "js"
    found = {
        "upsweep": [args.upsweep, *serve],
        "minimal": [args.upsweep, *serve, "--no-subgroups", "--default-limits"],
        "round-trip": [*script, "round-trip"],
        "numpy": [*script, "numpy"],
        "workgroup": [sys.executable, str(ROOT / "bench" / "workgroup.py"), *script[2:]],
    }
    if args.cub:
        found |= {"cub": [args.cub], "cub-blocks": [args.cub, "--blocks"]}
    if importlib.util.find_spec("torch"):
        found["torch"] = [*script, "torch"]
    if args.parent:
        found["parent"] = [args.parent, *serve]
    if "python" in args.also:
        found["python"] = [*script, "python"]
    if "node" in args.also:
        found["node"] = [args.node, str(built / "package" / "dist" / "node" / "cli.js"), *serve]
    if "playcanvas" in args.also:
        found["playcanvas"] = [args.node, str(built / "playcanvas.js")]
    return found


def choose_tables(args: argparse.Namespace, cases: Sequence[str]) -> dict[str, Table]:
    """The tables that are named, and one more for the cases that are."""
    needs = {"round-trips": ["upsweep"], "workgroup": ["upsweep", "wgpu"]}
    usual = [name for name in TABLES if all(map(importlib.util.find_spec, needs.get(name, [])))]
    names = args.names or usual
    chosen = {name: TABLES[name] for name in names if name in TABLES}
    listed = [
        cell
        for name in ("uniform", "real-keys", "shapes", "pipelines")
        for cell in TABLES[name].cells
    ]
    cells = []
    for pattern in (name for name in names if name not in TABLES):
        start, colon, changes = pattern.partition(":")
        if not (matches := fnmatch.filter(cases, start)):
            raise ValueError(f"no table or case matches {pattern}; tables: {', '.join(TABLES)}")
        cells += [c._replace(case=c.case + colon + changes) for c in listed if c.case in matches]
    if cells:
        chosen["cases"] = Table(cells, PEERS)
    files = [(str(path), open_memmap(path, mode="r").size) for path in args.files]

    def vary(cell: Cell) -> list[Cell]:
        sizes = [own.size for own in tables.at(args.sizes, cell.case)] or [cell.size]
        inputs = files or [(name, n) for name in args.distribution or [cell.input] for n in sizes]
        return [Cell(cell.case, n, name, layout) for name, n in inputs for layout in args.layout]

    return {
        name: table._replace(cells=list(dict.fromkeys(c for own in table.cells for c in vary(own))))
        for name, table in chosen.items()
    }


def run(args: argparse.Namespace, stack: contextlib.ExitStack) -> Results:
    began = time.monotonic()
    cases = json.loads(subprocess.check_output([args.upsweep, "case"]))
    chosen = choose_tables(args, list(cases))
    available = commands(args)
    wanted: dict[Cell, list[str]] = {}
    for table in chosen.values():
        sides = [table.ours, *table.peers, *(VARIANTS if table.ours == "upsweep" else ())]
        for cell in table.cells:
            wanted.setdefault(cell, []).extend(side for side in sides if side in available)

    results = Results(rounds=args.rounds)
    if args.output:
        results.save(args.output)
    programs = {}
    for name in dict.fromkeys(name for names in wanted.values() for name in names):
        programs[name] = stack.enter_context(contextlib.closing(Program(available[name])))
    for name, program in programs.items():
        program.greet()
        results.programs[name] = {
            key: program.greeting.get(key, "") for key in ("device", "version")
        }

    for cell, names in wanted.items():
        if (spent := time.monotonic() - began) > args.seconds:
            print(f"Out of time: {len(wanted) - len(results.cells)} cells left.", file=sys.stderr)
            break
        print(f"{spent:4.0f} s: {tables.cell_name(cell)} of {cell.size:,}", file=sys.stderr)
        able = {name: programs[name] for name in names if programs[name].takes(cell)}
        line = request(cell, cases[cell.listed_case]["distribution"])
        results.cells[cell] = take_turns(able, line, args.rounds)
        if args.output:
            results.save(args.output)

    print(tables.versions(results, programs))
    for name, table in chosen.items():
        print(f"\n## {name}\n\n{tables.markdown(results, table)}")
    print("", *tables.cliffs(results), sep="\n")
    return results


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("names", nargs="*", help=f"tables ({', '.join(TABLES)}), or cases such as 'sort-*'")
    add("-o", "--output", type=Path, help="the JSON file to write")
    add("--sizes", "--log2", type=int, nargs="+", default=[], help="log2s, or counts from 30")
    add("--distribution", nargs="+", default=[], help="other inputs")
    add("--files", type=Path, nargs="+", default=[], help=".npy inputs of the cases' type")
    add("--layout", nargs="+", choices=["plain", "offset", "gpu-count"], default=["plain"])
    add("--rounds", type=int, default=3, help="turns that each program takes")
    add("--seconds", type=float, default=float("inf"), help="start no cell after this long")
    add("--with", dest="also", nargs="+", choices=["node", "python", "playcanvas"], default=[])
    add("--upsweep", default="upsweep", help="the upsweep command")
    add("--parent", help="another upsweep command, to time a change against")
    add("--cub", default=str(ROOT / "build" / "cub" / "cub_baseline"), help="'' leaves CUB out")
    add("--node", default="node", help="the node command")
    add("--flags", default="", help="for upsweep bench: --flags='--algorithm onesweep'")
    args = parser.parse_args()
    if args.rounds < 1 or not all(0 <= size < 1 << 30 for size in args.sizes):
        parser.error("--rounds is at least 1, and a size is below 2^30")
    if any(path.suffix != ".npy" for path in args.files):
        parser.error("--files takes .npy files")
    try:
        with contextlib.ExitStack() as stack:
            results = run(args, stack)
    except (OSError, ValueError, subprocess.CalledProcessError) as error:
        print(f"compare.py: {error}", file=sys.stderr)
        return 1
    failures = [
        f"{name} failed at {tables.cell_name(cell)} of {cell.size:,}: {reply['error']}"
        for cell, replies in results.cells.items()
        for name, reply in replies.items()
        if "error" in reply
    ]
    for failure in failures:
        print(f"compare.py: {failure}", file=sys.stderr)
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
