"""What each test cell earns. The rule is nbgrader's: nothing after an error, a number that it gives, or else all.

Each place that departs from that names its cause, for `lingrade adopt --compare`.
"""

import hashlib
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass

from lingrade.common.text import code_list, count, sentence
from lingrade.grading.adopted.running import Outcome, Run
from lingrade.grading.adopted.stage import Stage
from lingrade.grading.adopted.telling import Teller, Told
from lingrade.notebooks.adopted.placing import Placed
from lingrade.notebooks.adopted.reliance import names_set_in, reliances
from lingrade.notebooks.adopted.work import Answered, joined
from lingrade.records.rehearsals import Seen
from lingrade.records.results import CheckResult, Departure, Doubt, ExerciseResult, ExerciseStatus
from lingrade.sandbox.settings import GIVEN, LIBRARY, STUDENTS

_NUMPY_NUMBER = re.compile(r"np\.(?:float|u?int)\d+\((.*)\)")
_UNITTEST_FAILED = re.compile(r"(?m)^FAILED \(")
_DURATION = re.compile(r"\d+\.\d+ ?s\b")
_UNLIKE_NUMPYS = {"all", "any"}  # NumPy's are true of any generator

_Doubt = tuple[Doubt, str]  # with the reason, for the student


@dataclass
class _Verdict:
    score: float
    told: Told  # empty if it passed
    departure: Departure | None = None
    doubt: _Doubt | None = None


class Scorer:
    """One notebook's tests."""

    def __init__(self, stage: Stage, notebook: Answered, run: Run) -> None:
        self._stage, self._notebook, self._run, self._cells = stage, notebook, run, notebook.work.cells
        self._tell = Teller(stage, notebook, run)
        self._positions = {cell.original: at for at, cell in enumerate(self._cells)}

    def results(self) -> dict[str, ExerciseResult]:
        cells = self._notebook.source.cells
        return {cells[index].label: self._result(index) for index in reliances(self._notebook.source)}

    def seen(self) -> dict[str, Seen]:
        """Of the source itself."""
        found = {}
        for index in reliances(self._notebook.source):
            at, cell = self._positions[index], self._notebook.source.cells[index]
            ran = self._run.outcomes.get(at, Outcome()).ran
            seen = Seen(value=ran.value, complaint=ran.complaint, origins=ran.origins, altered=ran.altered)
            seen.altered = [*seen.altered, *self._rebound(at)]
            told = self._verdict(index, at, seen).told
            if told.message:
                error, cause = ran.error, self._cause(index, at).message.removeprefix("Before that, ")
                how = cause if cause and error and error.type == "NameError" else f"{told.message} {told.for_staff}"
                seen.fault = f"{self._notebook.source.file}, {self._tell.name(at)}: {sentence(how)}".strip()
            found[cell.label] = seen
        return found

    def notes(self) -> Iterator[str]:
        """On the other cells that failed. A stub that is left as it was is meant to."""
        for at, outcome in self._run.outcomes.items():
            cell, error = self._cells[at], outcome.ran.error
            is_test = cell.original in reliances(self._notebook.source)
            if not is_test and (outcome.stop or (error and self._notebook.is_students(cell))):
                yield f"In `{self._notebook.source.file}`, {self._tell.of_other(at).hint}"

    def _result(self, index: int) -> ExerciseResult:
        source, work = self._notebook.source, self._notebook.work
        cell = source.cells[index]
        result = ExerciseResult(score=0, max_score=cell.points, status="not_attempted", message="", can_be_fooled=True)
        if not work.cells:
            result.message = f"`{source.file}` was not handed in."
            return result
        at, seen = self._positions[index], self._stage.rehearsal.tests[cell.label]
        verdict = self._verdict(index, at, seen)
        result.score, result.departure, told = verdict.score, verdict.departure, verdict.told
        is_passed = not told.message
        result.code, result.for_staff = self._notebook.parts[cell.label], told.for_staff
        result.status = "passed" if is_passed else self._status(index, at, result)
        if result.status == "not_attempted":
            stub = self._stub_reached(index, at) or next(iter(self._notebook.tested_by(index)), None)
            told = _said(f"Cell {stub.number} has no answer." if stub else "There is no answer for it to test.")
        check = CheckResult(title=self._title(at), weight=1, passed=is_passed, message=told.message, hint=told.hint)
        result.checks = [check]
        failure = check.message if result.status == "not_attempted" else f"{check.title[:-1]} fail. {check.message}"
        result.message = "Passed every check." if is_passed else failure
        result.failing_line = self._failing_line(index, at)
        if result.status != "not_attempted":
            doubts = [*self._replaced(index, at, seen), *filter(None, [verdict.doubt])]
            doubts += [] if is_passed else self._doubts_of_failure(index, at, seen)
            if doubts:
                leave_to_a_person(result, *doubts[0])
        if result.status not in {"passed", "not_attempted"} and not result.unsure:
            how = re.sub(r"(, in)? cell \d+(, line \d+)?", "", f"{cell.label} {told.message} {told.for_staff}")
            result.behaviour = hashlib.sha256(how.encode()).hexdigest()
        return result

    def _title(self, at: int) -> str:
        return f"The tests in {self._tell.name(at)} of `{self._notebook.source.file}`."

    def _verdict(self, index: int, at: int, seen: Seen) -> _Verdict:
        original, outcome = self._notebook.source.cells[index], self._run.outcomes.get(at)
        if not outcome and original.cleared.strip() and not original.is_skipped:
            return _Verdict(0, _said("It was not run."), doubt=("damaged-file", "The notebook kept crashing."))
        outcome = outcome or Outcome()
        ran = outcome.ran
        has_failed = outcome.stop or ran.error or _UNITTEST_FAILED.search(ran.complaint)
        is_usual = not ran.complaint or _DURATION.sub("", ran.complaint) == _DURATION.sub("", seen.complaint)
        if has_failed or not is_usual:
            verdict = _Verdict(0, self._tell.of_test(at).then(self._cause(index, at)))
            verdict.departure = "skip-tag" if self._cells[at].is_skipped else "error-after-value" if ran.value else None
            if seen.complaint and not has_failed:
                verdict.doubt = "unclear-test", "The source's test writes there too, though not the same."
            return verdict
        verdict = _by_value(ran.value, seen.value, original.points)
        verdict.departure = "stderr" if ran.was_noisy or ran.complaint else verdict.departure
        return verdict

    def _status(self, index: int, at: int, result: ExerciseResult) -> ExerciseStatus:
        outcome, reliance = self._run.outcomes.get(at, Outcome()), reliances(self._notebook.source)[index]
        error = outcome.ran.error
        # Where the test's code leads to no answer cell, the answer may lie in a file or anywhere else.
        if not result.score and ((reliance.names and not result.code) or self._stub_reached(index, at)):
            return "not_attempted"
        if outcome.is_timeout or any(self._run.outcomes[each].is_timeout for each in self._causes(index, at)):
            return "timeout"
        return "error" if outcome.stop or (error and error.type != "AssertionError") else "wrong"

    def _stub_reached(self, index: int, at: int) -> Placed | None:
        """The untouched answer cell whose stub has made the test fail."""
        error = self._run.outcomes.get(at, Outcome()).ran.error
        causes = self._causes(index, at) if error and error.type == "NameError" else []
        for raised in (error, *(self._run.outcomes[each].ran.error for each in causes)):
            for where, _ in self._tell.lines(raised)[-1:] if raised and raised.type == "NotImplementedError" else ():
                cell = self._cells[where]
                original = self._notebook.original(cell)
                if original and original.is_answer and cell.original is not None:
                    return None if any(map(self._notebook.is_students, self._notebook.section(cell.original))) else cell
        return None

    def _causes(self, index: int, at: int) -> list[int]:
        """The earlier cells that failed, and that hold its answer or were to set a name that is lacking."""
        answer, causes, lacking = set(map(id, self._notebook.tested_by(index))), [], set[str]()
        for other, outcome in sorted((pair for pair in self._run.outcomes.items() if pair[0] <= at), reverse=True):
            error = outcome.ran.error
            if other < at:
                has_failed = outcome.stop or error or outcome.ran.was_refused
                if not has_failed or not (id(self._cells[other]) in answer or lacking & self._names_set_by(other)):
                    continue
                causes.append(other)
            lacking |= {error.missing} if error and error.type == "NameError" else set()
        return causes[::-1]

    def _names_set_by(self, at: int) -> set[str]:
        return names_set_in(self._stage.text_of(self._notebook, self._cells[at]))

    def _cause(self, index: int, at: int) -> Told:
        for other in self._causes(index, at):
            outcome = self._run.outcomes[other]
            if self._cells[other].original in reliances(self._notebook.source):
                return _said(f"It rests on the tests in {self._tell.name(other)}, which failed.")
            if outcome.stop or outcome.ran.error:
                told = self._tell.of_other(other)
                return Told(f"Before that, {told.message}", f"Before that, {told.hint}")
        return _said("")

    def _failing_line(self, index: int, at: int) -> int | None:
        """Within the answer's code, which may be several cells."""
        errors = (self._run.outcomes.get(each, Outcome()).ran.error for each in (at, *self._causes(index, at)))
        answer = self._notebook.tested_by(index)
        for where, line in (place for error in errors if error for place in reversed(self._tell.lines(error))):
            for number in (number for number, cell in enumerate(answer) if cell is self._cells[where]):
                return line + (joined(answer[:number]).count("\n") + 2 if number else 0)
        return None

    def _replaced(self, index: int, at: int, seen: Seen) -> Iterator[_Doubt]:
        ran = self._run.outcomes.get(at, Outcome()).ran
        tools = [name for name, origin in ran.origins.items() if _is_other(origin, seen.origins.get(name, ""))]
        values = self._rebound(at) & reliances(self._notebook.source)[index].values
        names = sorted({*(name.removesuffix(" before") for name in tools), *ran.altered, *values} - {*seen.altered})
        if names:
            yield "replaced-tools", f"The notebook replaces {code_list(names)}, on which the tests rely."

    def _rebound(self, at: int) -> set[str]:
        """The given values that a cell of the student's was the last to change."""
        names: set[str] = set()
        for other, outcome in sorted(pair for pair in self._run.outcomes.items() if pair[0] < at):
            if self._notebook.is_students(self._cells[other]):
                names |= {*outcome.ran.rebound}
            elif names:
                names -= self._names_set_by(other)
        return names

    def _doubts_of_failure(self, index: int, at: int, seen: Seen) -> Iterator[_Doubt]:
        outcomes = {other: each.ran for other, each in self._run.outcomes.items() if other <= at}
        error = outcomes[at].error if at in outcomes else None
        if seen.fault:
            yield "source-fails", "The course's own solution does not pass here either."
        near = [outcomes[other] for other in (at, *self._causes(index, at)) if other in outcomes]
        own = [ran for other, ran in outcomes.items() if self._notebook.is_students(self._cells[other])]
        errors = {ran.error.type for ran in near if ran.error}
        # A file may be missing because the command that fetches it was refused.
        refused = (ran.was_refused for ran in (*near, *own * ("FileNotFoundError" in errors)))
        if any(refused) or "ModuleNotFoundError" in errors:
            yield "machines-differ", "The code needs something that the grader lacks or forbids."
        lacking = {ran.error.missing for ran in near if ran.error and ran.error.type == "NameError"}
        if error and lacking & self._names_of_lost_cells():
            yield "new-exercise", "It needs a cell of the handout that your notebook lacks."
        if self._cells[at].is_guessed:
            yield "damaged-file", "It is unclear where in your notebook this test belongs."

    def _names_of_lost_cells(self) -> set[str]:
        given = (cell.source for cell in self._notebook.source.cells if cell.role == "given" and cell.kind == "code")
        own = (self._names_set_by(at) for at, cell in enumerate(self._cells) if cell.kind == "code")
        return set().union(*map(names_set_in, given)).difference(*own)


def leave_to_a_person(result: ExerciseResult, doubt: Doubt, reason: str) -> None:
    if result.max_score and not result.unsure:
        result.unsure, result.doubt, result.behaviour = True, doubt, ""
        result.message = f"{result.message} {reason} A person decides."


def _by_value(text: str, in_source: str, points: float) -> _Verdict:
    """Of a test that ran to its end, and gave this as its value."""
    value, meant = _number(text), _number(_NUMPY_NUMBER.sub(r"\1", in_source))
    verdict = _Verdict(points, _said(""))
    if meant == points and _NUMPY_NUMBER.fullmatch(text):  # nbgrader takes this for no number, and so for full points
        value, verdict.departure = _number(_NUMPY_NUMBER.sub(r"\1", text)), "numpy-number"
    if value is None or value == points:
        return verdict
    verdict.score, verdict.told = value, _said(f"It gave {value:g} of its {count(points, 'point')}.")
    if meant is None:
        verdict.doubt = "unclear-test", "For the source, it gives no number."
    if value > points:
        verdict.score, verdict.doubt = 0, ("unclear-test", "That is more than it is worth.")
    elif not value >= 0:
        verdict.score, verdict.departure = 0, "negative"
    return verdict


def _said(text: str) -> Told:
    return Told(text, text)


def _number(text: str) -> float | None:
    with suppress(ValueError):
        return float(text)
    return None


def _is_other(origin: str, in_source: str) -> bool:
    """Each starts with the kind of its origin, and ends with a name or a digest of its code."""
    if not origin or in_source in {"", "value", STUDENTS} or origin == in_source:
        return False
    (kind, *_, name), (its_kind, *_, its_name) = (f"{each} {each}".split() for each in (origin, in_source))
    if kind == its_kind == LIBRARY:  # one of the same name will do, as after `from numpy import *`
        return name != its_name or name in _UNLIKE_NUMPYS
    # Another of the instructor's versions may stand, where the cell that redefines it has failed.
    return its_kind in {LIBRARY, "module"} or not (kind == GIVEN or name == its_name)
