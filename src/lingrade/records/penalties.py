"""The late penalties that nbgrader had charged or waived in an adopted course. They stand in place of the policy's."""

from datetime import datetime

from lingrade.records.store import Record, Stored


class Penalty(Stored):
    points: float
    sha256: str  # of the work
    deadline: datetime | None  # the student's, at the time
    took_all_tests: bool = False  # as nbgrader's rule `zero` does. It spares the marks that are given afterwards
    tests: float = 0  # what they had earned


class Penalties(Record):
    PATH = ".lingrade/penalties/{assignment}.json"

    by_student: dict[str, Penalty] = {}
