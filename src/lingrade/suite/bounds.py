"""Running the course's own code on inputs that its author never saw, without hanging or exhausting the worker."""

import mmap
import os
import signal
import sys
import threading
import time
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from types import FrameType
from typing import Any

_SOON = 0.01


class OutOfTime(BaseException):
    pass


@contextmanager
def bounded(seconds: float, memory_mb: int) -> Iterator[None]:
    """Raises OutOfTime after so much CPU time, and on Linux MemoryError past so much further memory."""
    if seconds <= 0:
        raise OutOfTime
    has_timer = hasattr(signal, "setitimer") and threading.current_thread() is threading.main_thread()
    time_limit = _timed if has_timer else _traced
    with warnings.catch_warnings(action="ignore"), _memory_limit(memory_mb), time_limit(seconds):
        yield


@contextmanager
def _timed(seconds: float) -> Iterator[None]:
    _listen_to_the_timer()
    try:
        signal.setitimer(signal.ITIMER_PROF, seconds, _SOON)
        yield
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)


@cache
def _listen_to_the_timer() -> None:
    """Only once, as this takes longer than most calls of a stand-in."""
    signal.signal(signal.SIGPROF, _interrupt)


def _interrupt(number: int, frame: FrameType | None) -> None:
    if frame and not _is_on_the_way_out(frame):
        signal.setitimer(signal.ITIMER_PROF, 0)
        raise OutOfTime


@contextmanager
def _traced(seconds: float) -> Iterator[None]:
    """Several times slower, but Windows has no timer."""
    deadline = time.thread_time() + seconds
    previous = sys.gettrace()

    def trace(frame: FrameType, event: str, argument: object) -> Any:
        if _is_on_the_way_out(frame):
            return None
        if time.thread_time() > deadline:
            raise OutOfTime
        return trace

    try:
        sys.settrace(trace)
        yield
    finally:
        sys.settrace(previous)


def _is_on_the_way_out(frame: FrameType) -> bool:
    return frame.f_globals.get("__name__") in (__name__, "contextlib")


@contextmanager
def _memory_limit(megabytes: int) -> Iterator[None]:
    if sys.platform != "linux":
        yield
        return
    import resource

    soft, hard = resource.getrlimit(resource.RLIMIT_AS)
    if soft == resource.RLIM_INFINITY:
        in_use = int(os.pread(_page_counts(os.getpid()), 100, 0).split()[0]) * mmap.PAGESIZE
        resource.setrlimit(resource.RLIMIT_AS, (in_use + (megabytes << 20), hard))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_AS, (soft, hard))


@cache
def _page_counts(pid: int) -> int:
    """The file is kept open, as opening it or asking psutil would take longer than most calls."""
    return os.open("/proc/self/statm", os.O_RDONLY)
