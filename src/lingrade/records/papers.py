"""The papers that each student was dealt. Grading goes by this, never by today's pools or by what a file claims."""

from collections.abc import Callable, Iterable
from datetime import datetime
from functools import cache
from pathlib import Path

from lingrade.common.files import write_if_changed
from lingrade.course import Assignment, Exam
from lingrade.notebooks.exam.paper import Paper
from lingrade.records.store import Record

PAPER_FILES = ".lingrade/papers/*/{assignment}/*/*.ipynb"


class Papers(Record):
    """One student's. The last is their current one; the earlier ones may have been handed out too."""

    PATH = ".lingrade/papers/{student}/{assignment}/papers.json"

    papers: list[Paper] = []


class Proceedings(Record):
    """What has happened in one exam, besides the papers."""

    PATH = ".lingrade/exams/{assignment}.json"

    mended: int = 0  # counts changes to what was dealt, each of which outdates the results
    starts: dict[str, datetime] = {}  # by student; without a zone where it is the course's


def read_papers(assignment: Assignment, student: str) -> list[Paper]:
    return Papers.read(assignment, student).papers


def save_papers(exam: Exam, student: str, papers: list[Paper], newest: bytes | None) -> None:
    """`newest` is the notebook of the last one, if that is new. It is in place before the record names it."""
    if newest:
        write_if_changed(paper_file(exam, student, len(papers)), newest, durable=True)
    Papers(papers=papers).save(exam, student)


def paper_file(exam: Assignment, student: str, number: int) -> Path:
    """The notebook as it was built. Papers count from 1."""
    return Papers.path(exam, student).parent / str(number) / f"{exam}.ipynb"


def handouts_for(assignment: Assignment, student: str) -> list[Path]:
    """The released notebook; for an exam, the student's papers, in the order in which they were dealt."""
    papers = Papers.path(assignment, student).parent.glob(f"[1-9]*/{assignment}.ipynb")
    return sorted(papers, key=lambda path: path.parent.name.zfill(9)) or [assignment.notebook("release")]


def without_paper(exam: Exam, students: Iterable[str]) -> list[str]:
    """The students who have no paper for the sitting that they are down for."""
    return [
        student
        for student in students
        if [paper.sitting for paper in read_papers(exam, student)[-1:]] != [exam.sitting_number(student)]
    ]


def recorded_papers(exam: Exam) -> Callable[[Path], bool]:
    """A test for a file that is, byte for byte, a paper on record. Replacing such a file loses nothing."""

    @cache
    def papers() -> set[bytes]:
        return {path.read_bytes() for path in exam.course.root.glob(PAPER_FILES.format(assignment=exam))}

    return lambda path: path.suffix == ".ipynb" and path.read_bytes() in papers()
