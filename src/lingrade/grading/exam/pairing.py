"""Pairing each submission with the paper that its student was dealt."""

from dataclasses import replace

from lingrade.common.text import code_list
from lingrade.course import Exam
from lingrade.grading.exam.job import ExamJob
from lingrade.grading.job import Job, Setup
from lingrade.notebooks.cells import read_cells
from lingrade.notebooks.exam.bank import as_assignment, read_bank
from lingrade.notebooks.exam.layout import as_bytes, bank_notebook, questions_found, questions_in
from lingrade.notebooks.exam.paper import Paper
from lingrade.notebooks.handout import load_handout
from lingrade.notebooks.material import read_material
from lingrade.notebooks.submission.folder import Submission
from lingrade.records.freshness import GradedFrom
from lingrade.records.papers import paper_file, read_papers
from lingrade.records.results import PaperUsed, Result
from lingrade.records.suite_files import suite_digest

_OTHER_PAPER = "The questions in this file are not those of the paper that was built for this student."


class ExamJobs:
    def __init__(self, exam: Exam) -> None:
        self._exam = exam
        self.bank = read_bank(exam)
        self._suite = suite_digest(exam)

    def setup(self, secret: str) -> Setup:
        handout = read_cells(as_bytes(bank_notebook(self.bank, solved=False)))
        return Setup(as_assignment(self._exam, self.bank), secret, handout, read_material(self._exam))

    def of(self, submission: Submission, graded_from: GradedFrom) -> ExamJob | Result:
        """The job, or the result itself where there is nothing to run."""
        job = Job.of(submission, graded_from)
        if isinstance(job, Result):
            return job
        papers = read_papers(self._exam, submission.student)
        if not papers:
            return job.not_graded(
                f"No paper of {self._exam} was built for this id. If the id is wrong, collect again with --match; if "
                f"they were given another's paper, say so with `lingrade build {self._exam} --gave STUDENT=OTHER`."
            )
        # Among a student's own papers the file may tell which. Among equals it is the latest.
        found = [questions_found(paper, job.cells) for paper in papers]
        number = max(range(1, len(papers) + 1), key=lambda number: (found[number - 1], number))
        paper = papers[number - 1]
        fault = self._cannot_grade(paper)
        if fault:
            return job.not_graded(fault)
        path = paper_file(self._exam, submission.student, number)
        if number < len(papers):
            job = Job.of(replace(submission, handout=path), graded_from)
            if isinstance(job, Result):
                return job
        # One or two statements may have been typed into, or cut off with the file's end.
        is_other = len(questions_in(job.cells)) - found[number - 1] > len(self._exam.slots) / 4
        names = {slot: question.name for slot, question in paper.questions.items()}
        used = PaperUsed(number=number, sitting=paper.sitting, questions=names, is_other_paper=is_other)
        job = replace(job, flags=(*job.flags, _OTHER_PAPER)) if is_other else job
        return ExamJob(job, self._exam.slots, paper, load_handout(path).cells, used)

    def _cannot_grade(self, paper: Paper) -> str | None:
        """The reason, if the exam has changed too much since the paper was built."""
        kinds = {name: question.kind for name, question in paper.questions.items()}
        lacking = [name for name, slot in self._exam.slots.items() if kinds.get(name) != slot.kind]
        if lacking:
            return f"The slots {code_list(lacking)} have changed since this paper was built. Change them back."
        for question in (paper.questions[slot] for slot in self._exam.slots):
            if question.kind not in {"code", "bug"}:
                continue  # its key is on record
            if question.name not in self.bank.in_code:
                return f"This paper's `{question.name}` has left source/{self._exam}. Put it back, with its tests."
            if question.source != self.bank.entries[question.name].digest and paper.suite != self._suite:
                return (
                    f"Both the text of `{question.name}` and the suite have changed since this paper was built, so the "
                    "tests may be for another question. Restore the text; a new version needs a new name."
                )
        return None
