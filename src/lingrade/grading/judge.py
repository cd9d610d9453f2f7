"""Deciding each exercise of one submission.

An exercise is tested as the notebook stands. If it fails, there are further candidates, and the best counts:

1. Earlier exercises that it uses are replaced by stand-ins: those that failed, then other choices among these and the
   ones that passed but may mislead a caller.
2. Unless the failure is explained and nothing that it uses changes further down, it runs in a new child with only the
   statements that it needs, as they stood where it is defined.
3. If its last definition is not the one in the answer cell, all of this is done for that one too.

For a variable, the other `Ways` take the place of 2 and 3. A class's methods then each get what they earn by
themselves.

Each is run again for as long as an obstacle can be got round. If one remains, a person decides.
"""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial
from itertools import combinations, islice

from lingrade import config
from lingrade.common.text import code_list
from lingrade.grading.candidate import Candidate, best_of, undefined
from lingrade.grading.conclusion import conclude, take_if_better
from lingrade.grading.doubts import doubt_the_earlier
from lingrade.grading.evidence import add_evidence, add_figure
from lingrade.grading.evidence.example import ExampleSearch
from lingrade.grading.job import Judgement, Results
from lingrade.grading.obstacles import Obstacle
from lingrade.grading.repair import Repairer
from lingrade.grading.session import Plan, Session
from lingrade.grading.trying import Trier
from lingrade.grading.ways import Ways
from lingrade.notebooks.code.statement import Statement
from lingrade.notebooks.code.variables import inherited
from lingrade.records.results import ExerciseResult
from lingrade.suite.runner import Suite

_MOST_CHOICES = 15  # of exercises to replace: every choice among four
_MOST_RUNS = 3


class Judge:
    def __init__(self, suite: Suite, settings: config.Assignment, session: Session) -> None:
        self._suite, self._settings, self._session = suite, settings, session
        self._program, self._variables = session.program, session.variables
        self._try = Trier(suite, settings, session)
        self._explain, self._finder, self._caller = self._try.explainer, self._try.finder, self._try.caller
        self._ways = Ways(suite, session, self._caller)
        whole = self._program.whole()
        self._whole = Plan(self._variables.for_functions(whole) if self._variables.names else whole)
        self._obstacles: list[Obstacle] = []  # those that leave the current exercise in doubt
        self._leans_on: list[str] = []  # the earlier exercises whose right versions it cannot run with
        self._results: Results = {}
        self._best: dict[str, Candidate] = {}  # of each exercise that was run
        self._most_helped: dict[str, Candidate] = {}  # likewise, the candidate with the most stand-ins

    def judge(self, exercises: Iterable[str], unchanged: Results) -> Judgement:
        """`unchanged` came of the same tests earlier. Each is reused, unless it calls an exercise that ran again."""
        self._results, self._best, self._most_helped = {}, {}, {}
        self._caller.waiting = names = list(exercises)
        for name in names:  # so that tests can be replayed; and now, as pytest cannot run one within another
            self._suite.reference_calls(name)
        has_functions = not self._variables.names or not set(names) <= {*self._variables.names}
        chosen = self._session.load(self._whole).chosen if has_functions else {}
        notes = [] if self._variables.names else self._explain.notes()
        # Where a function sets a global name, one exercise's calls may matter to another that does not call it.
        reusable = unchanged if all(len(definition.binds) == 1 for definition in chosen.values()) else {}
        for position, name in enumerate(names):
            self._obstacles, self._leans_on, self._caller.waiting = [], [], names[position:]
            if name in self._variables.names:
                result = self._variable(name)
            elif name not in chosen:
                result = self._not_defined_here(name)
            elif name in reusable and self._program.names_used_by(name).isdisjoint(self._best):
                result = reusable[name]
            else:
                result = self._judged(name, chosen[name], self._plan_for(name))
            if self._obstacles and result.status != "passed":
                self._obstacles[0].leave_to_a_person(result)
            elif self._leans_on and result.status in {"wrong", "error"} and not result.unsure:
                doubt_the_earlier(result, self._leans_on)
            self._results[name] = result
            notes += result.notes
        if self._variables.names:
            self._session.recall(self._ways.whole if self._best.keys() & {*self._variables.names} else self._whole)
            notes[:0] = self._explain.notes()
        answers = [result.code for result in self._results.values()]
        return Judgement(self._results, notes, self._program.other_code(answers))

    def gather_evidence(self) -> None:
        """Call it only once every score is settled, so that these further calls can change none."""
        self._caller.waiting = []
        for name, best in self._best.items():
            judged = self._caller.answer(name, best.plan, self._session.stand_ins(best.stand_ins.names, ()))
            script = self._caller.figure_script(name)
            if script and not best.trial.stopped:
                add_figure(best.result, judged, script, is_public=not (script.steps or best.stand_ins.used))
            if best.result.went_wrong and not best.result.unsure:
                as_written = self._caller.answer(name, replace(best.plan, swaps=()), self._session.stand_ins([], ()))
                search = ExampleSearch(best.trial.oracle, judged, as_written)
                add_evidence(best.result, best.trial, self._suite.reference_calls(name), search)

    def conclude(self, repairer: Repairer | None, credit: config.Credit | None) -> None:
        """Looks for repairs, and gives credit for slips. It comes last of all, as it ends the child."""
        for name, best in self._best.items():
            if not best.result.went_wrong or best.result.unsure:
                continue
            its_credit = credit if self._settings.exercises[name].credit else None
            forbidden = self._caller.forbidden(name)
            repair = partial(repairer.explain, session=self._session, forbidden=forbidden) if repairer else None
            conclude(best, repair, its_credit)
            # An earlier exercise's flaw must not hide that this one is only a slip from right.
            if its_credit and not best.result.slips and (helped := self._wrong_with_more_help(name)):
                conclude(helped, repair, its_credit)
                take_if_better(best.result, helped.result)

    def _wrong_with_more_help(self, name: str) -> Candidate | None:
        """The same answer, judged with more stand-ins for earlier ones."""
        best, helped = self._best[name], self._most_helped.get(name)
        if not helped or helped.obstacles or helped.definition != best.definition:
            return None
        if not helped.stand_ins.used > best.stand_ins.used:
            return None
        if not helped.is_explained:
            self._session.recall(helped.plan)
            helped.explain(helped.definition, self._suite, self._explain)
        return helped if helped.result.went_wrong else None

    def _plan_for(self, name: str) -> Plan:
        """A function that reads one of the variables needs them worked out."""
        needs_variables = name in self._variables.names or not self._program.names_used_by(name).isdisjoint(
            self._variables.names
        )
        return self._ways.whole if needs_variables else self._whole

    def _variable(self, name: str) -> ExerciseResult:
        moments, points = self._variables.moments(name), self._settings.exercises[name].points
        may_be_set = self._variables.setters(name) or self._program.binders("*") or self._caller.figure_script(name)
        if not (moments and may_be_set):
            return undefined(name, points, self._explain)
        best, self._obstacles = None, []
        for plan, note in self._ways.to(name):
            candidates, obstacles = self._best_scoring(name, None, plan)
            candidate = best_of(candidates)
            if not best or candidate.result.score > best.result.score:
                best, self._obstacles = candidate, [*self._obstacles, *obstacles]
                best.result.notes += [note] * bool(note)
            if best.result.status == "passed":
                break
        assert best and best.plan.moment is not None
        self._best[name] = best
        best.result.notes[:0] = self._explain.imitations(name, best.plan)
        for passed in (each for each in best.result.judged_with if self._results[each].status == "passed"):
            if changed := self._try.side_effects(passed, name):
                best.result.notes.append(f"Your answer to `{passed}` changes {code_list(changed)} for all later cells.")
        other = self._variables.second_guess(name, best.plan.moment)
        if other and best.result.score:
            best.result.unsure, best.result.doubt = True, "unread-answer"
            best.result.message = f"`{name}` is given another value in {other.place}, so a person decides which counts."
        return best.result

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
        self._leans_on += self._try.by_method(best)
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
        as_defined = replace(best.plan, statements=self._program.as_defined(name, definition), swaps=())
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

    def _best_scoring(
        self, name: str, definition: Statement | None, plan: Plan
    ) -> tuple[list[Candidate], list[Obstacle]]:
        """The candidates with the top score, explained. That takes further calls, which the others would waste."""
        candidates = list(self._with_and_without_stand_ins(name, plan))
        for helped in (each for each in candidates if each.replaces_the_wrong):
            self._leans_on += self._try.leans_on(helped, candidates)
        self._most_helped.setdefault(name, max(candidates, key=lambda each: len(each.stand_ins.used)))
        top = max(candidate.result.score for candidate in candidates)
        best = [candidate for candidate in candidates if candidate.result.score == top]
        for candidate in best:
            self._session.recall(candidate.plan)
            candidate.explain(candidate.definition or definition, self._suite, self._explain)
        # What stands in the way of an earlier exercise is that one's doubt, not this one's.
        return best, next((each for each in candidates if each.replaces_the_wrong), candidates[0]).obstacles

    def _with_and_without_stand_ins(self, name: str, plan: Plan) -> Iterator[Candidate]:
        candidate = self._try.round_obstacles(name, plan, [])
        yield candidate
        if candidate.result.status == "passed":
            return
        used = [other for other in self._results if self._uses(name, other)]
        wrong = tuple(other for other in used if self._results[other].status != "passed")
        suspect = tuple(other for other in used if other in wrong or self._may_mislead(other))
        # The answer may rely on a helper's quirk. Which are suspect depends on no tolerance, so neither do the choices.
        choices = (some for size in range(len(suspect), 0, -1) for some in combinations(suspect, size))
        stumbled = False
        for number, replaced in enumerate(filter(None, dict.fromkeys([wrong, *islice(choices, _MOST_CHOICES)]))):
            is_usual = replaced in (wrong, suspect)
            # For a variable, each choice costs a run of the notebook.
            is_worth_it = not plan.for_variables or (stumbled and number < _MOST_RUNS)
            if not is_usual and (candidate.result.status == "timeout" or not is_worth_it):
                return
            candidate = self._try.round_obstacles(name, candidate.plan, replaced)
            stumbled = stumbled or self._try.stumbles(candidate)
            yield replace(candidate, replaces_the_wrong=replaced == wrong)
            if candidate.result.status == "passed":
                return
            if replaced == wrong and any(self._try.side_effects(other, name) for other in wrong):
                candidate = self._try.round_obstacles(name, candidate.plan, wrong, undoes=False)
                yield candidate
                if candidate.result.status == "passed":
                    return

    def _uses(self, name: str, other: str) -> bool:
        if name not in self._variables.names:
            return other in self._program.names_used_by(name)
        statements = self._variables.rests_on(name, whole_section=bool(self._caller.figure_script(name)))
        reads = {read for statement in statements for read in statement.reads}
        if other not in self._variables.names or self._variables.shares_a_cell(name, other):
            return other in reads
        gives = {other, *self._suite.reference.set_with(other)}
        below = (each for each in statements if each.cell >= self._variables.first_cell(other))
        return bool(gives & inherited(below) or set(self._variables.section(other)).intersection(statements))

    def _may_mislead(self, passed: str) -> bool:
        """It earned a note, as by changing its arguments; or it is only near enough, in its values or their type."""
        # A variable's cell may have spoilt another, or it is one of many right answers.
        if self._results[passed].notes or passed in self._variables.names:
            return True
        candidate = self._best.get(passed) or self._try.round_obstacles(passed, self._plan_for(passed), [])
        return not candidate.trial.is_precise
