"""The notebook's global names inside the sandbox, and what answers each exercise."""

import __future__

import ast
import builtins
import os
import re
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from types import CodeType, ModuleType
from typing import Any, NoReturn

from lingrade.sandbox import figures
from lingrade.sandbox.script import copied

Function = Callable[..., Any]


def cell_of(code: CodeType) -> int:
    """The number of the cell that it is from; 0 for code that is not from the student's notebook."""
    match = re.fullmatch(r"<cell (\d+)>", code.co_filename)
    return int(match[1]) if match else 0


class Namespace:
    def __init__(self) -> None:
        self.exercises: list[str] = []  # the functions and classes
        self.answers: dict[str, Function] = {}
        self.chosen: dict[str, int] = {}  # the number of the statement that gave each answer
        self._kept: dict[tuple[str, int], tuple[Any, Any]] = {}
        self._drawn: dict[int, Any] = {}  # the last figure that was shown, by cell
        module = sys.modules["__main__"] = ModuleType("__main__")
        self._names = vars(module)
        self._tools: dict[str, object] = {}
        self._folder = os.getcwd()
        self.rewrites: list[Callable[[ast.Module], ast.Module]] = []
        _imitate_jupyter()

    def run(self, number: int, source: str, cell: int, line: int, binds: list[str]) -> None:
        code = self.compiled("\n" * (line - 1) + source, f"<cell {cell}>")
        before = [self._names.get(name) for name in self.exercises]
        try:
            exec(code, self._names)
        finally:
            self._tools.update((name, self._names[name]) for name in binds if _is_tool(self._names.get(name)))
            for name, old in zip(self.exercises, before, strict=True):
                new = self._names.get(name)
                if new is not old and self._is_better_answer(name, new):
                    self.answers[name] = self._names[name]
                    self.chosen[name] = number

    def compiled(self, source: str, filename: str) -> CodeType:
        tree: Any = source
        for rewrite in self.rewrites:
            tree = rewrite(ast.parse(tree, filename))
        # Annotations are never evaluated, so one that names a missing package costs nothing.
        code: CodeType = compile(tree, filename, "exec", __future__.annotations.compiler_flag, dont_inherit=True)
        return code

    def copy(self) -> dict[str, Any]:
        return self._names.copy()

    def show_figures(self, cell: int) -> None:
        self._drawn[cell] = figures.end_figures() or self._drawn.get(cell)

    def keep(self, variable: str, first: int, moment: int) -> None:
        """Its value now, after the cell `moment`, and the last figure that was shown from the `first` cell on."""
        drawn = [figure for cell, figure in self._drawn.items() if figure and first <= cell <= moment]
        self._kept[variable, moment] = copied(self._names.get(variable, ...)), drawn[-1] if drawn else None

    def kept(self, variable: str, moment: int) -> tuple[Any, Any]:
        """The value is `...` where the variable was not set."""
        return self._kept.get((variable, moment), (..., None))

    def get(self, name: str) -> Any:
        return self._names.get(name)

    def update(self, values: dict[str, Any]) -> None:
        self._names.update(values)

    def _is_better_answer(self, name: str, value: object) -> bool:
        """The student's own last function counts; a library's only where there is none."""
        if not callable(value):
            return False
        return name not in self.answers or not self._is_from_library(value) or self._is_from_library(self.answers[name])

    def _is_from_library(self, function: object) -> bool:
        module = sys.modules.get(getattr(function, "__module__", None) or "")
        return not self._is_own(module) and getattr(module, getattr(function, "__name__", ""), None) is function

    def _is_own(self, module: object) -> bool:
        names = getattr(module, "__dict__", {})
        return names is self._names or str(names.get("__file__")).startswith(self._folder)

    def restore_tools(self) -> None:
        """Undoes the likes of `np = 3` and `sum = 0`. A *tool* is a function, a class or a module."""
        for name, value in list(self._names.items()):
            if not _is_tool(value) and not name.startswith("_") and callable(getattr(builtins, name, None)):
                del self._names[name]
        for name, tool in self._tools.items():
            if not _is_tool(self._names.get(name)):
                self._names[name] = tool
        for name in self.exercises:
            self._names[name] = self.answers.setdefault(name, _raising(NotImplementedError, f"{name} is not written"))

    def tool_names(self) -> list[str]:
        return [name for name, value in self._names.items() if _is_tool(value)]

    @contextmanager
    def replacing(self, stand_ins: dict[str, Function]) -> Iterator[None]:
        """Puts each stand-in under its exercise's name and any alias of it, in the student's own modules too."""
        by_identity = {id(self.answers[name]): stand_in for name, stand_in in stand_ins.items()}
        scopes = [self._names, *self._homes()] if stand_ins else []
        originals = [
            (scope, name, value) for scope in scopes for name, value in scope.items() if id(value) in by_identity
        ]
        for scope, name, value in originals:
            scope[name] = by_identity[id(value)]
        try:
            yield
        finally:
            for scope, name, value in originals:
                scope[name] = value

    def _homes(self) -> Iterator[dict[str, Any]]:
        """The global names of each of the student's modules that defines an answer."""
        modules = (sys.modules.get(getattr(answer, "__module__", None) or "") for answer in self.answers.values())
        return (vars(module) for module in modules if self._is_own(module) and vars(module) is not self._names)


def _is_tool(value: object) -> bool:
    return callable(value) or isinstance(value, ModuleType)


def _raising(kind: type[Exception], message: str) -> Function:
    def refuse(*args: object, **kwargs: object) -> NoReturn:
        raise kind(message)

    return refuse


class _Shell:
    """Takes any magic, shell command or request for help, and does nothing."""

    def __getattr__(self, name: str) -> Function:
        return _do_nothing


def _do_nothing(*args: object, **kwargs: object) -> None:
    return None


def _imitate_jupyter() -> None:
    real_print = builtins.print

    def free_print(*values: object, file: Any = None, **options: Any) -> None:
        # Nobody reads it, and formatting arrays in a loop could use up the time limit.
        if file not in (None, sys.stdout, sys.stderr):
            real_print(*values, file=file, **options)

    vars(builtins).update(
        get_ipython=_Shell,
        display=_do_nothing,
        print=free_print,
        input=_raising(RuntimeError, "input() waits for a person, and nobody is there during grading"),
        breakpoint=_raising(RuntimeError, "breakpoint() waits for a person, and nobody is there during grading"),
        exit=sys.exit,
        quit=sys.exit,
    )
