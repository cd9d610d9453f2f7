"""What the marks of one answer come to. The marking page has the same rule, in reports/marking/page/standing.js."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

from lingrade.course import Assignment
from lingrade.records.marks.entries import ItemVersion, Mark, Marks, latest
from lingrade.records.marks.rubric import Rubric, read_rubrics
from lingrade.records.results import Result

MarkDoubt = Literal["changed-answer", "two-marks", "rubric-item", "impossible-mark"]


@dataclass(frozen=True)
class Scale:
    """What turns one answer's marks into scores."""

    rubric: Rubric
    points: float
    tests: float  # the answer's score without a mark

    def items_of(self, mark: Mark) -> tuple[ItemVersion, ...]:
        return tuple(item.now for name, item in self.rubric.items() if name in mark.items and not item.now.removed)

    def sum_of(self, mark: Mark) -> float:
        start = {"zero": 0, "full": self.points, "tests": self.tests}[mark.start]
        return round(start + (mark.points or 0) + sum(item.points for item in self.items_of(mark)), 2)

    def score_of(self, mark: Mark) -> float | None:
        return min(max(self.sum_of(mark), 0), self.points) if mark.items else mark.points

    def is_clear(self, mark: Mark) -> bool:
        """Not if an item is unclear; nor if the rubric has turned from adding to deducting since, or back."""
        if not all(name in self.rubric and self.rubric[name].is_clear_for(mark) for name in mark.items):
            return False
        if mark.start == "tests" or mark.points is not None:
            return True
        sign = -1 if mark.start == "full" else 1
        goes_its_way = any(sign * item.now.points > 0 for item in self.rubric.values() if not item.now.removed)
        return goes_its_way or not any(item.points for item in self.items_of(mark))

    def outcomes(self, marks: Iterable[Mark]) -> set[tuple[float | None, float]]:
        return {(self.score_of(mark), mark.extra_credit) for mark in marks}


@dataclass(frozen=True)
class Standing:
    scale: Scale
    marks: tuple[Mark, ...] = ()  # that it is made of
    latest_ids: tuple[str, ...] = ()  # what a new mark has to replace
    score: float | None = None  # without extra credit
    extra_credit: float = 0
    items: tuple[ItemVersion, ...] = ()
    comment: str = ""
    lines: dict[int, str] = field(default_factory=dict)
    doubt: MarkDoubt | None = None  # then a person has to look, and the rest counts for nothing


def scale_of(result: Result, part: str, points: float, rubrics: Mapping[str, Rubric], kept: float = 0) -> Scale:
    """`kept` is a score from before a regrade, which stands where it is higher than the tests'."""
    tests = result.exercises[part].score if part in result.exercises else 0
    return Scale(rubrics.get(result.question(part), {}), points, max(tests, kept))


def standing_of(log: Sequence[Mark], result: Result, part: str, scale: Scale) -> Standing:
    """`log` has the submission's marks for all its parts."""
    last = latest([mark for mark in log if mark.part == part])
    if not last:
        return Standing(scale)
    current = [mark for mark in last if mark.is_for(result, scale.points)]
    marks = [mark for mark in current or last if not mark.is_empty]
    scoring = [mark for mark in marks if mark.has_score or mark.extra_credit]
    lines = sorted({line for mark in marks for line in mark.lines})
    standing = Standing(
        scale,
        tuple(marks),
        tuple(mark.id for mark in last),
        comment=_joined(mark.comment for mark in marks),
        lines={line: _joined(mark.lines.get(line, "") for mark in marks) for line in lines},
        doubt="changed-answer" if marks and not current else _doubt(scoring, scale),
    )
    if len(scale.outcomes(scoring)) != 1:
        return standing
    fullest = max(scoring, key=lambda mark: len(mark.items))
    score, items = scale.score_of(fullest), scale.items_of(fullest)
    return replace(standing, score=score, extra_credit=fullest.extra_credit, items=items)


def _doubt(marks: list[Mark], scale: Scale) -> MarkDoubt | None:
    if not all(map(scale.is_clear, marks)):
        return "rubric-item"
    if len(scale.outcomes(marks)) > 1:
        return "two-marks"
    checked = scale.outcomes(mark for mark in marks if mark.time)  # what format 1 accepted, stands
    if not all(0 <= (each or 0) <= scale.points for outcome in checked for each in outcome):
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
        if result.status == "graded"
        and standing_of(log, result, part, scale_of(result, part, points, rubrics)).doubt == "changed-answer"
    ]
