"""A *stand-in* is the reference's version of an earlier exercise, put in place of the student's for a later one.

So one bug costs only once. The child holds a stub that asks for each value; the reference runs here, in the worker.
"""

import json
import time
from collections.abc import Callable, Mapping
from typing import Any

from lingrade.config import Limits
from lingrade.sandbox import codec
from lingrade.sandbox.process import Stopped
from lingrade.suite.bounds import OutOfTime, bounded

_MAX_ARGUMENT_BYTES = 1 << 20


class StandIns:
    """The student chooses the arguments, so the reference runs under the student's limits."""

    def __init__(self, references: Mapping[str, Callable[..., Any]], limits: Limits) -> None:
        self.names = list(references)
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
            with bounded(min(self._seconds_left, self._limits.call_seconds), self._limits.memory_mb):
                value = self._references[name](*args, **kwargs)
            return {"value": codec.encode(value)}
        except OutOfTime:
            raise Stopped(f"was stopped because its calls to `{name}` took too long", timed_out=True) from None
        except Exception:  # without the message, which may quote the reference
            return {}
        finally:
            self._seconds_left -= time.thread_time() - start
