"""Expressions on arrays, and the WGSL snippet that computes one element of a whole expression.

A term gives an element for each flat index `i`, so it has no shape. Numbers and strides reach the
kernel as uniforms, and other values of them compile nothing.
"""

from __future__ import annotations

import functools
import math
import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ._snippets import Scope, number_name, widened

Shape: TypeAlias = tuple[int, ...]

# With these and its own, any kernel fits WebGPU's default of 8 storage buffers.
MOST_ARRAYS = 5
MOST_OPERATIONS = 48


@dataclass(eq=False, slots=True)
class Stored:
    """Elements in GPU memory. The offset and the strides count bytes."""

    dtype: np.dtype[Any]
    storage: Any
    size: int
    offset: int = 0
    layout: tuple[Shape, Shape] | None = None  # A shape and its strides, unless it is contiguous.
    borrowed: bool = False  # The buffer is the user's, who may change it.

    def memory(self) -> Any:
        """The storage of contiguous elements."""
        return self.storage.part(self.offset, self.size * self.dtype.itemsize)


@dataclass(eq=False, slots=True)
class Constant:
    dtype: np.dtype[Any]
    value: NDArray[Any]


@dataclass(eq=False, slots=True)
class Operation:
    dtype: np.dtype[Any]
    code: str  # WGSL, with {0} for the first operand, and so on.
    operands: tuple[Term, ...]
    arrays: frozenset[Stored] = field(init=False)
    inner: frozenset[Operation] = field(init=False)

    def __post_init__(self) -> None:
        self.arrays = frozenset().union(*map(arrays_of, self.operands))
        nested = [term for term in self.operands if isinstance(term, Operation)]
        self.inner = frozenset(nested).union(*(term.inner for term in nested))

    def is_too_large(self) -> bool:
        return len(self.arrays) > MOST_ARRAYS or len(self.inner) >= MOST_OPERATIONS


Term: TypeAlias = Stored | Constant | Operation


def arrays_of(term: Term) -> frozenset[Stored]:
    if isinstance(term, Operation):
        return term.arrays
    return frozenset([term] if isinstance(term, Stored) else [])


def count_operations(term: Term) -> int:
    return 1 + len(term.inner) if isinstance(term, Operation) else 0


def contiguous_strides(shape: Shape, itemsize: int) -> Shape:
    return tuple(itemsize * math.prod(shape[axis + 1 :]) for axis in range(len(shape)))


def _steps(shape: Shape, strides: Shape) -> list[tuple[int, int]]:
    """Each axis's length and stride, last first, with axes joined where one continues the next."""
    steps: list[tuple[int, int]] = []
    for length, stride in zip(shape[::-1], strides[::-1], strict=True):
        if steps and stride == steps[-1][0] * steps[-1][1]:
            steps[-1] = (steps[-1][0] * length, steps[-1][1])
        elif length != 1:
            steps.append((length, stride))
    return steps


def strides_for(term: Stored, shape: Shape) -> Shape | None:
    """Strides that lay the elements out in `shape` where they are, if any do."""
    if not term.layout:
        return contiguous_strides(shape, term.dtype.itemsize)
    steps, strides = iter(_steps(*term.layout)), []
    left, stride = 1, 0  # Of the step that is being divided among axes.
    for length in shape[::-1]:
        if left == 1 and length != 1:
            left, stride = next(steps)
        if left % length != 0:
            return None
        strides.append(stride)
        left, stride = left // length, stride * length
    return tuple(strides[::-1])


def strided(base: Stored, offset: int, shape: Shape, strides: Shape) -> Stored:
    """Other elements of the same storage."""
    size = math.prod(shape)
    is_contiguous = size <= 1 or _steps(shape, strides) == [(size, base.dtype.itemsize)]
    layout = None if is_contiguous else (shape, strides)
    return Stored(base.dtype, base.storage, size, offset if size else 0, layout, base.borrowed)


def split(term: Stored, dtype: np.dtype[Any]) -> Stored:
    """The same bytes, with each element as one or more of `dtype`."""
    count = term.dtype.itemsize // dtype.itemsize
    layout = term.layout and ((*term.layout[0], count), (*term.layout[1], dtype.itemsize))
    return Stored(dtype, term.storage, term.size * count, term.offset, layout, term.borrowed)


def stored_name(dtype: np.dtype[Any]) -> str:
    return "i64" if dtype.kind in "mM" else number_name(dtype)


@functools.cache
def _library() -> dict[str, str]:
    text = re.sub(r"//.*\n", "", Path(__file__).with_name("_numpy.wgsl").read_text("utf-8"))
    return {re.findall(r"fn (\w+)", function)[0]: function for function in text.split("\n\n")}


@functools.lru_cache(256)
def _functions_for(code: str) -> frozenset[str]:
    named = {name for name in re.findall(r"(?<!fn )\b\w+(?=\()", code) if name in _library()}
    return frozenset(named).union(*(_functions_for(_library()[name]) for name in named))


class Snippet(NamedTuple):
    body: str
    inputs: dict[Stored, str]  # The arrays that the body sees as one element, with their names.
    scope: Scope


class _Writer:
    def __init__(self, inputs: dict[Stored, str], most_inputs: int) -> None:
        self.inputs, self.most_inputs = inputs, most_inputs
        self.lines: list[str] = []
        self.words: list[int] = []
        self.buffers: list[tuple[str, Any]] = []  # The type and the storage of each.
        self.names: dict[Term, str] = {}

    def uniform(self, word: int) -> str:
        self.words.append(word % 2**32)
        return f"u.w{len(self.words) - 1}"

    def constant(self, term: Constant) -> str:
        value = term.value if term.dtype.itemsize == 8 else term.value.astype(widened(term.dtype))
        words = ", ".join(map(self.uniform, value.reshape(1).view(np.uint32).tolist()))
        return (
            f"vec2u({words})"
            if value.itemsize == 8
            else f"bitcast<{stored_name(value.dtype)}>({words})"
        )

    def element(self, term: Stored) -> str:
        if term in self.inputs or (not term.layout and len(self.inputs) < self.most_inputs):
            return self.inputs.setdefault(term, f"x{len(self.inputs) or ''}")
        if not term.layout:
            storage, index = term.memory(), "i"
        else:
            itemsize, steps = term.dtype.itemsize, _steps(*term.layout)
            spans = [(length - 1) * stride for length, stride in steps]
            before = -sum(span for span in spans if span < 0)
            storage = term.storage.part(term.offset - before, sum(map(abs, spans)) + itemsize)
            index, inner = self.uniform(before // itemsize), 1
            for length, stride in steps:
                if stride != 0:
                    at = "i" if inner == 1 else f"i / {self.uniform(inner)}"
                    at += "" if inner * length == term.size else f" % {self.uniform(length)}"
                    index += f" + {at} * {self.uniform(stride // itemsize)}"
                inner *= length
        self.buffers.append((stored_name(term.dtype), storage))
        return f"b{len(self.buffers) - 1}({index})"

    def value(self, term: Term) -> str:
        """The name of the term's value: a bool, a number of 32 bits, or a vec2u."""
        if term not in self.names:
            if isinstance(term, Operation):
                zero = self.uniform(0) if "{zero}" in term.code else ""
                code = term.code.format(*map(self.value, term.operands), zero=zero)
            else:
                code = self.element(term) if isinstance(term, Stored) else self.constant(term)
                code += " != 0u" if term.dtype.kind == "b" else ""
            self.names[term] = f"v{len(self.lines)}"
            self.lines.append(f"let {self.names[term]} = {code};\n")
        return self.names[term]


def snippet(
    term: Term, result: str = "{}", *, most_inputs: int, x: Stored | None = None
) -> Snippet:
    """A body that returns `result` of the term's value.

    The first contiguous arrays, starting with `x`, are its inputs, and the others its buffers.
    """
    writer = _Writer({} if x is None else {x: "x"}, most_inputs)
    value = writer.value(term)
    body = f"{''.join(writer.lines)}return {result.format(value)};"
    fields: dict[str, object] = {
        "declarations": "\n".join(_library()[name] for name in sorted(_functions_for(body))),
        "buffers": [{"name": f"b{k}", "type": name} for k, (name, _) in enumerate(writer.buffers)],
    }
    arrays = {f"wgsl.buffers[{k}]": storage for k, (_, storage) in enumerate(writer.buffers)}
    if words := writer.words:
        words += [0] * (-len(words) % 4)
        fields["uniforms"] = f"struct {{ {', '.join(f'w{k}: u32' for k in range(len(words)))} }}"
        arrays["wgsl.uniforms"] = np.array(words, np.uint32).view(np.uint8)
    return Snippet(body, writer.inputs, Scope(fields, arrays))
