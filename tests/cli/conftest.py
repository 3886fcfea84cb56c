import os
import subprocess

import numpy as np
import pytest


class Cli:
    """Runs the upsweep command in a folder of its own."""

    def __init__(self, folder):
        self.folder = folder

    def run(self, *args, **options):
        return subprocess.run(
            [os.environ.get("UPSWEEP", "upsweep"), *args],
            cwd=self.folder,
            capture_output=True,
            text=True,
            **options,
        )

    def start(self, *args, **options):
        return subprocess.Popen(
            [os.environ.get("UPSWEEP", "upsweep"), *args], cwd=self.folder, **options
        )

    def ok(self, *args):
        """Returns what a successful command printed."""
        done = self.run(*args)
        assert done.returncode == 0, done.stderr
        return done.stdout

    def refuses(self, *args, **options):
        """Returns the one line of a command that fails, and checks that it changed no file."""
        before = self.files()
        done = self.run(*args, **options)
        assert done.returncode in (1, 2), done.stderr
        assert done.stdout == ""
        assert done.stderr.startswith("upsweep: error: ")
        assert done.stderr.count("\n") == 1
        assert self.files() == before
        return done.stderr

    def files(self):
        return {path: path.read_bytes() for path in self.folder.rglob("*") if path.is_file()}

    def save(self, name, array):
        np.save(self.folder / name, array)
        return name

    def write(self, name, data):
        (self.folder / name).write_bytes(data)
        return name

    def holds(self, name, expected):
        """Checks a file's dtype and bits."""
        actual = np.load(self.folder / name)
        np.testing.assert_array_equal(actual, expected, strict=True)
        assert actual.tobytes() == expected.tobytes()


@pytest.fixture
def cli(tmp_path):
    return Cli(tmp_path)


@pytest.fixture
def random_bits():
    """Makes arrays of random bits, so that floats include NaNs with payloads."""
    generator = np.random.default_rng(1)
    return lambda dtype, count=3001: np.frombuffer(
        generator.bytes(count * np.dtype(dtype).itemsize), dtype
    ).copy()
