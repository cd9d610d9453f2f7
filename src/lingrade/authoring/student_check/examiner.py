"""A verdict on one answer, wherever it has been run."""

import importlib
import importlib.util
import io
import re
import sys
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, redirect_stderr, redirect_stdout, suppress
from functools import partial
from typing import Any, Literal, NamedTuple

from lingrade.authoring.student_check.cases import Fault, Objection, Tryout, in_words
from lingrade.authoring.student_check.patience import TooSlow, patience
from lingrade.authoring.student_check.work import Work
from lingrade.common.text import code_list, count, printable, sentence
from lingrade.config import Tolerance
from lingrade.notebooks.code.parse import parse_cell
from lingrade.notebooks.code.program import Program
from lingrade.notebooks.code.statement import Statement
from lingrade.sandbox.libraries import LibraryWatch

HAS_NUMPY = importlib.util.find_spec("numpy") is not None
_LEEWAY_SECONDS = 0.5  # for a slower machine than the grader's
_MOST_CHECKS_NAMED = 3

State = Literal["passed", "failed", "stuck", "unwritten"]
# What has passed so far. A public objection calls these in place of the reference's, which students must not have.
_passed: dict[str, Any] = {}


class Verdict(NamedTuple):
    state: State
    said: list[str]  # each goes on from the answer's name


def students_own(name: str) -> Callable[..., Any]:
    return lambda *args, **kwargs: _passed[name](*args, **kwargs)


class Examiner:
    def __init__(self, work: Work, verdicts: dict[str, Verdict], watch: LibraryWatch | None = None) -> None:
        """`verdicts` are those so far. A `watch` sees packages that reading misses, but is not fit for a kernel."""
        self._work, self._sheet, self._verdicts, self._watch = work, work.sheet, verdicts, watch
        self._print = print  # before the grader's namespace silences it
        self._handout = Program(work.handout, work.handout, work.program.exercises)
        self._kept: dict[str, Any] = {}  # what self-checks have set, for later ones
        self._seconds = self._sheet["call_seconds"] + _LEEWAY_SECONDS

    def verdict(
        self, name: str, names: dict[str, Any], definition: Statement | None, ran: Sequence[Statement]
    ) -> Verdict:
        """`names` are the notebook's, after the statements that `ran`."""
        work = self._work
        if name in self._sheet["typed"]:
            fault = work.typed_fault(name, names.get(name))
            return Verdict("failed", [fault]) if fault else Verdict("passed", [])
        if definition and not any(map(work.program.is_students, work.program.slice([name], list(ran)))):
            return Verdict("unwritten", ["is still as it was handed out."])
        _passed.clear()
        _passed.update((other, names.get(other)) for other, it in self._verdicts.items() if it.state == "passed")
        answer, forbidden = work.statements_of(name, definition), self._sheet["in_code"][name]["forbidden"]
        helpers = work.packages(name, answer, ran)
        called = {*helpers, str(getattr(names.get(name), "__module__", "")).partition(".")[0]}
        for module in {module for each in answer for module in each.imports}:
            with suppress(Exception), _quiet():  # now, as the grader does not count the time of an import either
                importlib.import_module(module)
        state, said = self._tried(name, names, called)
        if stray := work.stray_variables(name, answer, state == "failed"):
            said.insert(0, stray)
        if breach := work.breach(name, answer):
            said.insert(0, f"breaks a rule, and would earn nothing. {breach}")
        for package in sorted(called.intersection(forbidden))[-1:]:
            how = f" through `{helpers[package]}`" if helpers.get(package) else ""
            said.insert(0, f"calls `{package}`{how}, which this exercise forbids, and would earn nothing.")
        return Verdict(state, said)

    def _tried(self, name: str, names: dict[str, Any], called: set[str]) -> Verdict:
        """Adds to `called` the forbidden packages that it is seen to call."""
        used = self._work.program.names_used_by(name) - {name}
        others = {other: verdict for other, verdict in self._verdicts.items() if other in used}
        faulty = {other: verdict.state for other, verdict in others.items() if verdict.state != "passed"}
        if {"stuck", "unwritten"} & {*faulty.values()}:
            return Verdict("stuck", [f"is not checked yet. It uses {code_list(faulty)}, so get that right first."])
        if name not in names:
            return Verdict("failed", ["is not set."])
        exercise = self._sheet["in_code"][name]
        recording, tolerance = exercise["recording"], Tolerance(**exercise["tolerance"])
        tryout = Tryout(name, names[name], recording, tolerance, _objection(recording["objection"]), self._seconds)
        if self._watch and not any(verdict.said for verdict in others.values()):  # or the call may be theirs
            tryout.around_calls = partial(_noting, self._watch, exercise["forbidden"], called)
        try:
            with _quiet():
                faults = tryout.faults() if HAS_NUMPY else []
                lines = self._on_faults(name, tryout, faults) if faults else self._on_self_check(name, names)
                lines += [f"Hint: {hint}" for hint in [lines and HAS_NUMPY and tryout.hint()] if hint]
        except TooSlow:
            limit = count(self._sheet["call_seconds"], "second")
            return Verdict("stuck", [f"takes longer than the {limit} that the grader allows a call. An endless loop?"])
        if lines and faulty:
            return Verdict(
                "failed", [f"fails too. That may come from {code_list(faulty)}: mend that, and check again."]
            )
        if any("raises NotImplementedError" in line for line in lines):
            return Verdict("unwritten", ["is not written yet, or still has its `raise NotImplementedError()`."])
        return Verdict("failed", ["\n".join(lines)]) if lines else Verdict("passed", [])

    def _on_faults(self, name: str, tryout: Tryout, faults: list[Fault]) -> list[str]:
        exercise, level = self._sheet["in_code"][name], self._sheet["level"]
        if level == "form" or exercise["is_variable"]:
            return ["fails the check of its form.", faults[0].words]
        checks = len({case["check"] for case in exercise["recording"]["cases"]})
        which = f"{len(faults)} of its {checks} checks" if checks > 1 else "its check"
        lines = [f"fails {which}. A right answer:"]
        lines += [f"* {fault.case['check']}" for fault in faults[:_MOST_CHECKS_NAMED]]
        lines += [f"* And {len(faults) - _MOST_CHECKS_NAMED} more."] * (len(faults) > _MOST_CHECKS_NAMED)
        return [*lines, faults[0].hint] if level == "verdicts" else [*lines, *tryout.example(faults)]

    def _on_self_check(self, name: str, names: dict[str, Any]) -> list[str]:
        """The handout's own, with the handout's helpers, whatever the student has done to their copy."""
        own = [
            each for each in parse_cell(0, self._sheet["in_code"][name]["self_check"]) if isinstance(each, Statement)
        ]
        answers, sources = self._handout.exercises, {each.source for each in own}
        given = [each for each in self._handout.statements if not each.binds & answers and each.source not in sources]
        needed = self._handout.slice({read for each in own for read in each.reads}, given)
        printed = io.StringIO()
        scope = self._kept | names | {"print": partial(self._print, file=printed)}
        for statement in [*(each for each in needed if each.kind != "other" or each.binds - scope.keys()), *own]:
            try:
                with patience(self._sheet["exercise_seconds"]):
                    exec(statement.source, scope)
            except TooSlow:
                return ["does not finish its self-check. An endless loop?"]
            except (Exception, SystemExit) as error:
                if statement in own:
                    return ["fails its self-check.", in_words(error)]
        self._kept = {key: scope[key] for key in scope.keys() - names.keys()}
        failure = re.search(r"Not yet\b(?:, \w+)?:? *(.*)", printed.getvalue(), re.DOTALL)
        return ["fails its self-check.", sentence(printable(failure[1]))] if failure else []


def _objection(place: list[str]) -> Objection | None:
    if not (place and HAS_NUMPY):
        return None
    module, name = place
    found: Objection = getattr(importlib.import_module(f"{__name__.partition('.')[0]}.{module}"), name)
    return found


@contextmanager
def _noting(watch: LibraryWatch, forbidden: list[str], called: set[str]) -> Iterator[None]:
    with watch.watching(forbidden):
        yield
    called.update([watch.first_use["package"]] if watch.first_use else [])


class _Nowhere(io.StringIO):
    def write(self, text: str) -> int:
        return len(text)


@contextmanager
def _quiet() -> Iterator[None]:
    """What an answer prints or draws, on each of many calls, is not for the check's output."""
    pyplot = sys.modules.get("matplotlib.pyplot")
    before = set(pyplot.get_fignums()) if pyplot else set()
    try:
        with redirect_stdout(_Nowhere()), redirect_stderr(_Nowhere()), warnings.catch_warnings():
            warnings.simplefilter("ignore")
            yield
    finally:
        for number in set(pyplot.get_fignums()) - before if pyplot else ():
            pyplot.close(number)  # type: ignore[union-attr]
