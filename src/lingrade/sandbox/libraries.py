"""Noticing when a graded function calls a forbidden package, whatever it calls it by."""

import sys
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from types import FrameType
from typing import Any

import numpy as np

from lingrade.sandbox.namespace import cell_of

_COMPILED = {"ufunc", "fortran", "builtin_function_or_method", "cython_function_or_method", "fused_cython_function"}
# Python runs these by itself, during garbage collection, a type check or a lazy import.
_INCIDENTAL = {"__del__", "__getattr__", "__instancecheck__", "__subclasscheck__", "__subclasshook__"}
_settrace = sys.settrace


class LibraryWatch:
    def __init__(self, packages: Iterable[str]) -> None:
        self.first_use: dict[str, Any] | None = None
        self._packages = frozenset(packages)
        self._forbidden_now: frozenset[str] = frozenset()
        self._covered: set[str] = set()
        # Whoever asks for another tracer, or none, gets this one.
        sys.settrace = lambda _: _settrace(self._trace if self._forbidden_now else None)
        threading.settrace(self._trace)

    @contextmanager
    def watching(self, forbidden: Iterable[str]) -> Iterator[None]:
        self.first_use = None
        self._forbidden_now = self._packages.intersection(forbidden)
        _settrace(self._trace if self._forbidden_now else None)
        try:
            yield
        finally:
            _settrace(None)
            self._forbidden_now = frozenset()

    def cover_compiled_functions(self) -> None:
        """A tracer sees only Python functions, so the packages' public compiled ones get a wrapper."""
        for module_name in sys.modules.keys() - self._covered:
            self._covered.add(module_name)
            package = module_name.partition(".")[0]
            if package not in self._packages or "._" in module_name:
                continue
            names = getattr(sys.modules[module_name], "__dict__", {})
            for name, value in list(names.items()):
                if type(value).__name__ in _COMPILED and not name.startswith("_") and _belongs(value, package):
                    names[name] = _Watched(value, module_name, self._note)

    def _trace(self, frame: FrameType, event: str, argument: object) -> None:
        module = frame.f_globals.get("__name__")
        if type(module) is str and module.partition(".")[0] in self._forbidden_now:
            self._note(module, frame)

    def _note(self, module: str, frame: FrameType | None) -> None:
        package = module.partition(".")[0]
        if self.first_use or package not in self._forbidden_now:
            return
        while frame and not cell_of(frame.f_code):
            if frame.f_code.co_name in _INCIDENTAL or "importlib._bootstrap" in frame.f_code.co_filename:
                return  # importing a package is not using it
            frame = frame.f_back
        cell, line = (cell_of(frame.f_code), frame.f_lineno) if frame else (0, 0)
        self.first_use = {"package": package, "cell": cell, "line": line}


def _belongs(function: Any, package: str) -> bool:
    """False for what the package only imported, such as NumPy's sqrt."""
    home = getattr(function, "__module__", None) or package
    return home.partition(".")[0] == package and vars(np).get(getattr(function, "__name__", "")) is not function


class _Watched:
    def __init__(self, function: Any, module: str, note: Callable[[str, FrameType], None]) -> None:
        self.__wrapped__ = function
        self.__module__ = module
        self._note = note

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        self._note(self.__module__, sys._getframe())
        return self.__wrapped__(*args, **kwargs)

    def __getattr__(self, name: str) -> Any:
        return getattr(object.__getattribute__(self, "__wrapped__"), name)
