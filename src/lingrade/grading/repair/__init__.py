"""Explaining a wrong function or class that no known mistake explains, by looking for a small repair of its own code.

code, scene      the answer in a plain form, and what one run showed of it
edits/           what might be changed
search           which edits to try, and in which order
examiner, bench  judging a version from outside; running it in the sandbox, within the budget
closeness        how near a wrong result is
fresh            inputs on which to confirm a repair; `input_kinds` describes them
liveness         whether an edit leaves the student's work in use
findings         what can be said for certain

The child is sent versions of the student's own code. It never learns a right result, and it is not used again.
"""

from collections import OrderedDict
from collections.abc import Collection
from contextlib import closing, suppress
from dataclasses import replace

import numpy as np

from lingrade.common.text import sentence
from lingrade.errors import GraderFault
from lingrade.grading.candidate import Candidate
from lingrade.grading.conclusion import MORE_IS_WRONG
from lingrade.grading.repair.bench import Bench
from lingrade.grading.repair.code import Written
from lingrade.grading.repair.examiner import Examiner
from lingrade.grading.repair.findings import Findings, find
from lingrade.grading.repair.fresh import Fresh, fresh_inputs
from lingrade.grading.session import Session
from lingrade.records.results import Repair
from lingrade.suite.runner import Suite

_WORK = 550_000  # for the search, in the units of `bench`
_MOST_CHARACTERS = 6000  # of an answer and its helpers
_MOST_REMEMBERED = 5000
_NUMBERS = {2: "two", 3: "three", 4: "four"}


class Repairer:
    """One for each worker, as it remembers what it has found."""

    def __init__(self, suite: Suite) -> None:
        self._suite = suite
        self._fresh: dict[str, Fresh] = {}
        self._found: OrderedDict[object, Findings] = OrderedDict()

    def explain(self, best: Candidate, session: Session, forbidden: Collection[str]) -> int | None:
        """Adds to the result what it finds. Returns how many slips the answer is from right, if it is only slips."""
        name, program = best.exercise, session.program
        if not best.definition or best.definition.kind != "definition":
            return None
        statements = program.slice([name], best.plan.statements, best.definition)
        own = [each for each in statements if each in program.with_helpers(name, [best.definition])]
        try:
            written = Written.of(own)
        except (SyntaxError, ValueError, RecursionError):
            return None
        if len(written.code.text) > _MOST_CHARACTERS or best.plan.for_variables:
            return None
        plan = replace(best.plan, statements=statements)
        stand_ins = [each for each in best.stand_ins.names if each in program.names_used_by(name)]
        context = tuple(each.source for each in statements if each not in own and each.binds.isdisjoint(stand_ins))
        is_endless = best.result.status == "timeout"
        setting = plan.dummies, plan.older, tuple(program.files.items()), is_endless
        key = name, written.code.text, context, tuple(stand_ins), setting
        if key not in self._found:
            if name not in self._fresh:
                self._fresh[name] = fresh_inputs(self._suite, name)
            self._found[key] = Findings()
            session.close()
            with suppress(GraderFault, RecursionError), closing(session), np.errstate(all="ignore"):
                if self._fresh[name].is_enough:
                    bench = Bench(session, plan, name, forbidden, session.stand_ins(stand_ins, ()), _WORK)
                    examiner = Examiner(self._suite, name, self._fresh[name], bench)
                    self._found[key] = find(examiner, written.code, is_endless)
            if len(self._found) > _MOST_REMEMBERED:
                self._found.popitem(last=False)
        _tell(self._found[key], written, best)
        return self._found[key].slips


def _tell(findings: Findings, written: Written, best: Candidate) -> None:
    result, subject = best.result, best.trial.oracle.subject.lower()
    before = result.diagnosis
    home = best.definition.cell if best.definition else 0
    places = {fault: written.places_of(fault.lines, fault.quoted) for fault in findings.faults}
    told = " ".join(
        f"{_where(places[fault], home)}: {fault.known or f'{written.in_their_words(fault.words)}.'}"
        for fault in findings.faults
    )
    # What names a mistake, or accounts for the whole fault, says more than a symptom does.
    earlier = best.diagnosis.words if best.diagnosis and (best.diagnosis.slips or best.diagnosis.mistakes) else ""
    if findings.is_repair:
        several = f"There are {_NUMBERS[len(places)]} faults. " if len(places) > 1 else ""
        passes = f"With {'those' if several else 'that'} put right, {subject} passes every check."
        result.diagnosis = f"{earlier} {several}{told} {passes}".lstrip()
        result.repair = Repair(
            lines=sorted({line for each in places.values() for cell, line in each if cell == home}),
            summary="; ".join(sorted({fault.known or fault.summary for fault in findings.faults})),
            difference=written.in_their_words(findings.difference),
        )
    elif told and not earlier:
        result.diagnosis = f"{told} {MORE_IS_WRONG}"
    elif findings.failing_kind and not result.diagnosis:
        tried = f"Of {findings.inputs} inputs that were tried"
        result.diagnosis = f"{tried}, {subject} goes wrong only on some where {findings.failing_kind}."
    result.is_personal = result.diagnosis != before


def _where(places: list[tuple[int, int]], home: int) -> str:
    cell = places[0][0]
    *others, last = sorted({line for its, line in places if its == cell})
    lines = f"lines {', '.join(map(str, others))} and {last}" if others else f"line {last}"
    return sentence(lines if cell == home else f"cell {cell}, {lines}")
