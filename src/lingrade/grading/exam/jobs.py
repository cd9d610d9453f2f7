"""Pairing each submission with the paper that its student was dealt."""

from dataclasses import replace
from typing import TYPE_CHECKING

from lingrade.common.text import code_list
from lingrade.course import Exam
from lingrade.grading.job import Job, Setup
from lingrade.notebooks.cells import read_cells
from lingrade.notebooks.exam.bank import as_assignment, read_bank
from lingrade.notebooks.exam.layout import as_bytes, bank_notebook, questions_found, questions_in
from lingrade.notebooks.exam.paper import Paper
from lingrade.notebooks.submission.folder import Submission
from lingrade.records.freshness import GradedFrom
from lingrade.records.papers import paper_file, read_papers
from lingrade.records.results import PaperUsed, Result
from lingrade.records.suite_files import suite_digest

if TYPE_CHECKING:
    from lingrade.grading.exam.marking import ExamJob

_OTHER_PAPER = "The questions in this file are not those of the paper that was built for this student."


class ExamJobs:
    def __init__(self, exam: Exam) -> None:
        self._exam = exam
        self.bank, self._suite = read_bank(exam), suite_digest(exam)

    def setup(self, secret: str) -> Setup:
        handout = read_cells(as_bytes(bank_notebook(self.bank, solved=False)))
        return Setup(as_assignment(self._exam, self.bank), secret, handout)

    def of(self, submission: Submission, graded_from: GradedFrom) -> "ExamJob | Result":
        """The result itself where there is nothing to run."""
        from lingrade.grading.exam.marking import ExamJob

        student = submission.student
        if isinstance(job := Job.of(submission, graded_from), Result):
            return job
        papers = read_papers(self._exam, student)
        if not papers:
            return job.not_graded(
                f"No paper of {self._exam} was built for this id. If the id is wrong, collect again with --match; if "
                f"they were given another's paper, say so with `lingrade build {self._exam} --gave STUDENT=OTHER`."
            )
        # Among a student's own papers the file may tell which. Among equals it is the latest.
        found = [questions_found(paper, job.cells) for paper in papers]
        number = max(range(1, len(papers) + 1), key=lambda number: (found[number - 1], number))
        paper, path = papers[number - 1], paper_file(self._exam, student, number)
        if fault := self._cannot_grade(paper):
            return job.not_graded(fault)
        if number < len(papers) and isinstance(job := Job.of(replace(submission, handout=path), graded_from), Result):
            return job
        # One or two statements may have been typed into, or cut off with the file's end.
        is_other = len(questions_in(job.cells)) - found[number - 1] > len(self._exam.slots) / 4
        names = {slot: question.name for slot, question in paper.questions.items()}
        used = PaperUsed(number=number, sitting=paper.sitting, questions=names, is_other_paper=is_other)
        job = replace(job, flags=(*job.flags, _OTHER_PAPER)) if is_other else job
        return ExamJob(job, self._exam.slots, paper, read_cells(path.read_bytes()), used)

    def _cannot_grade(self, paper: Paper) -> str | None:
        if lacking := [
            s
            for s, slot in self._exam.slots.items()
            if s not in paper.questions or paper.questions[s].kind != slot.kind
        ]:
            return f"The slots {code_list(lacking)} have changed since this paper was built. Change them back."
        for question in map(paper.questions.__getitem__, self._exam.slots):
            if question.kind not in {"code", "bug"}:
                continue  # its key is on record
            if question.name not in self.bank.functions:
                return f"This paper's `{question.name}` has left source/{self._exam}. Put it back, with its tests."
            if question.source != self.bank.entries[question.name].digest and paper.suite != self._suite:
                return (
                    f"Both the text of `{question.name}` and the suite have changed since this paper was built, so the "
                    "tests may be for another question. Restore the text; a new version needs a new name."
                )
        return None
