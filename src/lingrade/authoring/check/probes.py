"""A *probe* has a grading worker test an answer whose right outcome is known. Any other outcome is a *miss*."""

import dis
import inspect
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Literal, NamedTuple

import numpy as np

from lingrade.grading.grader import Grader
from lingrade.grading.job import Job
from lingrade.grading.judge import Judge
from lingrade.notebooks.cells import Cell
from lingrade.notebooks.code.parse import announced
from lingrade.records.freshness import GradedFrom
from lingrade.records.results import ExerciseResult
from lingrade.sandbox.script import Script
from lingrade.suite.catalogue import Variant
from lingrade.suite.compare import as_numbers, has_objects
from lingrade.suite.diagnosis import is_recognised
from lingrade.suite.oracle import Answer, Call, Oracle, arguments_of, run_locally
from lingrade.suite.trial import Trial

Secrets = dict[str, str]  # by label
Expectation = Literal["right", "nothing", "explained", "caught"]
Kind = Literal[
    "rejected", "paid", "accepted", "unexplained", "survived", "untried", "feedback", "paper", "credit", "public"
]


@dataclass(frozen=True)
class Miss:
    exercise: str
    answer: str
    secret: str  # its label, never its value
    kind: Kind
    detail: str


class CreditCounts(NamedTuple):
    mistakes: int
    gaining: int  # by the credit for slips
    pairs: int
    cancelling: int


@dataclass(frozen=True)
class Report:
    misses: tuple[Miss, ...] = ()
    fault: str | None = None
    facts: tuple[str, ...] = ()  # worth knowing, and no problem
    paper: tuple[float, float, float, float] | None = None  # an exam's total, and what key, blank and copy earn of it
    credit: CreditCounts | None = None


class Reporting:
    def not_graded(self, cause: object) -> Report:
        return Report(fault=str(cause))


@dataclass(frozen=True)
class _UnderSecrets(Reporting):
    secrets: Secrets

    def _each_secret(self, grader: Grader) -> Iterator[str]:
        for label, secret in self.secrets.items():
            grader.suite.use_secret(secret)
            yield label


@dataclass(frozen=True)
class Probe(_UnderSecrets):
    """A notebook that goes through the sandbox and the judge, as a student's does."""

    title: str
    cells: tuple[Cell, ...]
    exercises: tuple[str, ...]
    expectation: Expectation
    explanation: str | None = None
    from_scratch: bool = True  # False for the reference, which may call forbidden packages and break the rules

    def perform(self, grader: Grader) -> Report:
        settings = grader.setup.assignment.settings
        if not self.from_scratch:
            unruled = {"no_loops": False, "must_call": ()}
            exercises = {name: each.model_copy(update=unruled) for name, each in settings.exercises.items()}
            settings = settings.model_copy(update={"forbidden": (), "exercises": exercises})
        if self.expectation == "caught" and _has_many_right_answers(grader, self.exercises[0]):
            return Report((Miss(self.exercises[0], self.title, "", "untried", ""),))
        misses = []
        for names, cells in self._notebooks(grader.setup.material.is_bank):
            with grader.session(cells, grader.setup.handout, grader.setup.assignment.in_code, {}) as session:
                judge = Judge(grader.suite, settings, session)
                for secret in self._each_secret(grader):
                    for exercise, result in judge.judge(names, {}).exercises.items():
                        miss = self._miss(result)
                        if miss:
                            misses.append(Miss(exercise, self.title, secret, *miss))
        return Report(tuple(misses))

    def _notebooks(self, is_bank: bool) -> Iterator[tuple[tuple[str, ...], tuple[Cell, ...]]]:
        """Each with the exercises to judge in it. An exam's question must not meet what another's variable changes."""
        sets = {cell: {n for n, kind in announced(cell.source).items() if kind == "variable"} for cell in self.cells}
        if not (is_bank and any(sets.values())):
            yield self.exercises, self.cells
            return
        for name in self.exercises:
            yield (name,), tuple(replace(cell, source="") if sets[cell] - {name} else cell for cell in self.cells)

    def _miss(self, result: ExerciseResult) -> tuple[Kind, str] | None:
        full = result.score == result.max_score
        match self.expectation:
            case "right" if not full:
                return "rejected", f"it loses points. {result.message}"
            case "nothing" if result.score:
                return "paid", f"it earns {result.score:g} of {result.max_score:g}."
            case "explained" if full:
                return "accepted", "it gets full marks."
            case "explained" if result.diagnosis != self.explanation:
                told = f"“{result.diagnosis}”" if result.diagnosis else "none; does another mistake behave the same?"
                return "unexplained", f"it does not get its own explanation, but {told} {result.message}"
            case "caught" if full:
                return "survived", ""
        return None


def _has_many_right_answers(grader: Grader, exercise: str) -> bool:
    """Most changes to a model's settings, or to how a figure looks, leave it right."""
    calls = grader.suite.reference_calls(exercise)
    is_model = grader.suite.oracles[exercise].kind == "variable" and not any(call.exact for call in calls)
    return is_model or any(call.case.script.figure for call in calls)


@dataclass(frozen=True)
class TypedProbe(Reporting):
    """A homework's numbers and choices, in the solutions and in the handout."""

    handout: tuple[Cell, ...]
    solutions: tuple[Cell, ...]

    def perform(self, grader: Grader) -> Report:
        misses = []
        for name, points in ((name, grader.setup.assignment.points[name]) for name in grader.setup.material.typed):
            blank, key = (
                grader.typed(Job("", cells, (), GradedFrom()), name) for cells in (self.handout, self.solutions)
            )
            if key.score != points:
                misses.append(Miss(name, "the solutions", "any secret", "rejected", f"it loses points. {key.message}"))
            if blank.score:
                misses.append(Miss(name, "the handout", "any secret", "paid", f"it earns {blank.score:g}."))
        return Report(tuple(misses))


@dataclass(frozen=True)
class TrivialAnswers(_UnderSecrets):
    """No test may pay for a constant or an echo. These are made from the reference's values, so they run outside."""

    exercise: str

    def perform(self, grader: Grader) -> Report:
        misses = []
        facts = set()
        oracle = grader.suite.oracles[self.exercise]
        for secret in self._each_secret(grader):
            calls = grader.suite.reference_calls(self.exercise)
            if any(has_objects(call.case.expected) for call in calls) or _is_a_constant(oracle):
                break
            if oracle.kind == "variable":
                if not any(call.case.script.data for call in calls):
                    facts.add(
                        f"`{self.exercise}`: no test uses hidden data, so its value earns full marks if typed in."
                    )
                    break
                trial = Trial(oracle, lambda script: oracle.reply_of(None, replace(script, data=())))
                if not any(verdict.failure for verdict in grader.suite.run(self.exercise, trial)):
                    detail = "it gets full marks, as the hidden data gives the same answer."
                    misses.append(Miss(self.exercise, "a typed-in value", secret, "paid", detail))
                continue
            for title, answer in _trivial_answers(oracle, calls):
                for verdict in grader.suite.run(self.exercise, Trial(oracle, answer)):
                    if not verdict.failure:
                        detail = f"it passes “{verdict.title}” Give that test inputs with different answers."
                        misses.append(Miss(self.exercise, title, secret, "paid", detail))
        return Report(tuple(dict.fromkeys(misses)), facts=tuple(facts))


@dataclass(frozen=True)
class Recognisers(_UnderSecrets):
    """A mistake is known by its outputs before its `recognise` is asked, so grading it would not show one broken."""

    exercise: str

    def perform(self, grader: Grader) -> Report:
        oracle = grader.suite.oracles[self.exercise]

        def knows(mistake: Variant) -> bool:
            calls = grader.suite.reference_calls(self.exercise)
            calls = [replace(call, reply=oracle.outcome(call.case, mistake)) for call in calls]
            with np.errstate(all="ignore"):
                return is_recognised(mistake, calls, oracle)

        # One that goes by statistics may miss now and then, so once is enough.
        unknown = [mistake for mistake in oracle.mistakes if mistake.recognise]
        for _ in self._each_secret(grader):
            unknown = [mistake for mistake in unknown if not knows(mistake)]
        titles = (f"the mistake `{mistake.name}`" for mistake in unknown)
        detail = "its `recognise` misses it."
        return Report(tuple(Miss(self.exercise, title, "every secret", "feedback", detail) for title in titles))


@dataclass(frozen=True)
class Batch(Reporting):
    """Tasks on the same inputs. In one worker, the reference and the mistakes run on each input only once."""

    tasks: tuple[Probe | TrivialAnswers, ...]

    def perform(self, grader: Grader) -> Report:
        reports = [task.perform(grader) for task in self.tasks]
        facts = tuple(fact for report in reports for fact in report.facts)
        return Report(tuple(miss for report in reports for miss in report.misses), facts=facts)


def _is_a_constant(oracle: Oracle) -> bool:
    """Whether the right answer is a function that reads none of its arguments."""
    if oracle.kind != "function" or not inspect.isfunction(oracle.right):
        return False
    named = (instruction.argval for instruction in dis.get_instructions(oracle.right))
    read = {name for each in named for name in (each if isinstance(each, tuple) else [each]) if isinstance(name, str)}
    return read.isdisjoint(oracle.signature.parameters)


def _trivial_answers(oracle: Oracle, calls: list[Call]) -> Iterator[tuple[str, Answer]]:
    def giving(value_for: Callable[[Script], Any]) -> Answer:
        return lambda script: run_locally(lambda *_, **__: value_for(script), script)

    # A test that a constant passes is passed by the right answer to its first input.
    for call in {call.test: call for call in reversed(calls)}.values():
        yield "a constant", giving(partial(lambda value, _: value, call.case.expected))
    for number in (0, 1):
        yield f"{number} in the right shape", giving(partial(lambda n, s: _filled(oracle.case(s).expected, n), number))
    for index, name in enumerate(oracle.signature.parameters):
        yield f"an echo of `{name}`", giving(partial(lambda n, s: [*arguments_of(s)[n:], None][0], index))
    yield "an echo of the arguments", giving(lambda script: tuple(arguments_of(script)))


def _filled(value: Any, number: float) -> Any:
    if isinstance(value, dict):
        return {key: _filled(item, number) for key, item in value.items()}
    if isinstance(value, tuple):
        return tuple(_filled(item, number) for item in value)
    array = as_numbers(value)
    return None if array is None else np.full(array.shape, number)
