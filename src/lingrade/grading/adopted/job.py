"""One submission to an adopted assignment, and its result."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from lingrade.common.text import code_list
from lingrade.course.source import SourceCell
from lingrade.grading.adopted.stage import Stage
from lingrade.grading.doubts import flags_on
from lingrade.grading.job import Job, Results
from lingrade.notebooks.adopted.placing import given_texts
from lingrade.notebooks.adopted.reliance import reliances
from lingrade.notebooks.adopted.submission import AdoptedSubmission
from lingrade.notebooks.adopted.work import Answered, Work
from lingrade.notebooks.cells import Unreadable
from lingrade.notebooks.submission.folder import Submission
from lingrade.notebooks.written import may_be_a_pointer
from lingrade.records.freshness import GradedFrom
from lingrade.records.results import Doubt, ExerciseResult, Result, Shown

if TYPE_CHECKING:
    from lingrade.grading.adopted.running import Run
    from lingrade.grading.grader import Grader

_MOST_NOTES = 10
_MOST_OTHER_CODE = 5000  # characters, since a whole class's results are held in memory
_REASONS: dict[Doubt, str] = {
    "damaged-file": "Some of your work may be in what could not be read.",
    "answer-elsewhere": "Another of your files has an answer to this.",
    "new-exercise": "Your copy of the handout lacks this exercise.",
}


@dataclass(frozen=True)
class AdoptedJob:
    job: Job  # without cells
    works: tuple[Work, ...]

    @staticmethod
    def of(submission: Submission, graded_from: GradedFrom) -> "AdoptedJob | Result":
        assert isinstance(submission, AdoptedSubmission)
        job = Job.of(submission, graded_from)
        if isinstance(job, Result):
            return job
        return AdoptedJob(replace(job, cells=(), files=submission.files), submission.works)

    @property
    def notes(self) -> tuple[str, ...]:
        return self.job.notes

    def after(self, earlier: Results) -> "AdoptedJob":
        return self  # the cells share their variables, so no verdict holds by itself

    def not_graded(self, cause: object) -> Result:
        return self.job.not_graded(cause)

    def perform(self, grader: "Grader") -> Result:
        # The main process imports this module too, and does without the sandbox.
        from lingrade.grading.adopted.running import Runner
        from lingrade.grading.adopted.scoring import Scorer

        stage = grader.setup.stage
        assert stage
        notebooks = [Answered(*pair) for pair in zip(self.works, stage.source, strict=True)]
        runner = Runner(stage, grader.launchers.first, self.job.student)
        runner.lay_out(notebooks, self.job.files)
        result = Result(student=self.job.student, status="graded", graded_from=self.job.graded_from)
        notes: list[str] = []
        for notebook, run in zip(notebooks, runner.run(notebooks), strict=True):
            scorer = Scorer(stage, notebook, run)
            result.exercises |= scorer.results()
            notes += [*_mended(notebook), *scorer.notes()]
            self._add_written(result, notebook, run)
        try:
            result.exercises |= self._by_suites(grader, stage, notebooks, result.exercises)
        except Unreadable as error:
            return self.job.unreadable(error)
        for notebook in notebooks:
            _doubt_the_unseen(result, notebook)
        has_work = any(notebook.is_students(cell) for notebook in notebooks for cell in notebook.work.cells)
        result.flags = [*self.job.flags, *([] if has_work else flags_on(self.job, {}, {}))]
        result.notes = [*self.job.notes, *result.flags, *notes[:_MOST_NOTES]]
        result.other_code = _other_code(notebooks, result)
        result.not_enforced = grader.launchers.first.not_enforced()
        return result

    def _add_written(self, result: Result, notebook: Answered, run: "Run") -> None:
        for cell in (cell for cell in notebook.source.cells if cell.role in {"written", "task"}):
            text = result.written[cell.label] = notebook.parts[cell.label]
            if cell.kind == "code" or cell.role == "task" or (self.job.documents and may_be_a_pointer(text)):
                result.beyond_text.append(cell.label)
            if not text and self.job.documents:
                result.written_doubts[cell.label] = "answer-elsewhere"
        for at, question in notebook.for_markers.items():
            if outcome := run.outcomes.get(at):
                error = outcome.ran.error
                ending = f"It {outcome.stop}." if outcome.stop else f"{error.type}: {error.message}" if error else ""
                shown = [Shown(text=each.text, picture=each.picture) for each in outcome.ran.outputs]
                result.outputs.setdefault(question, []).extend([*shown, *[Shown(text=ending)] * bool(ending)])

    def _by_suites(self, grader: "Grader", stage: Stage, notebooks: list[Answered], cells: Results) -> Results:
        """Each cell keeps its name and its points, so that marks and the gradebook go on as before."""
        if not stage.moved.suites:
            return {}
        job = replace(self.job, cells=stage.moved.cells_of(notebooks))
        judged = grader.judge(job, grader.setup.handout, grader.setup.assignment.in_code, {}, True).exercises
        return {cell: _scaled(judged[name], cells[cell].max_score) for cell, name in stage.moved.suites.items()}


def _scaled(result: ExerciseResult, points: float) -> ExerciseResult:
    score = points if result.status == "passed" else round(result.score / result.max_score * points, 2)
    return result.model_copy(update={"score": score, "max_score": points, "departure": "suite"})


def _mended(notebook: Answered) -> Iterator[str]:
    tests = reliances(notebook.source)
    restored = [
        notebook.source.cells[c.original].label for c in notebook.work.cells if c.is_restored and c.original in tests
    ]
    if restored:
        yield f"`{notebook.source.file}` lacks the test cells {code_list(restored)}. They were run all the same."


def _doubt_the_unseen(result: Result, notebook: Answered) -> None:
    """Where the tests may not have seen all of the work, what they miss is no zero."""
    from lingrade.grading.adopted.scoring import leave_to_a_person

    for index, cell in enumerate(notebook.source.cells):
        exercise = result.exercises.get(cell.label) if cell.role == "test" else None
        if exercise and exercise.status != "passed" and (doubt := _why_unseen(notebook, index, cell)):
            leave_to_a_person(exercise, doubt, _REASONS[doubt])
        elif result.written.get(cell.label) == "" and (doubt := _why_unseen(notebook, index, cell)):
            result.written_doubts[cell.label] = doubt


def _why_unseen(notebook: Answered, index: int, cell: SourceCell) -> Doubt | None:
    work, tests = notebook.work, reliances(notebook.source)
    if work.is_damaged:
        return "damaged-file"
    if cell.label in work.elsewhere:
        return "answer-elsewhere"
    if notebook.parts[cell.label] or not work.is_mended:
        return None
    present = {each.original for each in work.cells if not each.is_restored}
    answers = tests[index].answers if index in tests else (index,)
    if not answers or index in present or not present.isdisjoint(answers):
        return None
    # Its cells are gone. With its question still there, they were deleted, and the answer may stand anywhere.
    texts = {each.source.strip() for each in work.cells}
    has_question = notebook.source.cells[answers[0] - 1].released.strip() in texts
    has_prose = any(notebook.is_students(each) and each.is_added and each.kind == cell.kind for each in work.cells)
    if index not in tests and has_prose:
        return "answer-elsewhere"
    given = given_texts(notebook.source)
    return "new-exercise" if not has_question and 2 * len(given & texts) > len(given) else None


def _other_code(notebooks: list[Answered], result: Result) -> list[str]:
    answers: Mapping[str, str] = result.written | {name: each.code for name, each in result.exercises.items()}
    kept, room = [], _MOST_OTHER_CODE
    for notebook in notebooks:
        for cell in (cell for cell in notebook.work.cells if cell.kind == "code" and notebook.is_students(cell)):
            if len(cell.source) <= room and not any(cell.source.rstrip() in text for text in answers.values()):
                kept.append(cell.source)
                room -= len(cell.source)
    return kept
