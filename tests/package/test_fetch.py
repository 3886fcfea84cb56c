"""FetchContent, with wgpu-native from an archive that is laid out as its makers' are."""

import hashlib
import os
import platform
import shutil
import sys
import zipfile
from pathlib import Path

import pytest

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the archive is made for Linux")


@pytest.fixture
def archive(tmp_path):
    path = tmp_path / "releases" / "v27.0.4.0" / f"wgpu-linux-{platform.machine()}-release.zip"
    path.parent.mkdir(parents=True)
    with zipfile.ZipFile(path, "w") as files:
        files.write(os.environ["WEBGPU_LIBRARY"], "lib/libwgpu_native.so")
        for name in ("webgpu.h", "wgpu.h"):
            header = next(Path(os.environ["WEBGPU_INCLUDE_DIR"]).rglob(name))
            files.write(header, f"include/webgpu/{name}")
    return path


@pytest.fixture
def configure(run, source, archive):
    project = source / "tests" / "package" / "fetching"
    places = (f"-DUPSWEEP_SOURCE={source}", f"-DUPSWEEP_WGPU_RELEASES={archive.parents[1]}")
    cmake = (
        os.environ["CMAKE"],
        "-S",
        project,
        "-B",
        source / "build",
        "-DCMAKE_BUILD_TYPE=Release",
    )
    return lambda *options: run(*cmake, *places, *options)


def test_a_project_without_webgpu_sorts_and_scans(run, source, archive, configure):
    with pytest.raises(AssertionError, match="must be a version"):
        configure("-DUPSWEEP_FETCH_WGPU=ON")
    with pytest.raises(AssertionError, match="does not match"):
        configure("-DUPSWEEP_FETCH_WGPU=27.0.4.0", f"-DUPSWEEP_WGPU_SHA256={'0' * 64}")
    configure(f"-DUPSWEEP_WGPU_SHA256={hashlib.sha256(archive.read_bytes()).hexdigest()}")
    run(os.environ["CMAKE"], "--build", source / "build", CCACHE_BASEDIR=str(source))
    cache = (source / "build" / "CMakeCache.txt").read_text()
    assert f"WebGPU_LIBRARY:FILEPATH={source}/build/" in cache
    assert f"WebGPU_INCLUDE_DIR:PATH={source}/build/" in cache
    shutil.rmtree(archive.parent)
    assert "sorted and scanned" in run(source / "build" / "first")
