"""The distribution of scores."""

from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass
from statistics import mean, median

from lingrade.course import Assignment
from lingrade.reports.class_report.population import by_submission
from lingrade.reports.grades.grade import Grade

_BINS = 10


@dataclass(frozen=True)
class Distribution:
    code_only: bool
    possible: float
    scores: list[float]
    left_out: int  # submissions that have no such score

    @property
    def median(self) -> float:
        return median(self.scores)

    @property
    def mean(self) -> float:
        return mean(self.scores)

    @property
    def bins(self) -> list[int]:
        """How many are in each tenth of the points, from the lowest. The last has no upper end."""
        # Rounded first, or 2.4 of 8 would fall short of 30%.
        tenths = (int(round(_BINS * score / self.possible, 6)) for score in self.scores)
        counts = Counter(max(0, min(tenth, _BINS - 1)) for tenth in tenths)
        return [counts[tenth] for tenth in range(_BINS)]


def distribution(assignment: Assignment, grades: Collection[Grade]) -> Distribution | None:
    """The final scores; or the code's while answers await marks, since those who left them blank finish first."""
    counted = [members[0] for members in by_submission(grades)]
    code_only = any(
        grade.status == "pending" and grade.parts and grade.total(assignment.written) is None
        for grade in counted
        if not grade.is_other_paper
    )
    if code_only:
        counted_parts = [grade for grade in counted if grade.parts and not grade.is_other_paper]
        possible = sum(counted_parts[0].parts[name].points for name in assignment.exercises)
        known = [grade.total(assignment.exercises) for grade in counted_parts]
    else:
        possible, known = counted[0].possible if counted else 0, [grade.score for grade in counted]
    scores = [score for score in known if score is not None]
    return Distribution(code_only, possible, scores, len(counted) - len(scores)) if scores and possible else None
