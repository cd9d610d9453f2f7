"""How feedback illustrates a wrong answer: with a picture and a small example. None of it can move a score."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, TypeVar

from lingrade.suite.compare import as_numbers, conform

_Function = TypeVar("_Function", bound=Callable[..., Any])


@dataclass(frozen=True)
class Picture:
    draw: Callable[..., str | None]
    inputs: Callable[[], Iterable[tuple[Any, ...]]]
    any_length: bool = False

    def drawable(self, answer: Any, right: Any) -> Any:
        """The answer as `draw` gets it. Raises Mismatch if it has the wrong form."""
        array = as_numbers(answer) if self.any_length else None
        return array if array is not None and array.ndim == 1 else conform(answer, right)


@dataclass(frozen=True)
class Objection:
    function: Callable[..., str | None]
    given: Callable[..., Any] | None = None
    is_public: bool = False

    def __call__(self, answer: Any, *arguments: Any) -> str | None:
        return self.function(answer, *arguments, *self.facts(*arguments))

    def facts(self, *arguments: Any) -> list[Any]:
        """What it gets after the arguments."""
        return [self.given(*arguments)] if self.given else []


@dataclass
class Illustration:
    """What the author declared for one exercise."""

    picture: Picture | None = None
    is_valid: Callable[..., Any] | None = None
    objection: Objection | None = None


# By the package that declared them, which is the assignment's, and the exercise.
_declared: dict[tuple[str, str], Illustration] = {}


def picture(
    exercise: str, inputs: Callable[[], Iterable[tuple[Any, ...]]], *, any_length: bool = False
) -> Callable[[_Function], _Function]:
    """Marks `draw(figure, yours, right, *arguments)`, which returns the picture's description, or None for no picture.

    It is drawn for the first of `inputs()` on which the student's answer visibly differs from the reference's.
    With `any_length`, an answer that is a flat list of numbers need not be as long as the right one.
    """
    return _declaring(exercise, "picture", lambda draw: Picture(draw, inputs, any_length))


def valid_input(exercise: str) -> Callable[[_Function], _Function]:
    """Marks `is_valid(*arguments)`, which says whether a shrunk example is still one that the exercise covers."""
    return _declaring(exercise, "is_valid")


def objection(
    exercise: str, *, given: Callable[..., Any] | None = None, public: bool = False
) -> Callable[[_Function], _Function]:
    """Marks `object(answer, *arguments)`, which says what is wrong with an answer, or returns None.

    Where many answers are right, this lets a failing input be shrunk. With `given`, it also gets the value of
    `given(*arguments)`. The code of one that is `public` goes into the students' check; of `given`, only its values do.
    """
    return _declaring(exercise, "objection", lambda function: Objection(function, given, public))


def _declaring(exercise: str, kind: str, wrap: Callable[[Any], Any] = lambda f: f) -> Callable[[_Function], _Function]:
    if not isinstance(exercise, str):
        raise TypeError('name the exercise, as in @valid_input("r_squared")')

    def declare(function: _Function) -> _Function:
        package = ".".join(function.__module__.split(".")[:2])
        setattr(_declared.setdefault((package, exercise), Illustration()), kind, wrap(function))
        return function

    return declare


def declared_illustrations(name: str) -> dict[str, Illustration]:
    """By exercise, once the assignment's suite has been imported."""
    return {
        exercise: illustration
        for (package, exercise), illustration in _declared.items()
        if package == f"autograder.{name}"
    }
