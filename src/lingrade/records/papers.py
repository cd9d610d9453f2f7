"""The papers that each student was dealt. Grading goes by this, never by today's pools or by what a file claims."""

from datetime import datetime
from pathlib import Path

from lingrade.config import Exam
from lingrade.course import Course
from lingrade.notebooks.exam.paper import Paper
from lingrade.records import store


class Papers(store.Stored):
    """One student's. The last is their current one; the earlier ones may have been handed out too."""

    papers: list[Paper] = []


class Proceedings(store.Stored):
    """Of one exam."""

    mended: int = 0  # counts changes to what was dealt, each of which outdates the results
    starts: dict[str, datetime] = {}  # by student; without a zone where it is the course's


def sitting_number(exam: Exam, student: str) -> int:
    return 2 if student in exam.make_ups else 1


def read_papers(course: Course, name: str, student: str) -> list[Paper]:
    return store.load(_folder(course, name, student) / "papers.json", Papers).papers


def save_papers(course: Course, name: str, student: str, papers: list[Paper]) -> None:
    store.save(_folder(course, name, student) / "papers.json", Papers(papers=papers))


def paper_file(course: Course, name: str, student: str, number: int) -> Path:
    """The notebook as it was built. Papers count from 1."""
    return _folder(course, name, student) / str(number) / f"{name}.ipynb"


def students_with_papers(course: Course, name: str) -> list[str]:
    return sorted(path.parents[1].name for path in (course.state / "papers").glob(f"*/{name}/papers.json"))


def read_proceedings(course: Course, name: str) -> Proceedings:
    return store.load(course.state / "exams" / f"{name}.json", Proceedings)


def save_proceedings(course: Course, name: str, proceedings: Proceedings) -> None:
    store.save(course.state / "exams" / f"{name}.json", proceedings)


def _folder(course: Course, name: str, student: str) -> Path:
    return course.state / "papers" / student / name
