"""Who is in the class, as stored."""

from collections.abc import Iterable
from typing import Literal

from pydantic import BaseModel

from lingrade.course import Course
from lingrade.records.store import Record

# "canvas" is Canvas's own user id; "number" is the institution's (SIS User ID, OrgDefinedId, ID number).
IdKind = Literal["canvas", "number", "username"]


class Student(BaseModel):
    id: str
    last_name: str = ""
    first_name: str = ""
    email: str = ""
    other_ids: dict[IdKind, str] = {}

    @property
    def name(self) -> str:
        return f"{self.first_name} {self.last_name}".strip()


class Roster(Record):
    PATH = ".lingrade/roster.json"

    students: list[Student] = []


def read_roster(course: Course) -> dict[str, Student]:
    """By id. Empty if no roster was given."""
    return {student.id: student for student in Roster.read(course).students}


def save_roster(course: Course, students: Iterable[Student]) -> None:
    Roster(students=sorted(students, key=lambda student: student.id)).save(course)
