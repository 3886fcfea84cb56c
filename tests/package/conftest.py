import os
import subprocess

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
