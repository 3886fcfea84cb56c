"""Drives the programs that speak the protocol of `upsweep bench --serve`."""

import argparse
import contextlib
import fnmatch
import json
import shlex
import subprocess
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent


class BenchError(Exception):
    """A timer could not start, stopped, or refused a request."""


class Timer:
    """A process that answers lines of `CASE COUNT [INPUT [LAYOUT [FILE]]]` with lines of JSON.

    It prepares and validates a request once, and only times it when the same line comes again.
    """

    def __init__(self, process: subprocess.Popen[str], command: Sequence[str]) -> None:
        assert process.stdin is not None
        assert process.stdout is not None
        self.requests, self.replies = process.stdin, process.stdout
        self.program, self.name = command[0], shlex.join(command)

    def send(self, request: str) -> None:
        print(request, file=self.requests, flush=True)

    def receive(self) -> dict[str, Any]:
        line = self.replies.readline()
        if not line:
            raise BenchError(f"{self.name} stopped")
        try:
            reply: dict[str, Any] = json.loads(line)
        except ValueError as error:
            raise BenchError(
                f"{self.name} wrote a line that is not JSON: {line.strip()}"
            ) from error
        return reply

    def receive_time(self) -> float | str:
        """Microseconds, or why there are none."""
        reply = self.receive()
        return (
            f"{self.program}: {reply['error']}" if "error" in reply else float(reply["resident_us"])
        )


@contextlib.contextmanager
def start(command: Sequence[str]) -> Iterator[Timer]:
    pipe = subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True) as process:
        yield Timer(process, command)


def build_baseline() -> Path:
    folder = ROOT / "build" / "cub"
    for step in (["-S", str(ROOT / "bench"), "-B", str(folder)], ["--build", str(folder)]):
        if subprocess.run(["cmake", *step], stdout=sys.stderr, check=False).returncode != 0:
            raise BenchError("the CUB baseline did not build; it needs nvcc, or give --cub")
    return folder / "cub_baseline"


def add_common_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("cases", nargs="*", help="names or patterns such as 'sort-*'; default all")
    parser.add_argument("--upsweep", default="upsweep", help="the upsweep command")
    parser.add_argument("--cub", help="the cub_baseline command; by default it is built")


def matching_cases(cases: Sequence[str], patterns: Sequence[str]) -> set[str]:
    """All of them if there is no pattern. Refuses a pattern that matches none."""
    chosen: set[str] = set()
    for pattern in patterns or ["*"]:
        matches = fnmatch.filter(cases, pattern)
        if not matches:
            raise BenchError(f"no case matches {pattern}")
        chosen.update(matches)
    return chosen


def race(sides: Sequence[tuple[Timer, str]], rounds: int) -> list[float | str]:
    """For each timer and its request, the best median in microseconds, or why there is none."""
    # All prepare at once and share the GPU meanwhile, so these first times do not count.
    for timer, request in sides:
        timer.send(request)
    firsts = [timer.receive_time() for timer, _ in sides]
    results = [first if isinstance(first, str) else float("inf") for first in firsts]
    for _ in range(rounds):
        for index, (timer, request) in enumerate(sides):
            if not isinstance(best := results[index], str):
                timer.send(request)
                time = timer.receive_time()
                results[index] = time if isinstance(time, str) else min(best, time)
    return results
