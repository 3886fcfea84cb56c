#!/usr/bin/env python3
"""Puts the results of bench/compare.py into the tables and plots of docs/performance.md."""

import argparse
import math
import re
import sys
from pathlib import Path

from matplotlib import rcParams
from matplotlib.figure import Figure

import tables
from tables import PEERS, PLOTTED, TABLES, Results, Table

DOCS = Path(__file__).resolve().parent.parent / "docs"


def draw(results: Results, table: Table) -> Figure:
    """Each case's throughput over its sizes or a parameter, beside CUB's."""
    titles = list(dict.fromkeys(cell.swept[0] for cell in table.cells))
    figure = Figure(figsize=(9, 2.6 * math.ceil(len(titles) / 2)), layout="constrained")
    for place, title in enumerate(titles):
        axes = figure.add_subplot(math.ceil(len(titles) / 2), 2, place + 1)
        for program, label, colour in ("upsweep", "Upsweep", "#0072b2"), ("cub", "CUB", "#d55e00"):
            points = [
                (math.log2(cell.swept[1]), cell.size / timed[1]["resident_us"] / 1000)
                for cell in table.cells
                if cell.swept[0] == title and (timed := results.fastest(cell, [program]))
            ]
            if points:
                axes.plot(*zip(*points, strict=True), color=colour, label=label, marker=".")
        case, _, parameter = title.partition(":")
        axes.set(title=case, xlabel=f"log2 of {parameter or 'the number of elements'}")
        axes.set(ylabel="Elements a nanosecond", ylim=(0, None))
        axes.locator_params(axis="x", integer=True)
        axes.legend(frameon=False)
    return figure


def publish(results: Results, page: Path) -> None:
    """Replaces what lies between <!-- NAME --> and <!-- end --> for each table that is whole."""
    text = page.read_text(encoding="utf-8")
    for name, table in TABLES.items():
        if not all(results.fastest(cell, [table.ours]) for cell in table.cells):
            print(f"{name} is not whole in this file, and stays as it was", file=sys.stderr)
            continue
        if name in PLOTTED:
            # Text stays text, and the same figures give the same bytes.
            rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "upsweep", "font.size": 9})
            path = page.parent / "performance" / f"{name}.svg"
            draw(results, table).savefig(path, metadata={"Date": None})
            continue
        body = tables.markdown(results, table, ())
        sentence = tables.versions(results, [table.ours, *table.peers])
        block = re.search(f"(?<=<!-- {name} -->).*?(?=<!-- end -->)", text, re.DOTALL)
        if not block:
            raise ValueError(f"{page} has no place for the table {name}")
        text = f"{text[: block.start()]}\n{sentence}\n\n{body}\n{text[block.end() :]}"
    page.write_text(text, encoding="utf-8")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", nargs="?", type=Path, default=DOCS / "performance" / "results.json")
    parser.add_argument("--page", type=Path, default=DOCS / "performance.md")
    args = parser.parse_args()
    try:
        results = Results.load(args.file)
        publish(results, args.page)
    except (OSError, ValueError) as error:
        print(f"plot.py: {error}", file=sys.stderr)
        return 1
    print(tables.markdown(results, Table(list(results.cells), PEERS)))
    return 0


if __name__ == "__main__":
    sys.exit(main())
