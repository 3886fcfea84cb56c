import os
import subprocess
import sys

import pytest

import matrix


@pytest.fixture
def run(tmp_path):
    """Runs bench/matrix.py in `tmp_path`, into matrix.json, with Upsweep standing in for CUB."""
    if sys.platform == "win32":
        pytest.skip("stands a shell script in for CUB")
    upsweep, stand_in = os.environ["UPSWEEP"], tmp_path / "cub"
    stand_in.write_text(f'#!/bin/sh\nexec "{upsweep}" bench --serve --warm-up 0 --busy 0\n')
    stand_in.chmod(0o755)

    def run(options, *more):
        command = [sys.executable, matrix.__file__, "-o", "matrix.json", "--jobs", "2"]
        command += ["--upsweep", upsweep, "--cub", stand_in, *options.split(), *more]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)

    return run
