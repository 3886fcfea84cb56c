"""tests/provide, where stand-ins play apt and Playwright."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="it is a shell script")

PROVIDE = Path(__file__).parents[1] / "provide"
# Called as: -c CONFIG -qq COMMAND ...
APT_GET = 'echo "$4" >>"$HOME/log"; [ "$4" != install ] || : >"${2%/*}/archives/a.deb"'
# Called as: -x PACKAGE TREE
DPKG = """for program in bin/spin lib/chromium/chromium; do
  mkdir -p "$3/usr/${program%/*}"; cp "$HOME/bin/program" "$3/usr/$program"
done"""


class Machine:
    def __init__(self, home):
        self.home, self.bin, self.tools = home, home / "bin", home / "the tools"
        self.bin.mkdir()
        for name in ("bash", "cat", "chmod", "cp", "dirname", "env", "mkdir", "mv", "rm"):
            (self.bin / name).symlink_to(shutil.which(name))
        self.install("program", 'echo "ran with $1"')

    def install(self, name, script):
        (self.bin / name).write_text(f"#!/bin/sh\n{script}\n")
        (self.bin / name).chmod(0o755)

    def run(self, *command):
        environment = {"HOME": str(self.home), "PATH": str(self.bin)}
        return subprocess.run(command, env=environment, capture_output=True, text=True)

    def provide(self):
        return self.run(PROVIDE, self.tools)

    def provided(self):
        programs = sorted((self.tools / "bin").iterdir())
        return [p.name for p in programs if self.run(p, "a b").stdout == "ran with a b\n"]


def test_unpacks_packages_once_and_retries_after_a_failure(tmp_path):
    machine = Machine(tmp_path)
    machine.install("apt-cache", "echo Package")
    machine.install("dpkg", DPKG)
    machine.install("apt-get", "exit 100")
    assert machine.provide().returncode == 1
    machine.install("apt-get", APT_GET)
    assert [machine.provide().returncode for _ in range(2)] == [0, 0]
    assert machine.provided() == ["chromium", "spin"]
    assert (tmp_path / "log").read_text().split() == ["update", "install", "install"]


def test_asks_playwright_where_there_is_no_apt_and_no_browser(tmp_path):
    machine = Machine(tmp_path)
    machine.install("playwright-core", "")
    machine.install("node", 'echo "$HOME/bin/program"')
    machine.install("google-chrome", "")
    assert "install Spin" in machine.provide().stderr
    assert machine.provided() == []
    (machine.bin / "google-chrome").unlink()
    assert machine.provide().returncode == 0
    assert machine.provided() == ["chromium"]
