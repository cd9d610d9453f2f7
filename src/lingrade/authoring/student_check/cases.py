"""Trying one answer on its public cases, with the grader's own way of calling and comparing."""

import traceback
from collections import namedtuple
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext, suppress
from typing import Any, NamedTuple

import numpy as np

from lingrade.authoring.student_check import hints
from lingrade.authoring.student_check.patience import patience
from lingrade.authoring.student_check.sheet import Case, Recording
from lingrade.common.text import printable, sentence
from lingrade.config import Tolerance
from lingrade.grading.evidence.example import MOST_NUMBERS, size_of
from lingrade.grading.evidence.literal import script_source, shown
from lingrade.sandbox import codec
from lingrade.sandbox.script import Performer, Step
from lingrade.suite.callbacks import follow
from lingrade.suite.check import describe_argument
from lingrade.suite.compare import RESULT, Mismatch, agree, compare, conform, is_finite, select

Objection = Callable[..., str | None]


class Outcome(NamedTuple):
    value: Any = None
    error: str = ""  # its type
    words: str = ""  # for the error


class Fault(NamedTuple):
    case: Case
    words: str
    hint: str  # the words, without any value of the case


def in_words(error: BaseException) -> str:
    """With the line of the notebook at which it was raised."""
    frames = [
        pair for pair in traceback.walk_tb(error.__traceback__) if pair[0].f_globals.get("__name__") == "__main__"
    ]
    lines = [frame.line for frame in traceback.StackSummary.extract(frames) if frame.line]
    where = f", in the line `{printable(lines[-1], 100)}`" if lines else ""
    return f"It raises {type(error).__name__}{where}: {printable(str(error), 300)}".removesuffix(": ")


class Tryout:
    """Its methods raise TooSlow."""

    def __init__(
        self,
        name: str,
        answer: Any,
        recording: Recording,
        tolerance: Tolerance,
        objection: Objection | None,
        seconds: float,
    ) -> None:
        self._name, self._answer, self._recording = name, answer, recording
        self._tolerance, self._objection, self._seconds = tolerance, objection, seconds
        self._outcomes: dict[str, Outcome] = {}
        self.around_calls: Callable[[], AbstractContextManager[None]] = nullcontext

    def faults(self) -> list[Fault]:
        """The first for each check that fails."""
        found: dict[str, Fault] = {}
        for case in self._recording["cases"]:
            if case["check"] not in found and (fault := self.fault(case)):
                found[case["check"]] = fault
        return list(found.values())

    def fault(self, case: Case) -> Fault | None:
        outcome = self.outcome(case)
        if outcome.error:
            return Fault(case, outcome.words, f"It raises {outcome.error}.")
        try:
            self._judge(case, outcome.value)
        except Mismatch as mismatch:
            return Fault(case, sentence(str(mismatch)), mismatch.hint)
        return None

    def outcome(self, case: Case) -> Outcome:
        key = codec.as_text([case["steps"], case["arguments"]])
        if key not in self._outcomes:
            self._outcomes[key] = self._call(_steps(case), case["arguments"])
        return self._outcomes[key]

    def results(self) -> list[Any]:
        """What tells one mistake from another. Where a case leaves a choice, like answers may differ."""
        cases = self._recording["cases"]
        some_exact = any(case["demand"] == "value" for case in cases)
        return [
            error or (is_finite(value) if some_exact and case["demand"] != "value" else value)
            for case, (value, error, _) in zip(cases, map(self.outcome, cases), strict=True)
        ]

    def hint(self) -> str:
        return hints.opened(self._recording["hints"], hints.key_of(self.results())) if self._recording["hints"] else ""

    def example(self, faults: list[Fault]) -> list[str]:
        """Lines that show one of them; if possible, on an input that is small enough to follow by hand."""
        places = {fault.case["check"]: place for place, fault in enumerate(faults)}  # the basic checks come first
        small = sorted(self._recording["examples"], key=lambda case: places.get(case["check"], len(places)))
        smallest = min(faults, key=lambda fault: size_of(_decoded(fault.case["arguments"])))
        case, words, _ = next(filter(None, map(self.fault, small)), smallest)
        steps, arguments, outcome = _steps(case), _decoded(case["arguments"]), self.outcome(case)
        if not steps:
            return [words]
        if size_of(arguments) > MOST_NUMBERS:
            given = zip(reversed(steps[-1].parameters), reversed(arguments), strict=False)
            return [f"With {', '.join(reversed([describe_argument(*each) for each in given]))}:", words]
        lines = ["For example:", *_indented(script_source(self._name, steps, arguments))]
        right = _expected(case)
        if case["demand"] != "value":
            return [*lines, *([] if outcome.error else ["gives", *_indented(shown(outcome.value, 4, right))]), words]
        digits = next((n for n in (4, 6) if shown(outcome.value, n, right) != shown(right, n, right)), 9)
        lines += ["should give", *_indented(shown(right, digits, right))]
        if outcome.error:
            return [*lines, words]
        is_plain = "right form" in self.fault(case).hint  # type: ignore[union-attr]
        return [*lines, "but yours gives", *_indented(shown(outcome.value, digits, right)), *[words] * (not is_plain)]

    def _call(self, steps: list[Step], arguments: list[Any]) -> Outcome:
        values = _decoded(arguments)
        try:
            with patience(self._seconds), np.errstate(all="ignore"), self.around_calls():
                value = Performer(self._answer).perform(steps, arguments, values)
            return Outcome(codec.decode(codec.encode(value)))
        except codec.TooLarge:
            return Outcome(error="TooLarge", words="The result is far too large.")
        except (Exception, SystemExit) as error:
            return Outcome(error=type(error).__name__, words=in_words(error))

    def _judge(self, case: Case, value: Any) -> None:
        if case["demand"] == "nothing":
            return
        last, expected = _steps(case)[-1:], _expected(case)
        label = RESULT if last and not last[0].member else f"`{last[0].member if last else self._name}`"
        looked_at = (value, expected, label) if case["part"] is None else select(value, expected, case["part"], label)
        if case["demand"] == "value":
            return compare(looked_at[0], looked_at[1], self._tolerance, looked_at[2])
        answer, said = conform(*looked_at), None
        if self._objection and case["facts"] is not None:
            with suppress(Exception), np.errstate(all="ignore"):  # it was not written for this answer
                said = self._objection(answer, *_decoded(case["arguments"]), *_decoded(case["facts"]))
        if said:
            raise Mismatch(said, "the result has the right form, but is not right.")
        for arguments, is_same in case["twins"]:
            if agree(self._call(_steps(case), arguments).value, value, self._tolerance) != is_same:
                how = "One seed gives two different results" if is_same else "Two seeds give the same result"
                raise Mismatch(f"{how}. Draw from the generator that is passed in, and from no other.")


def _steps(case: Case) -> list[Step]:
    return [Step(*step) for step in case["steps"]]


def _decoded(values: list[Any]) -> list[Any]:
    return list(codec.decode(values, codec.MAX_TRUSTED_BYTES, follow))


def _expected(case: Case) -> Any:
    value = codec.decode(case["expected"])
    return namedtuple("Result", case["fields"], rename=True)(*value) if case["fields"] else value


def _indented(text: str) -> list[str]:
    return [f"    {line}" for line in text.split("\n")]
