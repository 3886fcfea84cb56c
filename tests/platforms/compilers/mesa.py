"""Registers, spills and occupancy under Mesa's compilers, on stand-in GPUs that run nothing."""

import os
import re
import subprocess
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple


class Usage(NamedTuple):
    registers: int  # Of 32 bits, for each thread.
    spills: bool  # Whether it keeps anything in private memory, an indexed array included.
    occupancy: float  # The share of a core's most threads that fit.


@dataclass(frozen=True)
class Driver:
    """How to start a driver, and regular expressions for what it prints of a kernel."""

    icd: str
    shim: str
    settings: dict[str, str]
    registers: str
    words_per_register: float
    spills: str
    occupancy: str
    full_occupancy: int

    def read(self, text: str) -> Usage:
        registers, occupancy = re.search(self.registers, text), re.search(self.occupancy, text)
        if not registers or not occupancy:
            raise RuntimeError(f"{self.icd} gave no statistics:\n{text[-2000:]}")
        return Usage(
            round(int(registers[1]) * self.words_per_register),
            re.search(self.spills, text) is not None,
            int(occupancy[1]) / self.full_occupancy,
        )

    def measure(self, kernels: list[Path]) -> list[Usage]:
        # The stand-in intercepts this system's libdrm, and not the one that Node would bring.
        preload = f"lib{self.shim}_noop_drm_shim.so /lib/x86_64-linux-gnu/libdrm.so.2"
        environment = os.environ | self.settings
        environment |= {
            "LD_PRELOAD": f"{preload} /lib/x86_64-linux-gnu/libdrm_amdgpu.so.1",
            "VK_DRIVER_FILES": f"/usr/share/vulkan/icd.d/{self.icd}_icd.json",
            "MESA_SHADER_CACHE_DISABLE": "true",
        }
        output = subprocess.run(
            ["node", Path(__file__).with_name("pipelines.js"), *kernels],
            env=environment,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        ).stdout
        _, *parts = output.split("\n=== ")
        if len(parts) != len(kernels):
            raise RuntimeError(f"{self.icd} stopped early:\n{output[-2000:]}")
        return [self.read(part) for part in parts]


DRIVERS = {
    "RDNA 2": Driver(
        "radeon",
        "amdgpu",
        {"AMDGPU_GPU_ID": "navi21", "RADV_DEBUG": "shaderstats"},
        registers=r"\nVGPRs: (\d+)",
        words_per_register=1,
        spills=r"(Spilled VGPRs|Scratch size): [1-9]",
        occupancy=r"Subgroups per SIMD: (\d+)",
        full_occupancy=32,
    ),
    "Apple M1": Driver(
        "asahi",
        "asahi",
        {"AGX_MESA_DEBUG": "shaderdb"},
        registers=r"(\d+) gprs",
        words_per_register=0.5,
        spills=r" [1-9]\d* scratch",
        occupancy=r"(\d+) threads",
        full_occupancy=1024,
    ),
    "Adreno 740": Driver(
        "freedreno",
        "freedreno",
        {"FD_GPU_ID": "740", "IR3_SHADER_DEBUG": "cs"},
        registers=r"(\d+) full",
        words_per_register=4,
        spills=r"\bstp\.",
        occupancy=r"(\d+) max_waves",
        full_occupancy=16,
    ),
}
