"""The types that a course's grading_config.py is written in."""

import re
from collections import Counter
from datetime import datetime
from typing import Annotated, Any, Literal, Self
from zoneinfo import ZoneInfo

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, StringConstraints, model_validator

__all__ = [
    "Assignment",
    "Category",
    "Config",
    "Exam",
    "Exercise",
    "LatePolicy",
    "Limits",
    "Sitting",
    "Slot",
    "Tolerance",
    "Written",
]


def _with_time_of_day(value: object) -> object:
    """A date alone would be read as its first minute, where people mean its last."""
    if isinstance(value, datetime) or (isinstance(value, str) and re.match(r"\d{4}-\d\d-\d\d[ T]\d\d:\d\d", value)):
        return value
    raise ValueError('write a date and a time of day, such as "2027-03-02 23:59"')


def _known_zone(name: str) -> str:
    try:
        ZoneInfo(name)
    except (KeyError, ValueError, OSError):
        raise ValueError('use the name of a time zone, such as "Europe/Oslo"') from None
    if name in {"EST", "MST"}:  # these exist, but are an hour off all summer
        raise ValueError('use a zone that follows daylight saving time, such as "America/New_York"')
    return name


_Identifier = Annotated[str, StringConstraints(pattern=r"^[A-Za-z_][A-Za-z0-9_]*$")]
_FolderName = Annotated[str, StringConstraints(pattern=r"^[A-Za-z0-9][A-Za-z0-9_-]*$")]
_Positive = Annotated[float, Field(gt=0, strict=True)]
_Count = Annotated[int, Field(ge=0, strict=True)]
_Percent = Annotated[float, Field(ge=0, le=100, strict=True)]
_Time = Annotated[datetime, BeforeValidator(_with_time_of_day)]

QuestionKind = Literal["code", "bug", "number", "choice", "select_all", "written"]
FeedbackLevel = Literal["withheld", "score", "hints", "full"]


class _Data(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)


class Tolerance(_Data):
    """How far a number may lie from the reference's."""

    relative: Annotated[float, Field(ge=0, lt=1)] = 1e-5
    absolute: Annotated[float, Field(ge=0)] = 1e-8


class Limits(_Data):
    """What one submission may use. Seconds are CPU seconds."""

    call_seconds: _Positive = 3
    exercise_seconds: _Positive = 30
    statement_seconds: _Positive = 2
    memory_mb: Annotated[int, Field(ge=64)] = 1024
    disk_mb: Annotated[int, Field(ge=1)] = 32


class Exercise(_Data):
    """A function that a hidden suite grades."""

    points: _Positive
    tolerance: Tolerance = Tolerance()
    allowed: tuple[_Identifier, ...] = ()  # exceptions to the assignment's forbidden packages


class Written(_Data):
    """A question that a person marks."""

    points: _Positive


class LatePolicy(_Data):
    """What lateness costs. Percentages are of the assignment's points."""

    percent_per_day: _Percent = 0  # for each day or part of one
    cap_percent: _Percent = 100
    grace_minutes: _Count = 0
    free_days: _Count = 0  # each student's pool, shared by the assignments under this policy
    marker_days: _Count | None = None  # what a download's late marker counts as, where it gives no time


class Category(_Data):
    """Assignments that count together towards the term's grade."""

    weight: _Positive = 1
    drop_lowest: _Count = 0


class Assignment(_Data):
    title: str
    reference: _Identifier  # the module in reference/ that holds a right version of each exercise
    exercises: Annotated[dict[_Identifier, Exercise], Field(min_length=1)]  # in the notebook's order
    written: dict[_Identifier, Written] = {}
    forbidden: tuple[_Identifier, ...] = ()  # packages that a graded function may not call
    limits: Limits = Limits()

    feedback: FeedbackLevel | None = None  # in place of the course's
    due: _Time | None = None
    late: LatePolicy | None = None  # in place of the course's
    extensions: dict[str, _Time] = {}  # by student
    excused: tuple[str, ...] = ()
    groups: tuple[Annotated[tuple[str, ...], Field(min_length=2)], ...] = ()
    category: str = "homework"
    weight: Annotated[float, Field(ge=0, strict=True)] = 1  # within its category

    @model_validator(mode="after")
    def _policy_is_consistent(self) -> Self:
        if self.extensions and not self.due:
            raise ValueError("extensions need a `due` to extend")
        for student, times in Counter(student for group in self.groups for student in group).items():
            if times > 1:
                raise ValueError(f"{student!r} is listed twice in groups")
        return self

    @model_validator(mode="after")
    def _names_are_distinct(self) -> Self:
        if shared := sorted(self.exercises.keys() & self.written.keys()):
            raise ValueError(f"{shared[0]!r} is both an exercise and a written question")
        return self

    @property
    def points(self) -> dict[str, float]:
        """Of every exercise and written question, by name."""
        parts: dict[str, Exercise | Written] = {**self.exercises, **self.written}
        return {name: part.points for name, part in parts.items()}


class Slot(_Data):
    """One question of an exam. Each student gets one from the pool."""

    kind: QuestionKind
    points: _Positive
    pool: Annotated[tuple[_Identifier, ...], Field(min_length=3)]
    practice: tuple[_Identifier, ...] = ()  # for practice papers only


class Sitting(_Data):
    opens: _Time | None = None
    closes: _Time | None = None  # without it, everyone starts when it opens


class Exam(Assignment):
    """To everything after grading, its slots are its exercises and written questions."""

    slots: dict[_Identifier, Slot]  # in the paper's order
    minutes: Annotated[int, Field(gt=0, strict=True)]
    grace_minutes: _Count = 0
    sitting: Sitting = Sitting()
    extra_minutes: dict[str, _Count] = {}  # by student
    make_ups: dict[str, Sitting] = {}  # by student

    exercises: dict[_Identifier, Exercise] = {}
    feedback: FeedbackLevel | None = "withheld"
    category: str = "exams"

    @model_validator(mode="before")
    @classmethod
    def _parts_from_slots(cls, given: dict[str, Any]) -> dict[str, Any]:
        slots = {name: Slot.model_validate(slot) for name, slot in dict(given.get("slots", {})).items()}
        exercises = {name: Exercise(points=slot.points) for name, slot in slots.items() if slot.kind != "written"}
        written = {name: Written(points=slot.points) for name, slot in slots.items() if slot.kind == "written"}
        return {**given, "exercises": exercises, "written": written}

    @model_validator(mode="after")
    def _is_an_exam(self) -> Self:
        if self.due or self.groups:
            raise ValueError("an exam has a `sitting` in place of `due`, and no `groups`")
        if not self.exercises:
            raise ValueError("an exam needs a slot that is not written")
        names = [*self.slots, *(name for slot in self.slots.values() for name in (*slot.pool, *slot.practice))]
        for name, times in Counter(names).items():
            if times > 1:
                raise ValueError(f"{name!r} is listed twice among the slots and their questions")
        return self

    @property
    def points(self) -> dict[str, float]:
        return {name: slot.points for name, slot in self.slots.items()}


class Config(_Data):
    title: str
    assignments: Annotated[dict[_FolderName, Assignment], Field(min_length=1)]
    sandbox: Literal["auto", "strict", "portable"] = "auto"
    preload: tuple[str, ...] = ()  # modules to import once, for all the notebooks that need more than NumPy

    feedback: FeedbackLevel = "full"
    timezone: Annotated[str, AfterValidator(_known_zone)] | None = None  # of every time that names none
    late: LatePolicy = LatePolicy()
    categories: dict[str, Category] = {"homework": Category(), "exams": Category()}

    @model_validator(mode="after")
    def _policy_is_consistent(self) -> Self:
        for name, assignment in self.assignments.items():
            if assignment.category not in self.categories:
                raise ValueError(f"{name} is in the category {assignment.category!r}, which `categories` lacks")
            for student, time in assignment.extensions.items():
                self._check_times(name, assignment.due, time, f"the extension of {student!r} ends before the due date")
            self._check_times(name, assignment.due)
            for sitting in (assignment.sitting, *assignment.make_ups.values()) if isinstance(assignment, Exam) else ():
                self._check_times(name, sitting.opens, sitting.closes, "a sitting closes before it opens")
        return self

    def _check_times(self, name: str, first: datetime | None, last: datetime | None = None, fault: str = "") -> None:
        for time in filter(None, (first, last)):
            if not self.timezone:
                raise ValueError(f'{name} has a date, so set the course\'s `timezone`, such as "Europe/Oslo"')
            if self.local(time).utcoffset() != self.local(time.replace(fold=1)).utcoffset():
                raise ValueError(f"the clocks change at {time:%Y-%m-%d %H:%M} in {name}; add an offset, as +01:00")
        if first and last and self.local(last) < self.local(first):
            raise ValueError(f"in {name}, {fault}")

    def local(self, time: datetime) -> datetime:
        """In the course's time zone, or UTC if it has none."""
        zone = ZoneInfo(self.timezone or "UTC")
        return time.astimezone(zone) if time.tzinfo else time.replace(tzinfo=zone)
