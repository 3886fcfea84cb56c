"""The wide matrix as Markdown."""

import itertools
import statistics
from collections.abc import Iterable, Sequence

from cells import (
    BASELINES,
    BOUND_FROM,
    BOUND_RATIO,
    CLIFF_RATIO,
    CLIFF_REACH,
    INTERFACES,
    SLACK_US,
    Cell,
    Matrix,
)
from grid import DISTRIBUTIONS


def size_name(size: int) -> str:
    log2 = size.bit_length() - 1
    return {0: f"2^{log2}", 1: f"2^{log2} + 1"}.get(size - (1 << log2), f"{size:,}")


def _variant(cell: Cell) -> str:
    return cell.distribution + ("" if cell.layout == "plain" else f", {cell.layout}")


def _table(heading: str, alignment: str, rows: Iterable[Sequence[str]]) -> str:
    """`alignment` has an l or an r for each column. There is no table without rows."""
    lines = [f"| {' | '.join(row)} |" for row in rows]
    rule = "".join("|--:" if side == "r" else "|---" for side in alignment)
    return "\n".join(["", "", f"| {heading} |", f"{rule}|", *lines]) if lines else ""


def summary(matrix: Matrix) -> str:
    """Each case's speed through each interface, from the size where the bound starts."""
    speeds = {cell: speed for cell, speed in matrix.speeds().items() if cell.size >= BOUND_FROM}
    rows = []
    for interface, case in itertools.product(INTERFACES, BASELINES):
        if own := {c: speeds[c] for c in speeds if (c.case, c.interface) == (case, interface)}:
            worst = min(own, key=own.__getitem__)
            figures = (statistics.median(own.values()), max(own.values()), own[worst])
            place = f"{size_name(worst.size)}, {_variant(worst)}"
            names = [f"`{case}`", interface, f"`{BASELINES[case]}`"]
            rows.append([*names, str(len(own)), *map("{:.2f}".format, figures), place])
    title = f"CUB's time over Upsweep's from {size_name(BOUND_FROM)} up, on {matrix.device}."
    return title + _table(
        "Case | Interface | Baseline | Cells | Median | Best | Worst | Worst at", "lllrrrrl", rows
    )


def _times(matrix: Matrix, cells: Iterable[Cell]) -> str:
    speeds = matrix.speeds()
    rows = [
        [
            f"`{cell.case}`",
            cell.interface,
            _variant(cell),
            size_name(cell.size),
            f"{matrix.ours[cell]:,.1f}",
            f"{matrix.cub[cell.baseline]:,.1f}",
            f"{speeds[cell]:.2f}",
        ]
        for cell in cells
    ]
    return _table("Case | Interface | Input | n | Upsweep | CUB | Speed", "lllrrrr", rows)


def slow_cells(matrix: Matrix) -> str:
    speeds, slow = matrix.speeds(), matrix.slow_cells()
    title = (
        f"{len(slow)} of {sum(cell.bounded for cell in speeds)} sort and scan cells from "
        f"{size_name(BOUND_FROM)} up are slower than CUB by more than {BOUND_RATIO - 1:.0%} plus "
        f"{SLACK_US:g} µs."
    )
    return title + _times(matrix, slow)


def cliffs(matrix: Matrix) -> str:
    rows = []
    for pair in matrix.cliffs():
        ends = [text for c in pair for text in (size_name(c.size), f"{matrix.ours[c]:,.1f}")]
        rows.append([f"`{pair[0].case}`", pair[0].interface, _variant(pair[0]), *ends])
    title = (
        f"Cliffs among {len(matrix.ours)} cells: {len(rows)}. At a cliff, time grows "
        f"{CLIFF_RATIO:g} times faster than the size, or falls by that factor, beyond "
        f"{SLACK_US:g} µs, between sizes at most {CLIFF_REACH} times apart."
    )
    return title + _table("Case | Interface | Input | From n | µs | To n | µs", "lllrrrr", rows)


def files(matrix: Matrix) -> str:
    """Nothing if no input was a file."""
    cells = [cell for cell in matrix.speeds() if cell.distribution not in DISTRIBUTIONS]
    return "Inputs from files." + _times(matrix, cells) if cells else ""


def report(matrix: Matrix) -> str:
    failures = [f"Failed: {error}" for error in matrix.errors]
    parts = [summary(matrix), slow_cells(matrix), cliffs(matrix), files(matrix), *failures]
    return "\n\n".join(filter(None, parts))
