"""One run of an exercise's tests against one answer, with every call that they made."""

from collections import deque
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from lingrade.common.text import code_list
from lingrade.config import Tolerance
from lingrade.sandbox.process import Stopped
from lingrade.sandbox.replies import Raised, Reply
from lingrade.sandbox.script import Script, Version
from lingrade.sandbox.tables import is_table
from lingrade.suite.compare import ROUNDING, Mismatch, agree, leaves, select
from lingrade.suite.oracle import Answer, Call, Case, Oracle


class Failed(BaseException):
    """Ends a test against the student. Not an Exception, so that a suite's `except` cannot swallow it."""

    def __init__(self, message: str = "", error: Raised | None = None, hint: str = "") -> None:
        self.message, self.error, self.hint = message, error, hint


class Lacking(Failed, AttributeError):
    """The student's object lacks an attribute. That ends a test, unless it was `hasattr` that asked."""


@dataclass
class Trial:
    """One run of an exercise's tests against one answer."""

    oracle: Oracle
    answer: Answer
    needs_words: bool = True  # for why a test fails
    # The scripts that the answer will get after the one that it is given, unless one of them raises.
    coming: deque[Script] = field(default_factory=deque)
    calls: list[Call] = field(default_factory=list)
    stopped: Stopped | None = None
    test: str = ""  # the one that is running
    sharing: str | None = None  # its label in `same_calls`
    history: dict[Version, Script] = field(default_factory=dict)  # what that test has done to objects so far
    odd_columns: Failed | None = None  # of a table that it was given, in case it trips over them
    _shared: dict[tuple[str | None, Case], Reply] = field(default_factory=dict)
    _answered: list[Call] = field(default_factory=list)  # by `passes`, which the test is about to ask again

    @property
    def distinct_calls(self) -> list[Call]:
        """The calls, with one that several tests share counted once."""
        return list({(id(call.reply), call.exact): call for call in self.calls}.values())

    @property
    def is_precise(self) -> bool:
        """Whether every answer that was compared is right up to rounding, and is an array where the right one is."""
        # A table has more to it than is compared, such as its dtypes.
        values = (value for call in self.calls for *_, value in leaves(call.case.expected, call.case.expected))
        compared = (call for call in self.calls if call.exact)
        return not any(map(is_table, values)) and all(
            _matches(call, ROUNDING) and _has_arrays(call) for call in compared
        )

    def call(self, case: Case, exact: bool, part: str | int | None = None) -> Any:
        try:
            reply = self._reply_to(case)
        except Stopped as stopped:
            self.stopped = stopped
            message = f"{self.oracle.subject} {stopped}."
            raise Failed(message, hint=message) from None
        self.calls.append(Call(self.test, case, exact, reply, part))
        if reply.error:
            is_lacking = (
                reply.error.type == "AttributeError"
                and case.script.steps[-1:]
                and case.script.steps[-1].action == "get"
            )
            where = f"On a hidden version of {code_list(dict(case.script.data))}: " if case.script.data else ""
            raise (Lacking if is_lacking else Failed)(where, reply.error)
        return reply.value

    def passes(self, comparisons: Sequence[Call], later: Iterable[tuple[str | None, Case]] = ()) -> bool:
        """Whether the answer matches the reference in each. If not, the test itself is to be run, and to say why.

        `later` are the cases that are sure to follow, each with its test's `sharing`.
        """
        first = len(self.calls)
        self._answered = []
        self._foresee([*((self.sharing, call.case) for call in comparisons), *later])
        try:
            # All of them, or the tolerance would decide whether a later input's hang or forbidden call is met.
            for call in comparisons:
                self.call(call.case, True, call.part)
        except Failed:
            if self.stopped:
                raise
        finally:
            self.coming.clear()
        if all(_matches(call, self.oracle.tolerance) for call in self.calls[first:]):
            return True
        self._answered = self.calls[first:] if self.needs_words else []
        return False

    def _reply_to(self, case: Case) -> Reply:
        if self._answered:
            earlier = self._answered.pop(0)
            if earlier.case.script.key == case.script.key:
                return earlier.reply
        if self.sharing and (self.sharing, case) in self._shared:
            return self._shared[self.sharing, case]
        if self.coming:
            self.coming.popleft()
        reply = self.answer(case.script)
        if self.sharing:
            self._shared[self.sharing, case] = reply
        return reply

    def _foresee(self, cases: Iterable[tuple[str | None, Case]]) -> None:
        shared = set(self._shared)
        for sharing, case in cases:
            if (sharing, case) not in shared:
                self.coming.append(case.script)
            elif (sharing, case) in self._shared and self._shared[sharing, case].error:
                return  # its test ends there
            if sharing:
                shared.add((sharing, case))


def _matches(call: Call, tolerance: Tolerance) -> bool:
    try:
        actual, expected, _ = looked_at(call.reply.value, call.case, call.part, "")
    except Mismatch:
        return False
    return not call.reply.error and agree(actual, expected, tolerance)


def _has_arrays(call: Call) -> bool:
    """Of one that matches. A list passes for an array, but a caller cannot compute with it."""
    parts = leaves(*looked_at(call.reply.value, call.case, call.part, ""))
    try:
        return not any(isinstance(right, np.ndarray) and isinstance(item, list | tuple) for _, item, right in parts)
    except Mismatch:  # a table, where a dict or a tuple is expected
        return False


def looked_at(actual: Any, case: Case, part: str | int | None, label: str) -> tuple[Any, Any, str]:
    """That part of the answer, the same of the right one, and what to call it."""
    return (actual, case.expected, label) if part is None else select(actual, case.expected, part, label)
