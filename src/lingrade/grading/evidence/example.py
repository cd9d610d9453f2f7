"""A small input on which a wrong answer fails in the same way as it failed the tests."""

import json
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from lingrade.common.text import sentence
from lingrade.grading.evidence.literal import SEED, call_source, shown
from lingrade.grading.evidence.shrink import Arguments, shape_of, shrink
from lingrade.records.results import Example
from lingrade.sandbox import codec
from lingrade.sandbox.replies import Reply
from lingrade.suite.bounds import OutOfTime, bounded
from lingrade.suite.catalogue import Variant
from lingrade.suite.compare import Mismatch, agree, conform, describe, is_finite
from lingrade.suite.oracle import Answer, Call, Case, Oracle, run_locally

_MOST_NUMBERS = 40  # in the input of an example that a person can follow
_MOST_STARTS, _MOST_CALLS = 3, 150


@dataclass(frozen=True)
class _Failure:
    kind: str
    remark: str = ""


class ExampleSearch:
    """`answer` is the student's function as it was judged; `as_written` is what pasting will call."""

    def __init__(self, name: str, oracle: Oracle, answer: Answer, as_written: Answer) -> None:
        self.name, self._oracle = name, oracle
        self.answer, self._as_written = answer, as_written
        self._calls_left = _MOST_CALLS

    def find(self, calls: Sequence[Call], reference_calls: Sequence[Call], diagnosis: str | None) -> Example | None:
        named = [mistake for mistake in self._oracle.mistakes if mistake.explanation == diagnosis]
        usual = [codec.decode(call.case.arguments) for call in reference_calls]
        failing = list({call.case: call for call in calls if self._failure(call.case, call.reply, call.exact)}.values())
        # After the first failure the smallest, in case that one will not shrink far enough.
        failing[1:] = sorted(failing[1:], key=lambda call: _size(codec.decode(call.case.arguments)))
        for call in failing[:_MOST_STARTS]:
            mistakes = [mistake for mistake in named if self._oracle.are_alike(call.reply, call.case.outcome(mistake))]
            example = self._shrunk_from(call, usual, mistakes)
            if example:
                return example
        return None

    def _shrunk_from(self, call: Call, usual: list[Arguments], mistakes: list[Variant]) -> Example | None:
        original = self._failure(call.case, call.reply, call.exact)

        def still_fails(arguments: Arguments) -> bool:
            case = _covered_case(self._oracle, arguments, call.exact) if self._calls_left > 0 else None
            if not case:
                return False
            self._calls_left -= 1
            reply = self.answer(case.arguments)
            failure = self._failure(case, reply, call.exact)
            # Otherwise the example could drift to another bug than the one that the page explains.
            shows_it = not mistakes or any(self._oracle.are_alike(reply, case.outcome(mistake)) for mistake in mistakes)
            return bool(failure and original and failure.kind == original.kind and shows_it)

        start = [
            np.random.default_rng(SEED) if isinstance(value, np.random.Generator) else value
            for value in codec.decode(call.case.arguments)
        ]
        arguments = shrink(start, usual, still_fails)
        case = _covered_case(self._oracle, arguments, call.exact) if _size(arguments) <= _MOST_NUMBERS else None
        return self._confirmed(case, call.exact) if case else None

    def _confirmed(self, case: Case, exact: bool) -> Example | None:
        judged, pasted = self.answer(case.arguments), self._as_written(case.arguments)
        failure = self._failure(case, judged, exact)
        if not failure or not self._failure(case, pasted, exact):
            return None
        digits = next((n for n in (4, 6) if _outcome(judged, case, n) != shown(case.expected, n, case.expected)), 9)
        actual, today = _outcome(judged, case, digits), _outcome(pasted, case, digits)
        return Example(
            call=call_source(self.name, self._oracle.signature.parameters, codec.decode(case.arguments)),
            expected=shown(case.expected, digits, case.expected),
            actual=actual,
            as_written=today if today != actual else "",
            remark=failure.remark,
            one_of_many=not exact,
        )

    def _failure(self, case: Case, reply: Reply, exact: bool) -> _Failure | None:
        if reply.error:
            return _Failure(f"{reply.error.type} {reply.error.cell} {reply.error.line}")
        try:
            value = conform(reply.value, case.expected)
        except Mismatch as mismatch:
            return _Failure(f"form {describe(reply.value).split(' of ')[0]}", sentence(str(mismatch)))
        objection = self._oracle.illustration.objection
        if exact and not agree(value, case.expected, self._oracle.tolerance):
            return _Failure("value" if is_finite(value) else "not finite")
        if objection and not exact:
            with suppress(Exception), np.errstate(all="ignore"):  # it was not written for this answer
                remark = objection(value, *codec.decode(case.arguments))
                return _Failure("value", remark) if remark else None
        return None


def _covered_case(oracle: Oracle, arguments: Arguments, exact: bool) -> Case | None:
    """The case for an input that no test made. None if the exercise does not cover it."""
    return _remembered(oracle, json.dumps(codec.encode(arguments)), exact)


@lru_cache(maxsize=10_000)  # students with like mistakes are led to the same inputs
def _remembered(oracle: Oracle, arguments: str, exact: bool) -> Case | None:
    try:
        with bounded(seconds=5, memory_mb=512), np.errstate(all="ignore"):
            return _covered(oracle, json.loads(arguments), exact)
    except (OutOfTime, Exception):  # none of the course's code was written for this input
        return None


def _covered(oracle: Oracle, encoded: Arguments, exact: bool) -> Case | None:
    is_valid, objection = oracle.illustration.is_valid, oracle.illustration.objection
    if is_valid and not is_valid(*codec.decode(encoded)):
        return None
    case = Case(encoded, oracle.reference(*codec.decode(encoded)))
    if not is_finite(case.expected):
        return None
    if not exact:
        return None if objection and objection(case.expected, *codec.decode(encoded)) else case
    # Where right answers disagree, as on a tie, the exercise does not say what should happen.
    others = (run_locally(other.function, encoded) for other in oracle.alternatives)
    return case if all(oracle.accepts(case, other) for other in others) else None


def _outcome(reply: Reply, case: Case, digits: int) -> str:
    return f"{reply.error.type}: {reply.error.message}" if reply.error else shown(reply.value, digits, case.expected)


def _size(arguments: Arguments) -> int:
    return sum(
        len(value) if isinstance(value, dict | set | tuple) else int(np.prod(shape_of(value))) for value in arguments
    )
