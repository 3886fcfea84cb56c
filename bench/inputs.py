"""The wide matrix's inputs as .npy files: the user's, and those that `upsweep generate` writes."""

import subprocess
from collections.abc import Iterable, Mapping
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from numpy.lib.format import open_memmap

from cells import NATIVE, Cell
from grid import DISTRIBUTIONS, File, key_type
from timers import BenchError

KEY_TYPES = {"<u4": "u32", "<f4": "f32"}


def describe_files(paths: Iterable[Path]) -> dict[str, File]:
    """By their names in the matrix, which are one word."""
    files: dict[str, File] = {}
    for path in paths:
        try:
            array = open_memmap(path, mode="r")
        except ValueError as error:
            raise BenchError(f"{path} is not a whole .npy file of numbers: {error}") from error
        if array.dtype.str not in KEY_TYPES or array.ndim != 1 or array.size == 0:
            raise BenchError(
                f"{path} holds {array.dtype} of shape {array.shape}; "
                "it must be a vector of little-endian uint32 or float32, and not empty"
            )
        name = "_".join(path.stem.split())
        if name in files or name in DISTRIBUTIONS:
            raise BenchError(f"{path}: another input is named {name}")
        files[name] = File(path.resolve(), KEY_TYPES[array.dtype.str], array.size)
    return files


class Inputs:
    """Words the requests, so that every program gets the same elements.

    C++ and CUB share a generator. The other interfaces read its output from files in `folder`.
    """

    def __init__(self, files: Mapping[str, File], upsweep: str, folder: Path) -> None:
        self.files, self.upsweep, self.folder = files, upsweep, folder

    def request(self, cell: Cell) -> str:
        words = f"{cell.case} {cell.size} {cell.distribution} {cell.layout}"
        return f"{words} {path}" if (path := self._path(cell)) else words

    def write(self, cells: Iterable[Cell]) -> None:
        """Generates the files that these cells lack."""
        missing = {path: c for c in cells if (path := self._path(c)) and not path.exists()}
        with ThreadPoolExecutor() as pool:
            list(pool.map(self._generate, missing.keys(), missing.values()))

    def _path(self, cell: Cell) -> Path | None:
        if cell.distribution in self.files:
            return self.files[cell.distribution].path
        if cell.interface == NATIVE:
            return None
        return self.folder / f"{key_type(cell.case)}-{cell.size}-{cell.distribution}.npy"

    def _generate(self, path: Path, cell: Cell) -> None:
        command = [self.upsweep, "generate", key_type(cell.case), str(cell.size), cell.distribution]
        if subprocess.run([*command, "-o", path], check=False).returncode != 0:
            raise BenchError(f"{self.upsweep} could not generate {path}")
