"""How each question was marked: how often each rubric item was given, and each marker's mean."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from statistics import mean

from lingrade.course import Assignment
from lingrade.records.marks.entries import ItemVersion
from lingrade.records.marks.rubric import read_rubrics
from lingrade.records.marks.standing import Standing
from lingrade.reports.class_report.population import Work


@dataclass(frozen=True)
class Marker:
    name: str
    marks: int
    mean: float


@dataclass(frozen=True)
class Marked:
    part: str
    question: str
    points: float
    marks: int
    items: list[tuple[ItemVersion, int]]  # with how many answers have it
    full_without_items: int
    markers: list[Marker]


def marked_questions(assignment: Assignment, works: list[Work]) -> list[Marked]:
    """Of the marks as they were given: before overrides and voids, and without extra credit."""
    rubrics, found = read_rubrics(assignment), []
    for part, points in assignment.points.items():
        by_question: dict[str, list[Standing]] = defaultdict(list)
        for work in works:
            standing = work.grade.marks[part]
            if standing.score is not None and not standing.doubt:
                by_question[work.result.question(part)].append(standing)
        for question, standings in sorted(by_question.items()):
            counts = Counter(item.item for standing in standings for item in standing.items)
            items = [(item.now, counts[name]) for name, item in rubrics[question].items() if not item.now.removed]
            full = sum(standing.score == points and not standing.items for standing in standings)
            found.append(Marked(part, question, points, len(standings), items, full, _markers(standings)))
    return found


def _markers(standings: list[Standing]) -> list[Marker]:
    scores = defaultdict(list)
    for standing in standings:
        for name in {mark.by for mark in standing.marks if mark.has_score}:
            scores[name].append(standing.score or 0)
    return [Marker(name, len(given), mean(given)) for name, given in sorted(scores.items())]
