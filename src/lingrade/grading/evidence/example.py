"""A small input on which a wrong answer fails in the same way as it failed the tests."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np

from lingrade.common.text import sentence
from lingrade.grading.evidence.domain import Domain
from lingrade.grading.evidence.literal import SEED, call_source, shown
from lingrade.grading.evidence.shrink import Arguments, shape_of, shrink
from lingrade.records.results import Example
from lingrade.sandbox import codec
from lingrade.sandbox.replies import Reply
from lingrade.suite.catalogue import Variant
from lingrade.suite.compare import Mismatch, agree, compare, conform, describe, numbers_in
from lingrade.suite.oracle import Call, Case, Oracle

Answer = Callable[[list[Any]], Reply]

MOST_NUMBERS = 40  # in the input of an example that a person can follow
_MOST_STARTS, _MOST_CALLS = 3, 150


@dataclass(frozen=True)
class _Fault:
    kind: str
    remark: str = ""


class ExampleSearch:
    """`answer` is the student's function as it was judged; `as_written` is what pasting will call."""

    def __init__(self, name: str, oracle: Oracle, domain: Domain, answer: Answer, as_written: Answer) -> None:
        self._name, self._oracle, self._domain = name, oracle, domain
        self._answer, self._as_written = answer, as_written
        self._calls_left = _MOST_CALLS

    def find(self, calls: Sequence[Call], usual: Sequence[Call], diagnosis: str | None) -> Example | None:
        named = [mistake for mistake in self._oracle.mistakes if mistake.explanation == diagnosis]
        known = [codec.decode(call.case.arguments) for call in usual]
        failing = list({call.case: call for call in calls if self._fault(call.case, call.reply, call.exact)}.values())
        # After the first failure the smallest, in case that one will not shrink far enough.
        failing[1:] = sorted(failing[1:], key=lambda call: _size(codec.decode(call.case.arguments)))
        for call in failing[:_MOST_STARTS]:
            mistakes = [mistake for mistake in named if self._alike(call.reply, call.case.outcome(mistake))]
            if example := self._from(call, known, mistakes):
                return example
        return None

    def _from(self, call: Call, usual: list[Arguments], mistakes: list[Variant]) -> Example | None:
        original = self._fault(call.case, call.reply, call.exact)

        def still_fails(arguments: Arguments) -> bool:
            if self._calls_left <= 0 or not (case := self._domain.case(arguments, call.exact)):
                return False
            self._calls_left -= 1
            reply = self._answer(case.arguments)
            fault = self._fault(case, reply, call.exact)
            # Otherwise the example could drift to another bug than the one that the page explains.
            shows_it = not mistakes or any(self._alike(reply, case.outcome(mistake)) for mistake in mistakes)
            return bool(fault and original and fault.kind == original.kind and shows_it)

        start = [
            np.random.default_rng(SEED) if isinstance(value, np.random.Generator) else value
            for value in codec.decode(call.case.arguments)
        ]
        arguments = shrink(start, usual, still_fails)
        case = self._domain.case(arguments, call.exact) if _size(arguments) <= MOST_NUMBERS else None
        return self._confirmed(case, call.exact) if case else None

    def _confirmed(self, case: Case, exact: bool) -> Example | None:
        judged, pasted = self._answer(case.arguments), self._as_written(case.arguments)
        fault = self._fault(case, judged, exact)
        if not fault or not self._fault(case, pasted, exact):
            return None
        digits = next((n for n in (4, 6) if _outcome(judged, case, n) != shown(case.expected, n, case.expected)), 9)
        actual, today = _outcome(judged, case, digits), _outcome(pasted, case, digits)
        return Example(
            call=call_source(self._name, self._oracle.signature.parameters, codec.decode(case.arguments)),
            expected=shown(case.expected, digits, case.expected),
            actual=actual,
            as_written=today if today != actual else "",
            remark=fault.remark,
            one_of_many=not exact,
        )

    def _fault(self, case: Case, reply: Reply, exact: bool) -> _Fault | None:
        if reply.error:
            return _Fault(f"{reply.error.type} {reply.error.cell} {reply.error.line}")
        try:
            value = conform(reply.value, case.expected)
        except Mismatch as mismatch:
            return _Fault(f"form {describe(reply.value).split(' of ')[0]}", sentence(str(mismatch)))
        if exact:
            try:
                compare(value, case.expected, self._oracle.tolerance)
            except Mismatch:
                return _Fault("value" if np.isfinite(numbers_in(value)).all() else "not finite")
        elif objection := self._oracle.illustration.objection:
            with suppress(Exception), np.errstate(all="ignore"):  # it was not written for this answer
                return _Fault("value", remark) if (remark := objection(value, *codec.decode(case.arguments))) else None
        return None

    def _alike(self, reply: Reply, mistaken: Reply) -> bool:
        if reply.error or mistaken.error:
            return bool(reply.error and mistaken.error and reply.error.type == mistaken.error.type)
        return agree(reply.value, mistaken.value, self._oracle.tolerance)


def _outcome(reply: Reply, case: Case, digits: int) -> str:
    return f"{reply.error.type}: {reply.error.message}" if reply.error else shown(reply.value, digits, case.expected)


def _size(arguments: Arguments) -> int:
    return sum(
        len(value) if isinstance(value, dict | set | tuple) else int(np.prod(shape_of(value))) for value in arguments
    )
