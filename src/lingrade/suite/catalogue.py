"""Known mistakes and other right answers, as runnable code beside the tests."""

import ast
import importlib
import inspect
import re
import sys
import textwrap
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from importlib.machinery import PathFinder
from importlib.util import module_from_spec
from pathlib import Path
from typing import Any, Literal, TypeVar, get_args

from lingrade.common.files import files_under
from lingrade.common.text import printable
from lingrade.errors import UserError
from lingrade.notebooks.code.parse import Broken, announced, parse_cell
from lingrade.sandbox import workspace
from lingrade.suite.edits import Edit, described, edited, edited_function, without_decorators

HIDDEN = "hidden"  # the folder, in a suite's, for other versions of the assignment's files

# What a mistake counts as, in a course that gives credit for slips.
Counts = Literal["one slip", "two slips", "none"]

_Function = TypeVar("_Function", bound=Callable[..., Any])


@dataclass(frozen=True, eq=False)
class Variant:
    exercise: str
    function: Callable[..., Any] | None  # or class; None where it is the master's answer cell, edited or replaced
    explanation: str | None = None  # None for a right answer
    recognise: Callable[..., Any] | None = None
    base: "Variant | None" = None  # the right answer that its edits change, unless that is the master's
    edits: tuple[Edit, ...] = ()
    replacement: str = ""  # for the master's answer cell
    declared_at: tuple[Path, int] | None = None
    credit: Counts | None = None  # None where its author leaves that to lingrade

    def __post_init__(self) -> None:
        if self.credit not in (None, *get_args(Counts)):
            raise TypeError(f'`credit` is "one slip", "two slips" or "none", not {self.credit!r}')

    @property
    def name(self) -> str:
        if self.function:
            return self.function.__name__
        return described(self.edits) or printable(self.replacement, 60)

    @property
    def file(self) -> Path:
        return self.declared_at[0] if self.declared_at else Path(inspect.getfile(self.function or Variant))

    def definition(self) -> ast.FunctionDef | ast.ClassDef:
        """Under the exercise's name, as a student would write it."""
        assert self.function
        (definition,) = ast.parse(textwrap.dedent(inspect.getsource(self.function))).body
        assert isinstance(definition, ast.FunctionDef | ast.ClassDef)
        definition.name = self.exercise
        definition.decorator_list = definition.decorator_list[1:] if isinstance(definition, ast.ClassDef) else []
        return definition

    def code(self, solution: str) -> str:
        """As an answer cell. `solution` is the master's."""
        if not self.function:
            try:
                code = self.replacement or edited(re.sub(r"(?m)^# (Graded|Rule): .*\n?", "", solution), self.edits)
                for part in parse_cell(0, code):
                    if isinstance(part, Broken):
                        raise ValueError(f"line {part.line} of the cell that this makes: {part.reason}.")
            except ValueError as error:
                raise UserError(f"{self.file}, line {(self.declared_at or ('', 0))[1]}: {error}") from None
            return code
        definition = self.definition()
        if announced(solution).get(self.exercise) != "variable" or not isinstance(definition, ast.FunctionDef):
            return ast.unparse(definition)
        definition.name = "_answer"  # its parameters name the notebook's variables
        names = ", ".join(argument.arg for argument in definition.args.args)
        return f"{ast.unparse(definition)}\n{self.exercise} = _answer({names})"


@dataclass(frozen=True)
class Equivalent:
    exercise: str
    change: str
    reason: str


# By the name of the module that declared them.
_variants: dict[str, list[Variant]] = defaultdict(list)
_equivalents: dict[str, list[Equivalent]] = defaultdict(list)


def mistake(
    exercise: str, explanation: str, *, recognise: Callable[..., Any] | None = None, credit: Counts | None = None
) -> Callable[[_Function], _Function]:
    """Marks a wrong answer. A student whose function behaves like it is given the explanation.

    Where answers are random or approximate, `recognise(answer, *arguments)` says whether one shows the mistake.
    """
    return _registrar(exercise, explanation, recognise, credit)


def alternative(exercise: str) -> Callable[[_Function], _Function]:
    """Marks a right answer that works differently from the reference."""
    return _registrar(exercise)


class BaseSolution:
    def __init__(self, exercise: str, function: Callable[..., Any]) -> None:
        if isinstance(function, type):
            raise TypeError(f'a class has its mistakes made from the master\'s: solution("{exercise}").mistake(...)')
        self._function, self._variant = function, Variant(exercise, function)
        self._source = without_decorators(inspect.getsource(function))

    def mistake(
        self,
        explanation: str,
        edits: Mapping[str, str],
        *,
        recognise: Callable[..., Any] | None = None,
        credit: Counts | None = None,
    ) -> Callable[..., Any]:
        """Declares the wrong answer that replacing each old text by its new one makes, and returns that function."""
        is_edits = isinstance(edits, Mapping) and all(isinstance(text, str) for text in (*edits, *edits.values()))
        if not (isinstance(explanation, str) and explanation and is_edits and edits):
            raise TypeError('write it as base.mistake("The explanation.", {"old text": "new text"})')
        base, module = self._variant, _caller(1)
        changes = tuple(Edit(old, new) for old, new in edits.items())
        function = edited_function(self._function, self._source, changes)
        _variants[module].append(
            Variant(base.exercise, function, explanation, recognise, base, changes, "", _place(1), credit)
        )
        return function


def base_solution(exercise: str) -> Callable[[Callable[..., Any]], BaseSolution]:
    """Marks a right answer from which mistakes are made by edits, with its method `mistake`."""
    if not isinstance(exercise, str):
        raise TypeError('name the exercise, as in @base_solution("r_squared")')
    return lambda function: BaseSolution(exercise, function)


class MasterSolution:
    def __init__(self, exercise: str) -> None:
        self._exercise = exercise

    def mistake(
        self,
        explanation: str,
        change: Mapping[str, str] | str,
        *,
        recognise: Callable[..., Any] | None = None,
        credit: Counts | None = None,
    ) -> None:
        """Declares a wrong answer: the cell with each old text replaced by its new one, or another cell altogether."""
        if not (isinstance(explanation, str) and explanation):
            raise TypeError('write it as .mistake("The explanation.", {"old text": "new text"})')
        self._declare(change, explanation, recognise, credit)

    def alternative(self, change: Mapping[str, str] | str) -> None:
        """Declares another right answer, in the same way."""
        self._declare(change, None, None, None)

    def _declare(
        self, change: Mapping[str, str] | str, explanation: str | None, recognise: Any, credit: Counts | None
    ) -> None:
        texts = (
            [change] if isinstance(change, str) else [*change, *change.values()] if isinstance(change, Mapping) else []
        )
        if not (change and texts and all(isinstance(text, str) for text in texts)):
            raise TypeError('give the change as {"old text": "new text"}, or as the text of a whole cell')
        edits = () if isinstance(change, str) else tuple(Edit(old, new) for old, new in change.items())
        cell = textwrap.dedent(change).strip("\n") if isinstance(change, str) else ""
        _variants[_caller(2)].append(
            Variant(self._exercise, None, explanation, recognise, None, edits, cell, _place(2), credit)
        )


def solution(exercise: str) -> MasterSolution:
    """The master's answer cell, from which mistakes and alternatives are made."""
    if not isinstance(exercise, str):
        raise TypeError('name the exercise, as in solution("mean_rides")')
    return MasterSolution(exercise)


def equivalent(exercise: str, reason: str, *changes: str) -> None:
    """Records mutants of the reference, as `lingrade check` prints them, that are still right answers."""
    if not reason.strip() or not changes:
        raise TypeError("give the exercise, the reason, and then each change")
    _equivalents[_caller(1)].extend(Equivalent(exercise, change, reason) for change in changes)


def _registrar(
    exercise: str, explanation: str | None = None, recognise: Any = None, credit: Counts | None = None
) -> Callable[[_Function], _Function]:
    if not isinstance(exercise, str):
        raise TypeError('name the exercise, as in @alternative("r_squared")')
    declared, place = _variants[_caller(2)], _place(2)

    def register(function: _Function) -> _Function:
        if function.__name__.startswith("test"):
            raise TypeError(f"rename {function.__name__}: pytest would take it for a test")
        declared.append(Variant(exercise, function, explanation, recognise, declared_at=place, credit=credit))
        return function

    return register


def _caller(depth: int) -> str:
    return str(sys._getframe(depth + 1).f_globals["__name__"])


def _place(depth: int) -> tuple[Path, int]:
    frame = sys._getframe(depth + 1)
    return Path(frame.f_code.co_filename), frame.f_lineno


def load_equivalents(root: Path, name: str) -> list[Equivalent]:
    return [record for module in _import_suite(root, name) for record in _equivalents[module]]


def load_catalogue(root: Path, name: str) -> list[Variant]:
    return [variant for module in _import_suite(root, name) for variant in _variants[module]]


def _import_suite(root: Path, name: str) -> Iterator[str]:
    """Yields its modules' names. This makes the course's own modules importable in this process."""
    # Cached bytecode can outlive a quick edit, and then grade with the old suite.
    sys.dont_write_bytecode = True
    if str(root) not in sys.path:
        sys.path.insert(int(Path(sys.path[0]) in workspace.folders), str(root))  # the assignment's modules come first
    for package in ("reference", "autograder"):
        # Not through the path, which may have another course's, or a link in a working folder that is soon removed.
        spec = PathFinder.find_spec(package, [str(root)])
        if spec and package not in sys.modules:
            sys.modules[package] = module_from_spec(spec)
            if spec.loader and spec.origin:
                spec.loader.exec_module(sys.modules[package])
        if spec:
            sys.modules[package].__path__ = [*dict.fromkeys([str(root / package), *sys.modules[package].__path__])]
    # pytest would load conftest.py itself, but keep quiet about why it could not.
    for path in [root / "autograder" / "conftest.py", *files_under(root / "autograder" / name)]:
        if path.suffix == ".py" and path.exists() and not path.is_relative_to(root / "autograder" / name / HIDDEN):
            yield importlib.import_module(".".join(path.relative_to(root).with_suffix("").parts)).__name__
