"""Every grading of a student's work, and every version of a suite that graded."""

from collections.abc import Container
from datetime import UTC, datetime
from pathlib import Path

from pydantic import BaseModel

from lingrade import __version__
from lingrade.course import Course
from lingrade.records import store
from lingrade.records.results import Basis, Result


class Grading(BaseModel):
    time: datetime | None = None  # None for one from before histories were kept
    file: str = ""
    sha256: str = ""
    version: str = ""  # of lingrade
    basis: Basis
    status: str
    points: dict[str, float]  # of each exercise and question, at the time
    scores: dict[str, float]  # from the tests
    kept: dict[str, float] = {}  # higher scores from an earlier grading of this file, which stand instead

    @property
    def standing(self) -> dict[str, float]:
        return self.scores | self.kept


class History(store.Stored):
    gradings: list[Grading] = []

    def scored(self, files: Container[str] | None = None) -> list[Grading]:
        """The gradings that gave scores; of the files with these hashes, if named."""
        return [each for each in self.gradings if each.status == "graded" and (files is None or each.sha256 in files)]

    @property
    def began_in_format_1(self) -> bool:
        return bool(self.gradings) and self.gradings[0].basis.is_format_1


class Versions(store.Stored):
    parts: dict[str, dict[str, str]] = {}  # `course_parts`, by `course_digest`

    def changed(self, old: str, new: str) -> list[str]:
        if old not in self.parts or new not in self.parts:
            return []
        return sorted({what for what, _ in self.parts[old].items() ^ self.parts[new].items()})


def grading_of(result: Result, points: dict[str, float], file: str, sha256: str) -> Grading:
    return Grading(
        time=datetime.now(UTC),
        file=file,
        sha256=sha256,
        version=__version__,
        basis=result.basis,
        status=result.status,
        points=points | {name: exercise.max_score for name, exercise in result.exercises.items()},
        scores={name: exercise.score for name, exercise in result.exercises.items()},
    )


def read_history(course: Course, name: str, student: str) -> History:
    return store.load(_history_path(course, name, student), History)


def save_history(course: Course, name: str, student: str, history: History) -> None:
    store.save(_history_path(course, name, student), history)


def read_versions(course: Course, name: str) -> Versions:
    return store.load(course.state / "suites" / f"{name}.json", Versions)


def remember_version(course: Course, name: str, digest: str, parts: dict[str, str]) -> None:
    known = read_versions(course, name).parts
    if digest not in known:
        store.save(course.state / "suites" / f"{name}.json", Versions(parts={**known, digest: parts}))


def _history_path(course: Course, name: str, student: str) -> Path:
    return course.state / "history" / student / f"{name}.json"
