"""A *probe* has a grading worker test an answer whose right outcome is known. Any other outcome is a *miss*."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Literal

import numpy as np

from lingrade.grading.grader import Grader
from lingrade.grading.judge import Judge
from lingrade.notebooks.cells import Cell
from lingrade.records.results import ExerciseResult
from lingrade.suite.catalogue import Variant
from lingrade.suite.check import Trial
from lingrade.suite.compare import as_numbers
from lingrade.suite.diagnosis import is_recognised
from lingrade.suite.oracle import Call, Oracle, run_locally

Secrets = dict[str, str]  # by label
Expectation = Literal["right", "nothing", "explained", "caught"]
Kind = Literal["rejected", "paid", "accepted", "unexplained", "survived", "feedback", "paper"]


@dataclass(frozen=True)
class Miss:
    exercise: str
    answer: str
    secret: str  # its label, never its value
    kind: Kind
    detail: str


@dataclass(frozen=True)
class Report:
    misses: tuple[Miss, ...] = ()
    fault: str | None = None
    paper: tuple[float, float, float, float] | None = None  # an exam's total, and what key, blank and copy earn of it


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
    from_scratch: bool = True  # False for the reference, which may call forbidden packages

    def perform(self, grader: Grader) -> Report:
        settings = grader.setup.assignment.settings
        if not self.from_scratch:
            settings = settings.model_copy(update={"forbidden": ()})
        misses = []
        with grader.session(self.cells, grader.setup.handout, settings.exercises, {}) as session:
            judge = Judge(grader.suite, settings, session)
            for secret in self._each_secret(grader):
                for exercise, result in judge.judge(self.exercises, {}).exercises.items():
                    miss = self._miss(result)
                    if miss:
                        misses.append(Miss(exercise, self.title, secret, *miss))
        return Report(tuple(misses))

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


@dataclass(frozen=True)
class TrivialAnswers(_UnderSecrets):
    """No test may pay for a constant or an echo. These are made from the reference's values, so they run outside."""

    exercise: str

    def perform(self, grader: Grader) -> Report:
        misses = []
        oracle = grader.suite.oracles[self.exercise]
        for secret in self._each_secret(grader):
            for title, answer in _trivial_answers(oracle, grader.suite.reference_calls(self.exercise)):
                trial = Trial(oracle, partial(run_locally, answer))
                for verdict in grader.suite.run(self.exercise, trial):
                    if not verdict.failure:
                        misses.append(Miss(self.exercise, title, secret, "paid", f"it passes “{verdict.title}”"))
        return Report(tuple(dict.fromkeys(misses)))


@dataclass(frozen=True)
class Recognisers(_UnderSecrets):
    """A mistake is known by its outputs before its `recognise` is asked, so grading it would not show one broken."""

    exercise: str

    def perform(self, grader: Grader) -> Report:
        oracle = grader.suite.oracles[self.exercise]

        def knows(mistake: Variant) -> bool:
            calls = grader.suite.reference_calls(self.exercise)
            calls = [replace(call, reply=call.case.outcome(mistake)) for call in calls]
            with np.errstate(all="ignore"):
                return is_recognised(mistake, calls, oracle)

        # One that goes by statistics may miss now and then, so once is enough.
        unknown = [mistake for mistake in oracle.mistakes if mistake.recognise]
        for _ in self._each_secret(grader):
            unknown = [mistake for mistake in unknown if not knows(mistake)]
        titles = (f"the mistake `{mistake.function.__name__}`" for mistake in unknown)
        detail = "its `recognise` misses it."
        return Report(tuple(Miss(self.exercise, title, "every secret", "feedback", detail) for title in titles))


@dataclass(frozen=True)
class Batch(Reporting):
    """Tasks on the same inputs. In one worker, the reference and the mistakes run on each input only once."""

    tasks: tuple[Probe | TrivialAnswers, ...]

    def perform(self, grader: Grader) -> Report:
        return Report(tuple(miss for task in self.tasks for miss in task.perform(grader).misses))


def _trivial_answers(oracle: Oracle, calls: list[Call]) -> Iterator[tuple[str, Callable[..., Any]]]:
    def filled(number: float, *arguments: Any) -> Any:
        return _filled(oracle.case(arguments, {}).expected, number)

    def echo(index: int, *arguments: Any) -> Any:
        return arguments[index] if index < len(arguments) else None

    # A test that a constant passes is passed by the right answer to its first input.
    for call in {call.test: call for call in reversed(calls)}.values():
        yield "a constant", lambda *_, value=call.case.expected: value
    for number in (0, 1):
        yield f"{number} in the right shape", partial(filled, number)
    for index, name in enumerate(oracle.signature.parameters):
        yield f"an echo of `{name}`", partial(echo, index)
    yield "an echo of the arguments", lambda *arguments: arguments


def _filled(value: Any, number: float) -> Any:
    if isinstance(value, dict):
        return {key: _filled(item, number) for key, item in value.items()}
    if isinstance(value, tuple):
        return tuple(_filled(item, number) for item in value)
    array = as_numbers(value)
    return None if array is None else np.full(array.shape, number)
