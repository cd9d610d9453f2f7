"""Whose paper a student handed in, where it is not their own."""

import shlex
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from lingrade.course import Exam
from lingrade.notebooks.cells import Unreadable
from lingrade.notebooks.exam.layout import questions_found
from lingrade.notebooks.exam.paper import Paper
from lingrade.records.papers import read_papers
from lingrade.records.submitted.folders import read_submission
from lingrade.reports.grades.grade import Grade

_LEAST_FOUND = 0.75  # of a paper's questions; two papers share a third or so by chance


@dataclass(frozen=True)
class OtherPaper:
    student: str
    owners: list[str]  # none if it is no recorded paper, and several if theirs read the same
    owner_handed_in: str
    is_settled: bool  # staff have set the total

    def command(self, name: str) -> str:
        return shlex.join(["lingrade", "build", name, "--gave", f"{self.student}={self.owners[0]}"])


class Statements:
    """Which papers have each question, with its numbers and its order of options."""

    def __init__(self, exam: Exam) -> None:
        self._exam = exam
        self._papers: list[tuple[str, int]] = []
        self._holders: dict[int, list[int]] = defaultdict(list)

    def add(self, paper: Paper, number: int) -> None:
        for question in paper.questions.values():
            self._holders[_gist(question.statement)].append(len(self._papers))
        self._papers.append((paper.drawn_for, number))

    def other_papers(self, grades: Mapping[str, Grade]) -> list[OtherPaper]:
        whose = {student: self._whose(student) for student, grade in grades.items() if grade.is_other_paper}
        found = []
        for student, papers in whose.items():
            owner, number = papers[0] if papers else ("", 0)
            theirs = grades.get(owner)
            if not theirs or not theirs.author:
                handed_in = "nothing"
            elif not theirs.result or not theirs.result.paper:
                handed_in = "a file that has no grade"
            elif owner in whose:
                handed_in = "this student's paper" if student in dict(whose[owner]) else "another paper"
            else:
                handed_in = "that paper too" if theirs.result.paper.number == number else "another paper"
            found.append(OtherPaper(student, list(dict(papers)), handed_in, grades[student].overridden))
        return found

    def _whose(self, student: str) -> list[tuple[str, int]]:
        """Each paper that fits best, as its owner and its number, the latest first."""
        try:
            cells = read_submission(self._exam, student, self._exam.student_folder("submitted", student)).cells()
        except Unreadable:
            return []
        shared = np.zeros(len(self._papers), int)
        for cell in cells:
            shared[self._holders.get(_gist(cell.source.partition("\n")[2]), [])] += 1
        if not shared.any():
            return []
        best = [self._papers[index] for index in np.flatnonzero(shared == shared.max())[::-1]]
        paper = read_papers(self._exam, best[0][0])[best[0][1] - 1]
        return best if questions_found(paper, cells) >= _LEAST_FOUND * len(paper.questions) else []


def _gist(statement: str) -> int:
    return hash(" ".join(statement.split()))
