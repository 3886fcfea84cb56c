"""DeviceArray: a shape, and a term that is computed when its elements are first needed."""

from __future__ import annotations

import math
import operator
import sys
from collections.abc import Callable
from typing import Any, NoReturn

import numpy as np
from numpy.lib.mixins import NDArrayOperatorsMixin
from numpy.lib.stride_tricks import as_strided
from numpy.typing import DTypeLike, NDArray

from ._device import Device
from ._terms import (
    MOST_ARRAYS,
    Constant,
    Shape,
    Stored,
    Term,
    contiguous_strides,
    snippet,
    split,
    stored_name,
    strided,
    strides_for,
)

# Elements of no bytes. NumPy works out views of them, and has no memory to touch.
_NOTHING = np.empty(1, "V0")


def _address(layout: NDArray[Any]) -> int:
    return int(layout.__array_interface__["data"][0])


def _later(module: str, name: str) -> Callable[..., Any]:
    """A method that is a function of a module which imports this one."""

    def method(self: DeviceArray, *args: Any, **kwargs: Any) -> Any:
        return getattr(sys.modules[module], name)(self, *args, **kwargs)

    method.__name__ = name
    return method


class DeviceArray(NDArrayOperatorsMixin):
    """An immutable array in GPU memory, made by `to_device` or by a call on another."""

    __slots__ = ("__weakref__", "_as_offsets", "_device", "_shape", "_size", "_term")

    def __init__(self, device: Device, term: Term, shape: Shape) -> None:
        self._device, self._term, self._shape = device, term, shape
        self._size = math.prod(shape)
        self._as_offsets: dict[int, Any] = {}  # By the length that they were checked for.

    @property
    def device(self) -> Device:
        return self._device

    @property
    def shape(self) -> Shape:
        return self._shape

    @property
    def dtype(self) -> np.dtype[Any]:
        return self._term.dtype

    @property
    def ndim(self) -> int:
        return len(self._shape)

    @property
    def size(self) -> int:
        return self._size

    @property
    def itemsize(self) -> int:
        return self.dtype.itemsize

    @property
    def nbytes(self) -> int:
        return self.size * self.dtype.itemsize

    @property
    def T(self) -> DeviceArray:
        return self.transpose()

    def __len__(self) -> int:
        if not self.shape:
            raise TypeError("an array of no dimensions has no length")
        return self.shape[0]

    def __bool__(self) -> bool:
        if self.size != 1:
            raise ValueError(f"an array of {self.size} elements is neither true nor false")
        return bool(self.numpy())

    def __int__(self) -> int:
        return int(self._number())

    def __float__(self) -> float:
        return float(self._number())

    def __index__(self) -> int:
        return operator.index(self._number())

    def _number(self) -> NDArray[Any]:
        if self.shape:
            raise TypeError(f"an array of shape {self.shape} is not one number")
        return self.numpy()

    def __pow__(self, exponent: Any) -> Any:
        # NumPy's operator squares too, which keeps bools to 8 bits.
        is_square = type(exponent) is int and exponent == 2
        return np.square(self) if is_square else np.power(self, exponent)

    def __iter__(self) -> NoReturn:
        raise TypeError("iterating would download a DeviceArray piece by piece; use x.numpy()")

    __reversed__ = __iter__

    def __contains__(self, value: Any) -> bool:
        return bool((self == value).any())

    def __setitem__(self, key: object, value: object) -> NoReturn:
        raise TypeError("a DeviceArray is immutable; make another with numpy.where()")

    __hash__ = object.__hash__

    def __repr__(self) -> str:
        return f"DeviceArray(shape={self.shape}, dtype={self.dtype}, device={self.device})"

    def numpy(self) -> NDArray[Any]:
        """Waits for the elements, and copies them to the host."""
        out = np.empty(self.shape, self.dtype)
        self.device._open.read(self.copy()._memory(), out.reshape(-1).view(np.uint8))
        return out

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        if copy is False:
            raise ValueError("a DeviceArray reaches the host only by a copy")
        return np.asarray(self.numpy(), dtype)

    def reshape(self, *shape: Any, order: str = "C") -> DeviceArray:
        """The same elements in another shape. One length may be -1."""
        lengths = np.empty(self._size, "V0").reshape(*shape).shape
        if order == "F":
            return self.T.reshape(lengths[::-1]).T
        if order != "C":
            raise ValueError(f"order is {order!r}; a DeviceArray takes 'C' or 'F'")
        return self if lengths == self._shape else DeviceArray(self._device, self._term, lengths)

    def ravel(self, order: str = "C") -> DeviceArray:
        return self.reshape(-1, order=order)

    def flatten(self, order: str = "C") -> DeviceArray:
        return self.ravel(order).copy()

    def transpose(self, *axes: Any) -> DeviceArray:
        return self._rearranged(lambda layout: layout.transpose(*axes))

    def view(self, dtype: DTypeLike) -> DeviceArray:
        """The same bytes as another dtype."""
        like = np.empty((0, *self.shape[-1:]) if self.shape else (), self.dtype).view(dtype)
        if like.dtype.hasobject or not like.dtype.isnative or np.dtype(dtype).shape:
            raise TypeError(f"a DeviceArray cannot hold {np.dtype(dtype)}")
        if like.dtype == bool and self.dtype != bool:  # Kernels rely on bools of 0 or 1.
            return self.view(np.uint8).astype(bool)  # type: ignore[no-any-return]
        shape = (*self.shape[:-1], *like.shape[1:])
        if self.itemsize % like.itemsize != 0:
            return self._retyped(shape, like.dtype)
        return DeviceArray(self.device, split(self._stored(), like.dtype), shape)

    def clip(self, min: Any = None, max: Any = None) -> Any:
        return np.clip(self, min, max)

    def copy(self) -> DeviceArray:
        """The elements as they are now. Only a view of a buffer of yours needs copying for that."""
        if isinstance(self._term, Stored) and self._term.borrowed:
            return DeviceArray(self.device, self._computed(), self.shape)
        return self

    __array_ufunc__ = _later("upsweep._protocols", "array_ufunc")
    __array_function__ = _later("upsweep._protocols", "array_function")
    __getitem__ = _later("upsweep._indexing", "getitem")
    astype = _later("upsweep._casts", "astype")
    copy_to = _later("upsweep._buffers", "copy_to")
    all, any = _later("numpy", "all"), _later("numpy", "any")
    min, max = _later("numpy", "min"), _later("numpy", "max")
    argmin, argmax = _later("numpy", "argmin"), _later("numpy", "argmax")
    sum, cumsum = _later("numpy", "sum"), _later("numpy", "cumsum")
    prod, cumprod = _later("numpy", "prod"), _later("numpy", "cumprod")
    mean, var, std = _later("numpy", "mean"), _later("numpy", "var"), _later("numpy", "std")
    argsort, nonzero = _later("numpy", "argsort"), _later("numpy", "nonzero")
    round, searchsorted = _later("numpy", "round"), _later("numpy", "searchsorted")
    take, repeat = _later("numpy", "take"), _later("numpy", "repeat")
    squeeze, swapaxes = _later("numpy", "squeeze"), _later("numpy", "swapaxes")
    diagonal = _later("numpy", "diagonal")

    def _retyped(self, shape: Shape, dtype: np.dtype[Any]) -> DeviceArray:
        same = Stored(dtype, self._memory(), math.prod(shape), borrowed=self._stored().borrowed)
        return DeviceArray(self.device, same, shape)

    def _rearranged(self, view: Callable[[NDArray[Any]], NDArray[Any]]) -> DeviceArray:
        """What a NumPy function that makes a view would make of this array."""
        if isinstance(term := self._term, Constant):
            return DeviceArray(self.device, term, view(np.empty(self.shape, "V0")).shape)
        base = self._stored()
        if (strides := strides_for(base, self.shape)) is None:
            base, strides = self._contiguous(), contiguous_strides(self.shape, self.itemsize)
        before = as_strided(_NOTHING, self.shape, strides)
        after = view(before)
        moved = _address(after) - _address(before) if self.ndim != 0 else 0
        term = strided(base, base.offset + moved, after.shape, after.strides)
        return DeviceArray(self.device, term, after.shape)

    def _stored(self) -> Stored:
        term = self._term
        if not isinstance(term, Stored):
            term = self._term = self._computed()
        return term

    def _contiguous(self) -> Stored:
        """The elements, packed from the start of a word."""
        term = self._stored()
        if term.layout or term.offset % 4 != 0:
            was_borrowed, term = term.borrowed, self._computed()
            if not was_borrowed:
                self._term = term
        return term

    def _memory(self) -> Any:
        """The packed elements, as the executor takes them."""
        return self._contiguous().memory()

    def _computed(self) -> Stored:
        out = Stored(self.dtype, self.device._open.allocate(self.nbytes), self.size)
        self._write(out.storage)
        return out

    def _write(self, output: Any) -> None:
        """Computes the elements into a storage, by one transform."""
        term = self._term
        if self.nbytes == 0:
            return
        if isinstance(term, Stored):  # Any dtype can be copied as integers.
            term = split(term, np.dtype(f"u{math.gcd(self.itemsize, 8)}"))
        result = "u32({})" if term.dtype.kind == "b" else "{}"
        body, inputs, scope = snippet(term, result, most_inputs=MOST_ARRAYS)
        typed = [{"name": name, "type": stored_name(x.dtype)} for x, name in inputs.items()]
        arrays = {f"inputs[{k}]": x.memory() for k, x in enumerate(inputs)} | scope.arrays
        fields: dict[str, object] = {
            "inputs": typed,
            "type": stored_name(term.dtype),
            "body": body,
            "wgsl": scope.fields,
        }
        self.device._open.call("transform", fields, {}, arrays, {"output": output})
