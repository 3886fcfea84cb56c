"""Runs the installed NumPy's own tests, with its functions replaced by Upsweep's on device arrays.

    python tests/python/numpy_suite.py [--default-dtypes] [MODULE...]

It takes the tests whose source names one of those functions. Each call is answered by Upsweep, and
is also compared with NumPy's answer. A call that Upsweep refuses gets NumPy's, so the test goes on.
The summary counts the refusals by their messages. `--default-dtypes` compiles fewer kernels: it
leaves arrays of elements narrower than 64 bits to NumPy.
"""

import collections
import functools
import inspect
import re
import sys
import tempfile
import warnings
from pathlib import Path

import hypothesis
import numpy as np
import pytest

import upsweep
from upsweep._protocols import implementation

MODULES = [
    "lib.tests.test_arraysetops",
    "lib.tests.test_histograms",
    "lib.tests.test_function_base",
    "_core.tests.test_multiarray",
    "_core.tests.test_numeric",
    "_core.tests.test_item_selection",
    "_core.tests.test_datetime",
    "_core.tests.test_regression",
    "_core.tests.test_shape_base",
]
FUNCTIONS = {
    name: f for name, f in vars(np).items() if hasattr(f, "_implementation") and implementation(f)
}
MENTION = re.compile(rf"(?:np\.|(?<![.\w]))(?:{'|'.join(FUNCTIONS)})\(")
MOST_CALLS = 300  # Of one test. Some loop through many thousands.


def is_plain(x):
    """A subclass has its own rules, and is no concern of a DeviceArray's."""
    if isinstance(x, list | tuple):
        return all(map(is_plain, x))
    return type(x) is np.ndarray or np.isscalar(x)


def on_host(result):
    if isinstance(result, tuple):
        return tuple(map(on_host, result))
    return result.numpy() if isinstance(result, upsweep.DeviceArray) else result


def compare(name, ours, theirs):
    if isinstance(theirs, tuple):
        for pair in zip(ours, theirs, strict=True):
            compare(name, *pair)
        return
    ours, theirs = np.asarray(ours), np.asarray(theirs)
    assert (ours.shape, ours.dtype) == (theirs.shape, theirs.dtype.newbyteorder("="))
    if theirs.dtype.kind == "f" and name in (
        "sum",
        "cumsum",
        "prod",
        "cumprod",
        "mean",
        "var",
        "std",
        "histogram",
        "bincount",
    ):
        tolerance = np.finfo(theirs.dtype).eps * 64  # They add in another order.
        np.testing.assert_allclose(ours, theirs, tolerance, tolerance)
    else:
        np.testing.assert_array_equal(ours, theirs)


class Numpy:
    """The module, as a test sees it."""

    def __init__(self, replaced):
        vars(self).update(replaced)

    def __getattr__(self, name):
        return getattr(np, name)


class Plugin:
    def __init__(self, default_dtypes):
        self.default_dtypes, self.inside = default_dtypes, False
        self.calls = 0
        self.refusals, self.wrong = set(), []
        self.outcomes, self.reasons = collections.Counter(), collections.Counter()

    def ours(self, name, args, kwargs):
        there = (
            list(map(upsweep.to_device, args[0]))
            if name in ("concatenate", "stack", "lexsort")
            else upsweep.to_device(args[0])
        )
        with warnings.catch_warnings(), np.errstate(all="ignore"):
            warnings.simplefilter("ignore")
            return on_host(FUNCTIONS[name](there, *args[1:], **kwargs))

    def answer(self, name, args, kwargs):
        try:
            ours = self.ours(name, args, kwargs)
        except (TypeError, ValueError, IndexError, OverflowError) as error:
            theirs = FUNCTIONS[name](*args, **kwargs)  # Which may raise too.
            self.refusals.add(f"{name}: {error}")
            return theirs
        try:
            theirs = FUNCTIONS[name](*args, **kwargs)
        except (TypeError, ValueError, IndexError, OverflowError) as error:
            if name != "astype":  # It refuses lists, which are arrays by the time we see them.
                self.wrong.append(f"{name}{args} {kwargs} is answered, but NumPy says: {error}")
            raise
        try:
            compare(
                name,
                ours,
                FUNCTIONS[name](
                    *args[:2], **{k: v for k, v in kwargs.items() if k != "kind"} | {"stable": True}
                )
                if name == "argsort"
                else theirs,
            )
        except AssertionError as error:
            self.wrong.append(f"{name}{args} {kwargs}: {error}")
        # A test may rely on a result's being a view, or on its layout, which a download loses.
        return ours if name in upsweep.__all__ else theirs

    def takes(self, x):
        is_narrow = isinstance(x, np.ndarray) and x.itemsize < 8
        return is_plain(x) and not (self.default_dtypes and is_narrow)

    def replacement(self, name):
        @functools.wraps(FUNCTIONS[name])
        def replaced(*args, **kwargs):
            if self.inside or not args or not self.takes(args[0]) or self.calls >= MOST_CALLS:
                return FUNCTIONS[name](*args, **kwargs)
            self.inside, self.calls = True, self.calls + 1
            try:
                return self.answer(name, args, kwargs)
            finally:
                self.inside = False

        return replaced

    def pytest_collection_modifyitems(self, items):
        @functools.cache
        def mentions(owner):
            return bool(MENTION.search(inspect.getsource(owner)))

        quick = [item for item in items if not item.get_closest_marker("slow")]
        items[:] = [
            item
            for item in quick
            if mentions(item.function)
            or (item.cls and re.match("Test(Unique|Histogram)", item.cls.__name__))
        ]

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_call(self, item):
        self.calls, self.refusals, self.wrong = 0, set(), []
        replaced = {name: self.replacement(name) for name in FUNCTIONS}
        names = vars(item.module)
        with pytest.MonkeyPatch.context() as patch:
            patch.setitem(names, "np", Numpy(replaced))
            for name in FUNCTIONS:
                if names.get(name) is FUNCTIONS[name]:
                    patch.setitem(names, name, replaced[name])
            result = yield
        assert not self.wrong, self.wrong[0]
        if self.calls:
            self.outcomes["with a refusal" if self.refusals else "answered in full"] += 1
        self.reasons.update(self.refusals)
        return result

    def pytest_terminal_summary(self, terminalreporter):
        for reason, count in sorted(self.reasons.items()):
            terminalreporter.write_line(f"{count:4} {reason}")
        terminalreporter.write_line(f"Tests that reached Upsweep and passed: {dict(self.outcomes)}")


if __name__ == "__main__":
    hypothesis.settings.register_profile(
        "compiling", deadline=None, database=None, derandomize=True
    )
    hypothesis.settings.load_profile("compiling")
    hypothesis.configuration.set_hypothesis_home_dir(Path(tempfile.gettempdir(), "hypothesis"))
    options = [word for word in sys.argv[1:] if word.startswith("-")]
    modules = [f"numpy.{name}" for name in [w for w in sys.argv[1:] if w not in options] or MODULES]
    plugin = Plugin("--default-dtypes" in options)
    options = [word for word in options if word != "--default-dtypes"]
    quiet = ["-q", "--noconftest", "--assert=plain", "--disable-warnings", "-p", "no:cacheprovider"]
    sys.exit(pytest.main([*quiet, *options, "--pyargs", *modules], [plugin]))
