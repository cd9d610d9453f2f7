"""What grading found for one submission, and its place on disk."""

import json
from pathlib import Path
from typing import Literal

from pydantic import BaseModel

from lingrade.common.files import write_if_changed
from lingrade.course import Course
from lingrade.errors import UserError

FORMAT = 1

ExerciseStatus = Literal["passed", "wrong", "not_attempted", "error", "timeout", "forbidden"]
# Why the tests' score of an answer may not be what it deserves.
Doubt = Literal["machines-differ", "new-exercise", "unread-answer", "damaged-file", "answer-elsewhere"]


class CheckResult(BaseModel):
    """One test of a hidden suite."""

    title: str
    weight: float
    passed: bool
    message: str = ""
    hint: str = ""  # the message, without any value of the hidden input or of its answer


class Example(BaseModel):
    """A small input on which the function was seen to fail."""

    call: str  # Python, to paste into the notebook
    expected: str
    actual: str
    as_written: str = ""  # what pasting gives, where a wrong earlier exercise makes that differ from `actual`
    remark: str = ""
    one_of_many: bool = False  # other answers than `expected` are right too


class Sketch(BaseModel):
    """What the exercise's picture is drawn from."""

    input: int
    answer: str  # encoded


class ExerciseResult(BaseModel):
    score: float
    max_score: float
    status: ExerciseStatus
    message: str
    diagnosis: str | None = None
    checks: list[CheckResult] = []
    judged_with: list[str] = []  # earlier exercises that a right version stood in for
    code: str = ""
    first_line: int = 1  # of the code, within its cell
    failing_line: int | None = None  # likewise
    example: Example | None = None
    sketch: Sketch | None = None
    behaviour: str = ""  # a digest that answers share if they go wrong in the same way
    read_as: str = ""  # an exam's numbers or letters
    unsure: bool = False  # a person decides, for the reason in `doubt`; the message has the details
    doubt: Doubt | None = None
    notes: list[str] = []  # those of the result's that came of judging this exercise
    basis: str = ""  # a digest of its own part of the suite


class PaperUsed(BaseModel):
    """Which of the student's recorded papers an exam was graded against."""

    number: int
    sitting: int
    questions: dict[str, str]  # by slot
    foreign: bool = False  # the file holds another paper's questions


class Basis(BaseModel):
    """Digests of what a result was worked out from. It stands for as long as they do."""

    submission: str = ""
    course: str = ""
    engine: str = ""
    companions: str = ""
    scoring: str = ""  # of as much of the course as can move this score

    @property
    def is_format_1(self) -> bool:
        """That had neither of the last two."""
        return not self.scoring


class Result(BaseModel):
    format: int = FORMAT
    student: str
    status: Literal["graded", "unreadable", "not_graded"]
    notes: list[str] = []
    flags: list[str] = []  # those of the notes that staff should look into
    exercises: dict[str, ExerciseResult] = {}
    written: dict[str, str] = {}  # the answer to each written question; empty where there is none
    written_doubts: dict[str, Doubt] = {}  # why an empty one of those is no zero
    other_code: list[str] = []  # the student's statements besides the exercises' `code`, for comparing submissions
    not_enforced: list[str] = []  # what the sandbox could not prevent on this system
    paper: PaperUsed | None = None
    basis: Basis = Basis()

    @property
    def score(self) -> float:
        return round(sum(exercise.score for exercise in self.exercises.values()), 2)


def save_result(course: Course, name: str, result: Result) -> None:
    write_if_changed(_path(course, name, result.student), result.model_dump_json(indent=1).encode())


def load_result(course: Course, name: str, student: str) -> Result | None:
    """None also for a damaged file: grading again restores it."""
    path = _path(course, name, student)
    try:
        stored = json.loads(path.read_bytes())
        if stored["format"] > FORMAT:
            raise UserError(f"{path} was written by a newer lingrade (format {stored['format']}). Upgrade.")
        return Result.model_validate(stored)
    except (FileNotFoundError, ValueError, KeyError, TypeError):
        return None


def _path(course: Course, name: str, student: str) -> Path:
    return course.state / "results" / student / f"{name}.json"
