"""How hard each exercise was, and whether it tells those who know the subject from those who do not."""

from dataclasses import dataclass
from statistics import correlation, mean

from lingrade.course import Assignment
from lingrade.reports.class_report.population import Work

FEWEST = 10  # below this, a correlation is noise
_VERDICTS = ((0.4, "separates well"), (0.2, "separates somewhat"), (-0.2, "hardly separates"), (-1, "reversed"))


@dataclass(frozen=True)
class Item:
    name: str
    written: bool
    verdict: str = ""  # the discrimination in words, or why there is none
    share: float | None = None  # the mean share of its points
    discrimination: float | None = None
    full: int = 0
    blank: int = 0
    unmarked: int = 0
    void_reason: str = ""


def items(assignment: Assignment, works: list[Work]) -> list[Item]:
    return [_item(assignment, name, works) for name, points in assignment.points.items() if points] if works else []


def _item(assignment: Assignment, name: str, works: list[Work]) -> Item:
    written, parts = name in assignment.written, [work.grade.parts[name] for work in works]
    if all(part.source == "void" for part in parts):  # one question of an exam's pool may be void alone
        return Item(name, written, void_reason=parts[0].void_reason)
    scores = [part.score for part in parts if part.score is not None]
    unmarked = len(parts) - len(scores)
    # Blank answers have their zero before any other is marked, so a mean so far would be too low.
    if not scores or (written and unmarked):
        return Item(name, written, unmarked=unmarked)

    rest = [other for other in assignment.exercises if other != name]
    pairs = [(work.grade.parts[name].score, work.grade.total(rest)) for work in works]
    discrimination, verdict = _discrimination(
        [(own, others) for own, others in pairs if own is not None and others is not None]
    )
    blank = sum(
        not work.result.written[name] if written else work.result.exercises[name].status == "not_attempted"
        for work in works
    )
    points = parts[0].points
    full = sum(score >= points for score in scores)
    return Item(name, written, verdict, mean(scores) / points, discrimination, full, blank, unmarked)


def _discrimination(pairs: list[tuple[float, float]]) -> tuple[float | None, str]:
    if len(pairs) < FEWEST:
        return None, "too few"
    own, others = zip(*pairs, strict=True)
    if len(set(own)) == 1 or len(set(others)) == 1:
        return None, "no spread"
    shown = round(correlation(own, others), 2) + 0.0  # never -0.0
    return shown, next(words for lowest, words in _VERDICTS if shown >= lowest)
