"""Adding the evidence to a result. Whatever goes wrong here, the score stands."""

from contextlib import suppress
from functools import cached_property
from typing import Any

import numpy as np

from lingrade.errors import GraderFault
from lingrade.grading.evidence.behaviour import behaviour_of
from lingrade.grading.evidence.domain import Domain
from lingrade.grading.evidence.example import Answer, ExampleSearch
from lingrade.grading.evidence.sketch import sketch_of
from lingrade.records.results import ExerciseResult
from lingrade.sandbox.process import Stopped
from lingrade.suite.check import Trial
from lingrade.suite.oracle import Call, Oracle


class Gatherer:
    """For one exercise, and any number of students."""

    def __init__(self, name: str, oracle: Oracle) -> None:
        self._name, self._oracle, self._domain = name, oracle, Domain(oracle)

    def add_to(self, result: ExerciseResult, trial: Trial, usual: list[Call], answer: Answer, pasted: Answer) -> None:
        with np.errstate(all="ignore"):
            result.behaviour = behaviour_of(self._name, trial.distinct_calls, self._oracle, str(trial.stopped))
            if trial.stopped:  # nobody should paste what hangs or kills their kernel
                return
            with suppress(Stopped, GraderFault):
                search = ExampleSearch(self._name, self._oracle, self._domain, answer, pasted)
                result.example = search.find(trial.distinct_calls, usual, result.diagnosis)
                result.sketch = sketch_of(self._oracle, self._picture_inputs, answer)

    @cached_property
    def _picture_inputs(self) -> list[tuple[Any, ...]]:
        try:
            return list(self._oracle.illustration.picture.inputs()) if self._oracle.illustration.picture else []
        except Exception:  # `lingrade check` reports it
            return []
