"""The order in which a term's assignments took place."""

from collections.abc import Collection, Mapping
from statistics import median

from lingrade.config import Config, Exam
from lingrade.reports.grades.grade import Grade


def in_order(config: Config, grades: Mapping[str, Collection[Grade]]) -> list[str]:
    """By date. An assignment of which no date is known follows the one that is listed before it."""
    times, last = {}, 0.0
    for name in grades:
        times[name] = last = _time(config, name, grades[name]) or last
    return sorted(times, key=times.__getitem__)


def _time(config: Config, name: str, grades: Collection[Grade]) -> float | None:
    assignment = config.assignments[name]
    date = assignment.sitting.opens or assignment.sitting.closes if isinstance(assignment, Exam) else assignment.due
    if date:
        return config.local(date).timestamp()
    handed_in = [grade.lateness.time.timestamp() for grade in grades if grade.lateness.time]
    return median(handed_in) if handed_in else None
