"""Times PyOpenCL's scan and copy_if. Takes a device's name and a count, and prints lines as boost_scan does."""

import sys
import time
from collections.abc import Callable
from typing import Any

import numpy as np
import pyopencl as cl
from pyopencl.algorithm import copy_if
from pyopencl.array import empty_like, to_device
from pyopencl.scan import InclusiveScanKernel
from pyopencl.tools import ImmediateAllocator, MemoryPool

TURNS = 11


def least_ms(queue: Any, run: Callable[[], object]) -> float:
    times = []
    for _ in range(TURNS):
        start = time.perf_counter()
        run()
        queue.finish()
        times.append(time.perf_counter() - start)
    return 1000 * min(times)


def measure(queue: Any, type_name: str, n: int) -> None:
    values = np.random.default_rng(1).integers(0, 2, n).astype(type_name.lower())
    # Without a pool, much of its time would go to allocating results.
    pool = MemoryPool(ImmediateAllocator(queue))
    x = to_device(queue, values, allocator=pool)
    mask = to_device(queue, values.astype(np.uint8), allocator=pool)
    sums = empty_like(x)
    scan = InclusiveScanKernel(queue.context, values.dtype, "a + b", neutral="0")

    def extract() -> tuple[Any, int]:
        kept, count, _ = copy_if(x, "mask[i] != 0", extra_args=[("mask", mask)])
        return kept, int(count.get())

    scan(x, sums)
    kept, count = extract()
    if not np.array_equal(sums.get(), np.cumsum(values)) or not np.array_equal(
        kept.get()[:count], values[values != 0]
    ):
        sys.exit(f"pyopencl_scan: a result in {type_name} is wrong")
    print("scan", type_name, "pyopencl", least_ms(queue, lambda: scan(x, sums)))
    print("extract", type_name, "pyopencl", least_ms(queue, extract))


def main(device_name: str, n: int) -> None:
    devices = [d for p in cl.get_platforms() for d in p.get_devices() if d.name == device_name]
    if not devices:
        sys.exit(f"pyopencl_scan: there is no device named {device_name}")
    queue = cl.CommandQueue(cl.Context(devices[:1]))
    for type_name in ("Int32", "Int64", "Float32"):
        measure(queue, type_name, n)


if __name__ == "__main__":
    main(sys.argv[1], int(sys.argv[2]))
