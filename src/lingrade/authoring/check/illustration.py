"""Trying an exercise's picture, valid_input and objection, whose faults grading passes over in silence."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from itertools import islice

from lingrade.authoring.check.probes import Miss, Report, Reporting
from lingrade.grading.evidence.sketch import sketch_of
from lingrade.grading.grader import Grader
from lingrade.reports.feedback.pictures import draw
from lingrade.suite.compare import conform
from lingrade.suite.oracle import Call, Oracle

_PICTURES_DRAWN = 2


@dataclass(frozen=True)
class IllustrationProbe(Reporting):
    exercise: str

    def perform(self, grader: Grader) -> Report:
        grader.suite.use_secret(grader.setup.secret)
        oracle = grader.suite.oracles[self.exercise]
        calls = grader.suite.reference_calls(self.exercise)
        misses = []
        for title, problems in {
            "its picture": self._picture(grader, oracle),
            "its valid_input": _valid_input(oracle, calls),
            "its objection": _objection(oracle, calls),
        }.items():
            try:
                problem = next(problems, None)
            except Exception as error:
                problem = f"it raised {type(error).__name__}: {error}"
            if problem:
                misses.append(Miss(self.exercise, title, "the course's secret", "feedback", problem))
        return Report(tuple(misses))

    def _picture(self, grader: Grader, oracle: Oracle) -> Iterator[str]:
        if not oracle.illustration.picture:
            return
        inputs = list(oracle.illustration.picture.inputs())
        sketches = (sketch_of(oracle, inputs, partial(oracle.reply_of, mistake)) for mistake in oracle.mistakes)
        assignment = grader.setup.assignment
        drawings = (
            draw(assignment, grader.setup.material, (self.exercise, sketch.input, sketch.answer))
            for sketch in sketches
            if sketch
        )
        tried = list(islice((each for each in drawings if each.source or each.failure), _PICTURES_DRAWN))
        yield from (drawing.failure for drawing in tried if drawing.failure)
        if not tried and oracle.mistakes:
            yield "no known mistake shows in it."


def _valid_input(oracle: Oracle, calls: list[Call]) -> Iterator[str]:
    is_valid = oracle.illustration.is_valid
    if is_valid and not [call for call in calls if is_valid(*call.case.arguments)]:
        yield "it refuses every input of the tests."


def _objection(oracle: Oracle, calls: list[Call]) -> Iterator[str]:
    objection = oracle.illustration.objection
    if objection:
        for case in dict.fromkeys(call.case for call in calls if not call.exact):
            for right in (None, *oracle.alternatives):
                answer = conform(oracle.reply_of(right, case.script).value, case.expected)
                said = objection(answer, *case.arguments)
                if said:
                    yield f"it objects to the right answer `{(right or oracle).name}`: {said}"
