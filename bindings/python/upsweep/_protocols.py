"""NumPy's protocols: numpy.NAME(x) stays on the device, or raises."""

import sys
from collections.abc import Callable
from typing import Any

import numpy as np

from ._arrays import DeviceArray, device_of, to_device
from ._functions import FUNCTIONS
from ._reductions import OPS, accumulate, reduce
from ._ufuncs import apply

# The library's functions of these names do something else than NumPy's.
_NOT_NUMPYS = {"partition", "select", "top_k"}


def _without_out(name: str, kwargs: dict[str, Any]) -> dict[str, Any]:
    if kwargs.get("out") is not None:
        raise TypeError(
            f"numpy.{name} on a DeviceArray takes no `out`, and a DeviceArray is immutable; "
            "write x = x + y for x += y"
        )
    return {key: value for key, value in kwargs.items() if key != "out"}


def array_ufunc(_: DeviceArray, ufunc: np.ufunc, method: str, *inputs: Any, **kwargs: Any) -> Any:
    kwargs = kwargs and _without_out(ufunc.__name__, kwargs)
    if method == "__call__" and not kwargs:
        return apply(ufunc, *inputs)
    if method in ("reduce", "accumulate") and ufunc in OPS:
        fold: Callable[..., Any] = reduce if method == "reduce" else accumulate
        return fold(ufunc, *inputs, **{"axis": 0} | kwargs)
    what = f"with {', '.join(kwargs)}" if method == "__call__" else method
    raise TypeError(f"numpy.{ufunc.__name__} {what} does not run on a DeviceArray")


def implementation(function: Callable[..., Any]) -> Callable[..., Any] | None:
    """Ours for a function of NumPy's: one that the package exports, or else one of FUNCTIONS."""
    name, package = function.__name__, sys.modules[__name__.rpartition(".")[0]]
    if getattr(np, name, None) is not function or name in _NOT_NUMPYS:
        return None
    return getattr(package, name) if name in package.__all__ else FUNCTIONS.get(name)


def array_function(
    _: DeviceArray,
    function: Callable[..., Any],
    types: Any,
    args: tuple[Any, ...],
    kwargs: dict[str, Any],
) -> Any:
    if not all(issubclass(kind, DeviceArray | np.ndarray) for kind in types):
        return NotImplemented
    ours = implementation(function)
    if ours is None:
        raise TypeError(
            f"{function.__module__}.{function.__name__} does not run on a DeviceArray; "
            "download it with x.numpy()"
        )
    # A result lives where the first argument does.
    if args and type(args[0]) is np.ndarray and function.__name__ != "result_type":
        args = (to_device(args[0], device_of(*args, *kwargs.values())), *args[1:])
    return ours(*args, **_without_out(function.__name__, kwargs))
