"""Known mistakes and other right answers, as runnable code beside the tests."""

import importlib
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

from lingrade.files import files_under

_Function = TypeVar("_Function", bound=Callable[..., Any])


@dataclass(frozen=True)
class Variant:
    exercise: str
    function: Callable[..., Any]
    explanation: str | None  # None for a right answer


_registered: list[Variant] = []


def mistake(exercise: str, explanation: str) -> Callable[[_Function], _Function]:
    """Marks a wrong answer. A student whose function behaves like it is given the explanation."""
    return _registrar(exercise, explanation)


def alternative(exercise: str) -> Callable[[_Function], _Function]:
    """Marks a right answer that works differently from the reference."""
    return _registrar(exercise, None)


def _registrar(exercise: str, explanation: str | None) -> Callable[[_Function], _Function]:
    if not isinstance(exercise, str):
        raise TypeError('name the exercise, as in @alternative("r_squared")')

    def register(function: _Function) -> _Function:
        _registered.append(Variant(exercise, function, explanation))
        return function

    return register


def load_catalogue(root: Path, name: str) -> list[Variant]:
    """Imports the assignment's suite, which makes the course's own modules importable in this process."""
    # Cached bytecode can outlive a quick edit, and then grade with the old suite.
    sys.dont_write_bytecode = True
    if str(root) not in sys.path:
        sys.path.insert(0, str(root))
    # pytest would load conftest.py itself, but keep quiet about why it could not.
    for path in [root / "autograder" / "conftest.py", *files_under(root / "autograder" / name)]:
        if path.suffix == ".py" and path.exists():
            importlib.import_module(".".join(path.relative_to(root).with_suffix("").parts))
    return [variant for variant in _registered if variant.function.__module__.startswith(f"autograder.{name}.")]
