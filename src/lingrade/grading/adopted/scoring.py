"""What each test cell earns. The rule is nbgrader's: nothing after an error, a number that it gives, or else all.

Each place that departs from that names its cause, for `lingrade adopt --compare`.
"""

import hashlib
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass

from lingrade.common.text import count, sentence
from lingrade.grading.adopted import doubts
from lingrade.grading.adopted.running import Run
from lingrade.grading.adopted.stage import Stage
from lingrade.grading.adopted.telling import Teller, Told, plainly
from lingrade.grading.adopted.tracing import Trace
from lingrade.notebooks.adopted.reliance import reliances
from lingrade.notebooks.adopted.work import Answered
from lingrade.records.rehearsals import Seen
from lingrade.records.results import CheckResult, Departure, ExerciseResult, ExerciseStatus

_NUMPY_NUMBER = re.compile(r"np\.(?:float|u?int)\d+\((.*)\)")
_UNITTEST_FAILED = re.compile(r"(?m)^FAILED \(")
_DURATION = re.compile(r"\d+\.\d+ ?s\b")
_PLACE = re.compile(r"(, in)? cell \d+(, line \d+)?")


@dataclass
class _Verdict:
    score: float
    told: Told  # empty if it passed
    departure: Departure | None = None
    doubt: doubts.Reason | None = None


class Scorer:
    """One notebook's tests."""

    def __init__(self, stage: Stage, notebook: Answered, run: Run) -> None:
        self._stage, self._notebook, self._run = stage, notebook, run
        self._tell = Teller(stage, notebook, run)

    def results(self) -> dict[str, ExerciseResult]:
        source = self._notebook.source
        if self._notebook.work.cells:
            return {
                each.original.label: _result(each, self._stage.rehearsal.tests[each.original.label])
                for each in self._traces()
            }
        message, tests = f"`{source.file}` was not handed in.", (cell for cell in source.cells if cell.role == "test")
        return {
            cell.label: ExerciseResult(
                score=0, max_score=cell.points, status="not_attempted", message=message, can_be_fooled=True
            )
            for cell in tests
        }

    def seen(self) -> dict[str, Seen]:
        """Of the source itself."""
        return {trace.original.label: _seen(trace) for trace in self._traces()}

    def notes(self) -> Iterator[str]:
        """On the other cells that failed. A stub that is left as it was is meant to."""
        for at, outcome in self._run.outcomes.items():
            cell = self._notebook.work.cells[at]
            is_test = cell.original in reliances(self._notebook.source)
            if not is_test and (outcome.stop or (outcome.ran.error and self._notebook.is_students(cell))):
                yield f"In `{self._notebook.source.file}`, {self._tell.of_other(at).hint}"

    def _traces(self) -> Iterator[Trace]:
        for index in reliances(self._notebook.source):
            yield Trace(self._stage, self._notebook, self._run, self._tell, index)


def _seen(trace: Trace) -> Seen:
    ran = trace.ran
    seen = Seen(value=ran.value, complaint=ran.complaint, origins=ran.origins, altered=[*ran.altered, *trace.rebound()])
    told = _verdict(trace, seen).told
    if told.message:
        how = (trace.lacking_names() and trace.first_cause().message) or f"{told.message} {told.for_staff}"
        seen.fault = f"{trace.notebook.source.file}, {trace.tell.name(trace.at)}: {sentence(how)}".strip()
        seen.lacking = [error.missing for error in trace.errors if error.type == "ModuleNotFoundError"]
    return seen


def _result(trace: Trace, seen: Seen) -> ExerciseResult:
    verdict, label = _verdict(trace, seen), trace.original.label
    told, code = verdict.told, trace.notebook.parts[label]
    status = _status(trace, verdict, code)
    title = f"The tests in {trace.tell.name(trace.at)} of `{trace.notebook.source.file}`"
    message = "Passed every check." if status == "passed" else f"{title} fail. {told.message}"
    if status == "not_attempted":
        stub = trace.stub_reached() or next(iter(trace.notebook.tested_by(trace.index)), None)
        message = f"Cell {stub.number} has no answer." if stub else "There is no answer for it to test."
        told = plainly(message)
    result = ExerciseResult(
        score=verdict.score,
        max_score=trace.original.points,
        status=status,
        message=message,
        checks=[
            CheckResult(title=f"{title}.", weight=1, passed=status == "passed", message=told.message, hint=told.hint)
        ],
        code=code,
        failing_line=None if status == "passed" else trace.failing_line(),
        can_be_fooled=True,
        for_staff=told.for_staff,
        departure=verdict.departure,
    )
    if status != "not_attempted":
        reasons = [*doubts.of_replacing(trace, seen), *filter(None, [verdict.doubt])]
        if status != "passed":
            reasons += doubts.of_failing(trace, seen)
            how = _PLACE.sub("", f"{label} {told.message} {told.for_staff}")
            result.behaviour = hashlib.sha256(how.encode()).hexdigest()
        if reasons:
            doubts.leave_to_a_person(result, *reasons[0])
    return result


def _verdict(trace: Trace, seen: Seen) -> _Verdict:
    ran, original = trace.ran, trace.original
    if not trace.has_run and original.cleared.strip() and not original.is_skipped:
        return _Verdict(0, plainly("They were not run."), doubt=("damaged-file", "The notebook kept crashing."))
    has_failed = trace.outcome.stop or ran.error or _UNITTEST_FAILED.search(ran.complaint)
    is_usual = not ran.complaint or _DURATION.sub("", ran.complaint) == _DURATION.sub("", seen.complaint)
    if not has_failed and is_usual:
        verdict = _by_value(ran.value, seen.value, original.points)
        verdict.departure = "stderr" if ran.was_noisy or ran.complaint else verdict.departure
    else:
        verdict = _Verdict(0, trace.tell.of_test(trace.at).after(trace.first_cause()))
        verdict.departure = "error-after-value" if ran.value else None
        if seen.complaint and not has_failed:
            verdict.doubt = "unclear-test", "The source's test writes there too, though not the same."
    if trace.cells[trace.at].is_skipped and not original.is_skipped:
        verdict.departure = "skip-tag"
    return verdict


def _status(trace: Trace, verdict: _Verdict, code: str) -> ExerciseStatus:
    if not verdict.told.message:
        return "passed"
    # Where the test's code leads to no answer cell, the answer may lie in a file or anywhere else.
    if not verdict.score and ((trace.reliance.names and not code) or trace.stub_reached()):
        return "not_attempted"
    if any(each.is_timeout for each in (trace.outcome, *trace.causes.values())):
        return "timeout"
    error = trace.ran.error
    return "error" if trace.outcome.stop or (error and error.type != "AssertionError") else "wrong"


def _by_value(text: str, in_source: str, points: float) -> _Verdict:
    """Of a test that ran to its end, and gave this as its value."""
    value, meant = _number(text), _number(_NUMPY_NUMBER.sub(r"\1", in_source))
    verdict = _Verdict(points, plainly(""))
    if meant == points and _NUMPY_NUMBER.fullmatch(text):  # nbgrader takes this for no number, and so for full points
        value, verdict.departure = _number(_NUMPY_NUMBER.sub(r"\1", text)), "numpy-number"
    if value is None or value == points:
        return verdict
    verdict.score, verdict.told = value, plainly(f"It gave {value:g} of its {count(points, 'point')}.")
    if meant is None:
        verdict.doubt = "unclear-test", "For the source, it gives no number."
    if value > points:
        verdict.score, verdict.doubt = 0, ("unclear-test", "That is more than it is worth.")
    elif not value >= 0:
        verdict.score, verdict.departure = 0, "negative"
    return verdict


def _number(text: str) -> float | None:
    with suppress(ValueError):
        return float(text)
    return None
