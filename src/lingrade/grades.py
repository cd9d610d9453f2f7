"""Each student's grade as it stands: the stored result, if it still holds, with people's marks applied."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Literal

from lingrade.course import Course
from lingrade.fingerprint import course_digest
from lingrade.gradebook import Mark, read_marks
from lingrade.intake import read_submission, submission_folders
from lingrade.result import Result, load_result


@dataclass(frozen=True)
class Grade:
    student: str
    status: Literal["graded", "unreadable", "not_graded"]
    result: Result | None = None  # None where there is none, or it is out of date
    scores: dict[str, float | None] = field(default_factory=dict)  # None while a mark is pending

    def total(self, parts: Iterable[str]) -> float | None:
        scores = [self.scores[part] for part in parts]
        return None if None in scores else round(sum(filter(None, scores)), 2)


def read_grades(course: Course, name: str) -> dict[str, Grade]:
    """For everyone who handed something in. Hold the lock."""
    folders = submission_folders(course, name)
    if not folders:
        return {}
    digest, marks = course_digest(course, name), read_marks(course, name)
    grades = {}
    for student, folder in folders.items():
        result = load_result(course, name, student)
        # The engine's version is left out: upgrading lingrade must not take away a term's grades.
        if not result or (result.basis.submission, result.basis.course) != (
            read_submission(student, folder).digest,
            digest,
        ):
            grades[student] = Grade(student, "not_graded")
        else:
            grades[student] = Grade(student, result.status, result, _scores(result, marks[student]))
    return grades


def _scores(result: Result, marks: Mapping[str, Mark]) -> dict[str, float | None]:
    automatic: dict[str, float | None] = {name: exercise.score for name, exercise in result.exercises.items()}
    automatic |= {question: None if answer else 0 for question, answer in result.written.items()}
    scores = {}
    for part, score in automatic.items():
        mark = marks.get(part, Mark())
        if mark.score is not None:
            score = mark.score
        scores[part] = None if score is None or mark.outdated else round(score + mark.extra_credit, 2)
    return scores
