#!/usr/bin/env python3
"""Serves the cases of rows by kernels as users write them: a workgroup for each row, on wgpu-py.

A thread loads and stores neighbouring elements by vectors, as in bench/cub/blocks.cu.
"""

import argparse
import statistics
import time
from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple

import numpy as np
import wgpu

import serve
import upsweep
from serve import Call, Case, Reply

KERNEL = """
@group(0) @binding(0) var<storage> rows: array<vec4<{type}>>;
@group(0) @binding(1) var<storage, read_write> results: array<{result}>;
@group(0) @binding(2) var<storage, read_write> order: array<vec4u>;
@compute @workgroup_size({threads})
fn main(invocation: workgroup_Invocation, @builtin(workgroup_id) id: vec3u) {{
  let thread = workgroup_enter(invocation);
  let at = (id.x * {threads} + thread) * {vectors};
  _ = &order;
  {body}
}}"""


class Rows(NamedTuple):
    buffer: wgpu.GPUBuffer
    dtype: np.dtype[Any]
    size: int


def sum_body(items: list[str], c: Case) -> str:
    return f"let all = row_reduce({'+'.join(items)}); if thread == 0 {{ results[id.x] = all; }}"


def scan_body(items: list[str], c: Case) -> str:
    own = "".join(f"let s{k + 1} = s{k} + {item};" for k, item in enumerate(items[1:]))
    return f"let s0 = {items[0]}; {own} let before = row_scan(s{len(items) - 1}).exclusive;" + (
        stores("results", "before + s{}", len(items))
    )


def sort_body(items: list[str], c: Case) -> str:
    arguments = f"array({', '.join(items)}), {c.row_length}"
    if not c.pairs:
        return f"let keys = row_sort_keys({arguments});" + stores("results", "keys[{}]", len(items))
    return (
        f"let sorted = row_sort({arguments});"
        + stores("results", "sorted.keys[{}]", len(items))
        + stores("order", f"id.x * {c.row_length} + sorted.indices[{{}}]", len(items))
    )


def stores(target: str, item: str, count: int) -> str:
    vectors = (", ".join(map(item.format, range(k, k + 4))) for k in range(0, count, 4))
    return "".join(f"{target}[at + {v}] = vec4({vector});" for v, vector in enumerate(vectors))


class Kernels:
    def __init__(self) -> None:
        adapter = wgpu.gpu.request_adapter_sync(power_preference="high-performance")
        features = sorted(adapter.features & {"subgroup"})
        self.device = adapter.request_device_sync(required_features=features)
        self.ours = upsweep.Device.from_wgpu(self.device)
        self.signal = self.send(np.zeros(1, "u4"))
        self.pipeline = cache(self.compile)
        self.outputs: list[Rows] = []
        self.dispatches = 1
        self.seconds = 0.0  # That the last submit took.

    def compile(self, code: str) -> wgpu.GPUComputePipeline:
        module = self.device.create_shader_module(code=code)
        return self.device.create_compute_pipeline(layout="auto", compute={"module": module})

    def send(self, x: Any) -> Rows:
        usage = wgpu.BufferUsage.STORAGE | wgpu.BufferUsage.COPY_SRC
        return Rows(self.device.create_buffer_with_data(data=x, usage=usage), x.dtype, x.size)

    def fetch(self, x: Rows) -> Any:
        return np.frombuffer(self.device.queue.read_buffer(x.buffer), x.dtype, x.size)

    def send_input(self, x: Any) -> Rows:
        self.outputs = [self.send(np.zeros(x.size, dtype)) for dtype in (x.dtype, "u4")]
        return self.send(x)

    def run(self, body: Callable[[list[str], Case], str], c: Case, x: Rows) -> tuple[Rows, ...]:
        count = max(8 if body is sort_body else 4, c.row_length // 256)
        threads, name = c.row_length // count, f"{x.dtype.kind}32"
        part: Any = upsweep.WorkgroupScan("row", x.dtype)
        if body is sort_body:
            part = upsweep.WorkgroupSort("row", x.dtype, count)
        loads = "".join(f"let x{v} = rows[at + {v}];" for v in range(count // 4))
        code = upsweep.workgroup(threads, part, device=self.ours) + KERNEL.format(
            type=name,
            result=name if body is sum_body else f"vec4<{name}>",
            threads=threads,
            vectors=count // 4,
            body=loads + body([f"x{k // 4}[{k % 4}]" for k in range(count)], c),
        )
        groups = c.count // c.row_length
        self.submit(self.pipeline(code), [x, *self.outputs], groups)
        results, order = self.outputs
        if body is sum_body:
            return (results._replace(size=groups),)
        return (results, order) if c.pairs else (results,)

    def submit(self, pipeline: wgpu.GPUComputePipeline, arrays: list[Rows], groups: int) -> None:
        entries = [{"binding": k, "resource": {"buffer": x.buffer}} for k, x in enumerate(arrays)]
        layout = pipeline.get_bind_group_layout(0)
        encoder = self.device.create_command_encoder()
        commands = encoder.begin_compute_pass()
        commands.set_pipeline(pipeline)
        commands.set_bind_group(0, self.device.create_bind_group(layout=layout, entries=entries))
        for _ in range(self.dispatches):
            commands.dispatch_workgroups(groups)
        commands.end()
        finished = encoder.finish()
        start = time.perf_counter()
        self.device.queue.submit([finished])
        self.fetch(self.signal)
        self.seconds = time.perf_counter() - start

    def time(self, call: Call) -> Reply:
        """What each further dispatch adds to the host's wait for a submit of about 20 ms."""

        def wait(dispatches: int) -> float:
            self.dispatches = dispatches
            call()
            return self.seconds

        many = 16
        while wait(many) < 0.02 and many < 4096:
            many *= 2
        added = statistics.median(wait(many + 1) - wait(1) for _ in range(3))
        return {"resident_us": added / many * 1e6}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--upsweep", default="upsweep", help="the upsweep command")
    command = parser.parse_args().upsweep
    kernels = Kernels()
    calls: dict[str, Callable[..., Any]] = {
        "segmented_sum": lambda c, x: kernels.run(sum_body, c, x),
        "segmented_scan": lambda c, x: kernels.run(scan_body, c, x),
        "segmented_sort": lambda c, x: kernels.run(sort_body, c, x),
    }
    library = serve.Library(
        kernels.device.adapter.info["device"],
        f"Upsweep {upsweep.__version__} on wgpu-py {wgpu.__version__}",
        calls,
        kernels.time,
        lambda c: c.row_length == 4096,
        kernels.send_input,
        kernels.fetch,
    )
    serve.serve(library, command)


if __name__ == "__main__":
    main()
