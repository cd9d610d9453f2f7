"""What a regrade did to students' scores, and why."""

from bisect import insort
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from lingrade.course import Assignment
from lingrade.records.decisions import TOTAL, Overrides, Voids
from lingrade.records.gradebook.marks import peek_at_marks
from lingrade.records.history import Grading, Regraded
from lingrade.records.marks.entries import Mark, latest
from lingrade.records.results import ExerciseResult


@dataclass(frozen=True)
class Change:
    student: str
    before: float  # for the code
    after: float | None  # None if there is no score any more
    reasons: list[str]
    new_file: bool


class Changes:
    """Collects them as one run of `grade` goes. Hold the lock."""

    def __init__(self, assignment: Assignment) -> None:
        self.listed: list[Change] = []  # in order of student
        self._assignment, self._voids = assignment, Voids.read(assignment).standing()

    def add(self, regraded: Regraded) -> None:
        new, after = regraded.new, None
        if new.status == "graded":
            marked = {mark.part for mark in latest(self._marks[new.student]) if mark.has_score}
            decided = {*marked, *self._voids, *Overrides.read(self._assignment, new.student).standing()}
            after, reasons = _sum(regraded.after), list(_reasons(regraded, marked, decided))
            if reasons and TOTAL in decided:
                reasons.append("Staff have set this student's total.")
        else:
            reasons = [f"{new.status.replace('_', ' ').capitalize()}: {new.notes[-1]}"]
        if reasons:
            change = Change(new.student, _sum(regraded.before), after, reasons, regraded.is_new_work)
            insort(self.listed, change, key=lambda each: each.student)

    @cached_property
    def _marks(self) -> dict[str, list[Mark]]:
        return peek_at_marks(self._assignment)


def _reasons(regraded: Regraded, marked: set[str], decided: set[str]) -> Iterator[str]:
    """`decided` are the parts that staff have marked, overridden or voided."""
    before, after, old, new = regraded.before, regraded.after, regraded.old, regraded.new
    for name in {**after.points, **before.points}:
        was, now = _shown(before, name), _shown(after, name)
        if was == now:
            if name in new.exercises and after.kept.get(name, 0) > before.kept.get(name, 0):
                yield f"{name}: keeps {now}, though the tests now give {after.scores[name]:g}."
        elif name in new.exercises:
            held = name in decided and before.sha256 == after.sha256
            why = _why(old.exercises.get(name) if old else None, new.exercises[name])
            why = "The earlier score is kept." if name in after.kept else why
            yield f"{name}: {was} -> {now}. {why}{' But staff have set this score.' if held else ''}"
        else:
            again = " Its mark must be given again." if name in marked and name in new.written else ""
            yield f"{name}: {was} -> {now}.{again}"


def _sum(grading: Grading) -> float:
    return round(sum(grading.standing.values()), 2)


def _shown(grading: Grading, name: str) -> str:
    if name not in grading.points:
        return "not in the assignment"
    return (
        f"{grading.standing[name]:g}/{grading.points[name]:g}"
        if name in grading.scores
        else f"-/{grading.points[name]:g}"
    )


def _why(old: ExerciseResult | None, new: ExerciseResult) -> str:
    failed = [check.title for check in new.checks if not check.passed]
    if old and old.checks and new.checks:
        failed_before = [check.title for check in old.checks if not check.passed]
        broken = [title for title in failed if title not in failed_before]
        if broken:
            return f"Now fails “{broken[0]}” {new.diagnosis or ''}".strip()
        mended = [title for title in failed_before if title not in failed]
        if mended:
            return f"No longer fails “{mended[0]}”"
        if old.credit != new.credit:
            was_nearer = old.credit and not new.credit
            return "It no longer earns credit for a slip." if was_nearer else "It earns credit for being nearly right."
        return "The same checks fail, but the points or the other checks changed." if failed else "The points changed."
    return new.diagnosis or new.message
