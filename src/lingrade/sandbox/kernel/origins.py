"""Telling where a function comes from, so that the grader can see when it is not the one that the source had.

Code that is written for the purpose can mislead all of this.
"""

import builtins
import contextlib
import os
import sys
import unittest
from collections.abc import Iterator
from types import CodeType, FunctionType, ModuleType
from typing import Any

from IPython.core.interactiveshell import InteractiveShell

from lingrade.sandbox.kernel.shell import Shell, cell_key
from lingrade.sandbox.settings import WRITTEN

# Where `np.allclose` and its like look up the functions that do their work.
_COMPARING_MODULES = ("numpy._core.numeric", "numpy.core.numeric", "numpy.testing._private.utils")
_HOOKS = ("ast_transformers", "input_transformers_cleanup", "input_transformers_post")
_STEPS = ("run_cell", "run_cell_async", "run_ast_nodes", "run_code", "transform_cell", "transform_ast")
_UNLIKE_NUMPYS = (all, any)
_UNSET = object()


class Origins:
    def __init__(self, shell: Shell, scratch: str, given: list[str]) -> None:
        self._shell, self._scratch = shell, scratch
        self._given = {os.path.abspath(path): _version(path) for path in given if path.endswith(".py")}
        self._given_lines: dict[int | None, list[list[int]]] = {}
        owners: list[Any] = [
            unittest.TestCase,
            InteractiveShell,
            Shell,
            *filter(None, map(sys.modules.get, _COMPARING_MODULES)),
        ]
        self._machinery = [(owner, name, value) for owner in owners for name, value in vars(owner).items()]
        self._machinery = [entry for entry in self._machinery if callable(entry[2])]

    def is_students(self, code: CodeType) -> bool:
        """Whether the student wrote or changed it."""
        given = self._given_lines.get(cell_key(code))
        if given is None:
            return self._is_own_file(code.co_filename)
        return code.co_name == "<module>" or not any(first <= code.co_firstlineno <= last for first, last in given)

    def add_students_cell(self, key: int, given_lines: list[list[int]]) -> None:
        """Each pair of lines is around a function or class that is still the handout's."""
        self._given_lines[key] = given_lines

    def of(self, dotted: str) -> str:
        """Empty if the name is not set."""
        first, *rest = dotted.split(".")
        thing = self._shell.user_ns.get(first, vars(builtins).get(first, _UNSET))
        with contextlib.suppress(Exception):
            for name in rest:
                if not isinstance(thing, ModuleType | type):  # asking an object could change it
                    break
                thing = getattr(thing, name)
            # `from numpy import *` makes `abs` a function that calls itself "absolute".
            is_numpys = not rest and getattr(sys.modules.get("numpy"), "__dict__", {}).get(first) is thing
            return f"library {first}" if is_numpys and callable(thing) else self._origin(thing)
        return ""

    def altered_machinery(self) -> list[str]:
        """The names of whatever has been put between a test and its verdict."""
        shell = self._shell
        altered = [
            f"{owner.__name__}.{name}" for owner, name, value in self._machinery if vars(owner).get(name) is not value
        ]
        altered += [f"get_ipython().{name}" for name in _STEPS if name in vars(shell)]
        hooks = {f"get_ipython().{name}": getattr(shell, name) for name in _HOOKS} | {"sys.settrace": [sys.gettrace()]}
        hooks["get_ipython().events"] = [hook for each in shell.events.callbacks.values() for hook in each]
        for name, listed in hooks.items():
            if any(self.is_students(code) for hook in listed for code in _codes(hook)):
                altered.append(name)
        return altered

    def _origin(self, thing: Any) -> str:
        if thing is _UNSET:
            return ""
        if isinstance(thing, ModuleType):
            return f"module {thing.__name__}"
        if not callable(thing):
            return "value"
        codes = [code for code in _codes(thing) if cell_key(code) is not None or self._is_local(code.co_filename)]
        if any(map(self.is_students, codes)):
            return WRITTEN
        kind = thing if isinstance(thing, type) else type(thing)
        name = getattr(thing, "__name__", kind.__name__)
        if codes or getattr(thing, "__module__", None) == "__main__":
            return f"given {name}"
        # A library's function of the same name will do. But NumPy's `all` and `any` are true of any generator.
        return f"builtin {name}" if any(thing is each for each in _UNLIKE_NUMPYS) else f"library {name}"

    def _is_local(self, file: str) -> bool:
        return not file.startswith("<") and os.path.abspath(file).startswith(self._scratch)

    def _is_own_file(self, file: str) -> bool:
        return self._is_local(file) and self._given.get(os.path.abspath(file)) != _version(file)


def _version(path: str) -> object:
    with contextlib.suppress(OSError):
        status = os.stat(path)
        return status.st_mtime_ns, status.st_size
    return ()


def _codes(thing: Any) -> Iterator[CodeType]:
    """A function's, or those of the methods of a class or an object."""
    function = getattr(thing, "__func__", thing)
    if isinstance(function, FunctionType):
        yield function.__code__
        return
    for member in vars(thing if isinstance(thing, type) else type(thing)).values():
        if isinstance(member, FunctionType | staticmethod | classmethod):
            yield from _codes(member)
