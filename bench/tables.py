"""What the comparison times, its results as a file, and those results as Markdown."""

import itertools
import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

FORMAT = {"format": "upsweep-comparison", "version": 1}
PEERS = ("cub", "torch", "playcanvas")
# Upsweep again, from another build or through another interface.
VARIANTS = ("parent", "node", "python")


class Cell(NamedTuple):
    case: str
    size: int
    input: str = ""  # A distribution or a file. By default, the case's own distribution.
    layout: str = "plain"

    @property
    def listed_case(self) -> str:
        """Without changes such as ":k=8"."""
        return self.case.partition(":")[0]

    @property
    def swept(self) -> tuple[str, int]:
        """The case up to the value of its last change, and that value; or else its size."""
        start, _, value = self.case.rpartition("=")
        return (start, int(value)) if start else (self.case, self.size)


class Table(NamedTuple):
    """For each cell, the program `ours` against the fastest of `peers`."""

    cells: Sequence[Cell]
    peers: Sequence[str] = ("cub",)
    ours: str = "upsweep"


def at(sizes: int | Iterable[int], cases: str) -> list[Cell]:
    """Each case at each size. As for `upsweep bench`, a size below 30 is a log2."""
    counts = [1 << n if n < 30 else n for n in ([sizes] if isinstance(sizes, int) else sizes)]
    return [Cell(case, count) for case in cases.split() for count in counts]


SKEWED = ["normal", "narrow", "zipf", "low-entropy", "few", "equal", "sorted", "reversed"]
PAIRED = """search-f32 row-search-4096 merge-keys merge-pairs comparator-sort-keys
    comparator-sort-pairs scatter-add-f32 scatter-add-i32 scatter-max-f32 weighted-histogram"""
REAL = """sort-pairs-timestamps sort-keys-prices sort-keys-edges sort-pairs-morton63
    sort-pairs-tile-depth sort-pairs-morton30 sort-pairs-depths sort-pairs-cells"""
SWEPT = {
    "row-sum-4:row_length": range(1, 21),
    "row-scan-4096:row_length": range(1, 21),
    "row-sort-8:row_length": range(1, 21),
    "row-top-8-of-256:row_length": range(3, 21),
    "top-k-f32-50:k": range(24),
    "histogram-f32:bins": range(1, 24),
}
TABLES = {
    "uniform": Table(
        at(28, "copy scan-u32 scan-hierarchical scan-f32 reduce-u32")
        + at(28, "histogram-f32 select-half run-length")
        + at(26, "sort-keys-u32 sort-keys-f32 sort-keys-u64")
        + at([26, 20, 16, 10], "sort-pairs-u32")
        + at(24, "argsort-16bit argsort-f32-normal sort-pairs-portable segmented-sort")
        + at(26, "multisplit-256 permutation top-k-1024")
    ),
    "real-keys": Table(
        at(26, "sort-pairs-timestamps sort-keys-prices sort-keys-edges")
        + at(24, "sort-pairs-morton63 sort-pairs-tile-depth sort-pairs-morton30")
        + at([100_000, 1_000_000, 6_000_000, 26], "sort-pairs-depths")
        + at(22, "sort-pairs-cells")
        + [Cell("sort-keys-f32", 1 << 26, "normal")]
    ),
    "shapes": Table(
        at(24, "segmented-sum-graph segmented-sum-tiles row-sum-4 row-sum-4096")
        + at(64 * 151_936, "row-sum-151936")
        + at(24, "segmented-scan-graph row-scan-4096 reduce-by-key-graph run-length-graph")
        + at(24, "row-sort-8 row-sort-32 row-sort-4096 row-sort-u32")
        + at(24, "row-pairs-f32 row-pairs-u32 segmented-sort-tiles")
        + at(128_256, "top-k-f32-50")
        + at(24, "row-top-8-of-256")
        + at(23, "row-top-2048-of-32768")
        + at(26, "top-k-f32-1024 top-k-f32-2m")
        + at([16, 24], "median-f32")
        + at(6_000_000, "argsort-fused-depths")
        + at(28, "histogram-u8")
        + at(24, "histogram-ids")
        + at(26, "scan-i64 argmax-f32 sort-keys-u8"),
        ("cub", "torch"),
    ),
    "pipelines": Table(
        [
            Cell(case, 1 << log2, name)
            for case in PAIRED.split()
            for log2, name in itertools.product((16, 24), ("", "zipf"))
        ]
        + at([16, 24], "expand-even expand-graph scan-by-key-even scan-by-key-graph")
        + at([16, 24], "transform-f32 sequence argsort-fused-depths top-k-masked")
        + at([16, 24], "sort-keys-f16 sort-keys-bf16 select-u8 select-f16 scan-u8 scan-bf16")
        + at([16, 24], "reduce-u8 reduce-f16 scan-f64 scan-max-f64 reduce-f64 max-f64"),
        ("cub", "torch"),
    ),
    "workgroup": Table(
        at([16, 24], "row-sum-4096:row_length=1024 row-scan-4096:row_length=1024")
        + [
            Cell(case + change, 1 << 24, name)
            for case in ("row-sort-u32", "row-sort-4096", "row-pairs-u32", "row-pairs-f32")
            for change, name in itertools.product((":row_length=1024", ""), ("", "zipf"))
        ],
        ("cub-blocks",),
        "workgroup",
    ),
    "distributions": Table([Cell("sort-pairs-u32", 1 << 24, name) for name in ["", *SKEWED]]),
    "playcanvas": Table(at([16, 20, 24], "sort-pairs-u32"), ("playcanvas",), "node"),
    "without-subgroups": Table(
        at(24, "scan-u32 scan-hierarchical select-half run-length histogram-f32 sort-pairs-u32"),
        ("upsweep",),
        "minimal",
    ),
    "sizes": Table(at(range(10, 27, 2), "scan-u32 sort-pairs-u32")),
    "key-sizes": Table(at(range(16, 28), REAL)),
    "sweeps": Table(
        [Cell(f"{name}={1 << n}", 1 << 24) for name, log2s in SWEPT.items() for n in log2s], ()
    ),
    "round-trips": Table(
        at([10, 16, 20, 24], "sort-keys-u32 scan-u32 reduce-u32")
        + at([10, 16, 20], "argsort-f32-normal"),
        ("numpy",),
        "round-trip",
    ),
}

PLOTTED = ("sizes", "key-sizes", "sweeps")  # The manual shows these as plots.

# A reply of the protocol: `resident_us`, with `raw_us` and `entry_point` if known, or `error`.
Reply = dict[str, Any]


@dataclass
class Results:
    programs: dict[str, dict[str, str]] = field(default_factory=dict)  # Device and version.
    rounds: int = 1
    cells: dict[Cell, dict[str, Reply]] = field(default_factory=dict)  # Each program's best round.

    def fastest(self, cell: Cell, programs: Iterable[str]) -> tuple[str, Reply] | None:
        replies = self.cells.get(cell, {})
        timed = [
            (name, replies[name]) for name in programs if "resident_us" in replies.get(name, {})
        ]
        return min(timed, key=lambda pair: pair[1]["resident_us"], default=None)

    def save(self, path: Path) -> None:
        """Writes a line for each cell. An interrupted write leaves the file as it was."""
        head = json.dumps(FORMAT | {"programs": self.programs, "rounds": self.rounds})
        rows = (json.dumps(cell._asdict() | {"times": own}) for cell, own in self.cells.items())
        partial = path.with_name(path.name + ".part")
        partial.write_text(head[:-1] + ', "cells": [\n' + ",\n".join(rows) + "\n]}\n")
        partial.replace(path)

    @staticmethod
    def load(path: Path) -> "Results":
        saved = json.loads(path.read_bytes())
        kind = (saved.get("format"), saved.get("version")) if isinstance(saved, dict) else None
        if kind == ("upsweep-matrix", 1):
            return _from_matrix(saved)
        if kind != tuple(FORMAT.values()):
            raise ValueError(f"{path} is not a file of bench/compare.py")
        cells = {
            Cell(*(row[name] for name in Cell._fields)): row["times"] for row in saved["cells"]
        }
        return Results(saved["programs"], saved["rounds"], cells)


def _from_matrix(saved: dict[str, Any]) -> Results:
    """Upsweep 0.1 wrote its comparisons in this form, with CUB's times under CUB's own cases."""
    cub_cases = {
        "argsort-16bit": "sort-pairs-16bit",
        "argsort-f32-normal": "sort-pairs-f32",
        "multisplit-256": "sort-keys-8bit",
        "permutation": "sort-pairs-u32",
        "top-k-1024": "sort-pairs-u32",
    }
    cub = {tuple(row[:3]): {"resident_us": row[-1]} for row in saved["cub"]}
    results = Results({"upsweep": {"device": saved["device"], "version": "Upsweep 0.1.0"}})
    for case, size, source, layout, interface, time in saved["upsweep"]:
        usual = source == ("normal" if case == "argsort-f32-normal" else "uniform")
        own = results.cells.setdefault(Cell(case, size, "" if usual else source, layout), {})
        own["upsweep" if interface == "c++" else interface] = {"resident_us": time}
        own["cub"] = cub.get((cub_cases.get(case, case), size, source), {})
    return results


def size_name(size: int) -> str:
    return f"2^{size.bit_length() - 1}" if size.bit_count() == 1 else f"{size:,}"


def cell_name(cell: Cell) -> str:
    notes = [Path(cell.input).name, "" if cell.layout == "plain" else cell.layout]
    return ", ".join([f"`{cell.case}`", *filter(None, notes)]).replace("|", "\\|")


def markdown(results: Results, table: Table, variants: Sequence[str] = VARIANTS) -> str:
    """Speed is the other time over ours. A column that would be empty is left out."""
    rows = []
    for cell in filter(results.cells.__contains__, table.cells):
        ours = results.cells[cell].get(table.ours, {})
        peer, theirs = results.fastest(cell, table.peers) or ("", {})
        row = {
            "Case": cell_name(cell),
            "n": size_name(cell.size),
            "Upsweep": _time(ours),
            "Raw": _time(ours, "raw_us"),
            "Against": theirs.get("entry_point", peer),
            "Its time": _time(theirs),
            "Its raw": _time(theirs, "raw_us"),
            "Speed": _speed(ours, theirs),
        }
        for name in variants if table.ours == "upsweep" else ():
            other = results.cells[cell].get(name, {})
            row[name.title()] = _time(other)
            if name == "parent":
                row["Speed against it"] = _speed(ours, other)
        rows.append(row)
    columns = [name for name in (rows[0] if rows else ()) if any(row[name] for row in rows)]
    lines = [columns, ["---" if name in ("Case", "Against") else "--:" for name in columns]]
    lines += [[row[name] for name in columns] for row in rows]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def _time(reply: Reply, name: str = "resident_us") -> str:
    return f"{reply[name]:,.1f}" if name in reply else "failed" if "error" in reply else ""


def _speed(ours: Reply, theirs: Reply) -> str:
    both = ours.get("resident_us") and theirs.get("resident_us")
    return f"{theirs['resident_us'] / ours['resident_us']:.2f}" if both else ""


def cliffs(results: Results) -> list[str]:
    """Neighbours between which time outgrows what differs by 30% plus 5 µs, or falls by as much.

    Where a parameter differs and not the size, time may also fall as fast as that rises.
    """

    def series(cell: Cell) -> tuple[str, str, str]:
        return cell.swept[0], cell.input, cell.layout

    def is_cliff(a: Cell, before: float, b: Cell, after: float) -> bool:
        step = b.swept[1] / a.swept[1]
        fall = 1 if a.case == b.case else step
        return step <= 4 and (after > 1.3 * before * step + 5 or before > 1.3 * after * fall + 5)

    times = {
        cell: timed[1]["resident_us"]
        for cell in sorted(results.cells, key=lambda c: (series(c), c.swept[1]))
        if (timed := results.fastest(cell, ["upsweep"]))
    }
    return [
        f"Cliff: {cell_name(a)} takes {before:,.1f} µs at {size_name(a.swept[1])}, "
        f"and {after:,.1f} at {size_name(b.swept[1])}."
        for (a, before), (b, after) in itertools.pairwise(times.items())
        if series(a) == series(b) and a.swept != b.swept and is_cliff(a, before, b, after)
    ]


def versions(results: Results, programs: Iterable[str]) -> str:
    """The first program's device, and the versions of all of them."""
    facts = [results.programs[name] for name in programs if name in results.programs]
    named = "".join(f" {text}." for text in dict.fromkeys(f["version"] for f in facts) if text)
    return f"{facts[0]['device']}.{named} Best of {results.rounds} medians, in µs."
