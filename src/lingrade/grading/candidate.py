"""One way of running an exercise's tests, and the result that it gives: the score, the status and the words."""

from collections.abc import Iterable
from dataclasses import dataclass

from lingrade.common.text import code_list
from lingrade.grading.explain import Explainer, at, kind_of
from lingrade.grading.obstacles import Obstacle
from lingrade.grading.session import Plan
from lingrade.grading.stand_ins import StandIns
from lingrade.notebooks.code.rules import Breach
from lingrade.notebooks.code.statement import Statement
from lingrade.records.results import CheckResult, ExerciseResult, ExerciseStatus
from lingrade.suite.diagnosis import Diagnosis, diagnose
from lingrade.suite.oracle import Call
from lingrade.suite.runner import Suite, Verdict
from lingrade.suite.trial import Trial

_MAX_CODE_SHOWN = 10_000
PERHAPS_MORE = "That may not be the only fault, so check the rest against the statement too."


@dataclass
class Candidate:
    exercise: str
    plan: Plan
    stand_ins: StandIns
    definition: Statement | None
    tools: frozenset[str]  # as in `Loaded`
    trial: Trial
    verdicts: list[Verdict]
    result: ExerciseResult
    obstacles: list[Obstacle]
    breach: Breach | None = None  # of a rule
    replaces_the_wrong: bool = False  # its stand-ins are for exactly the earlier exercises that are wrong
    diagnosis: Diagnosis | None = None
    is_explained: bool = False

    @property
    def merit(self) -> tuple[float, bool, bool, bool, bool]:
        """Among equal scores, the candidate that says most about this exercise's own mistake is best."""
        result = self.result
        alone = not result.judged_with
        fairly_helped = self.replaces_the_wrong and not alone
        return result.score, fairly_helped, alone, bool(result.diagnosis), result.status == "wrong"

    def explain(self, definition: Statement | None, suite: Suite, explainer: Explainer) -> None:
        """Adds the diagnosis, the student's code and the notes to the result. A variable has no `definition`."""
        result, self.is_explained = self.result, True
        if self._can_be_diagnosed():
            said = [verdict.failure.message for verdict in self.verdicts if verdict.failure]
            self.diagnosis = diagnose(self.trial, suite.reference_calls(self.exercise), said)
            result.diagnosis = self.diagnosis.words if self.diagnosis else None
        if definition:
            self._explain_definition(definition, explainer)
        else:
            self._explain_variable(explainer)
        self._credit([name for name in self.stand_ins.names if name in self.stand_ins.used])
        calls = self.trial.calls
        changed = list(dict.fromkeys(name for call in calls for name in _changed(call)))
        if changed:
            result.notes.append(
                f"`{self.exercise}` changes {code_list(changed)} in place, which alters the caller's data. "
                "That cost no points."
            )

    def adopt(self, better: ExerciseResult, helpers: list[str]) -> None:
        """Takes the score and the checks that it earns with these further stand-ins."""
        result, earlier = self.result, self.result.judged_with
        result.score, result.checks = better.score, better.checks
        result.message, result.status = better.message, better.status
        self._credit([*earlier, *helpers])

    def _credit(self, stand_ins: list[str]) -> None:
        self.result.judged_with = stand_ins
        if stand_ins:
            self.result.message += (
                f" This was judged with a right version of {code_list(stand_ins)} in place of yours, "
                "so that one bug costs only once."
            )

    def _explain_definition(self, definition: Statement, explainer: Explainer) -> None:
        result = self.result
        if self._can_be_diagnosed() and (not result.diagnosis or definition.ignored_arguments):
            oracle = self.trial.oracle
            rightly_read = self.tools.union(oracle.reference.variables_of(self.exercise))
            stray = explainer.stray_variables(definition, rightly_read, oracle.subject)
            if stray:
                result.status = "wrong"
                result.message = f"{stray} {result.message}"
        if result.status != "passed":
            result.message = " ".join([result.message, *explainer.syntax_errors_beside(definition)][:2])
        body = explainer.program.body_of(self.exercise, definition)
        result.code = (body.as_written or body.source)[:_MAX_CODE_SHOWN]
        result.first_line = body.line
        result.failing_line = self._failing_line(body.cell, body.line, body.source) if body.cell else None

    def _explain_variable(self, explainer: Explainer) -> None:
        result = self.result
        cells = explainer.cells_of(self.exercise, self.plan.moment)
        result.code = "\n\n".join(cell.source for cell in cells)[:_MAX_CODE_SHOWN]
        result.failing_line = self._failing_line(cells[0].number, 1, cells[0].source) if cells else None
        if result.status == "wrong":
            is_figure = any(call.case.script.figure for call in self.trial.calls)
            result.message = " ".join([result.message, *explainer.accidents_in(self.exercise, is_figure)][:2])

    def check_parameters(self, body: Statement) -> None:
        """Diagnoses parameters that are out of order or unused. That does not show that the rest is right."""
        if not self._can_be_diagnosed() or self.trial.oracle.kind != "function":
            return
        result = self.result
        parameters = [
            name for name, each in self.trial.oracle.signature.parameters.items() if each.kind < each.VAR_POSITIONAL
        ]
        ignored = [name for name in body.arguments[: len(parameters)] if name in body.ignored_arguments]
        if list(body.arguments) != parameters and sorted(body.arguments) == sorted(parameters):
            order = f"They arrive as `({', '.join(parameters)})`."
            result.diagnosis = f"The arguments are in another order than the stub's. {order} {PERHAPS_MORE}"
        elif not result.diagnosis and result.status == "wrong" and 0 < len(ignored) < len(parameters):
            # A function that ignores them all has not just forgotten one.
            unused = code_list(ignored)
            result.diagnosis = f"Your function never uses the value that it is given for {unused}. {PERHAPS_MORE}"

    def _can_be_diagnosed(self) -> bool:
        return self.result.status in {"wrong", "error"} and not self.trial.stopped

    def _failing_line(self, number: int, first_line: int, source: str) -> int | None:
        """Within this code, which is in the cell of that number."""
        places = [(self.breach.cell, self.breach.line)] if self.breach else []
        if self.result.status == "forbidden":
            uses = (call.reply.library for call in self.trial.calls)
            places += [(use.cell, use.line) for use in uses if use]
        for error in (verdict.failure.error for verdict in self.verdicts if verdict.failure and verdict.failure.error):
            places += [(error.cell, error.line), (error.from_cell, error.from_line)]
        lines = range(first_line, first_line + source.count("\n") + 1)
        return next((line for cell, line in places if cell == number and line in lines), None)


def _changed(call: Call) -> list[str]:
    """The arguments that it altered."""
    return [name for position, name in enumerate(call.case.script.parameters) if position in call.reply.changed]


def best_of(candidates: Iterable[Candidate]) -> Candidate:
    return max(candidates, key=lambda candidate: candidate.merit)


def scored(
    name: str, points: float, forbidden: set[str], trial: Trial, verdicts: list[Verdict], explainer: Explainer
) -> ExerciseResult:
    """Each test that passes earns its share of the points, unless a forbidden package was called."""
    offence = _offence(trial, forbidden)
    if offence:
        return ExerciseResult(score=0, max_score=points, status="forbidden", message=offence)
    checks = [_check_result(verdict, explainer) for verdict in verdicts]
    failed = [check for check in checks if not check.passed]
    if not failed:
        message = "Passed every check."
        return ExerciseResult(score=points, max_score=points, status="passed", message=message, checks=checks)
    status: ExerciseStatus = "wrong"
    message = f"Failed the check “{failed[0].title}” {failed[0].message}"
    if trial.stopped:
        status = "timeout" if trial.stopped.timed_out else "error"
        message = f"{trial.oracle.subject} {trial.stopped}."
    elif next(verdict.failure for verdict in verdicts if verdict.failure).error:
        errors = (call.reply.error for call in trial.calls)
        is_stub = all(error and (error.type, error.function) == ("NotImplementedError", name) for error in errors)
        status = "not_attempted" if is_stub else "error"
        message = failed[0].message
    share = 1 - sum(check.weight for check in failed) / sum(check.weight for check in checks)
    score = round(points * share, 2)
    return ExerciseResult(score=score, max_score=points, status=status, message=message, checks=checks)


def undefined(name: str, points: float, explainer: Explainer) -> ExerciseResult:
    """The result of an exercise that has nothing to test."""
    cause = explainer.why_undefined(name)
    if cause is None:
        return ExerciseResult(score=0, max_score=points, status="not_attempted", message=explainer.unanswered(name))
    result = ExerciseResult(score=0, max_score=points, status="error", message=cause)
    for broken in explainer.broken_in(name):
        if name in broken.binds or not result.code:
            result.code = broken.source[:_MAX_CODE_SHOWN]
            result.first_line, result.failing_line = broken.first_line, broken.line
    return result


def _check_result(verdict: Verdict, explainer: Explainer) -> CheckResult:
    failure = verdict.failure
    check = CheckResult(title=verdict.title, weight=verdict.weight, passed=not failure)
    if failure and failure.error:
        check.message = failure.message + explainer.error(failure.error)
        check.hint = f"{failure.message}{kind_of(failure.error)} was raised{at(failure.error)}."
    elif failure:
        check.message, check.hint = failure.message, failure.hint
    return check


def _offence(trial: Trial, forbidden: set[str]) -> str | None:
    """The message for the first call of a forbidden package, whether that is installed or a dummy."""
    for reply in (call.reply for call in trial.calls):
        package = reply.library.package if reply.library else reply.absent.partition(".")[0]
        if reply.library or package in forbidden:
            return (
                f"Your answer calls `{package}`{at(reply.library)}. This exercise is "
                "to be written from scratch; elsewhere in the notebook the package is fine."
            )
    return None
