"""./dev on a fresh machine, where stand-ins play the installers and the download."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="./dev is a shell script")

ROOT = Path(__file__).parents[2]
UTILITIES = (
    "bash cat chmod cksum cp cut dirname getconf ln mkdir mv readlink rm sed sleep touch tr uname"
)
# Called as: create --yes --quiet --prefix PREFIX ...
INSTALLER = 'echo "${0##*/} $*" >>"$HOME/log"; mkdir "$5"'


class Machine:
    def __init__(self, folder):
        self.home = folder / "a home"
        self.bin = self.home / "bin"
        self.bin.mkdir(parents=True)
        for name in UTILITIES.split():
            (self.bin / name).symlink_to(shutil.which(name))
        for name in ("dev", "environment.yml"):
            shutil.copy(ROOT / name, self.home)

    def install(self, name, script):
        (self.bin / name).write_text(f"#!/bin/sh\n{script}\n")
        (self.bin / name).chmod(0o755)

    def dev(self):
        return subprocess.run(
            [self.home / "dev", "env", "bash", "-c", "echo ready"],
            env={"HOME": str(self.home), "PATH": str(self.bin)},
            capture_output=True,
            text=True,
        )

    def installs(self):
        return (self.home / "log").read_text().splitlines()


@pytest.fixture
def machine(tmp_path):
    return Machine(tmp_path)


@pytest.mark.parametrize("tool", ["micromamba", "mamba", "conda"])
def test_creates_the_environment_once_for_each_version(machine, tool):
    machine.install(tool, INSTALLER)
    assert [machine.dev().stdout for _ in range(2)] == ["ready\n"] * 2
    (only,) = machine.installs()
    assert "--override-channels --channel conda-forge wgpu-native=" in only

    with (machine.home / "environment.yml").open("a") as file:
        file.write("  - extra=1\n")
    assert machine.dev().stdout == "ready\n"
    assert machine.installs()[1].endswith(" extra=1")


def test_recovers_from_a_first_run_that_was_killed(machine):
    machine.install("conda", f"{INSTALLER}; kill -KILL $PPID")
    assert machine.dev().stdout == ""
    machine.install("conda", INSTALLER)
    assert machine.dev().stdout == "ready\n"
    assert len(machine.installs()) == 2


def test_fetches_micromamba_and_keeps_no_broken_download(machine):
    machine.install("download", INSTALLER)
    # Called as: -fsSL --retry 3 -o FILE URL
    machine.install("curl", 'echo half >"$5"; exit 22')
    assert "the download failed" in machine.dev().stderr
    machine.install("curl", 'cp "$HOME/bin/download" "$5"')
    assert machine.dev().stdout == "ready\n"
    assert machine.installs()[0].startswith("micromamba create")
