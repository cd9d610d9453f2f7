"""All that a worker has ready for judging notebooks."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from functools import cached_property

from lingrade.grading.doubts import doubt_exercises, flags_on, written_doubts
from lingrade.grading.evidence.gather import Gatherer
from lingrade.grading.job import Job, Setup
from lingrade.grading.judge import Judge
from lingrade.grading.session import Session
from lingrade.notebooks.cells import Cell, Unreadable
from lingrade.notebooks.code.modules import runnable
from lingrade.notebooks.code.program import Program
from lingrade.notebooks.edition import added_since
from lingrade.notebooks.written import is_blank, written_answers
from lingrade.records.digests import exercise_digests
from lingrade.records.results import ExerciseResult, Result
from lingrade.sandbox.launch import Launchers
from lingrade.suite.runner import Suite


@dataclass(frozen=True)
class Grader:
    setup: Setup
    suite: Suite
    launchers: Launchers

    @cached_property
    def gatherers(self) -> dict[str, Gatherer]:
        return {name: Gatherer(name, oracle) for name, oracle in self.suite.oracles.items()}

    @cached_property
    def digests(self) -> dict[str, str]:
        setup, own = self.setup, {name: self.suite.files_of(name) for name in self.suite.oracles}
        return exercise_digests(setup.assignment, [setup.secret, [cell.source for cell in setup.handout]], own)

    @contextmanager
    def session(
        self, cells: Sequence[Cell], handout: Sequence[Cell], exercises: Collection[str], files: Mapping[str, bytes]
    ) -> Iterator[tuple[Program, Session]]:
        settings = self.setup.assignment.settings
        program = Program(cells, handout, exercises, runnable(files, settings.forbidden))
        with closing(Session(self.launchers, settings.limits, program)) as session:
            yield program, session

    @contextmanager
    def judge(
        self,
        cells: Sequence[Cell],
        from_scratch: bool = True,
        handout: Sequence[Cell] = (),
        exercises: Collection[str] = (),
        files: Mapping[str, bytes] | None = None,
    ) -> Iterator[Judge]:
        """An exam's paper is a handout of its own, with only some of the exercises."""
        settings = self.setup.assignment.settings
        if not from_scratch:
            settings = settings.model_copy(update={"forbidden": ()})
        handout, exercises = handout or self.setup.handout, exercises or settings.exercises
        with self.session(cells, handout, exercises, files or {}) as running:
            yield Judge(self.suite, settings, *running)

    def grade(self, job: Job) -> Result:
        settings = self.setup.assignment.settings
        unchanged = {name: each for name, each in job.earlier.items() if each.suite_digest == self.digests.get(name)}
        try:
            with self.judge(job.cells, files=job.files) as judge:
                exercises, notes = judge.judge(settings.exercises, unchanged)
                judge.gather_evidence(self.gatherers)
        except Unreadable as error:
            return job.unreadable(error)
        for name, exercise in exercises.items():
            exercise.suite_digest = self.digests[name]
        written = written_answers(job.cells, self.setup.handout, settings.written)
        unanswered = [name for name, exercise in exercises.items() if exercise.status == "not_attempted"]
        unanswered += [question for question, answer in written.items() if is_blank(answer)]
        new = added_since(job.cells, self.setup.handout, unanswered)
        return self.result(job, exercises, written, notes, judge.other_code(), new)

    def result(
        self,
        job: Job,
        exercises: dict[str, ExerciseResult],
        written: dict[str, str],
        notes: list[str],
        other_code: list[str],
        new: Collection[str] = (),
    ) -> Result:
        """`new` are the parts that the student's copy of the handout lacks."""
        # What differs in an older handout is no answer, though it may look like the student's own text.
        written = written | dict.fromkeys(written.keys() & set(() if job.damaged else new), "")
        doubt_exercises(job, exercises, new)
        flags = [*job.flags, *flags_on(job, exercises, written)]
        return Result(
            student=job.student,
            status="graded",
            notes=[*job.notes, *flags, *notes],
            flags=flags,
            exercises=exercises,
            written=written,
            written_doubts=written_doubts(job, written, new),
            other_code=other_code,
            not_enforced=self.launchers.lean.not_enforced(),
            graded_from=job.graded_from,
        )
