"""The `check` fixture: a test's only way to the student's function."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from copy import deepcopy
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from lingrade.config import Tolerance
from lingrade.sandbox.process import Stopped
from lingrade.sandbox.replies import Raised, Reply
from lingrade.suite.compare import RESULT, ROUNDING, Mismatch, agree, compare, conform, select
from lingrade.suite.oracle import Answer, Call, Case, Oracle


class Failed(BaseException):
    """Ends a test against the student. Not an Exception, so that a suite's `except` cannot swallow it."""

    def __init__(self, message: str = "", error: Raised | None = None, hint: str = "") -> None:
        self.message, self.error, self.hint = message, error, hint


@dataclass
class Trial:
    """One run of an exercise's tests against one answer."""

    oracle: Oracle
    answer: Answer
    calls: list[Call] = field(default_factory=list)
    stopped: Stopped | None = None
    test: str = ""  # the one that is running
    sharing: str | None = None  # its label in `same_calls`
    _shared: dict[tuple[str, Case], Reply] = field(default_factory=dict)
    _answered: list[Call] = field(default_factory=list)  # by `passes`, which the test is about to ask again

    @property
    def distinct_calls(self) -> list[Call]:
        """The calls, with one that several tests share counted once."""
        return list({(id(call.reply), call.exact): call for call in self.calls}.values())

    @property
    def is_precise(self) -> bool:
        """Whether every answer that was compared is right up to rounding, and not merely within the tolerance."""
        return all(_matches(call, ROUNDING) for call in self.calls if call.exact)

    def call(self, case: Case, exact: bool, part: str | int | None = None) -> Any:
        try:
            reply = self._reply_to(case)
        except Stopped as stopped:
            self.stopped = stopped
            raise Failed(f"Your function {stopped}.", hint=f"Your function {stopped}.") from None
        self.calls.append(Call(self.test, case, exact, reply, part))
        if reply.error:
            raise Failed(error=reply.error)
        return reply.value

    def passes(self, comparisons: Sequence[Call]) -> bool:
        """Whether the answer matches the reference in each. If not, the test itself is to be run, and to say why."""
        first = len(self.calls)
        self._answered = []
        try:
            # All of them, or the tolerance would decide whether a later input's hang or forbidden call is met.
            for call in comparisons:
                self.call(call.case, True, call.part)
        except Failed:
            if self.stopped:
                raise
        if all(_matches(call, self.oracle.tolerance) for call in self.calls[first:]):
            return True
        self._answered = self.calls[first:]
        return False

    def _reply_to(self, case: Case) -> Reply:
        if self._answered:
            earlier = self._answered.pop(0)
            if earlier.case.arguments == case.arguments:
                return earlier.reply
        if self.sharing is None:
            return self.answer(case.arguments)
        if (self.sharing, case) not in self._shared:
            self._shared[self.sharing, case] = self.answer(case.arguments)
        return self._shared[self.sharing, case]


class Check:
    """Calls the student's function on fresh copies of the arguments, and fails the test in plain words."""

    def __init__(self, trial: Trial, part: str | int | None = None) -> None:
        self._trial, self._part = trial, part

    def part(self, key: str | int) -> "Check":
        """Looks only at one key of a returned dict, or one item of a returned tuple."""
        return Check(self._trial, key)

    def matches_reference(self, /, *args: Any, **kwargs: Any) -> None:
        """Fails unless the answer has the reference's type, shape and values."""
        with self._calling(args, kwargs, exact=True) as (actual, expected, label):
            compare(actual, expected, self._trial.oracle.tolerance, label)

    def call(self, /, *args: Any, **kwargs: Any) -> Any:
        """The answer, for the test to judge. Fails unless it has the reference's type and shape."""
        with self._calling(args, kwargs, exact=False) as (actual, expected, label):
            answer = conform(actual, expected, label)
            # Or a test that changes the answer would change it for the others that share it.
            return deepcopy(answer) if self._trial.sharing else answer

    @contextmanager
    def _calling(self, args: tuple[Any, ...], kwargs: dict[str, Any], exact: bool) -> Iterator[tuple[Any, Any, str]]:
        oracle = self._trial.oracle
        case = oracle.case(args, kwargs)
        actual = self._trial.call(case, exact, self._part)
        try:
            yield _looked_at(actual, case, self._part)
        except Mismatch as mismatch:
            given = oracle.signature.bind(*args, **kwargs).arguments
            inputs = ", ".join(_describe_argument(name, value) for name, value in given.items())
            raise Failed(f"With {inputs or 'no arguments'}: {mismatch}", hint=mismatch.hint) from None


def _matches(call: Call, tolerance: Tolerance) -> bool:
    try:
        actual, expected, _ = _looked_at(call.reply.value, call.case, call.part)
    except Mismatch:
        return False
    return not call.reply.error and agree(actual, expected, tolerance)


def _looked_at(actual: Any, case: Case, part: str | int | None) -> tuple[Any, Any, str]:
    """That part of the answer, the same of the right one, and what to call it."""
    return (actual, case.expected, RESULT) if part is None else select(actual, case.expected, part)


def _describe_argument(name: str, value: Any) -> str:
    if isinstance(value, np.ndarray):
        return f"`{name}` of shape {value.shape}"
    return f"`{name}` = {value:.4g}" if isinstance(value, int | float | np.number) else f"`{name}`"
