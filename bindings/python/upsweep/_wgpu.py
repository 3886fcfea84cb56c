"""Runs the core's plans on a device of wgpu-py."""

from __future__ import annotations

import threading
from typing import Any, NamedTuple

import numpy as np
import wgpu
from numpy.typing import NDArray

from . import _core

_USAGE = wgpu.BufferUsage
_EVERY_USE = _USAGE.STORAGE | _USAGE.UNIFORM | _USAGE.INDIRECT | _USAGE.COPY_SRC | _USAGE.COPY_DST
_KINDS = {"DiscreteGPU": "discrete", "IntegratedGPU": "integrated", "CPU": "software"}


class Storage(NamedTuple):
    buffer: wgpu.GPUBuffer
    offset: int
    size: int

    def part(self, offset: int, size: int) -> Storage:
        return Storage(self.buffer, self.offset + offset, size)


def _whole_words(size: int) -> int:
    return max(size + -size % 4, 4)


class Executor:
    """What _core.Device is for a device that Upsweep opened. It knows no primitive."""

    def __init__(self, device: wgpu.GPUDevice) -> None:
        if not isinstance(device, wgpu.GPUDevice):
            raise TypeError(f"device must be a wgpu.GPUDevice, not {type(device).__name__}")
        self._device, self._lock = device, threading.RLock()
        info, limits = device.adapter.info, device.limits
        kind, subgroups = _KINDS.get(info["adapter_type"], "unknown"), "subgroup" in device.features
        self._adapter = (
            info["device"],
            info["backend_type"],
            kind,
            info["description"],
            subgroups,
            False,
        )
        self._binding: int = min(
            limits["max-storage-buffer-binding-size"], limits["max-buffer-size"]
        )
        self._planner = _core.Planner(
            subgroups,
            min(
                limits["max-compute-invocations-per-workgroup"],
                limits["max-compute-workgroup-size-x"],
            ),
            limits["max-compute-workgroup-storage-size"],
            limits["max-compute-workgroups-per-dimension"],
            limits["max-storage-buffers-per-shader-stage"],
            self._binding,
            info["device"],
            info["vendor_id"],
            kind == "software",
        )
        self._persistent = self.allocate(_core.persistent_bytes).buffer
        self._count = self.allocate(4)
        self._scratch: dict[int, wgpu.GPUBuffer] = {}
        self._pipelines: dict[int, tuple[wgpu.GPUComputePipeline, wgpu.GPUBindGroupLayout]] = {}

    def adapter(self) -> _core._Adapter:
        return self._adapter

    def chunk_length(self, itemsize: int) -> int:
        return min(self._binding // itemsize // 256 * 256, _core.max_count)

    def workgroup(self, descriptor: dict[str, object]) -> str:
        return self._planner.workgroup(descriptor)

    def wait(self) -> None:
        self.read(self._count, np.empty(4, np.uint8))

    def trim(self) -> None:
        with self._lock:
            self._scratch.clear()
        self.wait()

    def allocate(self, size: int) -> Storage:
        if size > (most := self._device.limits["max-buffer-size"]):
            raise ValueError(f"a buffer of {size} bytes is past this device's limit of {most}")
        try:
            return Storage(
                self._device.create_buffer(size=_whole_words(size), usage=_EVERY_USE), 0, size
            )
        except wgpu.GPUError as error:
            if isinstance(error, wgpu.GPUOutOfMemoryError) or "memory" in str(error):
                raise MemoryError(f"the device has no memory left for {size} bytes") from error
            raise RuntimeError(f"the device failed: {error}") from None

    def borrow(self, buffer: wgpu.GPUBuffer, offset: int, size: int | None) -> Storage:
        """Bytes of the user's buffer: by default, the rest of it."""
        if not isinstance(buffer, wgpu.GPUBuffer):
            raise TypeError(f"buffer must be a wgpu.GPUBuffer, not {type(buffer).__name__}")
        if not buffer.usage & _USAGE.STORAGE:
            raise ValueError("the buffer needs STORAGE usage")
        if offset < 0 or offset % 4 != 0:
            raise ValueError(f"the offset is {offset}; it must be 0 or a positive multiple of 4")
        if offset + (size or 0) > buffer.size:
            raise ValueError(
                f"{size or 0} bytes from offset {offset} do not fit a buffer of {buffer.size} bytes"
            )
        return Storage(buffer, offset, buffer.size - offset if size is None else size)

    def first(self, x: Storage, size: int) -> Storage:
        """The first bytes. They are copied if they would hold on to much more memory."""
        if size >= x.buffer.size // 3:
            return x.part(0, size)
        to, encoder = self.allocate(size), self._device.create_command_encoder()
        encoder.copy_buffer_to_buffer(x.buffer, x.offset, to.buffer, 0, to.buffer.size)
        self._device.queue.submit([encoder.finish()])
        return to

    def write(self, to: Storage, x: NDArray[np.uint8]) -> None:
        if x.size != 0:
            padded = x if x.size % 4 == 0 else np.pad(x, (0, -x.size % 4))
            self._device.queue.write_buffer(to.buffer, to.offset, padded)

    def read(self, x: Storage, to: NDArray[np.uint8]) -> None:
        if to.size != 0:
            data = self._device.queue.read_buffer(x.buffer, x.offset, _whole_words(to.size))
            to[:] = np.frombuffer(data, np.uint8, to.size)

    def _pipeline(self, kernel: int) -> tuple[wgpu.GPUComputePipeline, wgpu.GPUBindGroupLayout]:
        if kernel not in self._pipelines:
            name, source, bindings = self._planner.kernel(kernel)
            entries = [
                {"binding": k, "visibility": wgpu.ShaderStage.COMPUTE, "buffer": {"type": kind}}
                for k, kind in enumerate(bindings)
            ]
            layout = self._device.create_bind_group_layout(entries=entries)
            try:
                module = self._device.create_shader_module(label=name, code=source)
                pipeline = self._device.create_compute_pipeline(
                    label=name,
                    layout=self._device.create_pipeline_layout(bind_group_layouts=[layout]),
                    compute={"module": module, "entry_point": "main"},
                )
            except wgpu.GPUError as error:
                raise ValueError(self._planner.explain(kernel, str(error))) from None
            self._pipelines[kernel] = pipeline, layout
        return self._pipelines[kernel]

    def _uploaded(self, x: NDArray[np.uint8]) -> Storage:
        storage = self.allocate(x.size)
        self.write(storage, x)
        return storage

    def _submit(
        self, label: str, dispatches: list[_core._Dispatch], buffers: list[wgpu.GPUBuffer]
    ) -> None:
        steps = []
        for name, kernel, ranges, groups, indirect in dispatches:
            pipeline, layout = self._pipeline(kernel)
            entries = [
                {"binding": k, "resource": {"buffer": buffers[at], "offset": offset, "size": size}}
                for k, (at, offset, size) in enumerate(ranges)
            ]
            try:
                group = self._device.create_bind_group(label=name, layout=layout, entries=entries)
            except wgpu.GPUError as error:
                raise ValueError(f"a buffer cannot be used: {error}") from None
            steps.append((name, pipeline, group, groups, indirect))
        encoder = self._device.create_command_encoder()
        compute = encoder.begin_compute_pass(label=label)
        for name, pipeline, group, groups, indirect in steps:
            compute.push_debug_group(name)
            compute.set_pipeline(pipeline)
            compute.set_bind_group(0, group)
            if indirect is None:
                compute.dispatch_workgroups(*groups)
            else:
                compute.dispatch_workgroups_indirect(buffers[indirect[0]], indirect[1])
            compute.pop_debug_group()
        compute.end()
        self._device.queue.submit([encoder.finish()])

    def call(
        self,
        primitive: str,
        descriptor: dict[str, object],
        args: dict[str, object],
        inputs: dict[str, Any],
        outputs: dict[str, Any],
    ) -> int:
        given = inputs | outputs
        stored = {
            name: x if isinstance(x, Storage) else self._uploaded(x) for name, x in given.items()
        }
        buffers = [*dict.fromkeys([self._count.buffer, *(x.buffer for x in stored.values())])]
        if any(buffer.map_state != "unmapped" for buffer in buffers):  # A submit would abort.
            raise ValueError("a buffer is mapped; unmap it before the GPU uses it")
        places = {
            name: (
                buffers.index(x.buffer),
                x.offset,
                x.size,
                None if x is given[name] else given[name],
            )
            for name, x in stored.items()
        }
        with self._lock:
            facts = [(buffer.size, buffer.usage) for buffer in buffers]
            parameters, scratch, dispatches, count = self._planner.plan(
                primitive, descriptor, args, places, facts
            )
            buffers += [
                self._uploaded(np.frombuffer(parameters, np.uint8)).buffer,
                self._persistent,
            ]
            for k, size in enumerate(scratch):
                if k not in self._scratch or self._scratch[k].size < size:
                    self._scratch[k] = self.allocate(size).buffer
                buffers.append(self._scratch[k])
            self._submit(primitive, dispatches, buffers)
            if count is None:
                self.read(self._count, word := np.empty(4, np.uint8))
                count = int(word.view(np.uint32)[0])
        for name, x in outputs.items():
            if x is not stored[name]:
                self.read(stored[name], x)
        return count
