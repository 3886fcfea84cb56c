#!/usr/bin/env python3
"""Draws a file of bench/matrix.py as SVG plots beside it, and prints its tables."""

import argparse
import math
import sys
from collections.abc import Sequence
from pathlib import Path

from matplotlib import rcParams
from matplotlib.colors import TwoSlopeNorm
from matplotlib.figure import Figure

import tables
from cells import INTERFACES, NATIVE, Cell, Matrix
from grid import CASES, DISTRIBUTIONS, FEW_SIZES, LAYOUTS, SCANS, SORTS, usual_input
from timers import ROOT

COLUMNS = 4
COLOURS = {"Upsweep": "#0072b2", "CUB": "#d55e00"}


def draw_sizes(matrix: Matrix) -> Figure:
    """Each case's throughput over the sizes, and its baseline's."""
    sweeps = {
        case: cells
        for case in sorted(CASES)
        if case != "copy"
        and (
            cells := [
                c for c in matrix.speeds() if c.series == (case, usual_input(case), "plain", NATIVE)
            ]
        )
    }
    rows = max(math.ceil(len(sweeps) / COLUMNS), 1)
    figure = Figure(figsize=(10, 2 * rows + 0.6), layout="constrained")
    for index, (case, cells) in enumerate(sweeps.items()):
        axes = figure.add_subplot(rows, COLUMNS, index + 1)
        log2s = [math.log2(cell.size) for cell in cells]
        for name, times in (
            ("CUB", [matrix.cub[cell.baseline] for cell in cells]),
            ("Upsweep", [matrix.ours[cell] for cell in cells]),
        ):
            rates = [cell.size / time / 1000 for cell, time in zip(cells, times, strict=True)]
            axes.plot(log2s, rates, color=COLOURS[name], label=name)
        baseline = cells[0].baseline.case
        axes.set_title(case if baseline == case else f"{case}\nagainst {baseline}", fontsize=9)
        axes.set_xticks(range(8, math.ceil(log2s[-1]) + 1, 4))
        axes.set_ylim(bottom=0)
        if index == 0:
            axes.legend(frameon=False, reverse=True)
    figure.suptitle(f"Throughput on {matrix.device}")
    figure.supxlabel("log2 of the number of elements")
    figure.supylabel("Elements a nanosecond")
    return figure


def draw_speeds(
    matrix: Matrix, title: str, labels: Sequence[str], panels: dict[str, list[Cell]]
) -> Figure:
    """A table of speeds for each panel. Its rows are the panel's cells, at each of a few sizes."""
    speeds, slow = matrix.speeds(), matrix.slow_cells()
    figure = Figure(figsize=(10, 0.28 * len(labels) + 1.1), layout="constrained")
    all_axes = figure.subplots(1, len(panels), sharey=True, squeeze=False)[0]
    for axes, (name, cells) in zip(all_axes, panels.items(), strict=True):
        grid = [[cell._replace(size=size) for size in FEW_SIZES] for cell in cells]
        shades = [[math.log2(speeds.get(cell, math.nan)) for cell in row] for row in grid]
        axes.pcolormesh(shades, cmap="RdBu", norm=TwoSlopeNorm(0, -1.6, 1.6))
        for y, row in enumerate(grid):
            for x, cell in enumerate(row):
                if cell in speeds:
                    axes.text(
                        x + 0.5,
                        y + 0.5,
                        f"{speeds[cell]:.2f}",
                        ha="center",
                        va="center",
                        fontsize=8,
                        color="white" if abs(shades[y][x]) > 1 else "black",
                        fontweight="bold" if cell in slow else "normal",
                    )
        sizes = [str(size.bit_length() - 1) for size in FEW_SIZES]
        axes.set_xticks([x + 0.5 for x in range(len(sizes))], sizes)
        axes.set_yticks([y + 0.5 for y in range(len(labels))], labels)
        axes.set_ylim(len(labels), 0)
        axes.set_title(name, fontsize=9)
        axes.tick_params(length=0)
        axes.set_frame_on(False)
    figure.suptitle(f"{title}: CUB's time over Upsweep's. Bold figures break the bound")
    figure.supxlabel("log2 of the number of elements")
    return figure


def draw(matrix: Matrix) -> dict[str, Figure]:
    inputs = {case: [Cell(case, 0, name) for name in DISTRIBUTIONS] for case in SORTS}
    layouts = {
        case: [Cell(case, 0, usual_input(case), layout) for layout in LAYOUTS]
        for case in SORTS + SCANS
    }
    cases = sorted(set(CASES) - {"copy"})
    interfaces = {
        name: [Cell(case, 0, usual_input(case), interface=name) for case in cases]
        for name in INTERFACES
    }
    return {
        "sizes": draw_sizes(matrix),
        "inputs": draw_speeds(matrix, "Inputs", DISTRIBUTIONS, inputs),
        "layouts": draw_speeds(matrix, "Layouts", LAYOUTS, layouts),
        "interfaces": draw_speeds(matrix, "Interfaces", cases, interfaces),
    }


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    usual = ROOT / "docs" / "performance" / "matrix.json"
    parser.add_argument("file", nargs="?", type=Path, default=usual)
    parser.add_argument("--format", choices=["svg", "png"], default="svg")
    args = parser.parse_args()
    # Text stays text, and the same figures give the same bytes.
    rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "upsweep"})
    rcParams.update({"font.size": 9, "figure.titlesize": 10, "figure.labelsize": 9})
    rcParams.update({"axes.spines.top": False, "axes.spines.right": False})
    try:
        matrix = Matrix.load(args.file)
        for name, figure in draw(matrix).items():
            figure.savefig(args.file.with_name(f"{name}.{args.format}"), metadata={"Date": None})
    except (OSError, ValueError) as error:
        print(f"plot.py: {error}", file=sys.stderr)
        return 1
    print(tables.report(matrix))
    return 0


if __name__ == "__main__":
    sys.exit(main())
