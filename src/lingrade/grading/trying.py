"""Running an exercise's tests once under a plan, which gives one candidate; and again, to get round an obstacle."""

from collections.abc import Sequence
from dataclasses import replace

from lingrade import config
from lingrade.grading.calling import Caller
from lingrade.grading.candidate import Candidate, scored
from lingrade.grading.explain import Explainer
from lingrade.grading.obstacles import Obstacle, ObstacleFinder
from lingrade.grading.session import Plan, Session, Swap
from lingrade.notebooks.code.rules import Breach, breach_of
from lingrade.notebooks.code.statement import Statement
from lingrade.records.results import ExerciseResult
from lingrade.suite.runner import Suite, Verdict
from lingrade.suite.trial import Trial


class Trier:
    def __init__(self, suite: Suite, settings: config.Assignment, session: Session) -> None:
        self.caller = Caller(suite, settings, session)
        self.explainer = Explainer(session)
        self.finder = ObstacleFinder(session, settings)
        self._suite, self._settings, self._session = suite, settings, session
        self._program, self._variables = session.program, session.variables

    def round_obstacles(self, name: str, plan: Plan, replaced: Sequence[str], undoes: bool = True) -> Candidate:
        """Runs the tests again for as long as this machine can be made more like the student's.

        A variable's stand-in also `undoes` whatever else the student's cell has changed.
        """
        if plan.for_variables:
            swaps = (swap for each in replaced for swap in self._swaps(each, name, plan, undoes))
            plan = replace(plan, swaps=tuple(swaps))
        candidate = self._run(name, plan, replaced)
        while easier := self.finder.way_round(candidate.plan, candidate.obstacles):
            if easier == candidate.plan:
                self.caller.forget_stops()
            again = self._run(name, easier, replaced)
            gain = again.result.score - candidate.result.score
            if gain < 0 or (not gain and all(each.is_a_guess for each in candidate.obstacles)):
                break
            candidate = again
        return replace(candidate, obstacles=[each for each in candidate.obstacles if not each.is_a_guess])

    def leans_on(self, helped: Candidate, others: Sequence[Candidate]) -> list[str]:
        """Those of its stand-ins that may themselves be why it fails.

        A function's result has the form that its stub states. But the student's variable or object may hold more than
        the right one: then the answer runs only in one of the `others`.
        """
        oracles = self._suite.oracles
        used = [name for name in helped.stand_ins.names if name in helped.stand_ins.used]
        unlike = helped.stand_ins.unlike | self._session.recall(helped.plan).unlike
        needs_own = self.stumbles(helped) and not all(map(self.stumbles, others))
        return [name for name in used if name in unlike or (needs_own and oracles[name].kind != "function")]

    def stumbles(self, candidate: Candidate) -> bool:
        own = self.caller.work_on(candidate.exercise) if candidate.exercise in self._variables.names else ()
        raised = self._session.recall(candidate.plan).raised
        return any(call.reply.error for call in candidate.trial.calls) or any(each in raised for each in own)

    def side_effects(self, earlier: str, judged: str) -> list[str]:
        """What the student's cell for one variable changes, though the master's does not, and a later answer reads."""
        variables = self._variables
        if earlier not in variables.names or judged not in variables.names or variables.shares_a_cell(earlier, judged):
            return []
        above = {
            name for each in variables.statements if each.cell < variables.first_cell(earlier) for name in each.binds
        }
        read = {name for each in self.caller.work_on(judged) for name in each.reads}
        return sorted(
            (self._changed_with(earlier) & above & read) - self._suite.reference.set_with(earlier) - {earlier}
        )

    def _changed_with(self, variable: str) -> set[str]:
        section = (each for each in self._variables.section(variable) if each.kind == "other" and not each.only_shows)
        return {name for each in section for name in self._program.affects(each)}

    def by_method(self, best: Candidate) -> list[str]:
        """Gives each method of a class what its tests earn with right versions of the class's other wrong methods.

        Returns those that a method could not run with, as when it needs an attribute that only the student's sets.
        """
        name, verdicts = best.exercise, list(best.verdicts)
        wrong = list(dict.fromkeys(verdict.method for verdict in verdicts if verdict.method and verdict.failure))
        helped: dict[str, set[str]] = {}
        leans_on: list[str] = []
        for method in list(wrong) if len(wrong) > 1 and best.result.status != "forbidden" else ():
            # One that has earned something so is no longer put right, or two could each pass by calling the other.
            others = [f"{name}.{other}" for other in wrong if other != method and other not in helped]
            stand_ins = self._session.stand_ins([*best.stand_ins.names, *others], ())
            trial = self.caller.trial(name, best.plan, stand_ins)
            again = iter(self._suite.run(name, trial, method))
            mended = [next(again) if verdict.method == method else verdict for verdict in verdicts]
            if self._scored(name, trial, mended).score > self._scored(name, best.trial, verdicts).score:
                verdicts, helped[method] = mended, stand_ins.used.intersection(others)
            elif stand_ins.unlike or _lacking(mended) - _lacking(verdicts):
                leans_on += sorted(stand_ins.used.intersection(others))
        if helped:
            best.adopt(self._scored(name, best.trial, verdicts), sorted(set().union(*helped.values())))
        return leans_on

    def _run(self, name: str, plan: Plan, replaced: Sequence[str]) -> Candidate:
        is_variable = name in self._variables.names
        loaded = None if is_variable else self._session.load(plan)
        definition = loaded.chosen.get(name) if loaded else None
        stand_ins = self._session.stand_ins(replaced, ())
        stand_ins.used.update(swap.exercise for swap in plan.swaps)
        trial = self.caller.trial(name, plan, stand_ins)
        verdicts = self._suite.run(name, trial)
        self._session.recall(plan)
        result = self._scored(name, trial, verdicts)
        breach = self._breach(name, definition, plan) if result.status not in {"forbidden", "not_attempted"} else None
        if breach:
            result = ExerciseResult(score=0, max_score=result.max_score, status="forbidden", message=breach.message)
        obstacles = []
        if result.status not in {"passed", "forbidden"}:
            obstacles = self._obstacles(name, plan, trial, is_variable or bool(definition), replaced)
        tools = loaded.tools if loaded else frozenset()
        return Candidate(name, plan, stand_ins, definition, tools, trial, verdicts, result, obstacles, breach)

    def _scored(self, name: str, trial: Trial, verdicts: list[Verdict]) -> ExerciseResult:
        points = self._settings.exercises[name].points
        return scored(name, points, self.caller.forbidden(name), trial, verdicts, self.explainer)

    def _obstacles(
        self, name: str, plan: Plan, trial: Trial, is_defined: bool, replaced: Sequence[str]
    ) -> list[Obstacle]:
        rests_on = self.caller.rests_on(name, plan) if name in self._variables.names else None
        found = []
        # The released data last, which is then what the session has in mind.
        for data in [*{call.case.script.data for call in self._suite.reference_calls(name)} - {()}, ()]:
            replies = [call.reply for call in trial.calls if call.case.script.data == data]
            found += self.finder.obstacles(name, replace(plan, data=data), is_defined, replies, replaced, rests_on)
        return list(dict.fromkeys(found))

    def _breach(self, name: str, definition: Statement | None, plan: Plan) -> Breach | None:
        exercise = self._settings.exercises[name]
        if not (exercise.no_loops or exercise.must_call):
            return None
        borrowed = []
        if name in self._variables.names:
            answer = [each for each in self.caller.work_on(name) if each.cell <= (plan.moment or each.cell)]
            borrowed = [each for each in self._variables.own_steps_to(name) if each.cell <= (plan.moment or each.cell)]
        else:
            answer = [self._program.body_of(name, definition)] if definition else []
        everything = [*self._program.released, *self._program.statements]
        answer = self._program.with_helpers(name, answer)
        return breach_of(exercise, answer, everything, self._program.exercises, borrowed)

    def _swaps(self, replaced: str, judged: str, plan: Plan, undoes: bool) -> list[Swap]:
        variables, running = self._variables, set(plan.statements)
        if replaced not in variables.names:
            return [Swap(replaced, after) for after in (None, *self._program.binders(replaced))]
        if variables.shares_a_cell(replaced, judged):  # straight after it is set, and nothing else of the cell
            setters = [
                each for each in variables.setters(replaced) if each in running and each in variables.section(replaced)
            ]
            earlier = [each for each in plan.statements if each.cell < variables.first_cell(replaced)]
            return [Swap(replaced, [None, *earlier, *setters][-1])]
        # What the student's cell changes in place is put back too, or a spoilt table would spoil all that follows.
        changed = self._changed_with(replaced).difference(() if undoes else self.side_effects(replaced, judged))
        others = frozenset(changed | self._suite.reference.set_with(replaced))
        end = max([variables.first_cell(replaced), *(each.cell for each in variables.section(replaced))])
        return [Swap(replaced, [None, *(each for each in plan.statements if each.cell <= end)][-1], others)]


def _lacking(verdicts: list[Verdict]) -> set[str]:
    errors = (verdict.failure.error for verdict in verdicts if verdict.failure)
    return {error.missing for error in errors if error and error.type == "AttributeError"}
