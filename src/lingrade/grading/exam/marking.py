"""Grading one handed-in paper, in a worker."""

import hashlib
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace

from lingrade.common.text import printable
from lingrade.config import Slot
from lingrade.errors import GraderFault
from lingrade.grading.exam.scoring import right_answer, score_text
from lingrade.grading.grader import Grader
from lingrade.grading.job import Job
from lingrade.grading.session import Plan
from lingrade.notebooks.cells import Cell, Unreadable
from lingrade.notebooks.exam.answers import Given, find_answer, without_blank
from lingrade.notebooks.exam.bank import BANK_POINTS
from lingrade.notebooks.exam.layout import variable
from lingrade.notebooks.exam.paper import Paper, Question
from lingrade.notebooks.exam.typed import as_typed
from lingrade.notebooks.written import written_answers
from lingrade.records.results import CheckResult, ExerciseResult, PaperUsed, Result
from lingrade.sandbox.process import Stopped

_GETTER = "_answer_as_it_stands"
_MOST_SHOWN = 2000


@dataclass(frozen=True)
class ExamJob:
    job: Job
    slots: dict[str, Slot]
    paper: Paper
    handout: tuple[Cell, ...]  # the paper's cells
    used: PaperUsed
    with_evidence: bool = True

    def not_graded(self, cause: object) -> Result:
        return self.job.not_graded(cause)

    def after(self, earlier: Mapping[str, ExerciseResult]) -> "ExamJob":
        return replace(self, job=self.job.after(earlier))

    def perform(self, grader: Grader) -> Result:
        questions = {slot: self.paper.questions[slot] for slot in self.slots}
        digests = {slot: self._basis(grader, slot) for slot, q in questions.items() if q.kind in {"code", "bug"}}
        unchanged = {
            questions[s].name: each for s, each in self.job.earlier.items() if each.suite_digest == digests.get(s)
        }
        try:
            functions, notes, other_code = self._functions(grader, [questions[slot] for slot in digests], unchanged)
        except Unreadable as error:
            return self.job.unreadable(error)
        exercises = {}
        for slot, question in questions.items():
            points = self.slots[slot].points
            if judged := functions.get(question.name):
                is_scaled = judged is unchanged.get(question.name)
                exercises[slot] = judged if is_scaled else _scaled(judged, question, points)
                exercises[slot].suite_digest = digests[slot]
            elif question.kind != "written":
                exercises[slot] = self._typed(grader, slot, question, points)
        written = written_answers(
            self.job.cells, self.handout, [s for s, q in questions.items() if q.kind == "written"]
        )
        return grader.result(self.job, exercises, written, notes, other_code).model_copy(update={"paper": self.used})

    def _basis(self, grader: Grader, slot: str) -> str:
        """Besides its tests, a verdict depends on the paper and on the slot's points."""
        question = self.paper.questions[slot]
        facts = [grader.digests[question.name], question.seen, self.slots[slot].points, [*self.slots], self.handout]
        return hashlib.sha256(ascii(facts).encode()).hexdigest()

    def _functions(
        self, grader: Grader, questions: list[Question], unchanged: Mapping[str, ExerciseResult]
    ) -> tuple[dict[str, ExerciseResult], list[str], list[str]]:
        """Their results, notes on the notebook, and the student's other code."""
        if not questions:
            return {}, [], []
        # Like an untouched stub, the faulty code as it was given must not replace a mended copy above it.
        untouched = {question.stub: question.name for question in questions if question.kind == "bug"}
        cells = [replace(cell, source="") if cell.source.strip() in untouched else cell for cell in self.job.cells]
        # A number or letter need not be valid Python, and is not to be reported as a failed statement.
        typed = tuple(variable(grader.setup.assignment.name, slot) for slot in self.slots)
        cells = [replace(cell, source=_without_lines(cell.source, typed)) for cell in cells]
        names = [question.name for question in questions]
        with grader.judge(cells, handout=self.handout, exercises=names, files=self.job.files) as judge:
            results, notes = judge.judge(names, unchanged)
            if self.with_evidence:
                judge.gather_evidence(grader.gatherers)
        for name in {untouched.get(cell.source.strip(), "") for cell in self.job.cells} & results.keys():
            if results[name].status == "not_attempted":
                results[name].message = f"`{name}` is as it was given."
        return results, notes, judge.other_code()

    def _typed(self, grader: Grader, slot: str, question: Question, points: float) -> ExerciseResult:
        name = variable(grader.setup.assignment.name, slot)
        if not (given := find_answer(name, slot, self.job.cells, self.handout)):
            return ExerciseResult(score=0, max_score=points, status="not_attempted", message=f"`{name}` has no answer.")
        result = None if given.is_built else score_text(question, given.text, points)
        if not result and given.is_assigned:
            result = score_text(question, self._value_of(grader, name), points)
        result = result or _for_a_person(question, given, points)
        result.code = given.source[:_MOST_SHOWN]
        return result

    def _value_of(self, grader: Grader, name: str) -> str:
        """Of an answer that the student had Python work out."""
        getter = Cell(len(self.job.cells) + 1, "code", f"def {_GETTER}():\n    return {name}")
        cells = [*without_blank(name, self.job.cells), getter]
        with (
            suppress(Stopped, GraderFault),
            grader.session(cells, self.handout, [_GETTER], self.job.files) as (program, session),
        ):
            session.load(plan := Plan(program.whole()))
            steps = [s for s in program.rests_on(_GETTER, plan.statements) if "*" not in s.binds]
            if any(s in session.raised or s in session.stopped for s in steps):
                return ""  # the value may be half built
            reply = session.call(_GETTER, [], (), [], lambda name, arguments: {})
            return "" if reply.error or reply.value is None else as_typed(reply.value)
        return ""


def _without_lines(source: str, starts: tuple[str, ...]) -> str:
    """Only a cell that holds nothing else: a longer one may define something that a function needs."""
    lines = [line.strip() for line in source.split("\n") if line.strip() and not line.lstrip().startswith("#")]
    return "" if len(lines) == 1 and lines[0].startswith(starts) else source


def _scaled(result: ExerciseResult, question: Question, points: float) -> ExerciseResult:
    # The faulty code passes some tests as it is, which must earn nothing.
    share = float(result.status == "passed") if question.kind == "bug" else result.score / BANK_POINTS
    return result.model_copy(update={"score": round(points * share, 2), "max_score": points})


def _for_a_person(question: Question, given: Given, points: float) -> ExerciseResult:
    wanted = "a number" if question.kind == "number" else "one of the options"
    message = f"“{printable(given.text, 80)}” could not be read as {wanted}, so a person marks it."
    right = right_answer(question)
    checks = [CheckResult(title="Gives the right answer.", weight=1, passed=False, message=right)]
    return ExerciseResult(
        score=0,
        max_score=points,
        status="error",
        message=f"{message} {right}",
        checks=checks,
        unsure=True,
        doubt="unread-answer",
    )
