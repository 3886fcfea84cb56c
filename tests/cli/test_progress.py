import contextlib
import os
import re
import select
import subprocess
import time

import numpy as np
import pytest

pty = pytest.importorskip("pty")


@pytest.mark.parametrize("terminal", [True, False])
def test_a_long_step_shows_on_a_terminal_and_is_cleared(cli, terminal):
    """The step is a write to a pipe that is not read for a while."""
    keys = cli.save("keys.npy", np.zeros(50_000, "u4"))
    screen, stderr = pty.openpty() if terminal else os.pipe()
    with cli.start("scan", keys, "-o", "/dev/stdout", stdout=subprocess.PIPE, stderr=stderr) as run:
        os.close(stderr)
        run.stdout.read(1)
        time.sleep(0 if terminal else 1.3)
        shown = b""
        while terminal and b"writing" not in shown and select.select([screen], [], [], 20)[0]:
            shown += os.read(screen, 4096)
        run.stdout.read()
    with contextlib.suppress(OSError):  # A terminal's end is an error.
        while more := os.read(screen, 4096):
            shown += more
    os.close(screen)
    assert run.returncode == 0
    if terminal:
        assert re.search(rb"\r\x1b\[K\d+\.\d s: writing\r\x1b\[K(upsweep: using.*\n)?$", shown)
    else:
        assert b"writing" not in shown
