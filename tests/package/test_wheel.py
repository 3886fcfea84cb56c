import os
import shutil
import sys
from pathlib import Path

ROOT = Path(__file__).parents[2]

CHECK = """
import pathlib, numpy as np, upsweep
x = np.random.default_rng(1).integers(-2**31, 2**31, 1001, "i4")
assert np.array_equal(upsweep.sort(x), np.sort(x))
assert np.array_equal(upsweep.cumsum(x), np.cumsum(x))
print(upsweep.__file__)
if (maps := pathlib.Path("/proc/self/maps")).exists():
    print(*{line.split(None, 5)[-1] for line in maps.read_text().splitlines() if "wgpu_" in line})
"""


def test_the_wheel_holds_all_that_it_needs_and_sorts_and_scans(run, tmp_path):
    # Built as the checkout is, in a build/ beside the sources, so that ccache has the objects.
    source, site = tmp_path / "source", tmp_path / "site"
    shutil.copytree(ROOT, source, ignore=shutil.ignore_patterns("build", ".*", "node_modules"))
    pip = (sys.executable, "-m", "pip", "--disable-pip-version-check", "--no-cache-dir")
    run(
        *pip,
        "wheel",
        source,
        "--no-build-isolation",
        "--no-index",
        "--no-deps",
        "-Cbuild-dir=build",
        *(
            f"-Ccmake.define.WebGPU_{name}={os.environ['WEBGPU_' + name]}"
            for name in ("INCLUDE_DIR", "LIBRARY")
        ),
        CCACHE_BASEDIR=str(source),
    )
    shutil.rmtree(source)
    (wheel,) = tmp_path.glob("upsweep-*.whl")
    run(*pip, "install", wheel, "--no-index", "--no-deps", "--target", site)

    assert (site / "upsweep" / "py.typed").exists()
    (licences,) = site.glob("upsweep-*.dist-info/licenses")
    assert (licences / "LICENSE").exists()
    notices = "".join(path.read_text("utf-8") for path in licences.glob("*wgpu_native/*"))
    assert "Apache License" in notices and "naga" in notices
    loaded = run(sys.executable, "-c", CHECK, PYTHONPATH=str(site)).splitlines()
    assert loaded and all(Path(path).parent == site / "upsweep" for path in loaded if path)
