"""One pool of threads for kernels that release the GIL.

Each thread runs the same task, and the tasks share out the work through `take_ticket`. numba's own `prange` is not
used, because its fallback layer aborts the process when two threads call it at once.
"""

from __future__ import annotations

import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

from numba.core import types
from numba.extending import intrinsic

Result = TypeVar("Result")
MOST_THREADS = 16
"""A frame takes a few milliseconds, so more threads cost more to wake than they save."""
_CORES = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
THREADS = min(_CORES, MOST_THREADS)
_POOL = ThreadPoolExecutor(max(THREADS - 1, 1), thread_name_prefix="dcinspect-kernel")
_BACKGROUND = ThreadPoolExecutor(THREADS, thread_name_prefix="dcinspect-kernel-ahead")
"""Apart from the first, so that a picture never waits behind a scan."""


def run_on_all_cores(task: Callable[[], object]) -> None:
    """Runs `task` here and on each thread of the pool that is free in time. One run alone must finish the work."""
    helpers = [_POOL.submit(task) for _ in range(THREADS - 1)]
    try:
        task()
    finally:
        for helper in [helper for helper in helpers if not helper.cancel()]:
            helper.result()


def in_background(work: Callable[[], Result]) -> Callable[[], Result]:
    """Start `work` on a thread, and return what waits for its result, or does it there and then if it has not begun."""
    future = _BACKGROUND.submit(work)
    return lambda: work() if future.cancel() else future.result()


@intrinsic
def take_ticket(_: Any, counter: Any) -> tuple[Any, Callable[..., Any]]:
    """In a kernel: the value of an int64 array's first element, which goes up by one atomically."""

    def emit(context: Any, builder: Any, call: Any, values: Any) -> Any:
        pointer = context.make_array(counter)(context, builder, values[0]).data
        return builder.atomic_rmw("add", pointer, context.get_constant(types.int64, 1), "monotonic")

    return types.int64(counter), emit
