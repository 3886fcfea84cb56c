"""The wide matrix's results: their file, the bound against CUB, and cliffs."""

import itertools
import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from rows import ROWS

# A target may hold a case against other work. Here it meets the same work, where CUB has that.
BASELINES = {row.case: row.baseline for row in ROWS} | {
    "scan-u32": "scan-u32",
    "scan-f32": "scan-f32",
    "argsort-f32-normal": "sort-pairs-f32",
}

NATIVE = "c++"
INTERFACES = [NATIVE, "node", "python"]

BOUND_FROM = 1 << 16
BOUND_RATIO = 1.05
CLIFF_RATIO = 1.3
CLIFF_REACH = 4  # Sizes further apart than this differ by their caches and routes anyway.
SLACK_US = 5.0
FORMAT = {"format": "upsweep-matrix", "version": 1}


def sorts_or_scans(case: str) -> bool:
    return "sort" in case or "scan" in case


class Cell(NamedTuple):
    case: str
    size: int
    distribution: str = "uniform"  # Or the name of a file.
    layout: str = "plain"
    interface: str = NATIVE

    @property
    def baseline(self) -> "Cell":
        """CUB's cell. It has neither views nor GPU counts."""
        return self._replace(case=BASELINES[self.case], layout="plain", interface=NATIVE)

    @property
    def bounded(self) -> bool:
        return self.size >= BOUND_FROM and sorts_or_scans(self.case)

    @property
    def series(self) -> tuple[str, str, str, str]:
        return self.case, self.distribution, self.layout, self.interface


@dataclass
class Matrix:
    """Times in microseconds. `cub` is keyed by CUB's own cells."""

    device: str = ""
    ours: dict[Cell, float] = field(default_factory=dict)
    cub: dict[Cell, float] = field(default_factory=dict)
    errors: list[str] = field(default_factory=list)

    def speeds(self) -> dict[Cell, float]:
        """CUB's time over Upsweep's, for the cells that have both."""
        return {
            cell: self.cub[cell.baseline] / time
            for cell, time in sorted(self.ours.items())
            if cell.baseline in self.cub
        }

    def slow_cells(self) -> list[Cell]:
        return [
            cell
            for cell in self.speeds()
            if cell.bounded and self.ours[cell] > BOUND_RATIO * self.cub[cell.baseline] + SLACK_US
        ]

    def cliffs(self) -> list[tuple[Cell, Cell]]:
        """Neighbouring sizes between which time outgrows the size, or falls."""
        cells = sorted(self.ours, key=lambda cell: (cell.series, cell.size))
        return [
            (small, large)
            for small, large in itertools.pairwise(cells)
            if small.series == large.series
            and large.size <= CLIFF_REACH * small.size
            and self._is_cliff(small, large)
        ]

    def _is_cliff(self, small: Cell, large: Cell) -> bool:
        before, after = self.ours[small], self.ours[large]
        rises = after > CLIFF_RATIO * before * large.size / small.size + SLACK_US
        return rises or before > CLIFF_RATIO * after + SLACK_US

    def save(self, path: Path) -> None:
        """Writes a line for each cell. An interrupted write leaves the file as it was."""
        head = FORMAT | {"device": self.device, "errors": self.errors}
        members = [json.dumps(head)[1:-1]]
        for name, times in (("upsweep", self.ours), ("cub", self.cub)):
            rows = (json.dumps([*cell, round(time, 2)]) for cell, time in sorted(times.items()))
            members.append(f'"{name}": [\n' + ",\n".join(rows) + "\n]")
        path.parent.mkdir(parents=True, exist_ok=True)
        partial = path.with_name(path.name + ".part")
        partial.write_text("{" + ",\n".join(members) + "}\n")
        partial.replace(path)

    @staticmethod
    def load(path: Path) -> "Matrix":
        saved = json.loads(path.read_text())
        if not isinstance(saved, dict) or any(saved.get(k) != v for k, v in FORMAT.items()):
            raise ValueError(f"{path} is not a file of bench/matrix.py")
        ours, cub = (
            {Cell(*row[:-1]): row[-1] for row in saved[side]} for side in ("upsweep", "cub")
        )
        return Matrix(saved["device"], ours, cub, saved["errors"])
