"""Stopping an endless loop, in a kernel that has to live on, and on any system."""

import ctypes
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

MOST_WAITED = 4  # times the CPU seconds, for code that sleeps or a machine that is busy
_POLL_SECONDS = 0.1
_MOST_TRIES = 10  # a bare `except` may swallow one


class TooSlow(BaseException):
    """Not an Exception, so that the student's `except` lets it through."""


@contextmanager
def patience(seconds: float) -> Iterator[None]:
    """Raises TooSlow in this thread after so much CPU time."""
    thread, done = ctypes.c_ulong(threading.get_ident()), threading.Event()
    interrupt = ctypes.pythonapi.PyThreadState_SetAsyncExc
    began, used_before = time.monotonic(), time.process_time()

    def watch() -> None:
        tries = 0
        while tries < _MOST_TRIES and not done.wait(_POLL_SECONDS):
            waited = time.monotonic() - began
            # NumPy's threads together use CPU time faster than the clock runs.
            if min(waited, time.process_time() - used_before) > seconds or waited > MOST_WAITED * seconds:
                interrupt(thread, ctypes.py_object(TooSlow))
                tries += 1

    watchdog = threading.Thread(target=watch, daemon=True)
    watchdog.start()
    try:
        yield
    finally:
        done.set()
        watchdog.join()
