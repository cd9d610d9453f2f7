"""How known mistakes are related to the right answers: how far from one each is, and what two make together."""

import inspect
import textwrap
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from itertools import combinations, compress
from typing import Any, NamedTuple

import numpy as np

from lingrade.sandbox.meter import Meter, OutOfSteps
from lingrade.sandbox.replies import Raised, Reply
from lingrade.suite.catalogue import Variant
from lingrade.suite.changes import MOST_IN_A_SLIP, distance, tokens, weight
from lingrade.suite.compare import numbers_in
from lingrade.suite.edits import function_from
from lingrade.suite.merging import merged
from lingrade.suite.oracle import Case, Oracle

_MOST_STEPS = 100_000  # for one call, as two mistakes that each finish may not do so together
_STEPS_FOR_ALL = 150_000  # on one input
_STEPS_TO_START = 50  # what a call costs besides its lines
_PAIRS_FILE = "<two mistakes"


class Right(NamedTuple):
    """One of the course's right answers."""

    source: str
    names: dict[str, Any]  # that it sees


@dataclass(frozen=True, eq=False)
class Pair:
    oracle: Oracle
    mistakes: tuple[Variant, Variant]
    source: str

    @cached_property
    def variant(self) -> Variant:
        functions = [each.function for each in self.mistakes if each.function]
        if self.oracle.kind != "function" or not (functions and self.oracle.reference.assignment.reference_module):
            return Variant(self.oracle.name, None, replacement=self.source)
        names = {name: value for function in functions for name, value in function.__globals__.items()}
        file = f"{_PAIRS_FILE} {id(self)}>"
        return Variant(self.oracle.name, function_from(self.source, file, names, self.oracle.name))

    def outcome(self, case: Case) -> Reply:
        return _run(self, case)[0]


def pairs_giving(reply: Reply, case: Case, oracle: Oracle) -> list[Pair]:
    """Those that may be like this reply, of as many as there is time to run."""
    pairs, sizes = _sifted(oracle, case)
    relative, absolute = max(1e-3, 10 * oracle.tolerance.relative), 1e-6 + 100 * oracle.tolerance.absolute
    return list(compress(pairs, np.isclose(sizes, _size(reply), relative, absolute, equal_nan=True)))


@lru_cache(maxsize=1024)
def _sifted(oracle: Oracle, case: Case) -> tuple[list[Pair], np.ndarray]:
    pairs, steps = [], 0
    for pair in pairs_of(oracle):
        if steps < _STEPS_FOR_ALL:
            pairs.append(pair)
            steps += _run(pair, case)[1] + _STEPS_TO_START
    return pairs, np.array([_size(pair.outcome(case)) for pair in pairs])


def _size(reply: Reply) -> float:
    return float(np.abs(numbers_in(reply.value)).sum())


@lru_cache(maxsize=20_000)
def _run(pair: Pair, case: Case) -> tuple[Reply, int]:
    """With the lines that it took."""
    variant, meter = pair.variant, Meter(_MOST_STEPS, _PAIRS_FILE)
    if not variant.function:  # the master's cells above it may have to run first, so its lines cannot be counted
        meter = Meter(10 * _MOST_STEPS, "<source/")
    with suppress(OutOfSteps), meter.counting():
        return pair.oracle.reply_of(variant, case.script), meter.steps if variant.function else 0
    return Reply(token="", error=Raised(type="OutOfSteps")), _MOST_STEPS


@cache
def pairs_of(oracle: Oracle) -> list[Pair]:
    """Every two that change different parts of one right answer."""
    pairs = []
    for one, other in combinations(oracle.mistakes, 2):
        bases = [base for base in _bases(oracle, one) if base in _bases(oracle, other)]
        sources = (merged(base, source_of(oracle, one), source_of(oracle, other)) for base in bases)
        if one.explanation != other.explanation and (source := next(filter(None, sources), None)):
            pairs.append(Pair(oracle, (one, other), source))
    return pairs


def is_near_a_right_answer(oracle: Oracle, mistake: Variant) -> bool:
    source = source_of(oracle, mistake)
    return any(distance(base, source) <= min(MOST_IN_A_SLIP, size_of(base) / 2) for base in _bases(oracle, mistake))


def distance_from_right(oracle: Oracle, mistake: Variant) -> float:
    return min((distance(base, source_of(oracle, mistake)) for base in _bases(oracle, mistake)), default=np.inf)


def size_of(source: str) -> int:
    """The weight of its code, without the `def` line."""
    return weight(tokens(source)) - (weight(tokens(source)[: tokens(source).index(":")]) if source[:4] == "def " else 0)


@cache
def source_of(oracle: Oracle, variant: Variant) -> str:
    return variant.code(oracle.reference.solution_of(oracle.name))


@cache
def right_answers(oracle: Oracle) -> list[Right]:
    """Those for a function or a class come with the names that they see."""
    variants = dict.fromkeys([*(each.base for each in oracle.mistakes if each.base), *oracle.alternatives])
    reference, is_code = oracle.reference, oracle.kind != "variable"
    rights = [Right(source_of(oracle, each), _names(reference.variant(each)) if is_code else {}) for each in variants]
    if reference.assignment.reference_module and is_code:
        with suppress(OSError, TypeError):  # it was made by other code
            rights.insert(0, Right(textwrap.dedent(inspect.getsource(oracle.right)), _names(oracle.right)))
    if solution := reference.solution_of(oracle.name):
        rights.insert(0, Right(solution, _names(oracle.right) if is_code else {}))
    return [right for right in rights if _is_python(right.source)]


@cache
def _bases(oracle: Oracle, mistake: Variant) -> list[str]:
    """The right answers of which it keeps most, the nearest first."""
    source = source_of(oracle, mistake)
    if not _is_python(source):
        return []
    if mistake.base or mistake.edits:
        base = source_of(oracle, mistake.base) if mistake.base else oracle.reference.solution_of(oracle.name)
        return [base] if _is_python(base) else []
    near = sorted((distance(right.source, source), right.source) for right in right_answers(oracle))
    return [base for changed, base in near if changed <= size_of(base) / 2]


def _is_python(source: str) -> bool:
    """A cell may have magics."""
    try:
        return bool(tokens(source))
    except SyntaxError:
        return False


def _names(answer: Any) -> dict[str, Any]:
    members = vars(answer).values() if isinstance(answer, type) else [answer]
    return next((member.__globals__ for member in members if inspect.isfunction(member)), {})
