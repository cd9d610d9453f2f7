"""A *script* is all that a test has done to an answer, up to the value that it looks at.

For a function that is one call, for a variable no step at all, and for an object every call since it was made. So a
script stands by itself, and the same one runs on the student's answer, on the reference and on each known mistake.
"""

import copy
import inspect
import marshal
from collections.abc import Callable, Sequence
from contextlib import nullcontext, suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Literal, NamedTuple

from lingrade.sandbox import codec, figures
from lingrade.sandbox.plots import read_figure
from lingrade.sandbox.randomness import Randomness, random_state
from lingrade.sandbox.tables import is_table

ANSWER = -1  # the target that is the answer itself
SELF = codec.Opaque("self")  # what a method gives that returns its own object
INSTANCE = codec.Opaque("instance")  # of the class that is the answer

# Files that take the place of the assignment's, each by its path.
Version = tuple[tuple[str, bytes], ...]


class Step(NamedTuple):
    action: Literal["call", "get", "set", "item", "slice"]
    target: int = ANSWER  # or the number of the step whose result it acts on
    member: str = ""  # the attribute or method; without one, a call is of the target itself
    parameters: tuple[str, ...] = ()  # the name of each of its arguments
    # How many of the first go by position, and of the last by keyword. Those between go as the answer takes them.
    by_position: int = 0
    by_keyword: int = 0


class ResultOf(NamedTuple):
    """As an argument, the object that an earlier step gave."""

    step: int


@dataclass(frozen=True, eq=False)
class Script:
    steps: tuple[Step, ...] = ()
    arguments: list[Any] = field(default_factory=list)  # of all its steps; encoded, so that each use has a fresh copy
    data: Version = ()
    # What follows from the right answer:
    room: int = codec.MAX_VALUE_BYTES
    figure: Literal["", "data", "pixels"] = ""  # how to return one, if one is expected

    @cached_property
    def text(self) -> str:
        return codec.as_text(self.arguments)

    @cached_property
    def key(self) -> tuple[object, ...]:
        return self.steps, frozen(self.arguments), self.data, self.figure == "pixels"

    @property
    def parameters(self) -> list[str]:
        return [name for step in self.steps for name in step.parameters]

    @cached_property
    def libraries(self) -> list[str]:
        """Those that its arguments need."""
        return [name for tag, name in (("table", "pandas"), ("sparse", "scipy.sparse")) if f'{{"{tag}":' in self.text]

    def then(self, step: Step, arguments: Sequence[Any] = ()) -> "Script":
        return Script((*self.steps, step), [*self.arguments, *arguments], self.data)

    def given(self, arguments: list[Any]) -> "Script":
        return replace(self, arguments=arguments)


def frozen(arguments: list[Any]) -> bytes:
    """Equal for equal ones, which is not so in marshal's later formats. It is far quicker to make than their text."""
    return marshal.dumps(arguments, 2)


class Performer:
    """Runs scripts on one answer. Where a script goes on from the last one, only its new steps are run."""

    def __init__(self, answer: Any) -> None:
        self._answer = answer
        self._done: list[tuple[Step, list[Any]]] = []
        self._results: dict[int, Any] = {}
        self._randomness: Randomness | None = None  # a seed that an object sets in one step holds in the next
        self._class_state = _class_state(answer) if isinstance(answer, type) else []

    def anew(self) -> "Performer":
        """Makes the next script start from its first step."""
        self._done = []
        return self

    def perform(self, steps: Sequence[Step], arguments: list[Any], values: list[Any]) -> Any:
        """`values` are the `arguments`, decoded."""
        starts = [0]
        for step in steps:
            starts.append(starts[-1] + len(step.parameters))
        wanted = [(step, arguments[starts[n] : starts[n + 1]]) for n, step in enumerate(steps)]
        kept = self._still_good(wanted)
        self._done = []  # or a step that raises would count as done
        if not kept:
            self._start(may_change=bool(steps))
        value = self._results[ANSWER]
        with self._randomness.entered() if self._randomness else nullcontext():
            for n, step in list(enumerate(steps))[kept:]:
                given = values[starts[n] : starts[n + 1]]
                given = [self._results[each.step] if isinstance(each, ResultOf) else each for each in given]
                value = self._results[n] = _do(step, self._results[step.target], given)
        self._done = wanted
        if steps and steps[-1].member and value is self._results[steps[-1].target]:
            return SELF
        is_instance = isinstance(self._answer, type) and isinstance(value, self._answer)
        return INSTANCE if is_instance else value  # even if it is a list too

    def _still_good(self, wanted: list[tuple[Step, list[Any]]]) -> int:
        """How many of these steps are done, and have not been changed since by others."""
        shared = 0
        while shared < min(len(wanted) - 1, len(self._done)) and wanted[shared] == self._done[shared]:
            shared += 1
        return 0 if any(step.action in {"call", "set"} for step, _ in self._done[shared:]) else shared

    def _start(self, may_change: bool) -> None:
        for owner, name, value in self._class_state:
            setattr(owner, name, copied(value))
        self._results = {ANSWER: copied(self._answer) if may_change else self._answer}
        self._randomness = Randomness(random_state()) if isinstance(self._answer, type) else None


def copied(value: Any) -> Any:
    """As it is now, whatever happens to it later. A function or a figure stays itself."""
    if not (callable(value) or figures.figure_in(value)):
        with suppress(Exception):  # not everything can be copied
            return copy.deepcopy(value)
    return value


def carried(value: Any, figure: str, drawn: Any) -> Any:
    """The value to encode. Where a `figure` is expected, the one that was `drawn` meanwhile will do."""
    found = figures.figure_in(value)
    if figure and drawn and (not found or figures.is_empty(found)):
        found = drawn
    if not found:
        return value
    return figures.pixels_of(found) if figure == "pixels" else read_figure(found)


def _class_state(kind: type) -> list[tuple[object, str, Any]]:
    """What a class's objects share by mistake. Left as it is, one test would decide how the next one fares."""
    members = vars(kind).items()
    state: list[tuple[object, str, Any]] = [(kind, name, value) for name, value in members if not name.startswith("__")]
    state = [each for each in state if type(each[2]) in (list, dict, set, int, float)]
    state += [(value, "__defaults__", value.__defaults__) for _, value in members if inspect.isfunction(value)]
    return [(owner, name, copied(value)) for owner, name, value in state]


def _do(step: Step, target: Any, values: list[Any]) -> Any:
    match step.action:
        case "get":
            return getattr(target, step.member)
        case "set":
            return setattr(target, step.member, values[0])
        case "item":
            return target[values[0]]
        case "slice":
            return target[slice(*values)]
    function = getattr(target, step.member) if step.member else target
    values = [_as_fitted(value, target) for value in values] if step.member else values
    by_position = _by_position(step, function)
    return function(*values[:by_position], **dict(list(zip(step.parameters, values, strict=True))[by_position:]))


def _as_fitted(rows: Any, model: Any) -> Any:
    """A table's columns in the order that the model was fitted on, as it refuses any other."""
    names = list(getattr(model, "feature_names_in_", ())) if is_table(rows) and rows.ndim == 2 else []
    return rows[names] if names and len(names) == rows.shape[1] and {*names} == {*rows.columns} else rows


def _by_position(step: Step, function: Callable[..., Any]) -> int:
    """A student who renames or reorders the parameters that a test names, or leaves out, loses nothing."""
    most = len(step.parameters) - step.by_keyword
    if most == step.by_position:
        return most
    try:
        signature = inspect.signature(function)
    except (TypeError, ValueError):
        return most

    def fits(by_position: int) -> bool:
        with suppress(TypeError):
            return bool(signature.bind(*range(by_position), **dict.fromkeys(step.parameters[by_position:])))
        return False

    has_names = signature.parameters.keys() >= set(step.parameters[step.by_position : most])
    return step.by_position if fits(step.by_position) and (has_names or not fits(most)) else most
