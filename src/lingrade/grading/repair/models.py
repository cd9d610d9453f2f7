"""The course's own answers on one input: the right ones with the value of each expression, and what the wrong give."""

import ast
from contextlib import suppress
from functools import lru_cache
from types import ModuleType
from typing import NamedTuple

from lingrade.grading.repair.closeness import mark
from lingrade.grading.repair.code import Code
from lingrade.grading.repair.scene import Scene
from lingrade.grading.repair.written import as_function
from lingrade.sandbox.meter import Meter, OutOfSteps
from lingrade.sandbox.sightings import NOTER, Noter, sighting_of
from lingrade.suite.changes import bare
from lingrade.suite.kinship import Right, right_answers
from lingrade.suite.oracle import Case, Oracle, run_locally

_MOST_MODELS, _MOST_STEPS = 4, 20_000
_FILE = "<right answer>"


class Model(NamedTuple):
    scene: Scene
    steps: int


@lru_cache(maxsize=1024)
def models_on(oracle: Oracle, case: Case) -> list[Model]:
    return [_model(right, oracle, case) for right in right_answers(oracle)[:_MOST_MODELS]]


@lru_cache(maxsize=1024)
def mistaken_marks(oracle: Oracle, case: Case) -> set[str]:
    """Only for an input of the tests, as a mistake need not finish on others."""
    return {mark(oracle.outcome(case, mistake).value) for mistake in oracle.mistakes} - {""}


def _model(right: Right, oracle: Oracle, case: Case) -> Model:
    tree, names = bare(right.source), right.names
    code = Code(ast.unparse(tree))
    if oracle.kind == "variable":
        names = oracle.reference.names_above(oracle.name, case.script.data)
        given = [name for name, value in names.items() if not (callable(value) or isinstance(value, ModuleType))]
        code = Code(as_function(tree.body, oracle.name, given))
    meter, noter = Meter(_MOST_STEPS, _FILE), None
    # It may not run apart from its file or its notebook. Then it has nothing to lend.
    with suppress(Exception, OutOfSteps), oracle.reference.on(case.script.data), meter.counting():
        noter = Noter(code.text, _FILE)
        exec(noter.code, names := names | {NOTER: noter})
        run_locally(names[oracle.name], case.script)
    arguments = list(map(sighting_of, case.arguments))
    return Model(Scene(code, noter.sightings if noter else [], oracle.name, arguments), meter.steps)
