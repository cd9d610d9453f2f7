"""Known mistakes and other right answers, as runnable code beside the tests."""

import ast
import importlib
import inspect
import sys
import textwrap
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from importlib.machinery import PathFinder
from importlib.util import module_from_spec
from pathlib import Path
from typing import Any, TypeVar

from lingrade.common.files import files_under
from lingrade.suite.edits import Edit, edited_function, without_decorators

_Function = TypeVar("_Function", bound=Callable[..., Any])


@dataclass(frozen=True)
class Variant:
    exercise: str
    function: Callable[..., Any]
    explanation: str | None = None  # None for a right answer
    recognise: Callable[..., Any] | None = None
    # For a mistake that is written as edits: the right answer that they change, and the file that they are in.
    base: "Variant | None" = field(default=None, compare=False)
    edits: tuple[Edit, ...] = field(default=(), compare=False)
    edited_in: Path | None = field(default=None, compare=False)

    @property
    def file(self) -> Path:
        return self.edited_in or Path(inspect.getfile(self.function))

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


class BaseSolution:
    def __init__(self, exercise: str, function: Callable[..., Any]) -> None:
        self._variant = Variant(exercise, function)
        self._source = without_decorators(inspect.getsource(function))

    def mistake(
        self, explanation: str, edits: Mapping[str, str], *, recognise: Callable[..., Any] | None = None
    ) -> Callable[..., Any]:
        """Declares the wrong answer that replacing each old text by its new one makes, and returns that function."""
        is_edits = isinstance(edits, Mapping) and all(isinstance(text, str) for text in (*edits, *edits.values()))
        if not (isinstance(explanation, str) and explanation and is_edits and edits):
            raise TypeError('write it as base.mistake("The explanation.", {"old text": "new text"})')
        base, module = self._variant, _caller(1)
        changes = tuple(Edit(old, new) for old, new in edits.items())
        function = edited_function(base.function, self._source, changes)
        file = Path(inspect.getfile(sys.modules[module]))
        _variants[module].append(Variant(base.exercise, function, explanation, recognise, base, changes, file))
        return function


def base_solution(exercise: str) -> Callable[[Callable[..., Any]], BaseSolution]:
    """Marks a right answer from which mistakes are made by edits, with its method `mistake`."""
    if not isinstance(exercise, str):
        raise TypeError('name the exercise, as in @base_solution("r_squared")')
    return lambda function: BaseSolution(exercise, function)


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
