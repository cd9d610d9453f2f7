"""What only an exam's page has. The record is read once, a student at a time."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

from lingrade.course import Exam
from lingrade.notebooks.cells import read_cells
from lingrade.notebooks.exam.paper import Paper
from lingrade.records.decisions import Voids
from lingrade.records.papers import Papers, paper_file, read_papers
from lingrade.records.results import Result
from lingrade.reports.class_report.copying import Answer, Keys, Match, unexplained
from lingrade.reports.class_report.other_papers import OtherPaper, Statements
from lingrade.reports.class_report.pools import Pool, pools
from lingrade.reports.class_report.population import Work
from lingrade.reports.grades.grade import Grade

_DEFINITION = re.compile(r"^def +(\w+)", re.MULTILINE)


@dataclass(frozen=True)
class Undealt:
    """A function that only other papers ask for."""

    student: str
    function: str
    code: str


@dataclass(frozen=True)
class Findings:
    pools: list[Pool]
    other_papers: list[OtherPaper]
    undealt: list[Undealt]
    matches: list[Match]

    @property
    def unsettled(self) -> int:
        """Questions that proved harder, on which nothing has been decided."""
        return sum(each.is_harder and not each.decision for pool in self.pools for each in pool.outcomes)

    @property
    def students(self) -> set[str]:
        """The students for whose answers chance is no explanation."""
        return (
            {each.student for each in self.other_papers if not each.is_settled}
            | {each.student for each in self.undealt}
            | {each.student for each in self.matches if each.is_strong}
        )


def findings(exam: Exam, grades: Mapping[str, Grade], works: list[Work]) -> Findings:
    results = {work.grade.student: work.result for work in works}
    functions = {each for slot in exam.slots.values() if slot.kind in {"code", "bug"} for each in slot.pool}
    # Anyone may know a homework's function.
    functions -= {name for assignment in exam.course.assignments for name in assignment.exercises}
    keys, statements, wrong, undealt = Keys(), Statements(exam), {}, []
    for student in Papers.students_with_one(exam):
        papers = read_papers(exam, student)
        own = {number: paper for number, paper in enumerate(papers, 1) if paper.drawn_for == student}
        for number, paper in own.items():
            statements.add(paper, number)
        result = results.get(student)
        if result and result.paper and result.paper.number <= len(papers):
            used = papers[result.paper.number - 1]
            wrong[student] = _wrong_answers(used, result)
            undealt += _undealt(exam, result, functions, len(papers))
            own |= {0: used} if used.drawn_for == student else {}
        # A redrawn paper has mostly the same keys, which must not count twice.
        for paper in {paper.sitting: paper for paper in own.values()}.values():
            keys.add(paper)
    compared = pools(exam, works, Voids.read(exam).standing())
    return Findings(compared, statements.other_papers(grades), undealt, keys.matches(wrong))


def _wrong_answers(paper: Paper, result: Result) -> list[Answer]:
    answers = (
        unexplained(slot, paper.questions[slot], exercise.read_as)
        for slot, exercise in result.exercises.items()
        if exercise.status == "wrong" and exercise.read_as
    )
    return list(filter(None, answers))


def _undealt(exam: Exam, result: Result, functions: set[str], papers: int) -> list[Undealt]:
    defined = {each: code for code in result.other_code for each in _DEFINITION.findall(code) if each in functions}
    if not defined:
        return []
    files = (paper_file(exam, result.student, number) for number in range(1, papers + 1))
    seen = {
        word for file in files for cell in read_cells(file.read_bytes()) for word in re.findall(r"\w+", cell.source)
    }
    return [Undealt(result.student, function, code) for function, code in defined.items() if function not in seen]
