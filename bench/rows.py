"""Which CUB case each case is held against, and the targets."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Row:
    """A case of `upsweep bench`, the CUB case it is held against, and the speeds to reach."""

    case: str
    log2: int
    baseline: str
    first: float | None = None
    then: float | None = None
    distribution: str = ""


ROWS = [
    Row("copy", 28, "copy"),
    Row("scan-u32", 28, "copy", 0.90, 0.95),
    Row("scan-hierarchical", 28, "copy", 0.60, 0.64),
    Row("scan-f32", 28, "copy", 0.90, 0.95),
    Row("reduce-u32", 28, "reduce-u32", 0.95, 1.0),
    Row("sort-keys-u32", 26, "sort-keys-u32", 1.1, 1.4),
    Row("sort-pairs-u32", 26, "sort-pairs-u32", 0.95, 1.15),
    Row("sort-pairs-u32", 20, "sort-pairs-u32", 1.0, 1.6),
    Row("sort-pairs-u32", 16, "sort-pairs-u32", 1.0, 1.6),
    Row("sort-pairs-u32", 10, "sort-pairs-u32", 0.5, 1.0),
    Row("argsort-16bit", 24, "sort-pairs-16bit", 1.0, 1.4),
    Row("argsort-f32-normal", 24, "sort-pairs-u32", 0.95, 1.25),
    Row("sort-pairs-portable", 24, "sort-pairs-u32", 0.32, 0.5),
    Row("sort-keys-f32", 26, "sort-keys-f32"),
    Row("sort-keys-u64", 26, "sort-keys-u64", 0.9, 2.0),
    Row("histogram-f32", 28, "histogram-f32", 0.9, 1.0),
    Row("select-half", 28, "select-half", 1.0, 1.2),
    Row("run-length", 28, "run-length", 1.0, 1.2),
    Row("multisplit-256", 26, "sort-keys-8bit", 1.0, 1.2),
    Row("permutation", 26, "sort-pairs-u32", 1.3, 2.0),
    Row("top-k-1024", 26, "sort-pairs-u32", 5, 8),
    Row("segmented-sort", 24, "segmented-sort", 2.0, 4.0),
]
