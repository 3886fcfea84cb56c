"""The cases, sizes, inputs and layouts of the wide matrix."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import NamedTuple

from cells import BASELINES, Cell, sorts_or_scans

KINDS = ["sizes", "inputs", "layouts", "files"]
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

# An H100's cache ends near 2^23 elements, and its merge at 20 tiles of 4,096.
STEPS = [1 << 23, 81_920, 81_921]
SIZES = [*(1 << log2 for log2 in range(8, 29, 2)), 100_003, 3_000_017, 25_000_009, *STEPS]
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
# All that the other interfaces get of the sizes, but for one more for the sorts and scans.
SUBSET_SIZES = [1 << 10, 1 << 16, 1 << 20, 1 << 24]


class File(NamedTuple):
    path: Path
    key_type: str
    size: int


def key_type(case: str) -> str:
    return next((name for name in ("f32", "u64") if name in case), "u32")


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


def file_cells(case: str, files: Mapping[str, File]) -> list[Cell]:
    fitting = {name: file for name, file in files.items() if file.key_type == key_type(case)}
    return [Cell(case, file.size, name) for name, file in fitting.items() if sorts_or_scans(case)]


def in_subset(cell: Cell) -> bool:
    """Whether Node and Python get this cell too."""
    if cell.distribution not in DISTRIBUTIONS:
        return True
    if cell.distribution != usual_input(cell.case):
        return cell.case in SORTS and cell.size == 1 << 24
    if cell.size == 1 << 26:
        return cell.case in SORTS + SCANS and cell.layout == "plain"
    return cell.size in SUBSET_SIZES
