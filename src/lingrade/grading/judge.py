"""Deciding each exercise of one submission.

An exercise is tested as the notebook stands. If it fails, there are further candidates, and the best counts:

1. Earlier exercises that it uses are replaced by stand-ins: those that failed, then other choices among these and the
   ones that passed but may mislead a caller.
2. Unless the failure is explained and nothing that it uses changes further down, it runs in a new child with only the
   statements that it needs, as they stood where it is defined.
3. If its last definition is not the one in the answer cell, all of this is done for that one too.

Each is run again for as long as an obstacle can be got round. If one remains, a person decides.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import combinations, islice
from typing import Any

from lingrade import config
from lingrade.common.text import count
from lingrade.grading.candidate import Candidate, best_of, scored, undefined
from lingrade.grading.evidence import add_evidence
from lingrade.grading.evidence.example import ExampleSearch
from lingrade.grading.explain import Explainer
from lingrade.grading.job import Judgement, Results
from lingrade.grading.obstacles import Obstacle, ObstacleFinder
from lingrade.grading.session import Plan, Session
from lingrade.grading.stand_ins import StandIns
from lingrade.notebooks.code.statement import Statement
from lingrade.records.results import ExerciseResult
from lingrade.sandbox.process import Stopped
from lingrade.sandbox.replies import Reply
from lingrade.suite.check import Trial
from lingrade.suite.oracle import Answer
from lingrade.suite.runner import Suite

_MOST_CHOICES = 15  # of exercises to replace: every choice among four


class Judge:
    def __init__(self, suite: Suite, settings: config.Assignment, session: Session) -> None:
        self._suite, self._settings, self._session = suite, settings, session
        self._program = session.program
        self._explain = Explainer(session)
        self._finder = ObstacleFinder(session, settings.forbidden)
        self._whole = Plan(self._program.whole())
        self._obstacles: list[Obstacle] = []  # those that leave the current exercise in doubt
        self._results: Results = {}
        self._best: dict[str, Candidate] = {}  # of each exercise that was run

    def judge(self, exercises: Iterable[str], unchanged: Results) -> Judgement:
        """`unchanged` came of the same tests earlier. Each is reused, unless it calls an exercise that ran again."""
        self._results, self._best = {}, {}
        chosen = self._session.load(self._whole).chosen
        notes = self._explain.notes()
        # Where a function sets a global name, one exercise's calls may matter to another that does not call it.
        reusable = unchanged if all(len(definition.binds) == 1 for definition in chosen.values()) else {}
        for name in exercises:
            self._obstacles = []
            if name not in chosen:
                result = self._not_defined_here(name)
            elif name in reusable and self._program.names_used_by(name).isdisjoint(self._best):
                result = reusable[name]
            else:
                result = self._judged(name, chosen[name], self._whole)
            if self._obstacles and result.status != "passed":
                self._obstacles[0].leave_to_a_person(result)
            self._results[name] = result
            notes += result.notes
        answers = [result.code for result in self._results.values()]
        return Judgement(self._results, notes, self._program.other_code(answers))

    def gather_evidence(self) -> None:
        """Call it only once every score is settled, so that these further calls can change none."""
        for name, best in self._best.items():
            if best.result.status in {"wrong", "error", "timeout"} and not best.result.unsure:
                judged = self._answer(name, best.plan, self._stand_ins(best.stand_ins.names))
                as_written = self._answer(name, best.plan, self._stand_ins([]))
                search = ExampleSearch(name, best.trial.oracle, judged, as_written)
                add_evidence(best.result, best.trial, self._suite.reference_calls(name), search)

    def _not_defined_here(self, name: str) -> ExerciseResult:
        """An obstacle may have kept its definition from running."""
        plan = self._whole if self._program.may_define(name) else None
        while plan:
            chosen = self._session.load(plan).chosen
            if name in chosen:
                self._obstacles = []
                return self._judged(name, chosen[name], plan)
            self._obstacles = self._finder.obstacles(name, plan, is_defined=False)
            plan = self._finder.way_round(plan, self._obstacles)
        return undefined(name, self._settings.exercises[name].points, self._explain)

    def _judged(self, name: str, last: Statement, plan: Plan) -> ExerciseResult:
        """The better of the last definition and the answer cell's."""
        best = best_of(self._candidates(name, last, plan))
        definition = best.definition or last
        first = None if best.result.status == "passed" else self._program.in_answer_cell(name)
        if first and first != definition:
            without_later = replace(plan, statements=self._program.ending_with(name, first, plan.statements))
            other = best_of(self._candidates(name, first, without_later))
            if other.merit > best.merit and other.definition:
                best, definition = other, other.definition
        self._best[name] = best
        best.result.notes[:0] = self._explain.choice(name, definition, best.plan)
        best.check_parameters(self._program.body_of(name, definition))
        return best.result

    def _candidates(self, name: str, definition: Statement, plan: Plan) -> Iterator[Candidate]:
        """As the notebook stands; then, if it fails, as it stood where the exercise is defined."""
        candidates, obstacles = self._best_scoring(name, definition, plan)
        self._obstacles += obstacles
        yield from candidates
        best = best_of(candidates)
        if best.result.status == "passed":
            return
        definition = best.definition or definition
        changes = self._program.later_changes(name, definition)
        explained = best.result.diagnosis or best.result.status in {"timeout", "forbidden", "not_attempted"}
        if (obstacles or explained) and not changes:
            return
        self._session.close()  # scratch cells and earlier exercises may have left their mark on the process
        as_defined = replace(best.plan, statements=self._program.as_defined(name, definition))
        candidates, obstacles = self._best_scoring(name, definition, as_defined)
        if changes:  # otherwise a new obstacle is our doing: a file that a scratch cell writes, say
            self._obstacles += obstacles
        for candidate in candidates:
            if changes and candidate.result.score > best.result.score:
                candidate.result.notes.append(
                    f"`{name}` was graded as it worked where it is defined. "
                    f"Further down, {changes[0].place} changes something that it uses."
                )
            yield candidate

    def _best_scoring(self, name: str, definition: Statement, plan: Plan) -> tuple[list[Candidate], list[Obstacle]]:
        """The candidates with the top score, explained. That takes further calls, which the others would waste."""
        candidates = list(self._with_and_without_stand_ins(name, plan))
        top = max(candidate.result.score for candidate in candidates)
        best = [candidate for candidate in candidates if candidate.result.score == top]
        for candidate in best:
            candidate.explain(candidate.definition or definition, self._suite, self._explain)
        # What stands in the way of an earlier exercise is that one's doubt, not this one's.
        return best, next((each for each in candidates if each.replaces_the_wrong), candidates[0]).obstacles

    def _with_and_without_stand_ins(self, name: str, plan: Plan) -> Iterator[Candidate]:
        candidate = self._run_round_obstacles(name, plan, [])
        yield candidate
        if candidate.result.status == "passed":
            return
        used = [other for other in self._results if other in self._program.names_used_by(name)]
        wrong = tuple(other for other in used if self._results[other].status != "passed")
        suspect = tuple(other for other in used if other in wrong or self._may_mislead(other))
        # The answer may rely on a helper's quirk. Which are suspect depends on no tolerance, so neither do the choices.
        choices = (some for size in range(len(suspect), 0, -1) for some in combinations(suspect, size))
        for replaced in filter(None, dict.fromkeys([wrong, *islice(choices, _MOST_CHOICES)])):
            if candidate.result.status == "timeout" and replaced not in (wrong, suspect):
                return
            candidate = self._run_round_obstacles(name, candidate.plan, replaced)
            yield replace(candidate, replaces_the_wrong=replaced == wrong)
            if candidate.result.status == "passed":
                return

    def _may_mislead(self, passed: str) -> bool:
        """It earned a note, as by changing its arguments; or it is only near enough, and a caller may magnify that."""
        if self._results[passed].notes:
            return True
        candidate = self._best.get(passed) or self._run_round_obstacles(passed, self._whole, [])
        return not candidate.trial.is_precise

    def _run_round_obstacles(self, name: str, plan: Plan, replaced: Sequence[str]) -> Candidate:
        """Runs the tests again for as long as this machine can be made more like the student's."""
        candidate = self._run(name, plan, self._stand_ins(replaced))
        while easier := self._finder.way_round(candidate.plan, candidate.obstacles):
            again = self._run(name, easier, self._stand_ins(replaced))
            if again.result.score < candidate.result.score:
                break
            candidate = again
        return candidate

    def _run(self, name: str, plan: Plan, stand_ins: StandIns) -> Candidate:
        loaded = self._session.load(plan)
        self._suite.reference_calls(name)  # so that the tests can be replayed
        trial = Trial(self._suite.oracles[name], self._answer(name, plan, stand_ins))
        verdicts = self._suite.run(name, trial)
        points = self._settings.exercises[name].points
        result = scored(name, points, self._forbidden(name), trial, verdicts, self._explain)
        obstacles = []
        if result.status not in {"passed", "forbidden"}:
            replies = [call.reply for call in trial.calls]
            obstacles = self._finder.obstacles(name, plan, name in loaded.chosen, replies, stand_ins.names)
        definition = loaded.chosen.get(name)
        return Candidate(name, plan, stand_ins, definition, loaded.tools, trial, verdicts, result, obstacles)

    def _answer(self, name: str, plan: Plan, stand_ins: StandIns) -> Answer:
        """The student's function, with one exercise's allowance of time for all its calls."""
        limit = self._settings.limits.exercise_seconds
        spent = 0.0

        def answer(arguments: list[Any]) -> Reply:
            nonlocal spent
            self._session.load(plan)
            try:
                reply = self._session.call(name, arguments, self._forbidden(name), stand_ins.names, stand_ins)
                spent += reply.seconds
                if spent > limit:
                    raise Stopped(f"was stopped after {count(limit, 'second')} in all", timed_out=True)
            except Stopped:
                self._session.close()
                raise
            return reply

        return answer

    def _stand_ins(self, names: Iterable[str]) -> StandIns:
        return StandIns({name: self._suite.oracles[name].reference for name in names}, self._settings.limits)

    def _forbidden(self, name: str) -> set[str]:
        return set(self._settings.forbidden) - set(self._settings.exercises[name].allowed)
