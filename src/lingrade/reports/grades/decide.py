"""Overriding and voiding, with the checks that keep a slip of the keyboard from becoming a grade."""

import math

from lingrade.common.text import count
from lingrade.config import Exam
from lingrade.course import CONFIG_FILE, Course
from lingrade.errors import UserError
from lingrade.records.decisions import (
    DAYS_LATE,
    TOTAL,
    Occasion,
    Override,
    Void,
    add_override,
    add_void,
    read_overrides,
    read_voids,
)
from lingrade.reports.grades.grade import Grade
from lingrade.reports.grades.reader import GradeReader

_WORDS = {"total": TOTAL, "days-late": DAYS_LATE}


def override(
    course: Course, name: str, student: str, what: str, value: float | None, reason: str, extra_credit: bool
) -> tuple[Grade, Grade]:
    """The grade before and after. A value of None takes an override back."""
    points = course.assignment(name).points
    if what not in {*points, *_WORDS, *_WORDS.values()}:
        raise UserError(f"{name} has no {what!r}. Choose from: {', '.join([*points, *_WORDS])}.")
    what = what if what in points else _WORDS.get(what, what)
    with course.locked():
        reader = GradeReader(course, name)
        before = reader.grade(reader.known(student))
        if value is not None:
            _check_possible(course, name, before, what)
            _check_value(what, value, points.get(what, reader.possible), extra_credit)
        elif what not in read_overrides(course, name, student).standing():
            raise UserError(f"{student} has no override of {what} in {name}.")
        occasion = before.occasions.get(what, Occasion())
        add_override(course, name, student, Override(what=what, value=value, reason=_given(reason), occasion=occasion))
        return before, reader.grade(student)


def void(course: Course, name: str, decision: Void) -> None:
    assignment = course.assignment(name)
    points, slots = assignment.points, assignment.slots.values() if isinstance(assignment, Exam) else ()
    questions = {question: slot.points for slot in slots for question in slot.pool}
    choices = questions if decision.how == "added" else points if decision.how == "left out" else points | questions
    if not choices:
        raise UserError(f"{name} is not an exam. Void the exercise, or override its scores.")
    if decision.what not in choices:
        raise UserError(f"{decision.what!r} is not among what this can be done to: {', '.join(choices)}.")
    if decision.how == "added" and not 0 < decision.points <= questions[decision.what]:
        raise UserError(f"Add more than 0, and at most the {count(questions[decision.what], 'point')} of the question.")
    _given(decision.reason)
    with course.locked():
        standing = read_voids(course, name).standing()
        if not decision.how and decision.what not in standing:
            raise UserError(f"{decision.what} is not void in {name}.")
        if points.keys() <= {
            what for what, each in {**standing, decision.what: decision}.items() if each.how == "left out"
        }:
            raise UserError(f"That would leave {name} without points. Give it weight=0 in {CONFIG_FILE} instead.")
        add_void(course, name, decision)


def _check_possible(course: Course, name: str, grade: Grade, what: str) -> None:
    student = grade.student
    if grade.status == "excused":
        raise UserError(f"{student} is excused from {name} in {CONFIG_FILE}, so no score would count.")
    if what != TOTAL and grade.overridden:
        raise UserError(f"The total of {student} is overridden, so this would have no effect. Clear that first.")
    if what == DAYS_LATE and not grade.author:
        raise UserError(f"{student} has handed in nothing for {name}. An extension goes in {CONFIG_FILE}.")
    if what not in grade.occasions:
        remedies = {"not_graded": f"Run `lingrade grade {name}`, or", "pending": f"See `lingrade settle {name}`, or"}
        remedy = remedies.get(grade.status, "You can")
        raise UserError(f"{name} of {student} is {grade.status.replace('_', ' ')}. {remedy} override the total.")
    if what in read_voids(course, name).standing():
        raise UserError(f"{what} is void for the whole class, so this would have no effect.")


def _check_value(what: str, value: float, most: float, extra_credit: bool) -> None:
    if not math.isfinite(value) or value < 0:
        raise UserError(f"The value must be 0 or more, not {value:g}.")
    if what == DAYS_LATE and value != int(value):
        raise UserError(f"Days late are whole days, not {value:g}.")
    if what != DAYS_LATE and value > most and not extra_credit:
        raise UserError(
            f"{value:g} is more than the {count(most, 'point')} of {what}. If you mean it, add --extra-credit."
        )


def _given(reason: str) -> str:
    if not reason.strip():
        raise UserError("Give a reason: it is what the next person sees in `lingrade history`.")
    return reason
