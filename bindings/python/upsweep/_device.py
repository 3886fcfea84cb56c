"""Adapters, and the devices opened on them."""

import os
import threading
from pathlib import Path
from typing import Any, NamedTuple, cast

from . import _core


class Adapter(NamedTuple):
    name: str
    backend: str
    kind: str  # "discrete", "integrated", "software" or "unknown".
    driver: str
    subgroups: bool
    timestamps: bool


def adapters() -> list[Adapter]:
    """The machine's adapters, best first."""
    return [Adapter(*fields) for fields in _core.adapters()]


class Device:
    """An open GPU. Any thread may use it; their calls take turns.

    `adapter` is part of an adapter's name, and by default the best one is taken. `profile` is a
    file that `upsweep tune` wrote on that adapter.
    """

    def __init__(
        self,
        adapter: str = "",
        *,
        subgroups: bool = True,
        default_limits: bool = False,
        profile: str | os.PathLike[str] | None = None,
    ) -> None:
        text = b"" if profile is None else Path(profile).read_bytes()
        if profile is not None and not text:
            raise ValueError(f"{profile}: the profile is empty")
        self._open: _core.Device = _core.Device(
            adapter, subgroups, default_limits, text, str(profile)
        )
        self.adapter = Adapter(*self._open.adapter())

    @classmethod
    def from_wgpu(cls, device: Any) -> "Device":
        """Runs calls on a wgpu.GPUDevice of wgpu-py, in the order of its queue."""
        from ._wgpu import Executor  # Only these users need wgpu-py.

        shared = cls.__new__(cls)
        shared._open = cast(_core.Device, Executor(device))
        shared.adapter = Adapter(*shared._open.adapter())
        return shared

    def wait(self) -> None:
        """Waits for the calls on device arrays so far."""
        self._open.wait()

    def trim(self) -> None:
        """Waits, and frees the memory that is kept between calls."""
        self._open.trim()

    def __repr__(self) -> str:
        return f"Device({self.adapter.name!r})"


def check_device(device: object) -> None:
    if not isinstance(device, Device):
        raise TypeError(f"device must be an upsweep.Device, not {type(device).__name__}")


_lock = threading.Lock()
_default: Device | None = None


def _replace_lock() -> None:
    global _lock
    _lock = threading.Lock()


# A forked child lacks the thread that may have held the lock.
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_replace_lock)


def default_device() -> Device:
    """The device of calls on NumPy arrays: the best one, opened on first use, unless one is set."""
    global _default
    if _default is None:
        with _lock:
            _default = _default or Device()
    return _default


def set_default_device(device: Device) -> None:
    """Device arrays stay on the device that they were made on."""
    global _default
    check_device(device)
    with _lock:
        _default = device
