"""Trying the students' check as it is in release/: fair to right answers, and no way to the hidden tests' points."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from lingrade.authoring.build.checker.handout import Released, cases_digest
from lingrade.authoring.build.checker.recording import key_of, tryout_of
from lingrade.authoring.check.probes import Miss, Report, Reporting
from lingrade.authoring.student_check.sheet import Recording
from lingrade.common.text import count, squeezed
from lingrade.course import Assignment
from lingrade.grading.grader import Grader
from lingrade.notebooks.material import Material
from lingrade.sandbox.script import Script
from lingrade.suite.oracle import Call


def public_facts(assignment: Assignment, material: Material) -> Iterator[str]:
    released = Released(assignment)
    if assignment.check_level != "off" and not released.packed:
        yield f"release/ lacks the students' check: `lingrade build {assignment.typed}` adds it."
    elif assignment.check_level != "off" and assignment.in_code:
        cases = sum(len(each["cases"]) for each in released.recorded.exercises.values())
        is_old = released.made_from != cases_digest(assignment, material)
        old = f" It is not made from today's suite: `lingrade build {assignment.typed}` renews it." * is_old
        yield f'the students\' check has {count(cases, "case")}, at the level "{assignment.check_level}".{old}'
        yield from (f"the students' check of {remark}" for remark in released.recorded.remarks)


@dataclass(frozen=True)
class PublicProbe(Reporting):
    exercise: str
    recording: Recording

    def perform(self, grader: Grader) -> Report:
        grader.suite.use_secret(grader.setup.secret)
        problems = [*self._unfair(grader), *self._given_away(grader)]
        who = self.exercise, "the students' check", "the course's secret"
        return Report(tuple(Miss(*who, "public", problem) for problem in problems[:1]))

    def _unfair(self, grader: Grader) -> Iterator[str]:
        oracle = grader.suite.oracles[self.exercise]
        for right in (None, *oracle.alternatives):
            for fault in tryout_of(oracle, right, self.recording).faults():
                yield (
                    f"it objects to the right answer `{(right or oracle).name}`: {squeezed(fault.words)} "
                    f"Run `lingrade build {grader.setup.assignment.typed}`."
                )

    def _given_away(self, grader: Grader) -> Iterator[str]:
        cases = [case for case in (*self.recording["cases"], *self.recording["examples"]) if case["demand"] == "value"]
        public = {key_of(Script(tuple(case["steps"]), case["arguments"])) for case in cases}
        by_test: dict[str, list[Call]] = defaultdict(list)
        for call in grader.suite.reference_calls(self.exercise):
            by_test[call.test].append(call)
        for test, calls in by_test.items():
            if all(key_of(call.case.script) in public for call in calls):
                yield f"it happens to hold every input of {test}. Draw those from more values, or mark it private."
