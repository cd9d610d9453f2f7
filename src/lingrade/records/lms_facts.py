"""What lingrade has been told or shown of the course's LMS, and no download says."""

from pathlib import Path

from pydantic import BaseModel

from lingrade.course import Course
from lingrade.records import store


class Participants(BaseModel):
    """From an assignment's Moodle worksheet."""

    students: dict[str, str] = {}  # the number of each
    numbers: list[str] = []  # also of the rows that are nobody's


class Known(store.Stored):
    canvas_deducts: bool | None = None  # it has a late policy, which holds for a whole course
    graded_individually: dict[str, bool] = {}  # by assignment: in Canvas, a member's grade stays their own
    participants: dict[str, Participants] = {}  # by assignment


def read_known(course: Course) -> Known:
    return store.load(_path(course), Known)


def save_known(course: Course, known: Known) -> None:
    store.save(_path(course), known)


def remember_canvas(course: Course, name: str, deducts: bool | None, individually: bool | None) -> None:
    """None leaves an earlier answer as it is."""
    known = read_known(course)
    if deducts is not None:
        known.canvas_deducts = deducts
    if individually is not None:
        known.graded_individually[name] = individually
    save_known(course, known)


def _path(course: Course) -> Path:
    return course.state / "lms.json"
