"""Who is falling behind, and why. Work that is pending or excused never counts against anyone."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from statistics import mean, median

from lingrade.config import Config
from lingrade.records.decisions import DAYS_LATE, TOTAL
from lingrade.reports.grades.grade import Grade
from lingrade.reports.grades.term import Standing, standing

LOW = 60  # percent
DECLINE = 20  # percentage points
_RECENT = 2  # one bad week is no decline
_OTHER_WORK = {"other-paper", "first-sitting"}  # reasons for which the scores so far may not be those that count


@dataclass(frozen=True)
class Term:
    """One student's term."""

    student: str
    grades: dict[str, Grade]
    standing: Standing
    at_best: float | None  # the term percentage, if all that is waiting earns full points
    reasons: dict[str, str]  # for each rule that holds, the facts


def terms_of(config: Config, by_student: Mapping[str, dict[str, Grade]]) -> list[Term]:
    """Each student's grades are in the order of the term."""
    percents = {student: _percents(config, grades) for student, grades in by_student.items()}
    names = {name for each in percents.values() for name in each}
    medians = {name: median(each[name] for each in percents.values() if name in each) for name in names}
    found = []
    for student, grades in by_student.items():
        now = standing(config, grades)
        at_best = standing(config, {name: _at_best(grade) for name, grade in grades.items()}).percent
        rules = {
            "missing": _missing(config, grades),
            "low": _low(at_best, now.pending),
            "declining": _decline(percents[student], medians),
        }
        found.append(Term(student, grades, now, at_best, {rule: why for rule, why in rules.items() if why}))
    return found


def falling_behind(everyone: list[Term]) -> list[Term]:
    """The students with a reason for concern: those with most reasons first, and then the lowest."""
    return sorted((each for each in everyone if each.reasons), key=lambda each: (-len(each.reasons), each.at_best or 0))


def _percents(config: Config, grades: dict[str, Grade]) -> dict[str, float]:
    return {
        name: 100 * grade.score / grade.possible
        for name, grade in grades.items()
        if grade.score is not None and config.assignments[name].weight
    }


def _at_best(grade: Grade) -> Grade:
    if not grade.needs:
        return grade
    if any(need.reason == "unknown-id" for need in grade.needs):  # that id may have other work, or an extension
        return replace(grade, status="graded", score=grade.possible)
    overrides = {need.part for need in grade.needs if need.reason == "changed-override"}  # they may be renewed
    is_open = TOTAL in overrides or any(need.reason in _OTHER_WORK for need in grade.needs)
    lost = sum(part.points - part.score for part in grade.parts.values() if part.score is not None and not is_open)
    penalty = 0 if overrides & {TOTAL, DAYS_LATE} else round(grade.possible * grade.lateness.charge.percent / 100, 2)
    return replace(grade, status="graded", score=max(grade.possible - lost - penalty, 0))


def _missing(config: Config, grades: dict[str, Grade]) -> str:
    overdue = [name for name, grade in grades.items() if grade.overdue and config.assignments[name].weight]
    return f"Missing {', '.join(overdue)}." if overdue else ""


def _low(at_best: float | None, pending: bool) -> str:
    if at_best is None or at_best >= LOW:
        return ""
    return f"Low: {'at best ' if pending else ''}{at_best:g}% for the term."


def _decline(percents: dict[str, float], medians: dict[str, float]) -> str:
    names = list(percents)
    earlier, recent = names[:-_RECENT], names[-_RECENT:]
    if not earlier:
        return ""
    before, class_before = (mean(each[name] for name in earlier) for each in (percents, medians))
    # An assignment that everyone found hard says nothing about this student.
    falls = [before - percents[name] - max(0, class_before - medians[name]) for name in recent]
    if round(min(falls), 6) < DECLINE:
        return ""
    return f"Declining: from {before:.0f}% to {' and '.join(f'{percents[name]:.0f}% in {name}' for name in recent)}."
