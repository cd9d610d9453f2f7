"""One submission to an adopted assignment, and its result."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from lingrade.common.text import code_list, count
from lingrade.grading.adopted.doubts import leave_to_a_person, of_the_unseen
from lingrade.grading.adopted.running import Run, Runner
from lingrade.grading.adopted.scoring import Scorer
from lingrade.grading.adopted.stage import Stage
from lingrade.grading.doubts import flags_on
from lingrade.grading.job import Job, Results
from lingrade.notebooks.adopted.reliance import reliances
from lingrade.notebooks.adopted.submission import AdoptedSubmission
from lingrade.notebooks.adopted.work import Answered, Work
from lingrade.notebooks.cells import Unreadable
from lingrade.notebooks.submission.folder import Submission
from lingrade.notebooks.written import may_be_a_pointer
from lingrade.records.freshness import GradedFrom
from lingrade.records.results import ExerciseResult, Result, Shown

if TYPE_CHECKING:
    from lingrade.grading.grader import Grader

_MOST_NOTES = 10
_MOST_OTHER_CODE = 5000  # characters, since a whole class's results are held in memory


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
        try:
            result, notebooks = self._graded(grader, self.works)
            for number, work in enumerate(self.works):
                for rival in work.rivals:
                    other, _ = self._graded(grader, (*self.works[:number], rival, *self.works[number + 1 :]))
                    _doubt_where_better(result, other, rival.file)
        except Unreadable as error:
            return self.job.unreadable(error)
        for notebook in notebooks:
            _doubt_the_unseen(result, notebook)
        points = {cell.label: cell.points for notebook in notebooks for cell in notebook.source.cells}
        result.written_doubts = {name: doubt for name, doubt in result.written_doubts.items() if points[name]}
        has_work = any(notebook.is_students(cell) for notebook in notebooks for cell in notebook.work.cells)
        result.flags = [*self.job.flags, *([] if has_work else flags_on(self.job, {}, {}))]
        result.notes = [*self.job.notes, *result.flags, *result.notes[:_MOST_NOTES]]
        result.other_code = _other_code(notebooks, result)
        result.not_enforced = grader.launchers.first.not_enforced()
        return result

    def _graded(self, grader: "Grader", works: tuple[Work, ...]) -> tuple[Result, list[Answered]]:
        stage = grader.setup.stage
        assert stage
        notebooks = [Answered(*pair) for pair in zip(works, stage.source, strict=True)]
        runner = Runner(stage, grader.launchers.first, self.job.student)
        runner.lay_out(notebooks, self.job.files)
        result = Result(student=self.job.student, status="graded", graded_from=self.job.graded_from)
        for notebook, run in zip(notebooks, runner.run(notebooks), strict=True):
            scorer = Scorer(stage, notebook, run)
            result.exercises |= scorer.results()
            result.notes += [*_mended(notebook), *scorer.notes()]
            self._add_written(result, notebook, run)
        result.exercises |= self._by_suites(grader, stage, notebooks, result.exercises)
        return result, notebooks

    def _add_written(self, result: Result, notebook: Answered, run: Run) -> None:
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
    return result.scaled(score, points).model_copy(update={"departure": "suite"})


def _mended(notebook: Answered) -> Iterator[str]:
    tests = reliances(notebook.source)
    restored = [
        notebook.source.cells[c.original].label for c in notebook.work.cells if c.is_restored and c.original in tests
    ]
    if restored:
        yield f"`{notebook.source.file}` lacks the test cells {code_list(restored)}. They were run all the same."


def _doubt_where_better(result: Result, other: Result, file: str) -> None:
    """A copy that earns no more anywhere leaves nothing to decide."""
    for name, exercise in result.exercises.items():
        if other.exercises[name].score > exercise.score:
            gets = count(other.exercises[name].score, "point")
            leave_to_a_person(exercise, "answer-elsewhere", f"Your `{file}` would get {gets} here.")
    blank = (name for name, text in result.written.items() if not text and other.written[name])
    result.written_doubts |= dict.fromkeys(blank, "answer-elsewhere")


def _doubt_the_unseen(result: Result, notebook: Answered) -> None:
    for index, cell in enumerate(notebook.source.cells):
        exercise = result.exercises[cell.label] if cell.role == "test" else None
        if exercise and exercise.status != "passed" and (reason := of_the_unseen(notebook, index)):
            leave_to_a_person(exercise, *reason)
        elif result.written.get(cell.label) == "" and (reason := of_the_unseen(notebook, index)):
            result.written_doubts[cell.label] = reason[0]


def _other_code(notebooks: list[Answered], result: Result) -> list[str]:
    answers: Mapping[str, str] = result.written | {name: each.code for name, each in result.exercises.items()}
    kept, room = [], _MOST_OTHER_CODE
    for notebook in notebooks:
        for cell in (cell for cell in notebook.work.cells if cell.kind == "code" and notebook.is_students(cell)):
            if len(cell.source) <= room and not any(cell.source.rstrip() in text for text in answers.values()):
                kept.append(cell.source)
                room -= len(cell.source)
    return kept
