"""Puts the default kernels through other platforms' compilers. See docs/testing.md."""

import argparse
import json
import os
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, NamedTuple

from mesa import DRIVERS, Usage

ROOT = Path(__file__).parents[3]
MOST_SECONDS = 15
GIVE_UP_SECONDS = 20
LIBRARIES = {"fxc": "d3dcompiler_47.dll", "dxc": "dxcompiler.dll"}


class Device(NamedTuple):
    vendor: str
    subgroups: bool
    compilers: list[str]
    threads: int = 1024  # The most that Direct3D and Metal allow a workgroup.
    memory: int = 32768


# FXC has no subgroups.
DEVICES = {
    "unknown": Device("", False, [*DRIVERS, "metal", "fxc"]),
    "unknown+subgroups": Device("", True, [*DRIVERS, "metal", "dxc"]),
    "unknown+default-limits": Device("", False, [*DRIVERS, "metal", "fxc"], 256, 16384),
    "amd": Device("amd", False, ["RDNA 2", "fxc"]),
    "amd+subgroups": Device("amd", True, ["RDNA 2", "dxc"]),
    "apple": Device("apple", False, ["Apple M1", "metal"]),
    "apple+subgroups": Device("apple", True, ["Apple M1", "metal"]),
    "nvidia": Device("nvidia", False, ["fxc"]),
    "nvidia+subgroups": Device("nvidia", True, ["dxc"]),
    "nvidia+default-limits": Device("nvidia", False, ["fxc", "dxc"], 256, 16384),
}


class Kernel(NamedTuple):
    file: Path  # Named by the hash of its source.
    name: str
    use: str


class Checker:
    def __init__(self, work: Path) -> None:
        self.work = work
        (work / "kernels").mkdir(exist_ok=True)

    def kernels(self, device: Device) -> list[Kernel]:
        folder = self.work / "kernels"
        numbers = int(device.subgroups), device.threads, device.memory
        command = ["default_kernels", str(folder), device.vendor, *map(str, numbers)]
        rows = [
            line.split("\t") for line in subprocess.check_output(command, text=True).splitlines()
        ]
        return [Kernel(folder / file, name, use) for file, name, use in rows]

    def translate(self, file: Path, compiler: str) -> float | str:
        """The CPU-seconds that the compiler takes for naga's translation, or an error."""
        command: list[str | Path] = [self.work / "naga/debug/translate", file, compiler]
        done = subprocess.run(command, capture_output=True, text=True)
        if done.returncode == 0 and compiler in LIBRARIES:
            library = ROOT / "node_modules/webgpu/dist/win32-x64" / LIBRARIES[compiler]
            command = ["wine64-stable", self.work / "hlsl.exe", compiler, f"Z:{library}"]
            command.append(str(GIVE_UP_SECONDS))
            done = subprocess.run(command, input=done.stdout, capture_output=True, text=True)
        if done.returncode != 0:
            lines = [line for line in done.stderr.splitlines() if "warning" not in line]
            return f"fails with status {done.returncode}: " + "\n    ".join(lines[:5])
        return float(done.stdout) if compiler in LIBRARIES else 0.0

    def results(self, compiler: str, files: list[Path]) -> list[Any]:
        """Compiles only the files that have no stored result. An error is not stored."""
        stored = {file: file.with_suffix(f".{compiler}.json") for file in files}
        found = {file: json.loads(at.read_text()) for file, at in stored.items() if at.exists()}
        new = [file for file in files if file not in found]
        with ThreadPoolExecutor(os.process_cpu_count()) as pool:
            if compiler in DRIVERS:
                measured: Any = DRIVERS[compiler].measure(new) if new else []
            else:
                measured = pool.map(lambda file: self.translate(file, compiler), new)
            for file, result in zip(new, measured, strict=True):
                found[file] = result
                if not isinstance(result, str):
                    stored[file].write_text(json.dumps(result))
        return [found[file] for file in files]


def judge(kernel: Kernel, compiler: str, result: Any) -> tuple[str, str]:
    """A result's cell in the table, and what is wrong with it."""
    if isinstance(result, str):
        return "fails", result
    if compiler == "metal":
        return "translates", ""
    if compiler in LIBRARIES:
        return f"{result:.1f} s", f"takes over {MOST_SECONDS} s" * (result > MOST_SECONDS)
    usage = Usage(*result)
    cell = f"{usage.registers} regs {usage.occupancy:4.0%}"
    if usage.spills:
        return cell, "spills"
    is_crowded = kernel.name == "sort/pass" and usage.occupancy < 0.5
    return cell, "reaches less than half occupancy" * is_crowded


def main() -> int:
    parser = argparse.ArgumentParser("./dev platforms compilers", description=__doc__)
    parser.add_argument("work", type=Path, help=argparse.SUPPRESS)
    for option in ("device", "compiler", "kernel"):
        parser.add_argument(f"--{option}", default="", help="only those that match this pattern")
    options = parser.parse_args()
    checker = Checker(options.work)
    problems, checked = [], 0
    for name, device in DEVICES.items():
        compilers = [each for each in device.compilers if re.search(options.compiler, each)]
        if not compilers or not re.search(options.device, name):
            continue
        kernels = [
            k for k in checker.kernels(device) if re.search(options.kernel, f"{k.name} {k.use}")
        ]
        print(f"\n{name:56}", *(f"{each:>14}" for each in compilers), flush=True)
        columns = [checker.results(each, [k.file for k in kernels]) for each in compilers]
        for kernel, *results in zip(kernels, *columns, strict=True):
            verdicts = [judge(kernel, *each) for each in zip(compilers, results, strict=True)]
            print(f"{kernel.name:26}{kernel.use:30}", *(f"{cell:>14}" for cell, _ in verdicts))
            problems += [
                f"{name}, {compiler}: {kernel.name} of {kernel.use} {problem}: {kernel.file.name}"
                for compiler, (_, problem) in zip(compilers, verdicts, strict=True)
                if problem
            ]
        checked += len(kernels)
    print("", *problems, f"{len(problems)} problems in {checked} kernels", sep="\n")
    return 1 if problems or checked == 0 else 0


if __name__ == "__main__":
    sys.exit(main())
