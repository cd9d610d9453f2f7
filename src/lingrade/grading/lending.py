"""Working out an earlier exercise for a student's later one. The reference runs here; only values cross."""

import json
import sys
import time
import warnings
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from types import FrameType
from typing import Any

import psutil

from lingrade.config import Limits
from lingrade.sandbox import codec
from lingrade.sandbox.process import Stopped

_MAX_ARGUMENT_BYTES = 1 << 20


class _OutOfTime(BaseException):
    pass


class Lending:
    """The student chooses the arguments, so the reference runs under the student's limits."""

    def __init__(self, references: Mapping[str, Callable[..., Any]], limits: Limits) -> None:
        self.used: set[str] = set()
        self._references, self._limits = references, limits
        self._seconds_left = limits.exercise_seconds

    def __call__(self, name: str, arguments: Any) -> dict[str, Any]:
        if name not in self._references:
            raise codec.Malformed
        self.used.add(name)
        start = time.thread_time()
        try:
            if len(json.dumps(codec.encode(arguments))) > _MAX_ARGUMENT_BYTES:
                return {}
            args, kwargs = arguments
            deadline = start + min(self._seconds_left, self._limits.call_seconds)
            with warnings.catch_warnings(action="ignore"), _memory_limit(self._limits.memory_mb), _until(deadline):
                value = self._references[name](*args, **kwargs)
            return {"value": codec.encode(value)}
        except _OutOfTime:
            raise Stopped(f"was stopped because its calls to `{name}` took too long", timed_out=True) from None
        except Exception:  # without the message, which may quote the reference
            return {}
        finally:
            self._seconds_left -= time.thread_time() - start


@contextmanager
def _until(deadline: float) -> Iterator[None]:
    def trace(frame: FrameType, event: str, argument: object) -> Any:
        if time.thread_time() > deadline:
            raise _OutOfTime
        return trace

    previous = sys.gettrace()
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
