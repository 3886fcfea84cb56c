import os
import shutil
from pathlib import Path

HERE = Path(__file__).parent


def test_the_installed_package_can_be_moved_and_sorts_and_scans(run, tmp_path):
    cmake = os.environ["CMAKE"]
    run(cmake, "--install", os.environ["UPSWEEP_BUILD"], "--prefix", tmp_path / "installed")
    prefix = (tmp_path / "installed").rename(tmp_path / "moved prefix")
    shutil.copytree(HERE / "consumer", tmp_path / "source")
    shutil.copy(HERE.parents[1] / "examples" / "first.cpp", tmp_path / "source")

    run(cmake, "-S", "source", "-B", "build", f"-DCMAKE_PREFIX_PATH={prefix}")
    run(cmake, "--build", "build", CCACHE_BASEDIR=str(tmp_path))
    assert "sorted and scanned" in run(tmp_path / "build" / "first")
