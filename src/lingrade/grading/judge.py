"""Deciding each exercise of one submission."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import combinations, islice
from typing import Any

from lingrade import config
from lingrade.common.text import code_list, count, place
from lingrade.grading import remarks
from lingrade.grading.evidence.example import Answer
from lingrade.grading.evidence.gather import Gatherer
from lingrade.grading.explain import Explainer
from lingrade.grading.machines import Machines, Obstacle
from lingrade.grading.session import Plan, Session
from lingrade.grading.stand_ins import StandIns
from lingrade.notebooks.code.program import Program
from lingrade.notebooks.code.statement import Statement
from lingrade.records.results import CheckResult, ExerciseResult, ExerciseStatus
from lingrade.sandbox.process import Stopped
from lingrade.sandbox.replies import Reply
from lingrade.suite.check import Failed, Trial
from lingrade.suite.diagnosis import diagnose
from lingrade.suite.runner import Suite, Verdict

_MAX_CODE_SHOWN = 10_000
_MOST_CHOICES = 15  # of helpers to replace: every choice among four


@dataclass(frozen=True)
class _Attempt:
    result: ExerciseResult
    trial: Trial
    verdicts: list[Verdict]
    tools: frozenset[str]  # as in `Loaded`
    borrowed: list[str]
    stand_ins: StandIns
    plan: Plan
    definition: Statement | None
    obstacles: list[Obstacle]
    fair: bool = False  # exactly the earlier exercises that are wrong were to be replaced

    @property
    def merit(self) -> tuple[float, bool, bool, bool, bool]:
        """Among equal scores, the attempt that says most about this exercise's own mistake."""
        result = self.result
        helped = bool(result.judged_with)
        return result.score, self.fair and helped, not helped, bool(result.diagnosis), result.status == "wrong"


class Judge:
    def __init__(self, suite: Suite, settings: config.Assignment, program: Program, session: Session) -> None:
        self._suite, self._settings, self._program, self._session = suite, settings, program, session
        self._explain = Explainer(program, session)
        self._machines = Machines(program, session, settings.forbidden)
        self._whole = Plan(program.whole())
        self._obstacles: list[Obstacle] = []  # that leave the exercise in hand in doubt
        self._results: dict[str, ExerciseResult] = {}
        self._best: dict[str, _Attempt] = {}

    def judge(
        self, exercises: Iterable[str], unchanged: Mapping[str, ExerciseResult] | None = None
    ) -> tuple[dict[str, ExerciseResult], list[str]]:
        """The exercises' results, and notes on the whole notebook. `unchanged` came of the same tests earlier."""
        self._results, self._best = {}, {}
        chosen = self._session.load(self._whole).chosen
        notes = self._explain.notes()
        # Where a function sets a global name, one exercise's calls may matter to another that does not call it.
        reusable = unchanged if unchanged and all(len(each.binds) == 1 for each in chosen.values()) else {}
        for name in exercises:
            self._obstacles = []
            if name not in chosen:
                self._results[name] = self._not_defined_here(name)
            elif name in reusable and self._program.names_used_by(name).isdisjoint(self._best):
                self._results[name] = reusable[name]
            else:
                self._results[name] = self._judged(name, chosen[name], self._whole)
            if self._obstacles and self._results[name].status != "passed":
                _leave_to_a_person(self._results[name], self._obstacles[0])
            notes += self._results[name].notes
        return self._results, notes

    def _not_defined_here(self, name: str) -> ExerciseResult:
        plan = self._whole if self._program.may_define(name) else None
        while plan:
            if definition := self._session.load(plan).chosen.get(name):
                self._obstacles = []
                return self._judged(name, definition, plan)
            self._obstacles = self._machines.obstacles(name, plan, False, [], [])
            plan = self._machines.eased(plan, self._obstacles)
        return self._undefined(name)

    def _judged(self, name: str, last: Statement, plan: Plan) -> ExerciseResult:
        """The better of the last definition and the answer cell's."""
        best = max(self._attempts(name, last, plan), key=lambda attempt: attempt.merit)
        definition = best.definition or last
        if best.result.status != "passed" and (first := self._program.in_answer_cell(name)) not in (None, definition):
            assert first
            without_later = replace(plan, statements=self._program.ending_with(name, first, plan.statements))
            other = max(self._attempts(name, first, without_later), key=lambda attempt: attempt.merit)
            if other.merit > best.merit and other.definition:
                best, definition = other, other.definition
        self._best[name] = best
        best.result.notes[:0] = self._explain.choice(name, definition, best.plan)
        if best.result.status in {"wrong", "error"} and not best.trial.stopped:
            parameters = list(self._suite.oracles[name].signature.parameters)
            best.result.diagnosis = remarks.final_diagnosis(
                best.result, self._program.body_of(name, definition), parameters
            )
        return best.result

    def other_code(self) -> list[str]:
        return self._program.other_code([result.code for result in self._results.values()])

    def gather_evidence(self, gatherers: Mapping[str, Gatherer]) -> None:
        """Only once every score is settled, so that these further calls can change none."""
        for name, best in self._best.items():
            if best.result.status in {"wrong", "error", "timeout"} and not best.result.unsure:
                judged, pasted = (self._caller(name, best.plan, replaced)[0] for replaced in (best.borrowed, []))
                gatherers[name].add_to(best.result, best.trial, self._suite.rehearsal(name), judged, pasted)

    def _attempts(self, name: str, definition: Statement, plan: Plan) -> Iterator[_Attempt]:
        """As the notebook stands; then, while it fails, with each outside cause of failure taken away."""
        attempts, obstacles = self._best_scoring(name, definition, plan)
        self._obstacles += obstacles
        yield from attempts
        best = max(attempts, key=lambda attempt: attempt.merit)
        result, definition = best.result, best.definition or definition
        if result.status == "passed":
            return
        changes = self._program.later_changes(name, definition)
        explained = obstacles or result.diagnosis or result.status in {"timeout", "forbidden", "not_attempted"}
        if explained and not changes:
            return
        self._session.close()  # scratch cells and earlier exercises may have left their mark on the process
        as_defined = replace(best.plan, statements=self._program.as_defined(name, definition))
        attempts, obstacles = self._best_scoring(name, definition, as_defined)
        # With nothing changed further down, a new obstacle is our doing: a file that a scratch cell writes, say.
        self._obstacles += obstacles if changes else []
        for attempt in attempts:
            if changes and attempt.result.score > result.score:
                attempt.result.notes.append(
                    f"`{name}` was graded as it worked where it is defined. "
                    f"Further down, {changes[0].place} changes something that it uses."
                )
            yield attempt

    def _best_scoring(self, name: str, definition: Statement, plan: Plan) -> tuple[list[_Attempt], list[Obstacle]]:
        """Explaining takes further calls, which would be wasted on an attempt that cannot count."""
        attempts = list(self._with_and_without_help(name, plan))
        top = max(attempt.result.score for attempt in attempts)
        # What stands in the way of a helper is that exercise's doubt, not this one's.
        obstacles = next((each for each in attempts if each.fair), attempts[0]).obstacles
        best = [each for each in attempts if each.result.score == top]
        return [self._explained(name, each.definition or definition, each) for each in best], obstacles

    def _with_and_without_help(self, name: str, plan: Plan) -> Iterator[_Attempt]:
        yield (attempt := self._attempt(name, plan, borrowed=[]))
        if attempt.result.status == "passed":
            return
        used = [other for other in self._results if other in self._program.names_used_by(name)]
        wrong = tuple(other for other in used if self._results[other].status != "passed")
        suspect = tuple(other for other in used if other in wrong or self._may_mislead(other))
        # The answer may rely on a helper's quirk. Which are suspect depends on no tolerance, so neither do the choices.
        choices = (some for size in range(len(suspect), 0, -1) for some in combinations(suspect, size))
        for borrowed in filter(None, dict.fromkeys([wrong, *islice(choices, _MOST_CHOICES)])):
            if attempt.result.status == "timeout" and borrowed not in (wrong, suspect):
                return
            attempt = self._attempt(name, attempt.plan, list(borrowed))
            yield replace(attempt, fair=borrowed == wrong)
            if attempt.result.status == "passed":
                return

    def _may_mislead(self, passed: str) -> bool:
        """It earned a note, as by changing its arguments; or it is only near enough, and a caller may magnify that."""
        if self._results[passed].notes:
            return True
        return not (self._best.get(passed) or self._attempt(passed, self._whole, [])).trial.is_precise

    def _caller(self, name: str, plan: Plan, borrowed: list[str]) -> tuple[Answer, StandIns]:
        limits = self._settings.limits
        stand_ins = StandIns({other: self._suite.oracles[other].reference for other in borrowed}, limits)
        spent = 0.0

        def answer(arguments: list[Any]) -> Reply:
            nonlocal spent
            self._session.load(plan)
            try:
                reply = self._session.call(name, arguments, self._forbidden(name), borrowed, stand_ins)
                spent += reply.seconds
                if spent > limits.exercise_seconds:
                    raise Stopped(f"was stopped after {count(limits.exercise_seconds, 'second')} in all", True)
            except Stopped:
                self._session.close()
                raise
            return reply

        return answer, stand_ins

    def _forbidden(self, name: str) -> set[str]:
        return set(self._settings.forbidden) - set(self._settings.exercises[name].allowed)

    def _attempt(self, name: str, plan: Plan, borrowed: list[str]) -> _Attempt:
        """Made again for as long as this machine can be made more like the student's."""
        attempt = self._run(name, plan, borrowed)
        while easier := self._machines.eased(attempt.plan, attempt.obstacles):
            again = self._run(name, easier, borrowed)
            if again.result.score < attempt.result.score:
                break
            attempt = again
        return attempt

    def _run(self, name: str, plan: Plan, borrowed: list[str]) -> _Attempt:
        loaded = self._session.load(plan)
        answer, stand_ins = self._caller(name, plan, borrowed)
        self._suite.rehearsal(name)
        trial = Trial(self._suite.oracles[name], answer)
        verdicts = self._suite.run(name, trial)
        if offence := self._offence(trial, self._forbidden(name)):
            result = self._nothing(name, "forbidden", offence)
        else:
            result = self._scored(name, trial, verdicts)
        obstacles = []
        if result.status not in {"passed", "forbidden"}:
            replies = [call.reply for call in trial.calls]
            obstacles = self._machines.obstacles(name, plan, name in loaded.chosen, replies, borrowed)
        definition = loaded.chosen.get(name)
        return _Attempt(result, trial, verdicts, loaded.tools, borrowed, stand_ins, plan, definition, obstacles)

    def _explained(self, name: str, definition: Statement, attempt: _Attempt) -> _Attempt:
        result, trial = attempt.result, attempt.trial
        if result.status in {"wrong", "error"} and not trial.stopped:
            result.diagnosis = diagnose(trial, self._suite.rehearsal(name))
        may_stray = result.status in {"wrong", "error"} and (not result.diagnosis or definition.ignored_arguments)
        if may_stray and not trial.stopped and (stray := self._explain.stray_variables(definition, attempt.tools)):
            result.status, result.message = "wrong", f"{stray} {result.message}"
        if result.status != "passed":
            result.message = " ".join([result.message, *self._explain.syntax_errors_beside(definition)][:2])
        if attempt.stand_ins.used:
            result.judged_with = [other for other in attempt.borrowed if other in attempt.stand_ins.used]
            result.message += (
                f" This was judged with a right version of {code_list(result.judged_with)} in place of yours, "
                "so that one bug costs only once."
            )
        body = self._program.body_of(name, definition)
        result.code, result.first_line = (body.as_written or body.source)[:_MAX_CODE_SHOWN], body.line
        result.failing_line = remarks.failing_line(result, body, trial, attempt.verdicts) if body.cell else None
        result.notes = remarks.changed_in_place(name, trial)
        return attempt

    def _scored(self, name: str, trial: Trial, verdicts: list[Verdict]) -> ExerciseResult:
        checks = [
            CheckResult(
                title=v.title,
                weight=v.weight,
                passed=not v.failure,
                message=self._words(v.failure),
                hint=remarks.hint(v.failure),
            )
            for v in verdicts
        ]
        points = self._settings.exercises[name].points
        failed = [check for check in checks if not check.passed]
        if not failed:
            message = "Passed every check."
            return ExerciseResult(score=points, max_score=points, status="passed", message=message, checks=checks)

        first = next(verdict.failure for verdict in verdicts if verdict.failure)
        status: ExerciseStatus = "wrong"
        if trial.stopped:
            status, message = ("timeout" if trial.stopped.timed_out else "error", f"Your function {trial.stopped}.")
        elif first.error:
            status, message = "error", failed[0].message
            if all(remarks.is_own_stub(call.reply.error, name) for call in trial.calls):
                status = "not_attempted"
        else:
            message = f"Failed the check “{failed[0].title}” {failed[0].message}"
        share = 1 - sum(check.weight for check in failed) / sum(check.weight for check in checks)
        return ExerciseResult(
            score=round(points * share, 2),
            max_score=points,
            status=status,
            message=message,
            checks=checks,
        )

    def _words(self, failure: Failed | None) -> str:
        if failure is None:
            return ""
        return self._explain.error(failure.error) if failure.error else failure.message

    def _offence(self, trial: Trial, forbidden: set[str]) -> str | None:
        for reply in (call.reply for call in trial.calls):
            if reply.library:
                package, cell, line = reply.library.package, reply.library.cell, reply.library.line
            elif (package := reply.absent.partition(".")[0]) in forbidden:  # installed or not, the verdict is one
                cell, line = 0, 0
            else:
                continue
            return (
                f"Your answer calls `{package}`{f' in {place(cell, line)}' if cell else ''}. This exercise is "
                "to be written from scratch; elsewhere in the notebook the package is fine."
            )
        return None

    def _undefined(self, name: str) -> ExerciseResult:
        cause = self._explain.why_undefined(name)
        if cause is None:
            return self._nothing(name, "not_attempted", self._explain.unanswered(name))
        result = self._nothing(name, "error", cause)
        for broken in self._program.broken:
            if name in broken.binds:
                result.code, result.first_line = broken.source[:_MAX_CODE_SHOWN], broken.first_line
                result.failing_line = broken.line
        return result

    def _nothing(self, name: str, status: ExerciseStatus, message: str) -> ExerciseResult:
        return ExerciseResult(score=0, max_score=self._settings.exercises[name].points, status=status, message=message)


def _leave_to_a_person(result: ExerciseResult, obstacle: Obstacle) -> None:
    result.unsure, result.doubt, result.status, result.diagnosis = True, "machines-differ", "error", None
    result.message = f"Your answer {obstacle.cause}. It may work on your own machine, so a person decides."
