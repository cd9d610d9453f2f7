"""One way of running an exercise's tests, and the result that it gives: the score, the status and the words."""

import builtins
from collections.abc import Iterable
from dataclasses import dataclass

from lingrade.common.text import code_list
from lingrade.grading.explain import Explainer, at
from lingrade.grading.obstacles import Obstacle
from lingrade.grading.session import Plan
from lingrade.grading.stand_ins import StandIns
from lingrade.notebooks.code.statement import Statement
from lingrade.records.results import CheckResult, ExerciseResult, ExerciseStatus
from lingrade.suite.check import Trial
from lingrade.suite.diagnosis import diagnose
from lingrade.suite.runner import Suite, Verdict

_MAX_CODE_SHOWN = 10_000
_PERHAPS_MORE = "That may not be the only fault, so check the rest against the statement too."


@dataclass(frozen=True)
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
    replaces_the_wrong: bool = False  # its stand-ins are for exactly the earlier exercises that are wrong

    @property
    def merit(self) -> tuple[float, bool, bool, bool, bool]:
        """Among equal scores, the candidate that says most about this exercise's own mistake is best."""
        result = self.result
        alone = not result.judged_with
        fairly_helped = self.replaces_the_wrong and not alone
        return result.score, fairly_helped, alone, bool(result.diagnosis), result.status == "wrong"

    def explain(self, definition: Statement, suite: Suite, explainer: Explainer) -> None:
        """Adds the diagnosis, the student's code and the notes to the result."""
        result = self.result
        if self._can_be_diagnosed():
            result.diagnosis = diagnose(self.trial, suite.reference_calls(self.exercise))
        if self._can_be_diagnosed() and (not result.diagnosis or definition.ignored_arguments):
            stray = explainer.stray_variables(definition, self.tools)
            if stray:
                result.status = "wrong"
                result.message = f"{stray} {result.message}"
        if result.status != "passed":
            result.message = " ".join([result.message, *explainer.syntax_errors_beside(definition)][:2])
        result.judged_with = [name for name in self.stand_ins.names if name in self.stand_ins.used]
        if result.judged_with:
            result.message += (
                f" This was judged with a right version of {code_list(result.judged_with)} in place of yours, "
                "so that one bug costs only once."
            )
        body = explainer.program.body_of(self.exercise, definition)
        result.code = (body.as_written or body.source)[:_MAX_CODE_SHOWN]
        result.first_line = body.line
        result.failing_line = self._failing_line(body) if body.cell else None
        positions = {position for call in self.trial.calls for position in call.reply.changed}
        changed = [name for index, name in enumerate(self.trial.oracle.signature.parameters) if index in positions]
        if changed:
            result.notes.append(
                f"`{self.exercise}` changes {code_list(changed)} in place, which alters the caller's data. "
                "That cost no points."
            )

    def check_parameters(self, body: Statement) -> None:
        """Diagnoses parameters that are out of order or unused. That does not show that the rest is right."""
        if not self._can_be_diagnosed():
            return
        result = self.result
        parameters = list(self.trial.oracle.signature.parameters)
        ignored = [name for name in body.arguments[: len(parameters)] if name in body.ignored_arguments]
        if list(body.arguments) != parameters and sorted(body.arguments) == sorted(parameters):
            order = f"They arrive as `({', '.join(parameters)})`."
            result.diagnosis = f"The arguments are in another order than the stub's. {order} {_PERHAPS_MORE}"
        elif not result.diagnosis and result.status == "wrong" and 0 < len(ignored) < len(parameters):
            # A function that ignores them all has not just forgotten one.
            unused = code_list(ignored)
            result.diagnosis = f"Your function never uses the value that it is given for {unused}. {_PERHAPS_MORE}"

    def _can_be_diagnosed(self) -> bool:
        return self.result.status in {"wrong", "error"} and not self.trial.stopped

    def _failing_line(self, body: Statement) -> int | None:
        places = []
        if self.result.status == "forbidden":
            uses = (call.reply.library for call in self.trial.calls)
            places = [(use.cell, use.line) for use in uses if use]
        for error in (verdict.failure.error for verdict in self.verdicts if verdict.failure and verdict.failure.error):
            places += [(error.cell, error.line), (error.from_cell, error.from_line)]
        lines = range(body.line, body.line + body.source.count("\n") + 1)
        return next((line for cell, line in places if cell == body.cell and line in lines), None)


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
        message = f"Your function {trial.stopped}."
    elif next(verdict.failure for verdict in verdicts if verdict.failure).error:
        errors = (call.reply.error for call in trial.calls)
        is_stub = all(error and (error.type, error.function) == ("NotImplementedError", name) for error in errors)
        status = "not_attempted" if is_stub else "error"
        message = failed[0].message
    share = 1 - sum(check.weight for check in failed) / sum(check.weight for check in checks)
    score = round(points * share, 2)
    return ExerciseResult(score=score, max_score=points, status=status, message=message, checks=checks)


def undefined(name: str, points: float, explainer: Explainer) -> ExerciseResult:
    """The result of an exercise that has no function to test."""
    cause = explainer.why_undefined(name)
    if cause is None:
        return ExerciseResult(score=0, max_score=points, status="not_attempted", message=explainer.unanswered(name))
    result = ExerciseResult(score=0, max_score=points, status="error", message=cause)
    for broken in explainer.program.broken:
        if name in broken.binds:
            result.code = broken.source[:_MAX_CODE_SHOWN]
            result.first_line, result.failing_line = broken.first_line, broken.line
    return result


def _check_result(verdict: Verdict, explainer: Explainer) -> CheckResult:
    failure = verdict.failure
    check = CheckResult(title=verdict.title, weight=verdict.weight, passed=not failure)
    if failure and failure.error:
        check.message = explainer.error(failure.error)
        # Without the exception's own message, into which a student could put the hidden input.
        kind = failure.error.type if failure.error.type in vars(builtins) else "An error"
        check.hint = f"{kind} was raised{at(failure.error)}."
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
