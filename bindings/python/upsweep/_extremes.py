"""The least and the greatest element of an array, from one read of it."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._arrays import Array, DeviceArray, call, first
from ._moves import gather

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


def _of_whole_words(x: DeviceArray) -> NDArray[Any]:
    size = x.dtype.itemsize
    bits = min(8 * size, 32)
    flip = 0 if x.dtype.kind in "bu" else 1 << bits - 1
    negate = f"{(1 << bits) - 1 if x.dtype.kind == 'f' else 0}u"  # Turns a negative float over.
    if size == 8:
        key = f"x ^ select(vec2u(0u, {flip}u), vec2u({negate}, {flip}u | {negate}), x.y > ~0u / 2u)"
        monoid, transform = _WIDE, {"input": "vec2u", "body": f"return ({key}).xyxy;"}
    else:
        shifts = ", ".join(f"{8 * size * i % 32}u" for i in range(4))
        body = (
            f"let e = (vec4u(x) >> vec4u({shifts})) & vec4u({(1 << bits) - 1}u);"
            f"let k = e ^ (vec4u({flip}u) | (e >> vec4u({bits - 1}u)) * {negate});"
            "let least = min(k.xy, k.zw); let most = max(k.xy, k.zw);"
            "return vec2u(min(least.x, least.y), max(most.x, most.y));"
        )
        monoid, transform = _WORDS, {"input": "u32", "body": body}
    out = np.empty(2, f"u{max(size, 4)}")
    call("reduce", {"monoid": monoid, "transform": transform}, {"input": x}, {"output": out})

    sign, ones = 1 << 8 * size - 1, (1 << 8 * size) - 1
    undo = {"i": (sign, sign), "f": (ones, sign)}.get(x.dtype.kind, (0, 0))
    return np.array([key ^ undo[key >= sign] for key in out.tolist()], f"u{size}").view(x.dtype)


def extremes(x: Array) -> NDArray[Any]:
    """Both are NaN if any element is. An empty array gives an empty one."""
    if x.size == 0:
        return np.empty(0, x.dtype)
    if isinstance(x, DeviceArray):
        # A reduction reads whole words, so the last few narrow elements come apart.
        flat = x.reshape(-1)
        count = x.size - x.size % max(4 // x.dtype.itemsize, 1)
        parts = [_of_whole_words(first(flat, count))] if count != 0 else []
        if count != x.size:
            parts.append(gather(flat, np.arange(count, x.size)).numpy())
        x = np.concatenate(parts)
    return np.array([x.min(), x.max()], x.dtype)
