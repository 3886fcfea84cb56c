"""What a WGSL snippet sees: the types of numbers, and uniforms."""

import functools
from collections.abc import Mapping
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

Uniforms: TypeAlias = Mapping[str, ArrayLike] | None


class Scope(NamedTuple):
    """A descriptor's `wgsl`, together with the arrays that go with it."""

    fields: dict[str, object]
    arrays: dict[str, Any]  # By their names in the call, as the executor takes them.


@functools.lru_cache
def number_name(dtype: np.dtype[Any]) -> str:
    """The library's name for a type of numbers."""
    if dtype.name == "bfloat16":
        return "bf16"
    if dtype.kind not in "buif" or dtype.itemsize > 8 or dtype.name.startswith("float8"):
        raise TypeError(
            f"WebGPU cannot compute with {dtype}; "
            "convert it to integers or floats of at most 64 bits with astype()"
        )
    return f"{dtype.kind.replace('b', 'u')}{dtype.itemsize * 8}"


@functools.lru_cache
def is_float(dtype: np.dtype[Any]) -> bool:
    """NumPy's `kind` does not say so of bfloat16."""
    return dtype.kind == "f" or dtype.name == "bfloat16"


def is_narrow_float(dtype: np.dtype[Any]) -> bool:
    return dtype.itemsize == 2 and is_float(dtype)


def has_nan(dtype: np.dtype[Any]) -> bool:
    """Whether the dtype has NaN or NaT."""
    return dtype.kind in "mM" or is_float(dtype)


@functools.lru_cache
def widened(dtype: np.dtype[Any]) -> np.dtype[Any]:
    """The numbers that snippets, scans and reductions make of these: of at least 32 bits."""
    name = number_name(dtype).lstrip("b")
    return np.dtype(f"{name[0]}{max(dtype.itemsize, 4)}")


def _member(name: str, given: ArrayLike) -> tuple[str, int, bytes]:
    """A uniform's WGSL type, its alignment and its bytes."""
    value = np.asarray(given)
    if value.dtype.kind not in "buif":
        raise TypeError(f"the uniform {name} is {given!r}; it must be numbers")
    if isinstance(given, np.generic) and value.itemsize == 8 and value.dtype.kind != "f":
        return "vec2u", 8, value.tobytes()
    word = value.astype(value.dtype.kind.replace("b", "u") + "4")
    if word.dtype.kind != "f" and (word != value).any():
        raise ValueError(f"the uniform {name} is {given!r}, which {word.dtype} cannot hold")
    scalar = number_name(word.dtype)
    if word.ndim == 0:
        return scalar, 4, word.tobytes()
    if word.ndim > 2 or not set(word.shape) <= {2, 3, 4} or (word.ndim == 2 and scalar != "f32"):
        raise ValueError(
            f"the uniform {name} is {word.dtype} of shape {word.shape}; it must be a number, "
            "a vector of 2 to 4, or a matrix of floats with 2 to 4 rows and columns"
        )
    rows = len(word)
    alignment = 8 if rows == 2 else 16
    if word.ndim == 1:
        return f"vec{rows}<{scalar}>", alignment, word.tobytes()
    columns = b"".join(column.tobytes().ljust(alignment, b"\0") for column in word.T)
    return f"mat{word.shape[1]}x{rows}<f32>", alignment, columns


def scope_of(uniforms: Uniforms) -> Scope | None:
    """Lays the values out as the struct `u`."""
    if not uniforms:
        return None
    members, data = [], b""
    for name, given in uniforms.items():
        if not (isinstance(name, str) and name.isidentifier()):
            raise ValueError(f"{name!r} cannot be the name of a uniform")
        wgsl, alignment, value = _member(name, given)
        members.append(f"{name}: {wgsl}")
        data += bytes(-len(data) % alignment) + value
    data += bytes(-len(data) % 16)
    fields: dict[str, object] = {"uniforms": f"struct {{ {', '.join(members)} }}"}
    return Scope(fields, {"wgsl.uniforms": np.frombuffer(data, np.uint8)})
