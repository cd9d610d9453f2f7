"""All that a worker has ready for judging notebooks."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from functools import cached_property

from lingrade.evidence.gather import Gatherer
from lingrade.fingerprint import exercise_digests
from lingrade.grading.job import Job, Setup
from lingrade.grading.judge import Judge
from lingrade.grading.session import Session
from lingrade.intake import Cell, Unreadable
from lingrade.notebook.program import Program
from lingrade.notebook.written import written_answers
from lingrade.result import ExerciseResult, Result
from lingrade.sandbox.launch import Launchers
from lingrade.suite.runner import Suite
from lingrade.text import code_list


@dataclass(frozen=True)
class Bench:
    setup: Setup
    suite: Suite
    launchers: Launchers

    @cached_property
    def gatherers(self) -> dict[str, Gatherer]:
        return {name: Gatherer(name, oracle) for name, oracle in self.suite.oracles.items()}

    @cached_property
    def digests(self) -> dict[str, str]:
        setup, own = self.setup, {name: self.suite.files_of(name) for name in self.suite.oracles}
        return exercise_digests(setup.course, setup.name, [setup.secret, [cell.source for cell in setup.handout]], own)

    @contextmanager
    def session(
        self, cells: Sequence[Cell], handout: Sequence[Cell], exercises: Collection[str]
    ) -> Iterator[tuple[Program, Session]]:
        program, limits = Program(cells, handout, exercises), self.setup.course.assignment(self.setup.name).limits
        with closing(Session(self.launchers, limits, program)) as session:
            yield program, session

    @contextmanager
    def judge(
        self,
        cells: Sequence[Cell],
        from_scratch: bool = True,
        handout: Sequence[Cell] = (),
        exercises: Collection[str] = (),
    ) -> Iterator[Judge]:
        """An exam's paper is a handout of its own, with only some of the exercises."""
        assignment = self.setup.course.assignment(self.setup.name)
        if not from_scratch:
            assignment = assignment.model_copy(update={"forbidden": ()})
        with self.session(cells, handout or self.setup.handout, exercises or assignment.exercises) as running:
            yield Judge(self.suite, assignment, *running)

    def grade(self, job: Job) -> Result:
        assignment = self.setup.course.assignment(self.setup.name)
        unchanged = {name: each for name, each in job.earlier.items() if each.basis == self.digests.get(name)}
        try:
            with self.judge(job.cells) as judge:
                exercises, notes = judge.judge(assignment.exercises, unchanged)
                judge.gather_evidence(self.gatherers)
        except Unreadable as error:
            return job.unreadable(error)
        for name, exercise in exercises.items():
            exercise.basis = self.digests[name]
        written = written_answers(job.cells, self.setup.handout, assignment.written)
        return self.result(job, exercises, written, notes, judge.other_code())

    def result(
        self,
        job: Job,
        exercises: dict[str, ExerciseResult],
        written: dict[str, str],
        notes: list[str],
        other_code: list[str],
    ) -> Result:
        flags = list(job.flags)
        for exercise in exercises.values() if job.incomplete else ():
            if exercise.status == "not_attempted":  # it would score zero unseen
                exercise.unsure, exercise.message = True, "No answer was recovered from the damaged file."
        if all(exercise.status == "not_attempted" for exercise in exercises.values()):
            flags.append("No exercise is answered. Was the untouched handout handed in by mistake?")
        blank = [question for question, answer in written.items() if not answer]
        if job.incomplete:  # a blank would score zero unseen
            written |= dict.fromkeys(blank, "(No answer was recovered from the damaged file. It may have held one.)")
        elif blank and job.documents:
            flags.append(f"The notebook has no answer to {code_list(blank)}. Look in {code_list(job.documents)}.")
        return Result(
            student=job.student,
            status="graded",
            notes=[*job.notes, *flags, *notes],
            flags=flags,
            exercises=exercises,
            written=written,
            other_code=other_code,
            not_enforced=self.launchers.lean.not_enforced(),
            basis=job.basis,
        )
