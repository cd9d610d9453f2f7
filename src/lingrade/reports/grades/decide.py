"""Overriding and voiding, with the checks that keep a slip of the keyboard from becoming a grade."""

import math

from lingrade.common.text import count
from lingrade.course import CONFIG_FILE, Assignment
from lingrade.errors import UserError
from lingrade.records.course import locked
from lingrade.records.decisions import DAYS_LATE, TOTAL, Override, Overrides, Void, Voids, add_override, add_void
from lingrade.records.freshness import GivenFor
from lingrade.reports.grades.grade import Grade
from lingrade.reports.grades.reader import GradeReader

_WORDS = {"total": TOTAL, "days-late": DAYS_LATE}


def override(
    assignment: Assignment, student: str, what: str, value: float | None, reason: str, extra_credit: bool
) -> tuple[Grade, Grade]:
    """The grade before and after. A value of None takes an override back."""
    points = assignment.points
    if what not in {*points, *_WORDS, *_WORDS.values()}:
        raise UserError(f"{assignment} has no {what!r}. Choose from: {', '.join([*points, *_WORDS])}.")
    what = what if what in points else _WORDS.get(what, what)
    with locked(assignment.course):
        reader = GradeReader(assignment)
        before = reader.grade(reader.known(student))
        if value is not None:
            _check_possible(assignment, before, what)
            check_value(what, value, points.get(what, reader.possible), extra_credit)
        elif what not in Overrides.read(assignment, student).standing():
            raise UserError(f"{student} has no override of {what} in {assignment}.")
        given_for = before.overridable.get(what, GivenFor())
        add_override(
            assignment, student, Override(what=what, value=value, reason=given_reason(reason), given_for=given_for)
        )
        return before, reader.grade(student)


def void(assignment: Assignment, decision: Void) -> None:
    points, questions = assignment.points, assignment.pool_questions
    choices = {"added": questions, "left out": points}.get(decision.how or "", points | questions)
    if not choices:
        raise UserError(f"{assignment} is not an exam. Void the exercise, or override its scores.")
    if decision.what not in choices:
        raise UserError(f"{decision.what!r} is not among what this can be done to: {', '.join(choices)}.")
    if decision.how == "added" and not 0 < decision.points <= questions[decision.what]:
        raise UserError(f"Add more than 0, and at most the {count(questions[decision.what], 'point')} of the question.")
    given_reason(decision.reason)
    with locked(assignment.course):
        standing = Voids.read(assignment).standing()
        if not decision.how and decision.what not in standing:
            raise UserError(f"{decision.what} is not void in {assignment}.")
        left_out = {what for what, each in (standing | {decision.what: decision}).items() if each.how == "left out"}
        if points.keys() <= left_out:
            raise UserError(f"That would leave {assignment} without points. Give it weight=0 in {CONFIG_FILE} instead.")
        add_void(assignment, decision)


def _check_possible(assignment: Assignment, grade: Grade, what: str) -> None:
    student = grade.student
    if grade.status == "excused":
        raise UserError(f"{student} is excused from {assignment} in {CONFIG_FILE}, so no score would count.")
    if what != TOTAL and grade.overridden:
        raise UserError(f"The total of {student} is overridden, so this would have no effect. Clear that first.")
    if what == DAYS_LATE and not grade.author:
        raise UserError(f"{student} has handed in nothing for {assignment}. An extension goes in {CONFIG_FILE}.")
    if what not in grade.overridable:
        remedies = {
            "not_graded": f"Run `lingrade grade {assignment.typed}`, or",
            "pending": f"See `lingrade settle {assignment.typed}`, or",
        }
        remedy = remedies.get(grade.status, "You can")
        raise UserError(f"{assignment} of {student} is {grade.status.replace('_', ' ')}. {remedy} override the total.")
    if what in Voids.read(assignment).standing():
        raise UserError(f"{what} is void for the whole class, so this would have no effect.")


def check_value(what: str, value: float, most: float, extra_credit: bool | None = None) -> None:
    """`extra_credit` is None where there is no such option."""
    if not math.isfinite(value) or value < 0:
        raise UserError(f"The value must be 0 or more, not {value:g}.")
    if what == DAYS_LATE and value != int(value):
        raise UserError(f"Days late are whole days, not {value:g}.")
    if what != DAYS_LATE and value > most and not extra_credit:
        remedy = "" if extra_credit is None else " If you mean it, add --extra-credit."
        raise UserError(f"{value:g} is more than the {count(most, 'point')} of {what}.{remedy}")


def given_reason(reason: str) -> str:
    if not reason.strip():
        raise UserError("Give a reason: it is what the next person sees in `lingrade history`.")
    return reason
