"""Each dtype compiles kernels of its own, so by default a test meets only some of them."""

import os

EVERY = bool(os.environ.get("UPSWEEP_TEST_EVERY_DTYPE"))


def some(usual, others):
    return [*usual, *others] if EVERY else usual
