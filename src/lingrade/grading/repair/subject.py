"""Which of a notebook's code a search may edit, and what must run before it."""

import hashlib
from dataclasses import dataclass, replace
from functools import cached_property

from lingrade.grading.candidate import Candidate
from lingrade.grading.repair.written import Written
from lingrade.grading.session import Plan, Session
from lingrade.notebooks.code.statement import Statement

_MOST_CHARACTERS = 6000  # of an answer and its helpers


@dataclass(frozen=True)
class Subject:
    name: str
    written: Written
    cell: int  # the one that the student's page lists
    plan: Plan
    stand_ins: list[str]
    is_endless: bool
    context: object  # all else that the answer may depend on

    @cached_property
    def key(self) -> str:
        """The same for answers for which a search would go the same way."""
        plan = self.plan
        setting = sorted(plan.dummies), sorted(plan.older), plan.draws_alike, [swap.exercise for swap in plan.swaps]
        facts = self.name, self.written.code.text, self.context, self.stand_ins, self.is_endless, setting
        return hashlib.sha256(ascii(facts).encode()).hexdigest()


def subject_of(best: Candidate, session: Session) -> Subject | None:
    """None where there is nothing that could be edited."""
    name, program = best.exercise, session.program
    is_variable = name in session.variables.names
    own, plan = _of_variable(best, session) if is_variable else _of_definition(best, session)
    if not own or sum(len(each.source) for each in own) > 3 * _MOST_CHARACTERS:
        return None
    given = {name for each in plan.statements if each.kind == "other" for name in each.binds}
    try:
        written = Written.of(own, name * is_variable, given.union(swap.exercise for swap in plan.swaps))
    except (SyntaxError, ValueError):
        return None
    if len(written.code.text) > _MOST_CHARACTERS:
        return None
    stand_ins = [each for each in best.stand_ins.names if is_variable or each in program.names_used_by(name)]
    others = [
        each.source for each in plan.statements if each not in own and (is_variable or each.binds.isdisjoint(stand_ins))
    ]
    files = {path: hashlib.sha256(content).digest() for path, content in program.files.items()}
    cell = best.definition.cell if best.definition else session.variables.first_cell(name)
    return Subject(name, written, cell, plan, stand_ins, best.result.status == "timeout", (others, files))


def _of_definition(best: Candidate, session: Session) -> tuple[list[Statement], Plan]:
    """It and the student's helpers."""
    program, definition = session.program, best.definition
    if not definition or definition.kind != "definition" or best.plan.for_variables:
        return [], best.plan
    statements = program.slice([best.exercise], best.plan.statements, definition)
    helpers = program.with_helpers(best.exercise, [definition])
    return [each for each in statements if each in helpers], replace(best.plan, statements=statements)


def _of_variable(best: Candidate, session: Session) -> tuple[list[Statement], Plan]:
    """The student's work on it, from its answer cell on. A figure or a model takes too long to make."""
    name, plan, variables = best.exercise, best.plan, session.variables
    if any(call.case.script.figure or call.case.script.steps for call in best.trial.calls):
        return [], plan
    work = (each for each in variables.work_on(name) if each in plan.statements)
    own = [each for each in work if variables.first_cell(name) <= each.cell <= (plan.moment or 0)]
    above = plan.statements[: plan.statements.index(own[0])] if own else []
    swaps = tuple(swap for swap in plan.swaps if swap.after is None or swap.after in above)
    read = {name for each in own for name in each.reads}
    needed = session.program.slice(read, above, *(swap.after for swap in swaps if swap.after))
    return own, replace(plan, statements=needed, swaps=swaps)
