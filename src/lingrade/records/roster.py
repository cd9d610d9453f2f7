"""Who is in the class, as stored."""

from collections.abc import Iterable
from typing import Literal

from pydantic import BaseModel

from lingrade.course import Course
from lingrade.records import store
from lingrade.records.gradebook.marks import read_students
from lingrade.records.submitted.folders import student_folders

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


class _Roster(store.Stored):
    students: list[Student] = []


def read_roster(course: Course) -> dict[str, Student]:
    """By id. Empty if no roster was given."""
    return {student.id: student for student in store.load(course.state / "roster.json", _Roster).students}


def save_roster(course: Course, students: Iterable[Student]) -> None:
    store.save(course.state / "roster.json", _Roster(students=sorted(students, key=lambda student: student.id)))


def everyone(course: Course) -> dict[str, Student]:
    """In order of id: the roster, and whoever else has a folder in submitted/ or a row in the gradebook."""
    students = {student: Student(id=student) for student in student_folders(course)}
    for student, (last_name, first_name, email) in read_students(course).items():
        students[student] = Student(id=student, last_name=last_name, first_name=first_name, email=email)
    return dict(sorted((students | read_roster(course)).items()))
