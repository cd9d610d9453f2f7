"""All that a worker has ready for judging notebooks."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, replace
from functools import cached_property, partial

from lingrade.common.text import code_list
from lingrade.errors import GraderFault
from lingrade.grading.doubts import beyond_text, doubt_exercises, flags_on, written_doubts
from lingrade.grading.given_files import GivenFiles
from lingrade.grading.job import Job, Judgement, Results, Setup
from lingrade.grading.judge import Judge
from lingrade.grading.past import despite_dropped, in_their_names
from lingrade.grading.repair import Repairer
from lingrade.grading.session import Plan, Session
from lingrade.grading.stand_ins import StandIns
from lingrade.grading.typed import before_reuse, typed_result, was_asked_otherwise, without_typed
from lingrade.notebooks.cells import Cell, Unreadable
from lingrade.notebooks.code.modules import runnable
from lingrade.notebooks.code.program import Program
from lingrade.notebooks.code.variables import Variables
from lingrade.notebooks.completion import typed_label
from lingrade.notebooks.edition import added_since
from lingrade.notebooks.written import is_blank
from lingrade.records.digests import exercise_digests, material_facts
from lingrade.records.results import ExerciseResult, Result
from lingrade.sandbox.launch import Launchers
from lingrade.sandbox.process import Stopped
from lingrade.sandbox.script import Script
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
        facts: list[object] = [self.setup.secret, [cell.source for cell in self.setup.handout]]
        facts += material_facts(self.setup.assignment, self.setup.material).values()
        facts += filter(None, [self.setup.assignment.credit])
        return exercise_digests(self.setup.assignment, facts, own)

    @cached_property
    def _repairer(self) -> Repairer:
        return Repairer(self.suite)

    def session(
        self, cells: Sequence[Cell], handout: Sequence[Cell], exercises: Collection[str], files: Mapping[str, bytes]
    ) -> closing[Session]:
        """The student's `files` take the place of the assignment's own, where they have the same names."""
        settings, oracles = self.setup.assignment.settings, self.suite.oracles
        program = Program(cells, handout, exercises, runnable(files, settings.forbidden))
        names = [name for name in exercises if name == _GETTER or oracles[name].kind == "variable"]
        given = {path: content for path, content in self.setup.material.files.items() if path not in program.files}
        stand_ins = partial(StandIns, oracles, settings.limits)
        return closing(
            Session(self.launchers, settings.limits, Variables(program, names), GivenFiles(given), stand_ins)
        )

    def judge(
        self, job: Job, handout: Sequence[Cell], exercises: Collection[str], unchanged: Results, with_evidence: bool
    ) -> Judgement:
        """An exam's paper is a handout of its own, with only some of the exercises."""

        def judged_with(files: Mapping[str, bytes], unchanged: Results) -> Judgement:
            with self.session(job.cells, handout, exercises, files) as session:
                judge = Judge(self.suite, self.setup.assignment.settings, session)
                judgement = judge.judge(exercises, unchanged)
                if with_evidence:
                    judge.gather_evidence()
                judge.conclude(self._repairer if with_evidence else None, self.setup.assignment.credit)
            return judgement

        own, given = self._own_files(job), self.setup.material.files
        judgement = judged_with(own, unchanged)
        # A student may have added to a module of the assignment's. Its data is always the instructor's.
        edited = {path: job.files[path] for path in job.files.keys() & given if path.endswith(".py")}
        edited = {path: content for path, content in edited.items() if content.split() != given[path].split()}
        if edited and any(result.status != "passed" for result in judgement.exercises.values()):
            for name, result in judged_with({**own, **edited}, {}).exercises.items():
                if result.score > judgement.exercises[name].score:
                    judgement.exercises[name] = result
                    judgement.notes.append(f"`{name}` was graded with your own version of {code_list(sorted(edited))}.")
        return judgement

    def _own_files(self, job: Job) -> dict[str, bytes]:
        return {path: content for path, content in job.files.items() if path not in self.setup.material.files}

    def value_of(self, name: str, cells: Iterable[Cell], handout: Sequence[Cell], job: Job) -> object:
        """What a variable holds after these of the job's cells have run. None if a step towards it failed."""
        getter = Cell(len(job.cells) + 1, "code", f"{_GETTER} = {name}")
        opened = self.session([*cells, getter], handout, [_GETTER], self._own_files(job))
        with suppress(Stopped, GraderFault), opened as session:
            plan = Plan(session.variables.statements, for_variables=True, moment=getter.number)
            (reply,) = session.calls(plan, _GETTER, [Script()], (), session.stand_ins([], ()))
            steps = [step for step in session.variables.rests_on(_GETTER) if "*" not in step.binds]
            is_half_built = any(step in session.fared.raised or step in session.fared.stopped for step in steps)
            return None if reply.error or is_half_built else reply.value
        return None

    def grade(self, job: Job) -> Result:
        assignment, handout = self.setup.assignment, self.setup.handout
        typed = self.setup.material.typed
        unchanged = {name: each for name, each in job.earlier.items() if each.suite_digest == self.digests.get(name)}
        judge = partial(self.judge, exercises=assignment.in_code, unchanged=unchanged, with_evidence=True)
        try:
            judgement = despite_dropped(without_typed(job, [*typed, *job.past.without_code]), handout, judge)
        except Unreadable as error:
            return job.unreadable(error)
        for name, exercise in judgement.exercises.items():
            exercise.suite_digest = self.digests[name]
        results = judgement.exercises | {name: self.typed(job, name) for name in typed}
        judgement = replace(judgement, exercises={name: results[name] for name in assignment.exercises})
        written = job.past.written_answers(job.cells, handout, [*assignment.written])
        unanswered = [name for name, exercise in judgement.exercises.items() if exercise.status == "not_attempted"]
        unanswered += [question for question, answer in written.items() if is_blank(answer)]
        result = self.result(job, judgement, written, new=added_since(job.cells, handout, unanswered))
        return in_their_names(result, job.renamings)

    def typed(self, job: Job, name: str) -> ExerciseResult:
        question, handout = self.setup.material.typed[name], self.setup.handout
        if not any(question.statement == cell.source for cell in handout):
            raise GraderFault(f"`{name}` has changed in the master. Run `lingrade build {self.setup.assignment}`.")
        points = self.setup.assignment.points[name]
        result = typed_result(self, job, handout, name, typed_label(name), question, points)
        if result.status != "passed" and (above := before_reuse(job, handout, name, typed_label(name), question)):
            in_its_cell = typed_result(self, above, handout, name, typed_label(name), question, points)
            result = in_its_cell if in_its_cell.score > result.score else result
        if result.status != "not_attempted" and was_asked_otherwise(question, job.cells, result.status == "passed"):
            result.unsure, result.doubt, result.diagnosis = True, "new-exercise", None
            result.message = f"Your copy of the handout has another version of `{name}`, so a person decides."
        return result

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
            beyond_text=beyond_text(job, written, self.setup.handout, self.setup.assignment.written),
            other_code=judgement.other_code,
            not_enforced=self.launchers.first.not_enforced(),
            graded_from=job.graded_from,
        )
