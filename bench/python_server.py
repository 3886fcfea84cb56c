#!/usr/bin/env python3
"""Speaks the protocol of `upsweep bench --serve` through the Python package, on .npy files."""

import argparse
import json
import sys
from collections.abc import Callable

import numpy as np

import upsweep
from grid import key_type
from python_cases import CASES

DTYPES = {"u32": np.uint32, "f32": np.float32, "u64": np.uint64}


def prepare(line: str) -> Callable[[], object]:
    """The call that a request asks for, validated, with its input on the device."""
    words = line.strip().split(maxsplit=4)
    if len(words) != 5:
        raise ValueError("a request is CASE COUNT INPUT LAYOUT FILE")
    case, count, _, layout, path = words
    if case not in CASES:
        raise ValueError(f"no case is named {case}")
    if layout != "plain":
        raise ValueError(f"the only layout is plain, not {layout}")
    x, dtype = np.load(path), np.dtype(DTYPES[key_type(case)])
    if (x.shape, x.dtype) != ((int(count),), dtype):
        raise ValueError(f"{path}: it holds {x.dtype} of shape {x.shape}, not {count} {dtype}")
    call, is_right = CASES[case](x, upsweep.to_device(x))
    call()  # The next run finds its scratch dirty.
    results = call()
    if not is_right(*map(np.asarray, results if isinstance(results, tuple) else [results])):
        raise ValueError("wrong result")
    return call


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--warm-up", type=int, default=200, help="milliseconds before each timing")
    parser.add_argument("--busy", type=int, default=20, help="milliseconds that the trials fill")
    args = parser.parse_args()
    device = upsweep.default_device()
    greeting = {"device": device.adapter.name, "cases": list(CASES), "layouts": ["plain"]}
    print(json.dumps(greeting), flush=True)
    prepared: dict[str, Callable[[], object]] = {}
    for line in sys.stdin:
        try:
            if line not in prepared:
                prepared.clear()
                device.trim()
                prepared[line] = prepare(line)
            timing = upsweep.benchmark(
                prepared[line], warm_up=args.warm_up / 1000, busy=args.busy / 1000, kernels=False
            )
            device.wait()  # The call's last run must not disturb another process's timing.
            print(json.dumps({"resident_us": timing.median_us}), flush=True)
        except (EOFError, MemoryError, OSError, RuntimeError, ValueError) as error:
            print(json.dumps({"error": str(error)}), flush=True)


if __name__ == "__main__":
    main()
