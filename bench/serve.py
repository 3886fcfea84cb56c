#!/usr/bin/env python3
"""Speaks the protocol of `upsweep bench --serve` for a Python library.

Inputs come from `upsweep case`, which also checks the results, so a library needs only its calls
and its stopwatch.
"""

import argparse
import json
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from functools import partial
from types import SimpleNamespace
from typing import Any, NamedTuple

import numpy as np

Case = SimpleNamespace  # An entry of `upsweep case`, with the request's `count`.
Call = Callable[[], Any]
Reply = dict[str, Any]
BF16 = "<V2"  # NumPy has no such type.


class Library(NamedTuple):
    device: str
    version: str
    calls: dict[str, Callable[..., Any]]  # By the kind of work. Each takes a Case and its inputs.
    time: Callable[[Call], Reply]
    takes: Callable[[Case], bool] = lambda case: True
    send: Callable[[Any], Any] = np.asarray
    fetch: Callable[[Any], Any] = np.asarray


def wall_clock(call: Call) -> Reply:
    """The median of as many calls as 50 ms hold, and of at least 3."""
    samples: list[float] = []
    deadline = time.perf_counter() + 0.05
    while (start := time.perf_counter()) < deadline or len(samples) < 3:
        call()
        samples.append(time.perf_counter() - start)
    return {"resident_us": statistics.median(samples) * 1e6}


def targets(c: Case) -> int:
    """The length of a scatter's output."""
    return int(c.count + 7) // 8


def numpy_library() -> Library:
    calls: dict[str, Callable[..., Any]] = {
        "scan": lambda c, x: np.cumsum(x, dtype=x.dtype),
        "reduce": lambda c, x: np.sum(x, dtype=x.dtype),
        "sort_keys": lambda c, x: np.sort(x),
        "argsort": lambda c, x: np.argsort(x, kind="stable"),
    }
    return Library("CPU", f"NumPy {np.__version__}", calls, wall_clock, lambda c: not c.bits)


def upsweep_library(resident: bool) -> Library:
    """GPU time on device arrays, or else the time of whole calls on NumPy arrays."""
    import upsweep as up

    def bits(c: Case) -> tuple[int, int] | None:
        return (0, c.bits) if c.bits else None

    def by_segment(
        of_rows: Callable[..., Any], of_offsets: Callable[..., Any]
    ) -> Callable[..., Any]:
        return lambda c, x, *offsets: of_offsets(x, *offsets) if offsets else of_rows(x, axis=-1)

    def gpu_time(call: Call) -> Reply:
        timing = up.benchmark(call, warm_up=0.02, busy=0.01, kernels=False)
        device.wait()  # The call's last run must not disturb another program's turn.
        return {"resident_us": timing.median_us}

    device = up.default_device()
    calls: dict[str, Callable[..., Any]] = {
        "scan": lambda c, x: up.scan(x),
        "reduce": lambda c, x: up.reduce(x),
        "argmax": lambda c, x: up.reduce(x, "argmax"),
        "sort_keys": lambda c, x: up.sort(x, bits=bits(c)),
        "sort_pairs": lambda c, x, values: up.sort_pairs(x, values, bits=bits(c)),
        "argsort": lambda c, x: up.argsort(x, bits=bits(c), dtype=np.uint32),
        "histogram": lambda c, x: up.histogram(
            x, c.bins, (-1, 1) if x.dtype.kind == "f" else (0, c.bins), dtype=np.uint32
        )[0],
        "select": lambda c, x: up.select(
            x, "return x > 0;" if x.dtype.kind == "f" else "return x % 2u == 1u;"
        ),
        "maximum": lambda c, x: up.reduce(x, "max"),
        "running_maximum": lambda c, x: up.scan(x, "max"),
        "run_length": lambda c, x: up.run_length(x),
        "permutation": lambda c: up.permutation(c.count, 1, device=device),
        "median": lambda c, x: up.nth_element(x, c.count // 2)[0],
        "top_k": lambda c, x: up.top_k(x, min(c.k, c.count)),
        "segmented_sort": by_segment(up.sort, up.segmented_sort),
        "segmented_sum": by_segment(up.sum, up.segmented_reduce),
        "segmented_scan": by_segment(up.cumsum, up.segmented_scan),
        "search": lambda c, keys, queries: up.searchsorted(keys, queries, dtype=np.uint32),
        "merge": lambda c, x, y: up.merge(x, y),
        "merge_sort": lambda c, x: up.merge_sort(x, "return a < b;"),
        "expand": lambda c, counts, x: up.repeat(x, counts),
        "weighted_histogram": lambda c, x, at: up.histogram(at, c.bins, (0, c.bins), weights=x)[0],
        "scatter_add": lambda c, x, at: up.scatter_reduce(x, at, targets(c)),
        "scatter_max": lambda c, x, at: up.scatter_reduce(x, at, targets(c), "max"),
        "scan_by_key": lambda c, keys, x: up.scan_by_key(keys, x),
        "transform": lambda c, x, y: up.transform({"x": x, "y": y}, "return 2 * x + y;"),
        "reduce_by_key": lambda c, keys, x: up.reduce_by_key(keys, x, "add"),
    }
    library = Library(
        device.adapter.name, "", calls, wall_clock, lambda c: not (c.forces_route or c.pairs)
    )
    return library._replace(time=gpu_time, send=up.to_device) if resident else library


def torch_library() -> Library:
    import torch

    def median_span(seconds: float, call: Call) -> float:
        """A batch waits behind a stall until it is enqueued, so launch costs are not timed."""
        spans: list[float] = []
        deadline = time.monotonic() + seconds
        while not spans or time.monotonic() < deadline:
            torch.cuda._sleep(6_000_000)
            for begin, end in events:
                begin.record()
                call()
                end.record()
            torch.cuda.synchronize()
            spans += [1000 * begin.elapsed_time(end) for begin, end in events]
        return statistics.median(spans)

    def gpu_time(call: Call) -> Reply:
        median_span(0.02, call)
        span = median_span(0.01, call)
        # One and nine tiny kernels show what a pair of events costs by itself.
        one, nine = (median_span(0, partial(tiny_kernels, count)) for count in (1, 9))
        kernel = (nine - one) / 8
        net = max(span - (one - kernel), min(span, kernel)) if 0 < kernel < one else span
        return {"resident_us": net, "raw_us": span, "entry_point": "PyTorch"}

    def tiny_kernels(count: int) -> None:
        for _ in range(count):
            torch.cuda._sleep(1)

    def takes(c: Case) -> bool:
        """PyTorch has neither wide unsigned types nor ragged segments."""
        whole_rows = c.row_length or not c.work.startswith("segmented")
        typed = c.dtype == "<i4" if c.work == "histogram" else c.dtype not in ("<u4", "<u8")
        return bool(torch.cuda.is_available() and whole_rows and typed and not c.pairs)

    def histogram(c: Case, x: Any) -> Any:
        return x.new_zeros(c.bins).index_add_(0, x, x.new_ones(1).expand(c.count))

    calls: dict[str, Callable[..., Any]] = {
        "sort_keys": lambda c, x: torch.sort(x).values,
        "segmented_sort": lambda c, x: torch.sort(x).values,
        "segmented_sum": lambda c, x: x.sum(-1),
        "segmented_scan": lambda c, x: x.cumsum(-1),
        # This is quicker than median or kthvalue.
        "median": lambda c, x: torch.topk(x, (c.count + 1) // 2, sorted=False).values.min(),
        "top_k": lambda c, x: torch.topk(x, min(c.k, c.count)),
        "maximum": lambda c, x: x.max(),
        "sequence": lambda c: torch.arange(c.count, dtype=torch.int32, device="cuda"),
        "histogram": histogram,
        "search": lambda c, keys, queries: torch.searchsorted(keys, queries, out_int32=True),
        "expand": lambda c, counts, x: x.repeat_interleave(counts, output_size=c.count),
        "scatter_add": lambda c, x, at: x.new_zeros(targets(c)).index_add_(0, at, x),
        "scatter_max": lambda c, x, at: x.new_full((targets(c),), -torch.inf).index_reduce_(
            0, at, x, "amax"
        ),
        "weighted_histogram": lambda c, x, at: torch.bincount(at, x, c.bins),
        "transform": lambda c, x, y: torch.add(y, x, alpha=2),
    }
    has_gpu = torch.cuda.is_available()
    events = [[torch.cuda.Event(enable_timing=True) for _ in "be"] for _ in range(8 * has_gpu)]
    return Library(
        torch.cuda.get_device_name() if has_gpu else "",
        f"PyTorch {torch.__version__}",
        calls,
        gpu_time,
        takes,
        lambda x: torch.from_numpy(x).cuda(),
        lambda x: x.cpu().numpy(),
    )


def as_declared(results: Sequence[Any], shapes: Sequence[dict[str, Any]]) -> list[Any]:
    """The results in the case's dtypes and lengths. A count that is left out is the first's."""
    arrays = []
    for result, shape in zip([*results, np.array(results[0].size)], shapes, strict=False):
        flat = np.frombuffer(result.tobytes(), "<u4") if result.dtype.names else result.ravel()
        arrays.append(np.zeros(shape["count"], shape["dtype"]))
        arrays[-1][: flat.size] = flat
    return arrays


def prepare(library: Library, case: Case, upsweep: str, line: str) -> Call:
    """The call that a request asks for, checked, with its inputs where the library wants them."""
    pipe = subprocess.PIPE
    with subprocess.Popen([upsweep, "case", line], stdin=pipe, stdout=pipe, stderr=pipe) as command:
        assert command.stdin is not None
        assert command.stdout is not None
        if header := json.loads(command.stdout.readline() or "null"):
            inputs = []
            for shape in header["inputs"]:
                data = command.stdout.read(shape["count"] * np.dtype(shape["dtype"]).itemsize)
                x = np.frombuffer(data, shape["dtype"]).copy()
                inputs.append(
                    library.send(x.reshape(-1, case.row_length) if case.row_length else x)
                )
            call = partial(library.calls[case.work], case, *inputs)
            call()  # The next run finds its scratch dirty.
            given = call()
            results = [library.fetch(x) for x in (given if isinstance(given, tuple) else [given])]
            command.stdin.writelines(as_declared(results, header["results"]))
        complaint = command.communicate()[1].decode().strip()
    if command.returncode != 0:
        raise ValueError(complaint.removeprefix("upsweep: error: "))
    return call


def serve(library: Library, upsweep: str) -> None:
    listed = json.loads(subprocess.check_output([upsweep, "case"]))
    cases = {name: Case(**c) for name, c in listed.items() if c["dtype"] != BF16}
    cases = {name: c for name, c in cases.items() if c.work in library.calls and library.takes(c)}
    greeting = {"device": library.device, "version": library.version, "cases": list(cases)}
    print(json.dumps(greeting | {"layouts": ["plain"]}), flush=True)

    prepared: dict[str, Call] = {}

    def answer(line: str) -> Reply:
        if line not in prepared:
            prepared.clear()
            changed, count, *rest = line.split()
            name, *changes = changed.split(":")
            if name not in cases:
                raise ValueError(f"no case is named {name}")
            if rest[1:2] not in ([], ["plain"]):
                raise ValueError(f"the only layout is plain, not {rest[1]}")
            fields = {key: int(value) for key, value in (text.split("=") for text in changes)}
            case = Case(**vars(cases[name]) | fields, count=int(count))
            if case.row_length and case.count % case.row_length:
                return {"skipped": "the last row is short"}
            prepared[line] = prepare(library, case, upsweep, line)
        return library.time(prepared[line])

    for line in sys.stdin:
        try:
            print(json.dumps(answer(line.strip())), flush=True)
        except (MemoryError, OSError, RuntimeError, TypeError, ValueError) as error:
            print(json.dumps({"error": str(error)}), flush=True)


def main() -> None:
    libraries: dict[str, Callable[[], Library]] = {
        "python": partial(upsweep_library, True),
        "round-trip": partial(upsweep_library, False),
        "numpy": numpy_library,
        "torch": torch_library,
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("library", choices=libraries)
    parser.add_argument("--upsweep", default="upsweep", help="the upsweep command")
    args = parser.parse_args()
    serve(libraries[args.library](), args.upsweep)


if __name__ == "__main__":
    main()
