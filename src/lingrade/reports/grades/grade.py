"""One student's grade for one assignment."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Literal

from lingrade.records.freshness import GivenFor
from lingrade.records.marks.standing import Standing
from lingrade.records.results import Result
from lingrade.reports.grades.lateness import Lateness
from lingrade.reports.grades.needs import Need

Status = Literal["graded", "pending", "unreadable", "not_graded", "missing", "excused"]


@dataclass(frozen=True)
class Part:
    """An exercise or a written question."""

    score: float | None  # None while a person has yet to decide
    points: float
    source: Literal["tests", "kept", "blank", "unmarked", "mark", "override", "void", "outdated", "doubt"]
    comment: str = ""
    items: tuple[tuple[float, str], ...] = ()  # the points and the comment of each rubric item that it has
    lines: dict[int, str] = field(default_factory=dict)  # comments on lines of its code, from 1
    added: float = 0  # to everyone who was dealt this question of an exam
    void_reason: str = ""  # or that for adding
    before_void: "Part | None" = field(default=None, repr=False)


@dataclass(frozen=True)
class Grade:
    student: str
    status: Status
    possible: float
    score: float | None = None  # the final one; a number exactly when the status is "graded"
    author: str = ""  # whose submission it is, which in a group may be another member; empty if there is none
    partners: tuple[str, ...] = ()  # the rest of the group
    result: Result | None = None  # None where there is none, or it is out of date
    parts: dict[str, Part] = field(default_factory=dict)  # empty unless the result has scores
    automatic: dict[str, float | None] = field(default_factory=dict, repr=False)  # each part's score without staff
    marks: dict[str, Standing] = field(default_factory=dict, repr=False)  # of each part
    lateness: Lateness = field(default_factory=Lateness)
    penalty: float = 0  # in points; a pending grade loses less if it ends up with fewer
    overridden: bool = False  # staff set the final score
    overdue: bool = False  # missing, and known to be past its deadline
    can_still_come: bool = False  # missing, with a deadline or a make-up ahead
    needs: tuple[Need, ...] = ()  # what keeps it from a number
    cautions: tuple[str, ...] = ()  # for staff
    overridable: dict[str, GivenFor] = field(default_factory=dict)  # of each thing that can be overridden

    @property
    def is_flagged(self) -> bool:
        """The score may be for the wrong file, or for part of one."""
        return bool(self.result and self.result.flags and self.status != "excused" and not self.overridden)

    @property
    def is_other_paper(self) -> bool:
        """The file is an exam paper that is not the student's, so its scores are for questions they never saw."""
        return bool(self.result and self.result.paper and self.result.paper.is_other_paper)

    def total(self, parts: Iterable[str]) -> float | None:
        """The sum of these parts before any penalty; None while one has no score."""
        scores = [self.parts[part].score for part in parts]
        return None if None in scores else round(sum(filter(None, scores)), 2)
