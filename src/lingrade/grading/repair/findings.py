"""What a search has shown for certain, in terms of the plain form of the code, so that like answers can share it."""

import ast
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from difflib import unified_diff

from lingrade.grading.repair import work
from lingrade.grading.repair.bench import OutOfWork
from lingrade.grading.repair.code import Code
from lingrade.grading.repair.examiner import Examiner
from lingrade.grading.repair.input_kinds import kind_that_fails
from lingrade.grading.repair.search import Search, Step
from lingrade.suite.changes import MOST_IN_A_SLIP
from lingrade.suite.compare import agree
from lingrade.suite.diagnosis import known_in
from lingrade.suite.merging import merged
from lingrade.suite.oracle import Call

_LONGEST_QUOTE = 60
# Of an edit that is believed though it does not mend everything:
_PLAIN_COST, _PLAINEST_COST, _MOST_WEIGHED, _FEWEST_MENDED = 2.3, 1.9, 3, 3


@dataclass(frozen=True)
class Fault:
    lines: tuple[int, ...]
    words: str
    quoted: str
    summary: str
    slips: int | None
    known: str = ""  # the explanation of the known mistake that it is


@dataclass(frozen=True)
class Findings:
    faults: tuple[Fault, ...] = ()
    is_repair: bool = False  # else there is more wrong than these
    slips: int | None = None
    difference: str = ""  # that the repair makes, unless it would show too much of a solution
    failing_kind: str = ""  # of input
    inputs: int = 0  # that were tried to tell that
    wrong_on: frozenset[int] = frozenset()  # the tests' inputs on which the code went wrong in the search

    def was_right(self, call: Call) -> bool:
        return hash(call.case.script.key) not in self.wrong_on


def find(examiner: Examiner, code: Code, is_endless: bool) -> Findings:
    findings = _searched(examiner, code, is_endless)
    return replace(findings, wrong_on=frozenset(hash(call.case.script.key) for call in examiner.wrong_at_first))


def _searched(examiner: Examiner, code: Code, is_endless: bool) -> Findings:
    search, repaired = Search(examiner, code), None
    with suppress(OutOfWork):
        examiner.begin(code, is_endless)
        repaired = search.run()
    examiner.bench.work_left = max(examiner.bench.work_left, 0) + work.TO_FINISH
    if repaired:
        return _of_repair(examiner, code, repaired.steps)
    if search.sure:
        return Findings((_fault(search.sure[0], code),))
    with suppress(OutOfWork):
        if search.root.standing and search.root.standing.failing:
            return _of_part(examiner, search, code) or _of_inputs(examiner, code)
    return Findings()


def _of_repair(examiner: Examiner, code: Code, steps: Sequence[Step]) -> Findings:
    faults, source = {step: _fault(step, code) for step in steps}, steps[-1].after
    tangled = {faults[step].lines[0] for step in steps if not _without(step, source)}
    with suppress(OutOfWork):
        for step in (step for step in steps if len(faults) > 1 and faults[step].lines[0] not in tangled):
            # With only this fault left, it may be no fault at all, or one that the course knows.
            alone = _without(step, source)
            if alone and not examiner.standing_of(alone).failing:
                source = alone
                del faults[step]
            elif alone and (known := known_in(examiner.calls_to(alone), examiner.oracle)):
                faults[step] = replace(faults[step], known=known.words * (len(known.mistakes) == 1), slips=known.slips)
    counts = list({fault.summary: fault.slips for fault in faults.values()}.values())
    # In a very short exercise, a few edits can make a right answer of anything.
    is_small = sum(step.edit.lent or 1 for step in faults) <= max(examiner.room, 2)
    slips = sum(filter(None, counts)) if all(counts) and is_small else None
    is_shown = sum(step.edit.lent for step in faults) <= max(examiner.room // 2, MOST_IN_A_SLIP)
    told = [fault for fault in faults.values() if fault.lines[0] not in tangled]
    for line in tangled:  # one edit builds on another there, so neither names a fault of the student's
        own = [fault.summary for fault in faults.values() if fault.lines[0] == line]
        quoted = code.lines[line - 1].strip().removesuffix(":")
        told.append(Fault((line,), f"{_quote(quoted)} is not worked out as it should be", quoted, "; ".join(own), None))
    return Findings(
        tuple(sorted(told, key=lambda fault: fault.lines)),
        True,
        slips,
        _difference(code, source, examiner.oracle.kind == "variable") * is_shown,
    )


def _without(step: Step, repaired: str) -> str | None:
    return merged(step.after, step.before.text, repaired)


def _of_part(examiner: Examiner, search: Search, code: Code) -> Findings | None:
    """A plain edit that puts right what chance would not, and spoils nothing."""
    before = examiner.parts_right(code.text)
    steps = [step for _, step in sorted(search.gains, key=lambda gain: -gain[0]) if step.edit.cost <= _PLAIN_COST]
    for step in steps[:_MOST_WEIGHED]:
        after = examiner.parts_right(step.after)
        mended = [part for part, is_right in after.items() if is_right and before.get(part) is False]
        labels = {part.label for part in mended}
        share = len(mended) / max(sum(part.label in labels and not before[part] for part in before), 1)
        is_telling = any(part.is_telling for part in mended)
        is_beyond_chance = share >= 1 / 2 if is_telling else share >= 2 / 3 and step.edit.cost <= _PLAINEST_COST
        spoils = not all(after.get(part) for part in before if before[part])
        if len(mended) >= _FEWEST_MENDED and is_beyond_chance and not spoils:
            return Findings((_fault(step, code),))
    return None


def _of_inputs(examiner: Examiner, code: Code) -> Findings:
    right = examiner.on_all_inputs(code.text)
    is_one_call = all(len(call.case.script.steps) == 1 for call in right)
    # An answer that is right only where there is nothing to do has no kind of input that it fails on.
    does_work = sum(is_right and not _is_idle(call, examiner) for call, is_right in right.items()) >= _FEWEST_MENDED
    kind = kind_that_fails([call.case for call in right], list(right.values())) if is_one_call and does_work else None
    return Findings(failing_kind=kind or "", inputs=len(right))


def _is_idle(call: Call, examiner: Examiner) -> bool:
    arguments = (each for each in call.case.arguments if not callable(each))
    return any(agree(each, call.case.expected, examiner.oracle.tolerance) for each in arguments)


def _fault(step: Step, first: Code) -> Fault:
    edit, before = step.edit, step.before
    starts = (each.start for each in edit.splices if each.new and "\n" not in each.new)
    others = (before.origins[before.text.encode().count(b"\n", 0, start)] for start in starts)
    lines = tuple(dict.fromkeys([before.origins[edit.line - 1], *others]))
    # What holds an earlier edit is not the student's.
    quoted = edit.quoted if edit.quoted in first.text else first.lines[lines[0] - 1].strip().removesuffix(":")
    return Fault(lines, edit.fault.replace("{it}", _quote(quoted)), quoted, edit.summary, edit.slips)


def _quote(code: str) -> str:
    short = code if len(code) <= _LONGEST_QUOTE else f"{code[:_LONGEST_QUOTE].rpartition(' ')[0] or code[:20]} ..."
    return "`{}`".format(short.replace("`", "'"))


def _difference(code: Code, repaired: str, is_variable: bool) -> str:
    """Each line after a sign, as `diff` has it. What is only added or moved comes with the lines around it."""
    own = slice(1, -2) if is_variable else slice(None)  # without what makes a function of it
    old, new = code.lines[own], ast.unparse(ast.parse(repaired)).split("\n")[own]
    is_in_place = len(new) == len(old) and sorted(map(str.strip, new)) != sorted(map(str.strip, old))
    lines = list(unified_diff(old, new, n=0 if is_in_place else 1, lineterm=""))[3:]
    margin = min((len(line[1:]) - len(line[1:].lstrip()) for line in lines if line[0] != "@" and line[1:]), default=0)
    return "\n".join("  ..." if line[0] == "@" else f"{line[0]} {line[1 + margin :]}" for line in lines)
