"""Counting the lines that code runs. Unlike a limit on time, one on lines is met alike on every machine."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from types import FrameType
from typing import Any

Tracer = Callable[[FrameType, Any, Any], Any]

# A value that doubles in a loop would use up the memory or the time within a few dozen lines.
_LINES_BETWEEN_LOOKS = 16
_LARGEST = {int: 2000, list: 1 << 20, tuple: 1 << 20, str: 1 << 20}  # bytes
_settrace = sys.settrace  # a child replaces it


class OutOfSteps(BaseException):
    pass


class Meter:
    def __init__(self, most_steps: int, files: str | tuple[str, ...], also: Tracer | None = None) -> None:
        """It counts in the files whose names start so. `also` is told of every call."""
        self.steps = 0
        self.last_line = 0
        self._most_steps, self._files, self._also = most_steps, files, also

    @contextmanager
    def counting(self) -> Iterator[None]:
        """Raises OutOfSteps."""
        before = sys.gettrace()
        _settrace(self._on_call)
        try:
            yield
        finally:
            _settrace(before)

    def _on_call(self, frame: FrameType, event: str, argument: object) -> Tracer | None:
        if self._also:
            self._also(frame, event, argument)
        return self._on_line if frame.f_code.co_filename.startswith(self._files) else None

    def _on_line(self, frame: FrameType, event: str, argument: object) -> Tracer:
        if event == "line":
            self.steps += 1
            self.last_line = frame.f_lineno
            if self.steps > self._most_steps or (not self.steps % _LINES_BETWEEN_LOOKS and _has_grown(frame)):
                raise OutOfSteps
        return self._on_line


def _has_grown(frame: FrameType) -> bool:
    values = [value for value in frame.f_locals.values() if type(value) in _LARGEST]
    return any(sys.getsizeof(value) > _LARGEST[type(value)] for value in values)
