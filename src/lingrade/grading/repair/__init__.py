"""Explaining a wrong answer that no known mistake explains, by looking for a small repair of its own code.

subject, written what is searched, and its plain form
code, scene      a version of that, and what one run showed of it
edits/           what might be changed
search           which edits to try, and in which order
examiner, bench  judging a version from outside; running it in the sandbox, within the budget
work             what each step is charged
models           the course's own answers, as they run
closeness        how near a wrong result is
fresh            inputs on which to confirm a repair; `input_kinds` describes them
liveness         whether an edit leaves the student's work in use
findings         what can be said for certain

The child is sent versions of the student's own code. It never learns a right result, and it is not used again.
"""

import traceback
from collections import OrderedDict
from collections.abc import Collection
from contextlib import closing

import numpy as np

from lingrade.common.text import sentence
from lingrade.errors import GraderFault
from lingrade.grading.candidate import PERHAPS_MORE, Candidate
from lingrade.grading.repair.bench import Bench
from lingrade.grading.repair.examiner import Examiner
from lingrade.grading.repair.findings import Findings, find
from lingrade.grading.repair.fresh import Fresh, fresh_inputs
from lingrade.grading.repair.subject import Subject, subject_of
from lingrade.grading.session import Session
from lingrade.records.results import Repair
from lingrade.suite.oracle import Call
from lingrade.suite.runner import Suite

_MOST_REMEMBERED = 5000
_NUMBERS = {2: "two", 3: "three", 4: "four"}


class Repairer:
    """One for each worker, as it remembers what it has found."""

    def __init__(self, suite: Suite) -> None:
        self._suite = suite
        self._fresh: dict[str, Fresh] = {}
        self._found: OrderedDict[str, Findings] = OrderedDict()

    def explain(self, best: Candidate, session: Session, forbidden: Collection[str]) -> int | None:
        """Adds to the result what it finds. Returns how many slips the answer is from right, if it is only slips."""
        try:
            subject = subject_of(best, session)
            findings = self._findings(subject, session, forbidden) if subject else Findings()
        except GraderFault:  # nothing is stored, and it is graded again
            raise
        except RecursionError:  # code that is nested too deeply
            return None
        except Exception:  # the tests' score stands, whatever the code has done to the search
            traceback.print_exc()
            return None
        # Apart from the rest of the notebook, the code may have another fault than the one that was graded.
        graded = (call for call in best.trial.calls if call.exact)
        if not subject or any(_is_right(call, best) > findings.was_right(call) for call in graded):
            return None
        _tell(findings, subject, best)
        return findings.slips

    def _findings(self, subject: Subject, session: Session, forbidden: Collection[str]) -> Findings:
        name = subject.name
        if subject.key not in self._found:
            if name not in self._fresh:
                self._fresh[name] = fresh_inputs(self._suite, name)
            if not self._fresh[name].is_enough:
                return Findings()
            session.close()
            with closing(session), np.errstate(all="ignore"):
                bench = Bench(session, subject.plan, name, forbidden, session.stand_ins(subject.stand_ins, ()))
                examiner = Examiner(self._suite, name, self._fresh[name], bench)
                self._found[subject.key] = find(examiner, subject.written.code, subject.is_endless)
            if len(self._found) > _MOST_REMEMBERED:
                self._found.popitem(last=False)
        return self._found[subject.key]


def _is_right(call: Call, best: Candidate) -> bool:
    return best.trial.oracle.accepts(call.case, call.reply)


def _tell(findings: Findings, subject: Subject, best: Candidate) -> None:
    result, yours, written, home = best.result, best.trial.oracle.subject.lower(), subject.written, subject.cell
    before = result.diagnosis
    places = {fault: written.places_of(fault.lines, fault.quoted) for fault in findings.faults}
    told = " ".join(
        f"{_where(places[fault], home)}: {fault.known or f'{written.in_their_words(fault.words)}.'}"
        for fault in findings.faults
    )
    earlier = (before or "").removesuffix(PERHAPS_MORE).strip()  # what the fault does, or the mistake that it is
    if findings.is_repair:
        several = f"There are {_NUMBERS[len(places)]} faults. " if len(places) > 1 else ""
        passes = f"With {'those' if several else 'that'} put right, {yours} passes every check."
        result.diagnosis = f"{earlier} {several}{told} {passes}".lstrip()
        result.repair = Repair(
            lines=sorted({line for each in places.values() for cell, line in each if cell == home}),
            summary="; ".join(sorted({fault.summary for fault in findings.faults})),
            difference=written.in_their_words(findings.difference),
        )
    elif told and not (best.diagnosis and best.diagnosis.slips):
        result.diagnosis = f"{earlier} {told} {PERHAPS_MORE}".lstrip()
    elif findings.failing_kind and not result.diagnosis:
        tried = f"Of {findings.inputs} inputs that were tried"
        result.diagnosis = f"{tried}, {yours} goes wrong only on some where {findings.failing_kind}."
    result.is_personal = result.diagnosis != before


def _where(places: list[tuple[int, int]], home: int) -> str:
    cell = places[0][0]
    *others, last = sorted({line for its, line in places if its == cell})
    lines = f"lines {', '.join(map(str, others))} and {last}" if others else f"line {last}"
    return sentence(lines if cell == home else f"cell {cell}, {lines}")
