"""Known mistakes and other right answers, as runnable code beside the tests."""

import ast
import importlib
import inspect
import sys
import textwrap
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from importlib.machinery import PathFinder
from importlib.util import module_from_spec
from pathlib import Path
from typing import Any, TypeVar

from lingrade.common.files import files_under

_Function = TypeVar("_Function", bound=Callable[..., Any])


@dataclass(frozen=True)
class Variant:
    exercise: str
    function: Callable[..., Any]
    explanation: str | None = None  # None for a right answer
    recognise: Callable[..., Any] | None = None

    def definition(self) -> ast.FunctionDef:
        """Under the exercise's name, as a student would write it."""
        (function,) = ast.parse(textwrap.dedent(inspect.getsource(self.function))).body
        assert isinstance(function, ast.FunctionDef)
        function.name, function.decorator_list = self.exercise, []
        return function


@dataclass(frozen=True)
class Equivalent:
    exercise: str
    change: str
    reason: str


# By the name of the module that declared them.
_variants: dict[str, list[Variant]] = defaultdict(list)
_equivalents: dict[str, list[Equivalent]] = defaultdict(list)


def mistake(
    exercise: str, explanation: str, *, recognise: Callable[..., Any] | None = None
) -> Callable[[_Function], _Function]:
    """Marks a wrong answer. A student whose function behaves like it is given the explanation.

    Where answers are random or approximate, `recognise(answer, *arguments)` says whether one shows the mistake.
    """
    return _registrar(exercise, explanation, recognise)


def alternative(exercise: str) -> Callable[[_Function], _Function]:
    """Marks a right answer that works differently from the reference."""
    return _registrar(exercise)


def equivalent(exercise: str, reason: str, *changes: str) -> None:
    """Records mutants of the reference, as `lingrade check` prints them, that are still right answers."""
    if not reason.strip() or not changes:
        raise TypeError("give the exercise, the reason, and then each change")
    _equivalents[_caller(1)].extend(Equivalent(exercise, change, reason) for change in changes)


def _registrar(exercise: str, *details: Any) -> Callable[[_Function], _Function]:
    if not isinstance(exercise, str):
        raise TypeError('name the exercise, as in @alternative("r_squared")')
    declared = _variants[_caller(2)]

    def register(function: _Function) -> _Function:
        if function.__name__.startswith("test"):
            raise TypeError(f"rename {function.__name__}: pytest would take it for a test")
        declared.append(Variant(exercise, function, *details))
        return function

    return register


def _caller(depth: int) -> str:
    return str(sys._getframe(depth + 1).f_globals["__name__"])


def load_equivalents(root: Path, name: str) -> list[Equivalent]:
    return [record for module in _import_suite(root, name) for record in _equivalents[module]]


def load_catalogue(root: Path, name: str) -> list[Variant]:
    return [variant for module in _import_suite(root, name) for variant in _variants[module]]


def _import_suite(root: Path, name: str) -> Iterator[str]:
    """Yields its modules' names. This makes the course's own modules importable in this process."""
    # Cached bytecode can outlive a quick edit, and then grade with the old suite.
    sys.dont_write_bytecode = True
    if str(root) not in sys.path:
        sys.path.insert(0, str(root))
    for package in ("reference", "autograder"):
        # A folder without __init__.py would lose to any package of that name on the path, such as another course's.
        spec = PathFinder.find_spec(package, [str(root)])
        if spec and not spec.origin and package not in sys.modules:
            sys.modules[package] = module_from_spec(spec)
    # pytest would load conftest.py itself, but keep quiet about why it could not.
    for path in [root / "autograder" / "conftest.py", *files_under(root / "autograder" / name)]:
        if path.suffix == ".py" and path.exists():
            yield importlib.import_module(".".join(path.relative_to(root).with_suffix("").parts)).__name__
