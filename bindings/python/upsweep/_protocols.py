"""NumPy's protocols: numpy.NAME(x) stays on the device, or raises."""

import functools
import inspect
import sys
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np

from ._arrays import DeviceArray, device_of, to_device
from ._functions import FUNCTIONS
from ._reductions import OPS, accumulate, reduce
from ._ufuncs import apply

# The library's functions of these names do something else than NumPy's.
_NOT_NUMPYS = {"partition", "select", "top_k"}
# The first argument of these is several arrays, or may be a Python number that has no dtype yet.
_FIRST_IS_NO_ARRAY = {"concatenate", "stack", "lexsort", "isclose", "allclose"}


@functools.cache
def _parameters(function: Callable[..., Any]) -> Mapping[str, inspect.Parameter]:
    try:
        return inspect.signature(function).parameters
    except ValueError:  # Older versions of NumPy give no signature for a function in C.
        return {}


def _named(
    function: Callable[..., Any], args: Sequence[Any], kwargs: dict[str, Any]
) -> tuple[list[Any], dict[str, Any]]:
    """A call of NumPy's function as its operands, and by name the options that it changes."""
    parameters = _parameters(function)
    if not parameters:
        return [*args], kwargs
    operands, options = [], dict(zip(parameters, args, strict=False)) | kwargs
    for name, p in parameters.items():
        if name not in options:
            continue
        value = options[name]
        if p.default is p.empty or p.kind is p.POSITIONAL_ONLY:
            operands.append(options.pop(name))
        elif type(value) is type(p.default) and value == p.default:
            del options[name]
    options.pop("overwrite_input", None)  # It only permits.
    return operands, options


def _accepted(name: str, options: dict[str, Any], known: Mapping[str, object]) -> dict[str, Any]:
    if options.pop("out", None) is not None:
        raise TypeError(
            f"numpy.{name} takes no `out` with a DeviceArray, which is immutable; "
            "write x = x + y for x += y"
        )
    if "kwargs" not in known and (unknown := sorted(options.keys() - known)):
        raise TypeError(f"numpy.{name} takes no `{unknown[0]}` with a DeviceArray")
    return options


def array_ufunc(_: DeviceArray, ufunc: np.ufunc, method: str, *inputs: Any, **kwargs: Any) -> Any:
    if method == "__call__":
        if kwargs:
            _accepted(ufunc.__name__, kwargs, {})
        return apply(ufunc, *inputs)
    name = f"{ufunc.__name__}.{method}"
    if method not in ("reduce", "accumulate") or ufunc not in OPS:
        raise TypeError(f"numpy.{name} does not run on a DeviceArray")
    fold: Callable[..., Any] = reduce if method == "reduce" else accumulate
    return fold(ufunc, *inputs, **{"axis": 0} | _accepted(name, kwargs, _parameters(fold)))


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
    (first, *operands), options = _named(function, args, kwargs)
    options = options and _accepted(function.__name__, options, _parameters(ours))
    if not isinstance(first, DeviceArray) and function.__name__ not in _FIRST_IS_NO_ARRAY:
        # A result lives where the first argument does.
        first = to_device(first, device_of(*operands, *options.values()))
    return ours(first, *operands, **options)
