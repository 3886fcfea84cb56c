"""The GPU time of any of the package's calls."""

import math
from collections.abc import Callable
from typing import NamedTuple

from . import _core
from ._device_array import DeviceArray


class Timing(NamedTuple):
    median_us: float
    clock: str  # "gpu" for timestamps, or "cpu" on a device without them.
    kernels: list[tuple[str, float]]  # Labels and microseconds, in order. Each is timed apart.


def _compute(result: object) -> None:
    """Runs the expressions that a result still waits for."""
    for part in result if isinstance(result, tuple | list) else [result]:
        if isinstance(part, DeviceArray):
            part._stored()


def benchmark(
    function: Callable[..., object],
    /,
    *args: object,
    warm_up: float = 0.2,
    busy: float = 0.02,
    kernels: bool = True,
    **kwargs: object,
) -> Timing:
    """Times the GPU work of `function(*args, **kwargs)`, without its transfers.

    The function runs once. Each primitive that it calls is warmed up for `warm_up` seconds and
    repeated on the same input for about `busy` seconds, and their medians are added up. Without
    `kernels`, the run that times each kernel is left out.
    """
    for name, seconds in (("warm_up", warm_up), ("busy", busy)):
        if not 0 <= seconds < math.inf:
            raise ValueError(f"{name} is {seconds}; it must be zero or more seconds")
    calls = _core.benchmark(
        lambda: _compute(function(*args, **kwargs)), warm_up, busy, bool(kernels)
    )
    if not calls:
        raise ValueError("the function ran nothing on the GPU")
    clocks, medians, parts = zip(*calls, strict=True)
    return Timing(sum(medians), clocks[0], [kernel for call in parts for kernel in call])
