import re
import subprocess
import sys
from pathlib import Path


def test_numpys_own_tests_of_sets_and_histograms_pass():
    """The other modules take minutes; run numpy_suite.py without arguments for them."""
    modules = ["lib.tests.test_arraysetops", "lib.tests.test_histograms"]
    script = Path(__file__).with_name("numpy_suite.py")
    done = subprocess.run([sys.executable, "-B", script, *modules], capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    assert int(re.search(r"'answered in full': (\d+)", done.stdout)[1]) > 40
