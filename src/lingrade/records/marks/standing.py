"""What the marks of one answer come to. The marking page has the same rule, in reports/marking/page/standing.js."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

from lingrade.course import Assignment
from lingrade.records.marks.entries import ItemVersion, Mark, Marks, latest, marked_for
from lingrade.records.marks.rubric import Rubric, read_rubrics
from lingrade.records.results import Result

MarkDoubt = Literal["changed-answer", "two-marks", "rubric-item", "impossible-mark"]


@dataclass(frozen=True)
class Standing:
    marks: tuple[Mark, ...] = ()  # that it is made of
    latest_ids: tuple[str, ...] = ()  # what a new mark has to replace
    score: float | None = None  # without extra credit
    extra_credit: float = 0
    items: tuple[ItemVersion, ...] = ()
    comment: str = ""
    lines: dict[int, str] = field(default_factory=dict)
    doubt: MarkDoubt | None = None  # then a person has to look, and the rest counts for nothing


def standing_of(
    log: Sequence[Mark], result: Result, part: str, points: float, rubrics: Mapping[str, Rubric]
) -> Standing:
    """`log` has the submission's marks for all its parts."""
    last = latest([mark for mark in log if mark.part == part])
    if not last:
        return Standing()
    rubric, now = rubrics.get(result.question(part), {}), marked_for(result, part, points)
    current = [mark for mark in last if mark.given_for.holds(now)]
    marks = [mark for mark in current or last if not mark.is_empty]
    scoring = [mark for mark in marks if mark.has_score or mark.extra_credit]
    lines = sorted({line for mark in marks for line in mark.lines})
    standing = Standing(
        tuple(marks),
        tuple(mark.id for mark in last),
        comment=_joined(mark.comment for mark in marks),
        lines={line: _joined(mark.lines.get(line, "") for mark in marks) for line in lines},
        doubt="changed-answer" if marks and not current else _doubt(scoring, rubric, points),
    )
    if not scoring or len(_outcomes(scoring, rubric, points)) > 1:
        return standing
    fullest = max(scoring, key=lambda mark: len(mark.items))
    score, items = score_of(fullest, rubric, points), items_of(fullest, rubric)
    return replace(standing, score=score, extra_credit=fullest.extra_credit, items=items)


def items_of(mark: Mark, rubric: Rubric) -> tuple[ItemVersion, ...]:
    return tuple(item.now for name, item in rubric.items() if name in mark.items and not item.now.removed)


def score_of(mark: Mark, rubric: Rubric, points: float) -> float | None:
    if not mark.items:
        return mark.points
    total = (mark.points or 0) + sum(item.points for item in items_of(mark, rubric))
    return round(min(max(total, 0), points), 2)


def _outcomes(marks: list[Mark], rubric: Rubric, points: float) -> set[tuple[float | None, float]]:
    return {(score_of(mark, rubric, points), mark.extra_credit) for mark in marks}


def _doubt(marks: list[Mark], rubric: Rubric, points: float) -> MarkDoubt | None:
    if not all(name in rubric and rubric[name].is_clear_for(mark) for mark in marks for name in mark.items):
        return "rubric-item"
    if len(_outcomes(marks, rubric, points)) > 1:
        return "two-marks"
    checked = [mark for mark in marks if mark.time]  # what format 1 accepted, stands
    if not all(0 <= (each or 0) <= points for outcome in _outcomes(checked, rubric, points) for each in outcome):
        return "impossible-mark"
    return None


def _joined(comments: Iterable[str]) -> str:
    return "\n\n".join(dict.fromkeys(filter(None, comments)))


def outdated_marks(assignment: Assignment, results: Iterable[Result]) -> list[str]:
    """Whose, and for which part."""
    rubrics, marked = read_rubrics(assignment), set(Marks.students_with_one(assignment))
    logs = [(each, Marks.read(assignment, each.student).entries) for each in results if each.student in marked]
    return [
        f"{result.student} ({part})"
        for result, log in logs
        for part, points in assignment.points.items()
        if result.status == "graded" and standing_of(log, result, part, points, rubrics).doubt == "changed-answer"
    ]
