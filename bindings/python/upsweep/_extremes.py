"""The least and the greatest element of an array, from one read of it."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._arrays import Array, DeviceArray, call
from ._snippets import is_float

# A Value is the least and the greatest key: an element's bits, changed to order as unsigned ones.
_WORDS = {
    "type": "vec2u",
    "identity": "return vec2u(~0u, 0u);",
    "combine": "return vec2u(min(a.x, b.x), max(a.y, b.y));",
}
_WIDE = {
    "type": "vec4u",
    "identity": "return vec4u(~0u, ~0u, 0u, 0u);",
    "combine": "let less = (a.yw < b.yw) | ((a.yw == b.yw) & (a.xz < b.xz));"
    "return select(b, a, vec4(less.xx, !less.yy));",
}


def _on_device(x: DeviceArray) -> NDArray[Any]:
    size = x.dtype.itemsize
    bits = min(8 * size, 32)
    flip = 0 if x.dtype.kind in "bu" else 1 << bits - 1
    negate = f"{(1 << bits) - 1 if is_float(x.dtype) else 0}u"  # Turns a negative float over.
    if size == 8:
        key = f"x ^ select(vec2u(0u, {flip}u), vec2u({negate}, {flip}u | {negate}), x.y > ~0u / 2u)"
        monoid, body = _WIDE, f"return ({key}).xyxy;"
    else:
        monoid, body = _WORDS, f"return vec2u(x ^ ({flip}u | (x >> {bits - 1}u) * {negate}));"
    transform = {"input": f"u{8 * size}", "body": body}
    out = np.empty(2, f"u{max(size, 4)}")
    call("reduce", {"monoid": monoid, "transform": transform}, {"input": x}, {"output": out})

    sign, ones = 1 << 8 * size - 1, (1 << 8 * size) - 1
    undo = (ones, sign) if is_float(x.dtype) else (sign, sign) if flip else (0, 0)
    return np.array([key ^ undo[key >= sign] for key in out.tolist()], f"u{size}").view(x.dtype)


def extremes(x: Array) -> NDArray[Any]:
    """Both are NaN if any element is. An empty array gives an empty one."""
    if x.size == 0:
        return np.empty(0, x.dtype)
    if isinstance(x, DeviceArray):
        x = _on_device(x)
    return np.array([x.min(), x.max()], x.dtype)
