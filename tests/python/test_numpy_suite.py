import re
import subprocess
import sys
from pathlib import Path

from sweep import EVERY


def test_numpys_own_tests_of_sets_and_histograms_pass():
    """The other modules take minutes; run numpy_suite.py without arguments for them."""
    modules = ["lib.tests.test_arraysetops", "lib.tests.test_histograms"]
    script = Path(__file__).with_name("numpy_suite.py")
    options = [] if EVERY else ["--default-dtypes"]
    done = subprocess.run(
        [sys.executable, "-B", script, *options, *modules], capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout + done.stderr
    assert int(re.search(r"'answered in full': (\d+)", done.stdout)[1]) > 40
