"""What the main process and its workers pass between them."""

from dataclasses import dataclass

from lingrade.course import Course
from lingrade.intake import Cell
from lingrade.result import Basis, Result

READY = "ready"


@dataclass(frozen=True)
class Setup:
    course: Course
    name: str
    secret: str
    handout: tuple[Cell, ...]


@dataclass(frozen=True)
class Job:
    student: str
    cells: tuple[Cell, ...]
    notes: tuple[str, ...]
    basis: Basis

    def not_graded(self, cause: object) -> Result:
        return Result(student=self.student, status="not_graded", notes=[str(cause)], basis=self.basis)

    def unreadable(self, cause: object) -> Result:
        return Result(student=self.student, status="unreadable", notes=[*self.notes, str(cause)], basis=self.basis)
