import os
import shutil
import subprocess
from pathlib import Path

import pytest


@pytest.fixture
def run(tmp_path):
    """Runs a command in an empty folder, without the checkout on Python's path."""

    def command(*args, **environment):
        done = subprocess.run(
            args,
            cwd=tmp_path,
            env={**os.environ, "PYTHONPATH": "", **environment},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )
        assert done.returncode == 0, done.stdout
        return done.stdout

    return command


@pytest.fixture
def source(tmp_path):
    """A copy of the checkout. ccache has the objects of a build in its build/."""
    left_out = shutil.ignore_patterns("build", ".*", "node_modules")
    return shutil.copytree(Path(__file__).parents[2], tmp_path / "source", ignore=left_out)
