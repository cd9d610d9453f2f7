"""Whose work the figures are about."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from lingrade.records.results import Result
from lingrade.reports.grades.grade import Grade


@dataclass(frozen=True)
class Work:
    """A submission that the tests have scored. It counts once, however many students it is for."""

    grade: Grade
    result: Result
    students: list[str]


def by_submission(grades: Iterable[Grade]) -> list[list[Grade]]:
    """The grades of each submission's students, without the excused. The author comes first."""
    together = defaultdict(list)
    for grade in grades:
        if grade.status != "excused" and (grade.author or grade.overridden):
            together[grade.author or grade.student, bool(grade.author)].append(grade)
    return [sorted(members, key=lambda grade: grade.student != grade.author) for members in together.values()]


def students_of(works: Iterable[Work]) -> list[str]:
    return [student for work in works for student in work.students]


def scored_work(grades: Iterable[Grade]) -> list[Work]:
    return [
        Work(first, first.result, [grade.student for grade in (first, *others)])
        for first, *others in by_submission(grades)
        if first.result and first.parts and not first.is_other_paper
    ]
