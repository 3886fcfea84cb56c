"""NumPy's protocols: numpy.NAME(x) stays on the device, or raises."""

import functools
import inspect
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


@functools.cache
def _keywords(function: Callable[..., Any]) -> set[str] | None:
    """None if it takes any."""
    parameters = inspect.signature(function).parameters
    is_open = any(p.kind is p.VAR_KEYWORD for p in parameters.values())
    return None if is_open else set(parameters)


def _accepted(name: str, kwargs: dict[str, Any], known: set[str] | None) -> dict[str, Any]:
    if kwargs.get("out") is not None:
        raise TypeError(
            f"numpy.{name} takes no `out` with a DeviceArray, which is immutable; "
            "write x = x + y for x += y"
        )
    kwargs = {key: value for key, value in kwargs.items() if key != "out"}
    if known is not None and (unknown := sorted(kwargs.keys() - known)):
        raise TypeError(f"numpy.{name} takes no `{unknown[0]}` with a DeviceArray")
    return kwargs


def array_ufunc(_: DeviceArray, ufunc: np.ufunc, method: str, *inputs: Any, **kwargs: Any) -> Any:
    if method == "__call__":
        if kwargs:
            _accepted(ufunc.__name__, kwargs, set())
        return apply(ufunc, *inputs)
    name = f"{ufunc.__name__}.{method}"
    if method not in ("reduce", "accumulate") or ufunc not in OPS:
        raise TypeError(f"numpy.{name} does not run on a DeviceArray")
    fold: Callable[..., Any] = reduce if method == "reduce" else accumulate
    return fold(ufunc, *inputs, **{"axis": 0} | _accepted(name, kwargs, _keywords(fold)))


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
    if args and type(args[0]) is np.ndarray:
        args = (to_device(args[0], device_of(*args, *kwargs.values())), *args[1:])
    return ours(*args, **kwargs and _accepted(function.__name__, kwargs, _keywords(ours)))
