import os
import shutil
import sys
import zipfile
from pathlib import Path

CHECK = """
import pathlib, numpy as np, upsweep
x = np.random.default_rng(1).integers(-2**31, 2**31, 1001, "i4")
assert np.array_equal(upsweep.sort(x), np.sort(x))
assert np.array_equal(upsweep.cumsum(x), np.cumsum(x))
assert np.array_equal((upsweep.to_device(x) // 7).numpy(), x // 7)
print(upsweep.__file__)
if (maps := pathlib.Path("/proc/self/maps")).exists():
    print(*{line.split(None, 5)[-1] for line in maps.read_text().splitlines() if "wgpu_" in line})
"""


def test_the_wheel_holds_all_that_it_needs_and_sorts_and_scans(run, source, tmp_path):
    site = tmp_path / "site"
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

    with zipfile.ZipFile(wheel) as files:
        for name in files.namelist():
            for folder in (sys.prefix, tmp_path, Path(__file__).parents[2]):
                assert os.fsencode(folder) not in files.read(name), f"{name} names {folder}"
    assert (site / "upsweep" / "py.typed").exists()
    (licences,) = site.glob("upsweep-*.dist-info/licenses")
    assert (licences / "LICENSE").exists()
    notices = "".join(path.read_text("utf-8") for path in licences.glob("*wgpu_native/*"))
    assert "Apache License" in notices and "naga" in notices
    loaded = run(sys.executable, "-c", CHECK, PYTHONPATH=str(site)).splitlines()
    assert loaded and all(Path(path).parent == site / "upsweep" for path in loaded if path)
