"""All that the check knows of an assignment, as JSON. A student who takes the trouble can read every bit of it."""

from typing import Any, Literal, TypedDict

from lingrade.config import CheckLevel


class Case(TypedDict):
    """One call that a test made under the public seed. Values are encoded, as for the sandbox."""

    check: str  # the test's title
    steps: list[Any]
    arguments: list[Any]
    demand: Literal["value", "form", "nothing"]  # of the result, besides that no error is raised
    expected: Any  # with zeros in it, unless its value is demanded
    fields: list[str]  # if it is a named tuple
    part: str | int | None
    facts: list[Any] | None  # for the objection, if that is to judge it
    twins: list[tuple[list[Any], bool]]  # the same arguments with a generator, and whether they give the same


class Recording(TypedDict):
    cases: list[Case]
    examples: list[Case]  # small ones, which no test has vetted. They illustrate a failure, and never decide one
    hints: dict[str, str]  # sealed
    objection: list[str]  # its module and its name, if it has a public one


class InCode(TypedDict):
    is_variable: bool
    forbidden: list[str]
    rules: dict[str, Any]
    tolerance: dict[str, Any]
    may_read: list[str]  # the notebook's variables that the solution reads too
    self_check: str
    recording: Recording


class Typed(TypedDict):
    label: str  # of its cell
    kind: str
    numbers: int
    options: list[str]


class Sheet(TypedDict):
    notebook: str
    level: CheckLevel
    handout: list[tuple[int, str, str, str | None]]
    files: list[str]  # that come with it
    call_seconds: float
    exercise_seconds: float
    in_code: dict[str, InCode]
    typed: dict[str, Typed]
    written: dict[str, str]  # what to call each, by its cell's id


def no_cases() -> Recording:
    return Recording(cases=[], examples=[], hints={}, objection=[])


def answers_in(sheet: Sheet) -> list[str]:
    return [*sheet["in_code"], *sheet["typed"]]
