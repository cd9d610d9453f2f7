"""The ways to work out a variable. Each after the first forgives one kind of accident."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property

from lingrade.grading.calling import Caller
from lingrade.grading.session import Plan, Session
from lingrade.notebooks.code.statement import Statement
from lingrade.suite.runner import Suite


class Ways:
    def __init__(self, suite: Suite, session: Session, caller: Caller) -> None:
        self._suite, self._session, self._caller = suite, session, caller
        self._variables = session.variables

    @cached_property
    def whole(self) -> Plan:
        """The notebook as it stands."""
        watched: dict[Statement, set[str]] = {}
        for name in (name for name in self._variables.names if self._caller.forbidden(name)):
            for statement in self._caller.work_on(name):
                watched.setdefault(statement, set()).update(self._caller.forbidden(name))
        return Plan(self._variables.statements, for_variables=True, watched=watched)

    def to(self, name: str) -> Iterator[tuple[Plan, str]]:
        """Each plan, with the note that it earns if it is the best."""
        variables = self._variables
        first, *others = variables.moments(name)
        plan = replace(self.whole, moment=first)
        yield plan, ""
        for moment in others:
            yield replace(plan, moment=moment), f"`{name}` was graded as it is at the end of cell {moment}."
        if any(call.exact for call in self._suite.reference_calls(name)) and self._suite.reference.draws(()):
            note = f"`{name}` was graded with the random numbers that it gets if nothing else draws any above it."
            yield replace(plan, draws_alike=True), note
        tidy = variables.without_scratch()
        scratch = [each for each in variables.rests_on(name) if each not in tidy]
        kept = [moment for moment in (first, *others) if any(each.cell == moment for each in tidy)]
        if scratch and kept:
            note = f"`{name}` was graded without {scratch[0].place}, which changes something that it uses."
            yield replace(plan, statements=tidy, moment=kept[0]), note
        if variables.with_given_code:
            note = f"`{name}` was graded with the code that the handout gives, which is different in your notebook."
            yield replace(plan, statements=variables.with_given_code), note
        raised = self._session.recall(plan).raised
        lacking = [raised[each].missing for each in self._caller.work_on(name) if each in raised]
        if any(binder.cell > first for missing in lacking for binder in variables.program.binders(missing)):
            note = f"`{name}` needs something from further down, so its cell was run last."
            yield replace(plan, statements=variables.with_section_last(name)), note
