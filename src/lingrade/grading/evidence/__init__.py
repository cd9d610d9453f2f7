"""What is gathered on a wrong answer once its score is settled: a small example, a picture's data, its behaviour."""

from contextlib import suppress

import numpy as np

from lingrade.errors import GraderFault
from lingrade.grading.evidence.behaviour import behaviour_of
from lingrade.grading.evidence.example import ExampleSearch
from lingrade.grading.evidence.sketch import picture_inputs, sketch_of
from lingrade.records.results import ExerciseResult
from lingrade.sandbox.process import Stopped
from lingrade.suite.check import Trial
from lingrade.suite.oracle import Call


def add_evidence(result: ExerciseResult, trial: Trial, reference_calls: list[Call], search: ExampleSearch) -> None:
    """Whatever goes wrong here, the score stands."""
    with np.errstate(all="ignore"):
        result.behaviour = behaviour_of(search.name, trial.distinct_calls, trial.oracle, str(trial.stopped))
        if trial.stopped:  # nobody should paste what hangs or kills their kernel
            return
        with suppress(Stopped, GraderFault):
            result.example = search.find(trial.distinct_calls, reference_calls, result.diagnosis)
            result.sketch = sketch_of(trial.oracle, picture_inputs(trial.oracle), search.answer)
