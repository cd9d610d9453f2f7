"""All that a worker has ready for judging notebooks."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass
from functools import cached_property

from lingrade.errors import GraderFault
from lingrade.grading.doubts import beyond_text, doubt_exercises, flags_on, written_doubts
from lingrade.grading.job import Job, Judgement, Results, Setup
from lingrade.grading.judge import Judge
from lingrade.grading.session import Plan, Session
from lingrade.notebooks.cells import Cell, Unreadable
from lingrade.notebooks.code.modules import runnable
from lingrade.notebooks.code.program import Program
from lingrade.notebooks.edition import added_since
from lingrade.notebooks.written import is_blank, written_answers
from lingrade.records.digests import exercise_digests
from lingrade.records.results import Result
from lingrade.sandbox.launch import Launchers
from lingrade.sandbox.process import Stopped
from lingrade.suite.runner import Suite

_GETTER = "_answer_as_it_stands"


@dataclass(frozen=True)
class Grader:
    setup: Setup
    suite: Suite
    launchers: Launchers

    @cached_property
    def digests(self) -> dict[str, str]:
        """For each exercise, of its own tests and all that they share. While it holds, a result can be reused."""
        own = {name: self.suite.files_of(name) for name in self.suite.oracles}
        facts = [self.setup.secret, [cell.source for cell in self.setup.handout]]
        return exercise_digests(self.setup.assignment, facts, own)

    def session(
        self, cells: Sequence[Cell], handout: Sequence[Cell], exercises: Collection[str], files: Mapping[str, bytes]
    ) -> closing[Session]:
        settings = self.setup.assignment.settings
        program = Program(cells, handout, exercises, runnable(files, settings.forbidden))
        return closing(Session(self.launchers, settings.limits, program))

    def judge(
        self, job: Job, handout: Sequence[Cell], exercises: Collection[str], unchanged: Results, with_evidence: bool
    ) -> Judgement:
        """An exam's paper is a handout of its own, with only some of the exercises."""
        with self.session(job.cells, handout, exercises, job.files) as session:
            judge = Judge(self.suite, self.setup.assignment.settings, session)
            judgement = judge.judge(exercises, unchanged)
            if with_evidence:
                judge.gather_evidence()
        return judgement

    def value_of(self, name: str, cells: Iterable[Cell], handout: Sequence[Cell], job: Job) -> object:
        """What a variable holds after these of the job's cells have run. None if a step towards it failed."""
        getter = Cell(len(job.cells) + 1, "code", f"def {_GETTER}():\n    return {name}")
        with suppress(Stopped, GraderFault), self.session([*cells, getter], handout, [_GETTER], job.files) as session:
            plan = Plan(session.program.whole())
            session.load(plan)
            steps = [step for step in session.program.rests_on(_GETTER, plan.statements) if "*" not in step.binds]
            if not any(step in session.raised or step in session.stopped for step in steps):  # or it may be half built
                reply = session.call(_GETTER, [], (), [], lambda name, arguments: {})
                return None if reply.error else reply.value
        return None

    def grade(self, job: Job) -> Result:
        assignment, handout = self.setup.assignment, self.setup.handout
        unchanged = {name: each for name, each in job.earlier.items() if each.suite_digest == self.digests.get(name)}
        try:
            judgement = self.judge(job, handout, assignment.exercises, unchanged, with_evidence=True)
        except Unreadable as error:
            return job.unreadable(error)
        for name, exercise in judgement.exercises.items():
            exercise.suite_digest = self.digests[name]
        written = written_answers(job.cells, handout, assignment.written)
        unanswered = [name for name, exercise in judgement.exercises.items() if exercise.status == "not_attempted"]
        unanswered += [question for question, answer in written.items() if is_blank(answer)]
        return self.result(job, judgement, written, new=added_since(job.cells, handout, unanswered))

    def result(self, job: Job, judgement: Judgement, written: dict[str, str], new: Collection[str] = ()) -> Result:
        """`new` are the parts that the student's copy of the handout lacks."""
        if not job.damaged:  # what differs in an older handout is no answer, though it may look like the student's
            written = {question: "" if question in new else answer for question, answer in written.items()}
        doubt_exercises(job, judgement.exercises, new)
        flags = [*job.flags, *flags_on(job, judgement.exercises, written)]
        return Result(
            student=job.student,
            status="graded",
            notes=[*job.notes, *flags, *judgement.notes],
            flags=flags,
            exercises=judgement.exercises,
            written=written,
            written_doubts=written_doubts(job, written, new),
            beyond_text=beyond_text(job, written, self.setup.handout),
            other_code=judgement.other_code,
            not_enforced=self.launchers.lean.not_enforced(),
            graded_from=job.graded_from,
        )
