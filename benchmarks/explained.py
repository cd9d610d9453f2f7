"""Counting how wrong answers are explained, and what they earn."""

import statistics
import time
from collections import Counter
from dataclasses import dataclass, field
from itertools import pairwise

from lingrade.course import Assignment
from lingrade.grading.candidate import PERHAPS_MORE
from lingrade.grading.run import grade
from lingrade.records.results import ExerciseResult, Result


def way_of(result: ExerciseResult) -> str:
    if not result.diagnosis:
        return "unexplained"
    if result.diagnosis.endswith(PERHAPS_MORE) and (result.is_personal or result.known_mistakes):
        return "one of several faults"
    if result.known_mistakes:
        return "known mistake" if len(result.known_mistakes) == 1 else "two known mistakes"
    if result.repair:
        return "repair"
    return "kind of input" if "inputs that were tried" in result.diagnosis else "general pattern"


@dataclass
class Tally:
    ways: Counter[str] = field(default_factory=Counter)
    scores: Counter[str] = field(default_factory=Counter)
    seconds: list[float] = field(default_factory=list)

    def grade(self, assignment: Assignment) -> list[Result]:
        """With one worker, so that the time between two results is all that one submission took."""
        times: list[float] = []
        results = grade(assignment, workers=1, on_progress=lambda *_: times.append(time.monotonic())).results
        self.seconds += [end - start for start, end in pairwise(times[1:])]
        return results

    def add(self, wrong: ExerciseResult) -> None:
        self.ways[way_of(wrong)] += 1
        from_tests = wrong.credit.from_tests if wrong.credit else wrong.score
        self.scores.update({"0 from the tests": not from_tests, "0": not wrong.score, "credit": bool(wrong.credit)})

    def __str__(self) -> str:
        total, slowest = self.ways.total(), sorted(self.seconds)
        explained = total - self.ways["unexplained"]
        return (
            f"{explained} of {total} explained ({explained / max(total, 1):.0%}): {dict(self.ways.most_common())}\n"
            f"scores: {dict(self.scores)}\n"
            f"seconds for a submission: median {statistics.median(slowest):.2f}, "
            f"95% under {slowest[len(slowest) * 95 // 100]:.2f}, slowest {slowest[-1]:.2f}"
        )


def shown(title: str, wrong: ExerciseResult) -> str:
    lines = (f"{number:3} {line}" for number, line in enumerate(wrong.code.split("\n"), wrong.first_line))
    changes = wrong.repair.difference.splitlines() if wrong.repair else []
    said = wrong.diagnosis or f"({wrong.message})"
    return "\n".join([f"## {title} [{way_of(wrong)}] {wrong.score:g}/{wrong.max_score:g}", *lines, said, *changes, ""])
