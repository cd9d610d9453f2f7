"""The types that a course's grading_config.py is written in. Their docstrings become docs/settings.md."""

import re
from collections import Counter
from datetime import datetime
from typing import Annotated, Any, Literal, Self
from zoneinfo import ZoneInfo

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, StringConstraints, model_validator

__all__ = [
    "Adopted",
    "Assignment",
    "Category",
    "Config",
    "Credit",
    "Exam",
    "Exercise",
    "LatePolicy",
    "Limits",
    "Nbgrader",
    "Question",
    "RubricItem",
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


def known_zone(name: str) -> str:
    try:
        ZoneInfo(name)
    except (KeyError, ValueError, OSError):
        raise ValueError('use the name of a time zone, such as "Europe/Oslo"') from None
    if name in {"EST", "MST"}:  # these exist, but are an hour off all summer
        raise ValueError('use a zone that follows daylight saving time, such as "America/New_York"')
    return name


_Identifier = Annotated[str, StringConstraints(pattern=r"^[A-Za-z_][A-Za-z0-9_]*$")]
_DottedName = Annotated[str, StringConstraints(pattern=r"^[A-Za-z_]\w*(\.[A-Za-z_]\w*)*$")]
_Positive = Annotated[float, Field(gt=0, strict=True)]
_Count = Annotated[int, Field(ge=0, strict=True)]
_Percent = Annotated[float, Field(ge=0, le=100, strict=True)]
_Time = Annotated[datetime, BeforeValidator(_with_time_of_day)]

_NAME = r"[A-Za-z0-9][A-Za-z0-9_-]*"
# nbgrader, too, puts the name into patterns of files, and separates the parts of a name in the exchange with "+".
ADOPTED_NAME = r"[^\x00-\x20.*?\[\]/\\+-][^\x00-\x1f*?\[\]/\\+]*"

QuestionKind = Literal["code", "bug", "number", "choice", "select_all", "written"]
FeedbackLevel = Literal["withheld", "score", "hints", "full"]
CheckLevel = Literal["off", "form", "verdicts", "examples", "hints"]


class _Data(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)


class Tolerance(_Data):
    """How far an answer may lie from the reference's."""

    relative: Annotated[float, Field(ge=0, lt=1)] = 1e-5
    """A share of the right value, or of its array's median size (in a table, at most 1) if that is larger. Integers
    are exact."""
    absolute: Annotated[float, Field(ge=0)] = 1e-8
    """Added to what `relative` allows."""
    any_row_order: bool = False
    """Whether a table's rows, and a plot's named bars, may come in another order."""
    any_tie_order: bool = True
    """Whether rows that tie in a sorted table may."""
    any_column_order: bool = True
    """Whether a table's columns may."""
    any_index: bool = True
    """Whether a DataFrame's key, such as that of a `groupby`, may be a column in place of the index, or the reverse."""
    any_row_numbers: bool = True
    """Whether a table's index is ignored where the reference's is of integers and has no name."""


class Limits(_Data):
    """What one submission may use. Seconds are CPU seconds."""

    call_seconds: _Positive = 3
    """For one call. A call may also sleep for twice as long."""
    exercise_seconds: _Positive = 30
    """For all of an exercise's calls."""
    statement_seconds: _Positive = 2
    """For one top-level statement. An import gets 30. One that an answer needs, such as a model's fit, gets
    `exercise_seconds`."""
    memory_mb: Annotated[int, Field(ge=64)] = 1024
    """Memory beyond the preloaded libraries. At least 64."""
    disk_mb: Annotated[int, Field(ge=1)] = 32
    """What the code may write, in its scratch folder."""


class Credit(_Data):
    """The least that a wrong answer earns if it is only a slip or two from right, as a share of its points."""

    one_slip: Annotated[float, Field(ge=0, lt=1)] = 0.75
    """Such as a missing factor, or a sum in place of a mean."""
    two_slips: Annotated[float, Field(ge=0, lt=1)] = 0.4
    """At most `one_slip`."""

    @model_validator(mode="after")
    def _two_earn_no_more(self) -> Self:
        if self.two_slips > self.one_slip:
            raise ValueError(f"two_slips ({self.two_slips:g}) may not earn more than one_slip ({self.one_slip:g})")
        return self


class Question(_Data):
    """How an answer in code is judged. In an exam, it goes in `questions`."""

    tolerance: Tolerance = Tolerance()
    """A `Tolerance`."""
    allowed: tuple[_Identifier, ...] = ()
    """Exceptions to the assignment's `forbidden` packages."""
    no_loops: bool = False
    """Whether an answer with a loop earns nothing. The handout says so."""
    must_call: tuple[_DottedName, ...] = ()
    """Functions or methods, as the handout would write them: `("np.linalg.solve", "groupby")`. An answer that leaves
    one out earns nothing. The handout says so."""
    older_pandas: bool = True
    """Whether an answer that works only in pandas 2, such as a chained assignment, earns its points. In a `bug`
    question it never does."""
    credit: bool = True
    """Whether the course's `credit` for slips applies here. In a `bug` question it never does."""


class _Worth(_Data):
    points: _Positive
    """Shared among its tests. Scores are rounded to 0.01."""


class Exercise(Question, _Worth):
    """A part of a homework that the grader scores. It has the settings of a `Question` too."""

    kind: Literal["code", "number", "choice", "select_all"] = "code"
    """`"code"` is a function, a class or a variable, which a suite tests. `"number"`, `"choice"` and `"select_all"`
    have their key in the master, and no suite."""


class Written(_Data):
    """A question that a person marks."""

    points: _Positive
    """What a full answer earns."""
    figure: _Identifier | None = None
    """An exercise whose figure the marker sees beside this answer."""


class RubricItem(_Data):
    """One thing that a marker can find in an answer. An answer's items add up, to between 0 and its points."""

    points: Annotated[float, Field(strict=True)]
    """What it adds, or takes away if negative. Changing it changes the mark of everyone who has the item."""
    comment: Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]
    """What the marker and the student read, as Markdown with formulas."""


class LatePolicy(_Data):
    """What lateness costs. Percentages are of the assignment's points."""

    percent_per_day: _Percent = 0
    """The cost of each day, or part of one."""
    cap_percent: _Percent = 100
    """The most that lateness costs. A score never goes below 0."""
    grace_minutes: _Count = 0
    """Work this late is on time. Past it, days count from the deadline."""
    free_days: _Count = 0
    """Each student's pool for the assignments under this policy. It is spent by itself, earliest deadline first."""
    marker_days: _Count | None = None
    """The days that a download's late marker counts as, where it gives no time. Without it, a person decides."""
    undecided: bool = False
    """Whether late work is pending. `lingrade adopt` sets it where it cannot tell what nbgrader's plugin charges."""


class Category(_Data):
    """Assignments that count together towards the term's grade."""

    weight: _Positive = 1
    """Its share of the term, relative to the other categories'."""
    drop_lowest: _Count = 0
    """How many of each student's lowest percentages are dropped. One assignment always stays."""


class Assignment(_Data):
    """One homework."""

    title: str
    """Shown on its pages, and used to find its column in an LMS's sheet."""
    reference: _Identifier | None = None
    """A module in `reference/` with a right version of each exercise. Without it, the master's solutions serve."""
    exercises: Annotated[dict[_Identifier, Exercise], Field(min_length=1)]
    """An `Exercise` by the name of each function, class, variable or question, in the notebook's order."""
    written: dict[_Identifier, Written] = {}
    """A `Written` for each question that a person marks, by its cell's id."""
    rubrics: dict[_Identifier, dict[_Identifier, RubricItem]] = {}
    """For a question, by its name, a `RubricItem` under each name of your choice. In an exam, name the questions of the
    pools. Marks know an item by its name, so keep that when you reword it."""
    forbidden: tuple[_Identifier, ...] = ()
    """Packages that an answer may not call."""
    limits: Limits = Limits()
    """A `Limits`."""
    credit: Credit | None = None
    """A `Credit` in place of the course's."""

    student_check: CheckLevel | None = None
    """A level of the students' own check in place of the course's."""
    hours: _Positive | None = None
    """The time that a student should expect, which the handout's first screen gives."""
    feedback: FeedbackLevel | None = None
    """A level of feedback in place of the course's."""
    due: _Time | None = None
    """A date and a time of day, such as `"2027-02-01 23:59"`. Without it, nothing is late."""
    late: LatePolicy | None = None
    """A `LatePolicy` in place of the course's, with its own free days."""
    extensions: dict[str, _Time] = {}
    """A later deadline, by student id. The student need not have handed in yet."""
    excused: tuple[str, ...] = ()
    """The ids of students for whom it does not count."""
    groups: tuple[Annotated[tuple[str, ...], Field(min_length=2)], ...] = ()
    """The ids of students who share one submission, as in `(("cy", "dee"),)`."""
    category: str = "homework"
    """One of the course's `categories`."""
    weight: Annotated[float, Field(ge=0, strict=True)] = 1
    """Its weight within its category. 0 leaves it out of the term."""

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
        shared = sorted(self.exercises.keys() & self.written.keys())
        if shared:
            raise ValueError(f"{shared[0]!r} is both an exercise and a written question")
        for name, question in self.written.items():
            if question.figure and question.figure not in self.exercises:
                raise ValueError(f"the figure of {name!r} is {question.figure!r}, which is not among the exercises")
        return self

    @property
    def points(self) -> dict[str, float]:
        """The points of every exercise and written question, by name."""
        parts: dict[str, Exercise | Written] = {**self.exercises, **self.written}
        return {name: part.points for name, part in parts.items()}

    @property
    def sittings(self) -> list["Sitting"]:
        return []


class Slot(_Data):
    """One question of an exam. Each student gets one from the pool."""

    kind: QuestionKind
    """`"code"`, `"bug"`, `"number"`, `"choice"`, `"select_all"` or `"written"`."""
    points: _Positive
    """What each of its questions is worth."""
    pool: Annotated[tuple[_Identifier, ...], Field(min_length=3)]
    """The names of at least three questions, all of that kind and of like difficulty."""
    practice: tuple[_Identifier, ...] = ()
    """Questions that appear on practice papers only."""


class Sitting(_Data):
    """When an exam can be sat."""

    opens: _Time | None = None
    """A date and a time of day, such as `"2027-03-02 10:00"`."""
    closes: _Time | None = None
    """When the last student's time ends, before extra minutes. Without it, everyone starts when it opens."""


class Exam(Assignment):
    """An `Assignment` with a paper for each student, and no `due` or `groups`.

    To everything after grading, its slots are its exercises and written questions.
    """

    slots: dict[_Identifier, Slot]
    """A `Slot` by name, in the paper's order. At least one must not be written."""
    minutes: Annotated[int, Field(gt=0, strict=True)]
    """The time that each student has."""
    grace_minutes: _Count = 0
    """A paper that comes this long after the student's time ends is still in time."""
    sitting: Sitting = Sitting()
    """The main `Sitting`."""
    extra_minutes: dict[str, _Count] = {}
    """More time, by student id."""
    make_ups: dict[str, Sitting] = {}
    """A `Sitting` of their own, by student id."""
    questions: dict[_Identifier, Question] = {}
    """A `Question`, for each of the pools' questions in code that needs a tolerance or a rule."""

    exercises: dict[_Identifier, Exercise] = {}
    """Not to be set: it follows from `slots`, as does `written`."""
    student_check: Literal["off", "form"] | None = None
    """Without it `"form"`, unless the course's is `"off"`."""
    feedback: FeedbackLevel | None = "withheld"
    """The level of feedback, whatever the course's is. Raise it to release the feedback."""
    category: str = "exams"
    """One of the course's `categories`."""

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
        for name in self.questions.keys() - set(names):
            raise ValueError(f"{name!r} is in `questions`, but in no pool")
        return self

    @property
    def points(self) -> dict[str, float]:
        return {name: slot.points for name, slot in self.slots.items()}

    @property
    def sittings(self) -> list[Sitting]:
        return [self.sitting, *self.make_ups.values()]


class Adopted(Assignment):
    """An `Assignment` of an nbgrader course. Its exercises are its test cells, and its points are in its notebooks."""

    python: str | None = None
    """An environment in place of the course's `python`."""
    leave_out: tuple[str, ...] = ()
    """Notebooks in its folder that are no part of it, without `.ipynb`."""
    cell_seconds: _Positive | None = None
    """The time that one cell may compute or sleep, in place of nbgrader's `timeout`."""
    reads: tuple[str, ...] = ()
    """Files and folders outside the assignment that its code may read, besides those that the source is seen to open.
    A relative path starts at the course. `folder/*.py` names only the modules in that folder."""
    hidden_messages: bool = False
    """Whether students see the message with which a hidden test fails. It may quote the test."""
    suites: dict[str, _Identifier] = {}
    """For a test cell, by its id, the function, class or variable whose suite in autograder/ scores it instead."""
    questions: dict[_Identifier, Question] = {}
    """A `Question`, for each of those that needs a tolerance or a rule."""

    exercises: dict[str, Exercise] = {}
    """Not to be set: it follows from the notebooks, as does `written`."""
    rubrics: dict[str, dict[_Identifier, RubricItem]] = {}
    """As in an `Assignment`, by the cell's id."""
    limits: Limits = Limits(memory_mb=2048, disk_mb=256)
    """A `Limits`. Its seconds are for the `suites` alone."""

    @model_validator(mode="after")
    def _is_adopted(self) -> Self:
        if self.exercises or self.written:
            raise ValueError("the points of an adopted assignment are in its notebooks; see `suites`")
        for name in self.questions.keys() - set(self.suites.values()):
            raise ValueError(f"{name!r} is in `questions`, but not in `suites`")
        return self


class Nbgrader(_Data):
    """What `lingrade adopt` took from nbgrader_config.py. Paths start at the course."""

    source: str = "source"
    """The folder that the manual calls source/."""
    release: str = "release"
    """Likewise."""
    submitted: str = "submitted"
    """Likewise."""
    autograded: str = "autograded"
    """Likewise."""
    feedback: str = "feedback"
    """Likewise."""
    gradebook: str = "gradebook.db"
    """The SQLite file."""
    course_id: str = "default_course"
    """The course's name in that file."""
    header: str = ""
    """A notebook whose cells go above those of each adopted notebook."""
    footer: str = ""
    """One whose cells go below."""
    code_stub: str = "# YOUR CODE HERE\nraise NotImplementedError()"
    """What takes the place of a solution in code."""
    text_stub: str = "YOUR ANSWER HERE"
    """And of one in prose."""
    solution_marks: tuple[str, str] = ("BEGIN SOLUTION", "END SOLUTION")
    """What stands in the lines around a solution."""
    hidden_marks: tuple[str, str] = ("BEGIN HIDDEN TESTS", "END HIDDEN TESTS")
    """And around hidden tests."""
    scheme_marks: tuple[str, str] = ("BEGIN MARK SCHEME", "END MARK SCHEME")
    """And around a mark scheme."""
    autotest: dict[str, str] = {}
    """The settings of nbgrader's `InstantiateTests` that are text."""
    timeout: _Positive = 30
    """The seconds that one cell may compute or sleep."""
    ignore: tuple[str, ...] = (".ipynb_checkpoints", "*.pyc", "__pycache__", "feedback")
    """Patterns of names in source/ that are no part of an assignment."""
    students_files: dict[str, tuple[str, ...]] = {}
    """By assignment, the files of which the student's version counts: nbgrader's `exclude_overwriting`."""


class Config(_Data):
    """The whole course."""

    title: str
    """The course's name."""
    assignments: Annotated[dict[str, Assignment], Field(min_length=1)]
    """An `Assignment`, an `Exam` or an `Adopted` one by name, which is also that of its folders."""
    sandbox: Literal["auto", "strict", "portable"] = "auto"
    """Where code cannot be confined, `"auto"` refuses to grade, and `"strict"` does so on Gradescope too. `"portable"`
    confines nothing."""
    preload: tuple[str, ...] = ()
    """Modules to import once, for all the notebooks that need more than NumPy and the standard library."""
    credit: Credit | None = None
    """A `Credit`. Without it, an answer earns only what its tests give."""
    nbgrader: Nbgrader = Nbgrader()
    """An `Nbgrader`."""
    python: str | None = None
    """The environment in which adopted notebooks run: its folder, or its `python`. Without it, lingrade's own."""

    student_check: CheckLevel = "form"
    """How much the check in a handout's last cell tells: `"off"`, `"form"`, `"verdicts"`, `"examples"` or `"hints"`."""
    hand_in: str = "Run the check in the last cell, save, and hand in this `.ipynb` file."
    """How to hand in, as Markdown for each handout's first screen."""
    feedback: FeedbackLevel = "full"
    """How much students see: `"withheld"`, `"score"`, `"hints"` or `"full"`."""
    timezone: Annotated[str, AfterValidator(known_zone)] | None = None
    """An IANA name, such as `"Europe/Oslo"`, for every time that names no offset. Any date needs it."""
    late: LatePolicy = LatePolicy()
    """A `LatePolicy`. By default, lateness costs nothing."""
    categories: dict[str, Category] = {"homework": Category(), "exams": Category()}
    """A `Category` by name."""

    @model_validator(mode="after")
    def _policy_is_consistent(self) -> Self:
        for name, assignment in self.assignments.items():
            if not re.fullmatch(ADOPTED_NAME if isinstance(assignment, Adopted) else _NAME, name):
                raise ValueError(f"{name!r} cannot name an assignment. Use letters, digits, - and _")
            if assignment.category not in self.categories:
                raise ValueError(f"{name} is in the category {assignment.category!r}, which `categories` lacks")
            for student, time in assignment.extensions.items():
                self._check_times(name, assignment.due, time, f"the extension of {student!r} ends before the due date")
            self._check_times(name, assignment.due)
            for sitting in assignment.sittings:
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
