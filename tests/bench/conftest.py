import os
import subprocess
import sys

import pytest

import compare
from tables import Results


@pytest.fixture
def run(tmp_path):
    """Runs bench/compare.py in `tmp_path`, without CUB unless it is given."""

    def run(options, *more):
        command = [sys.executable, compare.__file__, "-o", "out.json", "--rounds", "1", "--cub", ""]
        command += ["--upsweep", os.environ["UPSWEEP"], *options.split(), *more]
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
        file = tmp_path / "out.json"
        return done, Results.load(file) if file.exists() else None

    return run
