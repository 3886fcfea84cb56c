import os
import sys

import numpy as np
import pytest


def test_names_the_device_only_if_it_is_software(cli):
    name, details = cli.ok("adapters").splitlines()[:2]
    assert name.startswith("* ")
    done = cli.run("reduce", cli.save("in.npy", np.ones(3, "u4")))
    assert done.stdout == "3\n"
    assert [name[2:] in line for line in done.stderr.splitlines()] == (
        [True] if "software" in details else []
    )


def test_takes_the_adapter_before_or_after_the_command(cli):
    name = cli.ok("adapters").splitlines()[0][2:]
    cli.save("in.npy", np.ones(3, "u4"))
    assert cli.ok("--adapter", name.upper(), "reduce", "in.npy") == "3\n"
    assert name in cli.refuses("--adapter", "abacus", "reduce", "in.npy")
    assert "abacus" in cli.refuses("reduce", "in.npy", "--adapter", "abacus")


@pytest.mark.skipif(sys.platform != "linux", reason="hides the Vulkan drivers")
@pytest.mark.parametrize("command", ["adapters", "demo"])
def test_says_when_there_is_no_adapter(cli, command):
    hidden = {**os.environ, "VK_DRIVER_FILES": "none.json", "VK_ADD_DRIVER_FILES": "none.json"}
    assert "no WebGPU adapter" in cli.refuses(command, env=hidden)


@pytest.mark.parametrize("text", [b"", b"nonsense\n"])
def test_refuses_a_damaged_profile(cli, text):
    line = cli.refuses("demo", "--profile", cli.write("gpu.txt", text))
    assert "gpu.txt" in line
    assert "profile" in line


def test_the_demo_checks_its_result(cli):
    printed = cli.ok("demo", "--points", "5000")
    assert cli.ok("adapters").splitlines()[0][2:] in printed
    assert "Both results match" in printed


def test_explains_its_usage(cli):
    assert "--descending" in cli.ok("sort", "--help")
    assert "juggle" in cli.refuses("juggle")
    bare = cli.run()
    assert bare.returncode == 2
    assert "sort" in bare.stderr
