"""What a regrade did to students' scores, and why."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from lingrade.course import Assignment
from lingrade.records.decisions import TOTAL, Overrides, Voids
from lingrade.records.gradebook.marks import read_marks
from lingrade.records.history import Grading, Regraded
from lingrade.records.results import ExerciseResult


@dataclass(frozen=True)
class Change:
    student: str
    before: float  # for the code
    after: float | None  # None if there is no score any more
    reasons: list[str]
    new_file: bool


def changes_of(assignment: Assignment, regraded: Sequence[Regraded]) -> list[Change]:
    """In order of student. Hold the lock."""
    if not regraded:
        return []
    marks, voids, changes = read_marks(assignment), Voids.read(assignment).standing(), []
    for each in regraded:
        student = each.new.student
        marked = {part for part, mark in marks[student].items() if mark.score is not None}
        decided = {*marked, *voids, *Overrides.read(assignment, student).standing()}
        if each.new.status != "graded":
            cause = f"{each.new.status.replace('_', ' ').capitalize()}: {each.new.notes[-1]}"
            changes.append(Change(student, _sum(each.before), None, [cause], each.is_new_work))
            continue
        reasons = [*_reasons(each, marked, decided)]
        if reasons and TOTAL in decided:
            reasons.append("Staff have set this student's total.")
        if reasons:
            changes.append(Change(student, _sum(each.before), _sum(each.after), reasons, each.is_new_work))
    return sorted(changes, key=lambda change: change.student)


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
        return "The same checks fail, but the points or the other checks changed." if failed else "The points changed."
    return new.diagnosis or new.message
