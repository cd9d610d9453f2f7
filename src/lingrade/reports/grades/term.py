"""A student's standing over the term."""

from collections.abc import Mapping
from dataclasses import dataclass

from lingrade.config import Config
from lingrade.course import Assignment, Course
from lingrade.records.decisions import Overrides
from lingrade.records.submitted.folders import submission_folders
from lingrade.reports.grades.grade import Grade


@dataclass(frozen=True)
class Standing:
    percent: float | None  # None where nothing counts yet, or something that counts has no number
    pending: bool = False
    dropped: tuple[str, ...] = ()


def under_way(course: Course) -> list[Assignment]:
    """The assignments that anyone has a grade for, or is waiting for one."""
    return [each for each in course.assignments if submission_folders(each) or Overrides.students_with_one(each)]


def standing(config: Config, grades: Mapping[str, Grade]) -> Standing:
    """One student's term so far. Overdue work counts as zero; work that is excused or not yet due does not count."""
    weights = {name: config.assignments[name].weight for name in grades}
    counting = {
        name: grade
        for name, grade in grades.items()
        if weights[name] and grade.status != "excused" and (grade.status != "missing" or grade.overdue or grade.needs)
    }
    if any(grade.score is None and not grade.overdue for grade in counting.values()):
        return Standing(None, pending=True)
    shares = {name: (grade.score or 0) / grade.possible for name, grade in counting.items()}

    earned, weighed, dropped = 0.0, 0.0, []
    for title, category in config.categories.items():
        names = [name for name in shares if config.assignments[name].category == title]
        if not names:
            continue
        names.sort(key=lambda name: (shares[name], -weights[name]))
        drop = min(category.drop_lowest, len(names) - 1)
        dropped += names[:drop]
        kept = names[drop:]
        earned += category.weight * sum(shares[n] * weights[n] for n in kept) / sum(weights[n] for n in kept)
        weighed += category.weight
    return Standing(round(100 * earned / weighed, 2) if weighed else None, dropped=tuple(dropped))
