"""The student's answers as the tests reach them: each is a function from a script to a reply."""

from collections import deque
from collections.abc import Iterable, Sequence
from dataclasses import replace

from lingrade import config
from lingrade.common.text import count
from lingrade.grading.session import Plan, Session
from lingrade.grading.stand_ins import StandIns
from lingrade.notebooks.code.statement import Statement
from lingrade.sandbox.process import Stopped
from lingrade.sandbox.replies import Reply
from lingrade.sandbox.script import Script
from lingrade.suite.oracle import Answer
from lingrade.suite.runner import Suite
from lingrade.suite.trial import Trial

_MOST_TEXT_AT_ONCE = 100_000  # of arguments, as those that the child does not get to are sent again


class Caller:
    def __init__(self, suite: Suite, settings: config.Assignment, session: Session) -> None:
        self.waiting: list[str] = []  # the exercises that are yet to be judged
        self._suite, self._settings, self._session = suite, settings, session
        self._variables = session.variables
        self._replies: dict[object, Reply | Stopped] = {}  # of variables

    def trial(self, name: str, plan: Plan, stand_ins: StandIns) -> Trial:
        """Its calls are made ahead, where the tests are sure to make them."""
        coming: deque[Script] = deque()
        return Trial(self._suite.oracles[name], self.answer(name, plan, stand_ins, coming), coming=coming)

    def answer(self, name: str, plan: Plan, stand_ins: StandIns, coming: Sequence[Script] = ()) -> Answer:
        """With one exercise's allowance of time for all its calls. `coming` is as in `Trial`."""
        limit = self._settings.limits.exercise_seconds
        spent = 0.0
        made: deque[tuple[Script, Reply | Stopped]] = deque()

        def answer(script: Script) -> Reply:
            nonlocal spent
            on_its_data = replace(plan, data=script.data) if script.data else plan
            if name in self._variables.names:
                reply = self._of_variable(name, on_its_data, script, stand_ins)
            else:
                if not made or made[0][0] is not script:
                    scripts = _together(script, coming)
                    made.clear()
                    made.extend(zip(scripts, self._calls(name, on_its_data, scripts, stand_ins), strict=False))
                reply = _unless_stopped(made.popleft()[1])
            spent += reply.seconds
            if spent > limit:
                self._session.close()
                raise Stopped(f"was stopped after {count(limit, 'second')} in all", timed_out=True)
            return reply

        return answer

    def forget_stops(self) -> None:
        """A statement may have been given more time, so the same plan may now fare better."""
        self._replies.clear()

    def forbidden(self, name: str) -> set[str]:
        return set(self._settings.forbidden) - set(self._settings.exercises[name].allowed)

    def figure_script(self, name: str) -> Script | None:
        """For the pixels of the exercise's figure, if it has one."""
        scripts = (call.case.script for call in self._suite.reference_calls(name))
        return next((replace(script, figure="pixels", data=()) for script in scripts if script.figure), None)

    def rests_on(self, variable: str, plan: Plan) -> list[Statement]:
        """What must have gone well for it, under the plan: not the work on exercises that have a stand-in."""
        right = {swap.exercise for swap in plan.swaps}
        theirs = {each for name in right.intersection(self._variables.names) for each in self.work_on(name)}
        theirs -= {*self.work_on(variable)}
        statements = self._variables.rests_on(variable, self._is_figure(variable))
        running = set(plan.statements)
        return [
            each
            for each in statements
            if each in running and each not in theirs and each.binds.isdisjoint(right - {*self._variables.names})
        ]

    def work_on(self, variable: str) -> list[Statement]:
        return self._variables.work_on(variable, self._is_figure(variable))

    def _is_figure(self, name: str) -> bool:
        return any(call.case.script.figure for call in self._suite.reference_calls(name))

    def _calls(self, name: str, plan: Plan, scripts: list[Script], stand_ins: StandIns) -> list[Reply | Stopped]:
        """The outcomes of the first few."""
        outcomes: list[Reply | Stopped] = []
        try:
            for reply in self._session.calls(plan, name, scripts, self.forbidden(name), stand_ins):
                outcomes.append(reply)  # those before a stop are kept
        except Stopped as stopped:
            self._session.close()
            outcomes.append(stopped)
        return outcomes

    def _of_variable(self, name: str, plan: Plan, script: Script, stand_ins: StandIns) -> Reply:
        """Running the notebook is slow, so each run is asked at once for all that the tests will want of it."""
        if (plan.key, name, plan.moment, script.key) not in self._replies:
            is_new_run = not self._session.has_loaded(plan)
            self._ask(name, plan, [script], stand_ins)
            for other in self.waiting if is_new_run else ():
                self._ask_ahead(other, plan, stand_ins)
        return _unless_stopped(self._replies[plan.key, name, plan.moment, script.key])

    def _ask_ahead(self, name: str, plan: Plan, stand_ins: StandIns) -> None:
        if name in self._variables.names and name not in stand_ins.names:
            scripts = [call.case.script for call in self._suite.reference_calls(name)]
            scripts += filter(None, [self.figure_script(name)])
            for moment in self._variables.moments(name):
                own = [script for script in scripts if script.data == plan.data]
                self._ask(name, replace(plan, moment=moment), own, stand_ins)

    def _ask(self, name: str, plan: Plan, scripts: Iterable[Script], stand_ins: StandIns) -> None:
        for script in scripts:
            key = plan.key, name, plan.moment, script.key
            if key not in self._replies:
                try:
                    (outcome,) = self._calls(name, plan, [script], stand_ins)
                    self._replies[key] = self._with_causes(name, plan, _unless_stopped(outcome))
                except Stopped as stopped:
                    self._replies[key] = stopped
            if isinstance(self._replies[key], Stopped):
                return

    def _with_causes(self, name: str, plan: Plan, reply: Reply) -> Reply:
        """The reply, with what the variable's statements did as they ran."""
        fared, own = self._session.recall(plan), self.work_on(name)
        uses = (fared.library.get(statement) for statement in own)
        library = next((use for use in uses if use and use.package in self.forbidden(name)), reply.library)
        absent = next(filter(None, map(fared.absent.get, own)), reply.absent)
        error = reply.error
        if error and (error.type, error.missing) == ("NameError", name):
            for statement in self.rests_on(name, plan):
                if statement in fared.stopped:
                    stopped = fared.stopped[statement]
                    raise Stopped(f"in {statement.place} {stopped}", stopped.timed_out, stopped.out_of_room)
                if statement in fared.raised:
                    error = fared.raised[statement]
                    break
        return reply.model_copy(update={"library": library, "absent": absent, "error": error})


def _together(first: Script, coming: Iterable[Script]) -> list[Script]:
    """It, and those after it that the same child can run without further preparation."""
    scripts, size = [first], len(first.text)
    for script in coming:
        size += len(script.text)
        if size > _MOST_TEXT_AT_ONCE or (script.data, script.libraries) != (first.data, first.libraries):
            break
        scripts.append(script)
    return scripts


def _unless_stopped(outcome: Reply | Stopped) -> Reply:
    if isinstance(outcome, Stopped):
        raise outcome
    return outcome
