"""Running the course's own code on inputs that its author never saw, without hanging or exhausting the worker."""

import sys
import time
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from types import FrameType
from typing import Any

import psutil


class OutOfTime(BaseException):
    pass


@contextmanager
def bounded(seconds: float, memory_mb: int) -> Iterator[None]:
    deadline = time.thread_time() + seconds

    def trace(frame: FrameType, event: str, argument: object) -> Any:
        if frame.f_globals.get("__name__") in (__name__, "contextlib"):  # never interrupt the way out
            return None
        if time.thread_time() > deadline:
            raise OutOfTime
        return trace

    previous = sys.gettrace()
    with warnings.catch_warnings(action="ignore"), _memory_limit(memory_mb):
        try:
            sys.settrace(trace)
            yield
        finally:
            sys.settrace(previous)


@contextmanager
def _memory_limit(megabytes: int) -> Iterator[None]:
    if sys.platform != "linux":
        yield
        return
    import resource

    soft, hard = resource.getrlimit(resource.RLIMIT_AS)
    if soft == resource.RLIM_INFINITY:
        resource.setrlimit(resource.RLIMIT_AS, (psutil.Process().memory_info().vms + (megabytes << 20), hard))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_AS, (soft, hard))
