"""What lingrade has been told or shown of the course's LMS, and no download says."""

from pydantic import BaseModel

from lingrade.course import Assignment
from lingrade.records.store import Record


class Participants(BaseModel):
    """From an assignment's Moodle worksheet."""

    students: dict[str, str] = {}  # the number of each
    numbers: list[str] = []  # also of the rows that are nobody's


class LmsFacts(Record):
    PATH = ".lingrade/lms.json"

    canvas_deducts: bool | None = None  # it has a late policy, which holds for a whole course
    graded_individually: dict[str, bool] = {}  # by assignment: in Canvas, a member's grade stays their own
    participants: dict[str, Participants] = {}  # by assignment


def remember_canvas(assignment: Assignment, deducts: bool | None, individually: bool | None) -> None:
    """None leaves an earlier answer as it is."""
    known = LmsFacts.read(assignment.course)
    if deducts is not None:
        known.canvas_deducts = deducts
    if individually is not None:
        known.graded_individually[assignment.name] = individually
    known.save(assignment.course)
