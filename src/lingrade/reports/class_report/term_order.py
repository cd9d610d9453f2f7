"""The order in which a term's assignments took place."""

from collections.abc import Collection, Mapping
from statistics import median

from lingrade.course import Assignment, Course
from lingrade.reports.grades.grade import Grade


def in_order(course: Course, grades: Mapping[str, Collection[Grade]]) -> list[str]:
    """By date. An assignment of which no date is known follows the one that is listed before it."""
    times, last = {}, 0.0
    for name in grades:
        times[name] = last = _time(course.assignment(name), grades[name]) or last
    return sorted(times, key=times.__getitem__)


def _time(assignment: Assignment, grades: Collection[Grade]) -> float | None:
    if assignment.date:
        return assignment.date.timestamp()
    handed_in = [grade.lateness.time.timestamp() for grade in grades if grade.lateness.time]
    return median(handed_in) if handed_in else None
