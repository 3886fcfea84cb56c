#!/usr/bin/env python3
"""Times round trips (upload, run, read back) beside NumPy and a bare transfer, as Markdown."""

import argparse
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

import upsweep

Array = NDArray[Any]
# Past this size NumPy's stable argsort takes many seconds.
SLOW_LOG2 = 22


@dataclass(frozen=True)
class Case:
    name: str
    dtype: str
    ours: Callable[[Array], Any]
    numpy: Callable[[Array], Any]
    # Checks a result where NumPy is too slow to ask.
    verify: Callable[[Array, Array], bool] | None = None


def is_stable_argsort(x: Array, order: Array) -> bool:
    """Checks the middle 2^20 places."""
    at = order[max(order.size // 2 - 2**19, 0) :][: 2**20]
    steps = np.diff(x[at])
    return bool(np.all((steps > 0) | ((steps == 0) & (np.diff(at) > 0))))


CASES = [
    Case("sort", "uint32", upsweep.sort, np.sort),
    Case(
        "argsort",
        "float32",
        upsweep.argsort,
        lambda x: np.argsort(x, kind="stable"),
        is_stable_argsort,
    ),
    Case("scan", "uint32", upsweep.scan, lambda x: np.cumsum(x, dtype=x.dtype)),
    Case("cumsum", "uint32", upsweep.cumsum, np.cumsum),
    Case("sum", "uint32", upsweep.sum, np.sum),
    Case(
        "histogram",
        "float32",
        lambda x: upsweep.histogram(x, 256, (0, 1))[0],
        lambda x: np.histogram(x, 256, (0, 1))[0],
    ),
]


@dataclass(frozen=True)
class Row:
    """Times are in microseconds."""

    language: str
    case: str
    log2: int
    ours: float
    transfer: float
    numpy: float | None


def timed(call: Callable[[], Any]) -> tuple[float, Any]:
    start = time.perf_counter()
    result = call()
    return (time.perf_counter() - start) * 1e6, result


def medians(rounds: int, *calls: Callable[[], Any]) -> list[float]:
    """The calls take turns."""
    samples = [[timed(call)[0] for call in calls] for _ in range(rounds)]
    return [statistics.median(column) for column in zip(*samples, strict=True)]


def measure(case: Case, x: Array, log2: int) -> Row:
    result = np.asarray(case.ours(x))
    numpy_us = None
    if case.verify and log2 > SLOW_LOG2:
        right = case.verify(x, result)
    else:
        numpy_us, expected = timed(lambda: case.numpy(x))
        right = np.array_equal(result, expected)
        if numpy_us < 20_000:
            (numpy_us,) = medians(5, lambda: case.numpy(x))
    if not right:
        raise RuntimeError("the result is wrong")

    # As in a call, the GPU's buffers exist and the array that comes back is new.
    there, back = upsweep.to_device(x), upsweep.to_device(result)

    def transfer() -> Array:
        there.device._open.write(there._storage, x.view(np.uint8))
        return back.numpy()

    transfer_us, ours_us = medians(3 if log2 >= 20 else 11, transfer, lambda: case.ours(x))
    return Row("Python", f"{case.name} {case.dtype}", log2, ours_us, transfer_us, numpy_us)


def cpp_rows(program: str, sizes: Sequence[int], python: Sequence[Row]) -> Iterator[Row]:
    numpy_us = {(row.case, row.log2): row.numpy for row in python}
    done = subprocess.run(
        [program, *map(str, sizes)], stdout=subprocess.PIPE, text=True, check=True
    )
    for name, log2, ours, transfer in map(str.split, done.stdout.splitlines()):
        key = (f"{name} uint32", int(log2))
        yield Row("C++", *key, float(ours), float(transfer), numpy_us.get(key))


def show(row: Row) -> Row:
    numpy = "|" if row.numpy is None else f"{row.numpy:,.0f} | {row.numpy / row.ours:.2f}"
    print(
        f"| {row.language} | {row.case} | 2^{row.log2} | {row.ours:,.0f} | {row.transfer:,.0f} "
        f"| {row.ours / row.transfer:.2f} | {numpy} |",
        flush=True,
    )
    return row


def show_crossovers(rows: Sequence[Row]) -> None:
    """For each case, the least size from which the GPU won at every size that NumPy ran."""
    print("\n| From | Case | The GPU wins from |\n|---|---|--:|")
    for key in dict.fromkeys((row.language, row.case) for row in rows):
        won = {
            row.log2: row.ours < row.numpy
            for row in rows
            if (row.language, row.case) == key and row.numpy is not None
        }
        last_loss = max((log2 for log2 in won if not won[log2]), default=-1)
        wins = [f"2^{log2}" for log2 in sorted(won) if log2 > last_loss]
        print(f"| {key[0]} | {key[1]} | {wins[0] if wins else 'no size tried'} |")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--log2",
        type=int,
        nargs="+",
        choices=range(30),
        metavar="N",
        default=[10, *range(12, 23), 26],
    )
    parser.add_argument("--cases", nargs="+", choices=[case.name for case in CASES])
    parser.add_argument(
        "--cpp",
        default="round_trip",
        metavar="PATH",
        help="bench/round_trip.cpp, built; '' leaves C++ out",
    )
    options = parser.parse_args()

    print(f"{upsweep.default_device().adapter.name}, NumPy {np.__version__}; times in µs\n")
    print("| From | Case | n | Round trip | Transfer | Ratio | NumPy | Speed-up |")
    print("|---|---|--:|--:|--:|--:|--:|--:|")
    random, most = np.random.default_rng(1), 1 << max(options.log2)
    inputs: dict[str, Array] = {
        "uint32": random.integers(2**32, size=most, dtype=np.uint32),
        "float32": random.random(most, np.float32),
    }
    rows, failed = [], False
    for case in CASES:
        for log2 in options.log2 if case.name in (options.cases or [case.name]) else []:
            try:
                rows.append(show(measure(case, inputs[case.dtype][: 1 << log2], log2)))
            except (MemoryError, RuntimeError, ValueError) as error:
                print(f"{case.name} of 2^{log2}: {error}", file=sys.stderr)
                failed = True
    if options.cpp:
        rows += map(show, list(cpp_rows(options.cpp, options.log2, rows)))
    show_crossovers(rows)
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
