"""Settling pending grades. Each decision is stored as an override, a mark or a choice, and shows in the history."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import get_args

from lingrade.common.text import count, some
from lingrade.course import Assignment
from lingrade.errors import UserError
from lingrade.records.decisions import (
    ACCEPTED,
    DAYS_LATE,
    TOTAL,
    WHICH_WORK,
    Decision,
    Override,
    Settled,
    add_override,
    login_name,
)
from lingrade.records.freshness import GivenFor
from lingrade.records.gradebook.marks import show_marks
from lingrade.records.marks.entries import add_marks
from lingrade.records.marks.standing import MarkDoubt
from lingrade.reports.grades.counted import hashes_of
from lingrade.reports.grades.grade import Grade
from lingrade.reports.grades.needs import COMBINE, FOR_THE_CLASS, REASONS, Need, decisions_for
from lingrade.reports.grades.reader import GradeReader
from lingrade.reports.grades.renewing import renewed

_Step = Callable[[], object]
# These make a mark, where an override would lose the items and the comment.
_AS_MARKS = {("changed-answer", "keep"), ("two-marks", "higher"), ("two-marks", "lower"), ("rubric-item", "drop")}


def settle(
    assignment: Assignment,
    reason: str,
    decision: str,
    students: Sequence[str],
    part: str | None,
    note: str,
    by: str = "",
) -> list[tuple[Grade, Grade]]:
    """Each grade before and after. Without `students`, for everyone with that reason. Hold the lock."""
    if reason not in REASONS:
        raise UserError(f"There is no reason {reason!r}. `lingrade settle {assignment.typed}` lists those that wait.")
    choices, is_number = decisions_for(assignment, reason), bool(re.fullmatch(r"\d{1,6}(\.\d+)?", decision, re.ASCII))
    if decision == "N" or ("N" if is_number else decision) not in choices:
        listed = "; ".join(f"{word}, for {effect}" for word, effect in choices.items())
        raise UserError(f"Settle {reason} with: {listed or REASONS[reason].command}.")
    reader = GradeReader(assignment)
    grades = [reader.grade(reader.known(student)) for student in dict.fromkeys(students) or reader.students]
    partners = {partner for grade in grades for partner in grade.partners} - {grade.student for grade in grades}
    grades += map(reader.grade, sorted(partners))  # it is the same upload
    cases = [(g, need) for g in grades for need in g.needs if need.reason == reason and part in (None, need.part)]
    waiting = {grade.student: grade for grade, _ in cases}
    if not cases or not waiting.keys() >= set(students):
        others = some(student for student in students if student not in waiting) or "anyone"
        raise UserError(f"Nothing of {others} waits for {reason} in {part or assignment}. Nothing was changed.")
    parts = sorted({need.part for _, need in cases})
    if is_number and len(parts) > 1:
        raise UserError(f"That would give {decision} for each of {some(parts)}. Name one with --part.")
    if is_number and reason == "which-work" and len({grade.author for grade, _ in cases}) > 1:
        raise UserError("Each student's versions have their own numbers. Name one student.")
    settler = _Settler(assignment, reader, decision, note or f"{REASONS[reason].title}: {decision}", by or login_name())
    if reason in FOR_THE_CLASS:
        cases = cases[:1]
    elif reason == "which-work" or (reason, decision) in _AS_MARKS:  # once for a group
        cases = list({(grade.author, need.part): (grade, need) for grade, need in cases}.values())
    # All are worked out before any is taken, so that a refusal changes nothing.
    for step in [step for grade, need in cases for step in settler.steps(grade, need)]:
        step()
    if (reason, decision) in _AS_MARKS:
        show_marks(assignment, {grade.author for grade in waiting.values()})
    after = GradeReader(assignment)
    return [(grade, after.grade(student)) for student, grade in waiting.items()]


@dataclass
class _Settler:
    assignment: Assignment
    reader: GradeReader
    decision: str
    note: str
    by: str

    def steps(self, grade: Grade, need: Need) -> Iterator[_Step]:
        if need.reason in FOR_THE_CLASS:
            yield self._for_the_class
        elif need.reason == "unknown-id":
            yield partial(self._telling_apart, self.reader.strangers_like(grade))
        elif need.reason == "which-work":
            yield from self._choosing(grade)
        elif need.reason in {"days-late", "free-days"}:
            yield from self._days(grade, [self.assignment] if need.reason == "days-late" else self.reader.earlier)
        elif need.reason == "changed-override":
            old = self.reader.overrides(grade.student, self.assignment)[need.part].value
            yield self._override(grade, need.part, old if self.decision == "keep" else None)
        elif (need.reason, self.decision) in _AS_MARKS:
            yield partial(add_marks, self.assignment, grade.author, renewed(grade, need.part, self.decision, self.by))
        elif need.part:
            yield self._override(grade, need.part, self._score(grade, need.part))
        elif self.decision != "accept":
            yield self._override(grade, TOTAL, float(self.decision))
        elif need.reason == "exam-time":
            yield self._override(grade, DAYS_LATE, 0)
        else:
            yield self._adding(self.assignment, grade.student, ACCEPTED[need.reason], 1, grade.overridable[DAYS_LATE])

    def _score(self, grade: Grade, part: str) -> float:
        points, scored = grade.parts[part].points, [each for each in grade.parts.values() if each.score is not None]
        match self.decision:
            case "full":
                return points
            case "tests":
                return grade.result.exercises[part].score if grade.result and part in grade.result.exercises else 0
            case "average":
                unmarked = [n.part for n in grade.needs if n.reason in {"unmarked", *get_args(MarkDoubt)}]
                possible = sum(each.points for each in scored)
                if unmarked or not possible:
                    raise UserError(f"{grade.student} has no average yet. Mark their other answers first.")
                return round(points * min(sum(each.score or 0 for each in scored) / possible, 1), 2)
        return float(self.decision)

    def _days(self, grade: Grade, assignments: list[Assignment]) -> Iterator[_Step]:
        for assignment in assignments:
            late = self.reader.lateness_of(grade.student, assignment)
            work = self.reader.class_work[assignment.name].of(grade.student)
            if late.days_in_doubt and work:
                ends = {"fewest": late.days, "most": late.days + late.days_in_doubt}
                days = ends[self.decision] if self.decision in ends else self._whole_number()
                yield self._adding(assignment, grade.student, DAYS_LATE, days, GivenFor.file(work.sha256))

    def _choosing(self, grade: Grade) -> Iterator[_Step]:
        class_work = self.reader.class_work[self.assignment.name]
        work = class_work.of(grade.student)
        rivals = work.versions if work else ()
        if self.decision == COMBINE:
            if len({each.student for each in rivals}) != 1:
                raise UserError(f"The versions of {grade.student}'s group are by several members. Choose one.")
            yield partial(class_work.filed[rivals[0].student].combine, [each.attempt for each in rivals])
            return
        number = len(rivals) if self.decision == "last" else self._whole_number()
        if not 1 <= number <= len(rivals):
            raise UserError(f"{grade.student} has {count(len(rivals), 'version')}, so there is no version {number}.")
        chosen = rivals[number - 1]
        given_for = GivenFor(sha256=chosen.version.sha256, answer=hashes_of(rivals))
        yield partial(class_work.filed[chosen.student].choose, chosen.attempt.number, chosen.version.file)
        yield self._adding(self.assignment, chosen.student, WHICH_WORK, chosen.attempt.number, given_for)

    def _for_the_class(self) -> None:
        settled, decision = Settled.read(self.assignment), Decision(what=self.decision, reason=self.note, by=self.by)
        if self.decision == "closed":
            settled.closed = decision
        else:
            settled.ignored |= dict.fromkeys(self.reader.absences.unmatched, decision)
        settled.save(self.assignment)

    def _telling_apart(self, strangers: list[str]) -> None:
        settled = Settled.read(self.assignment)
        settled.other_people |= dict.fromkeys(strangers, Decision(what=self.decision, reason=self.note, by=self.by))
        settled.save(self.assignment)

    def _override(self, grade: Grade, what: str, value: float | None) -> _Step:
        given_for = grade.overridable[what]
        if value is not None and given_for.points is not None and value > given_for.points:
            raise UserError(
                f"{value:g} for {grade.student} is more than the {count(given_for.points, 'point')} of {what}. "
                "If you mean it, use `lingrade override` with --extra-credit."
            )
        return self._adding(self.assignment, grade.student, what, value, given_for)

    def _adding(
        self, assignment: Assignment, student: str, what: str, value: float | None, given_for: GivenFor
    ) -> _Step:
        override = Override(what=what, value=value, reason=self.note, by=self.by, given_for=given_for)
        return partial(add_override, assignment, student, override)

    def _whole_number(self) -> int:
        if not self.decision.isdecimal():
            raise UserError(f"Give a whole number, not {self.decision}.")
        return int(self.decision)
