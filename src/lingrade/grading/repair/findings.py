"""What a search has shown for certain, in terms of the plain form of the code, so that like answers can share it."""

import ast
from contextlib import suppress
from dataclasses import dataclass, replace
from difflib import SequenceMatcher

from lingrade.grading.repair.bench import OutOfWork
from lingrade.grading.repair.code import Code
from lingrade.grading.repair.examiner import Examiner
from lingrade.grading.repair.input_kinds import kind_that_fails
from lingrade.grading.repair.search import Search, Step, Version
from lingrade.suite.changes import distance
from lingrade.suite.merging import merged
from lingrade.suite.diagnosis import known_in

_LONGEST_QUOTE = 60
_WORK_TO_FINISH = 100_000
_PLAINEST_COST = 2  # of an edit that is believed though it does not mend everything


@dataclass(frozen=True)
class Fault:
    line: int
    words: str
    quoted: str
    summary: str
    slips: int | None
    before: str
    after: str
    known: str = ""  # the explanation of the known mistake that it is
    lines: tuple[int, ...] = ()  # others that have it too


@dataclass(frozen=True)
class Findings:
    faults: tuple[Fault, ...] = ()
    is_repair: bool = False  # else there is more wrong than these
    slips: int | None = None
    failing_kind: str = ""  # of input
    inputs: int = 0  # that were tried to tell that


def find(examiner: Examiner, code: Code, is_endless: bool) -> Findings:
    search, repaired = Search(examiner, code), None
    with suppress(OutOfWork):
        examiner.begin(code, is_endless)
        repaired = search.run()
    examiner.bench.work_left = max(examiner.bench.work_left, 0) + _WORK_TO_FINISH
    if repaired:
        return _of_repair(examiner, code, repaired)
    findings = Findings(tuple(_fault(step, code) for step in search.sure[:1]))
    with suppress(OutOfWork):
        if search.root.standing and search.root.standing.failing and not findings.faults:
            return _without_repair(examiner, search, code)
    return findings


def _of_repair(examiner: Examiner, code: Code, version: Version) -> Findings:
    faults = [_fault(step, code) for step in version.steps]
    source = version.source
    with suppress(OutOfWork):
        for number, step in enumerate(version.steps if len(faults) > 1 else ()):
            # With only this fault left, it may be no fault at all, or one that the course knows.
            alone = (
                step.before.text
                if step is version.steps[-1] and source == version.source
                else merged(step.after, step.before.text, source)
            )
            if alone and not examiner.standing_of(alone).failing:
                source, faults[number] = alone, replace(faults[number], line=0)
            elif alone and (known := known_in(examiner.calls_to(alone), examiner.oracle)):
                words = known.words if len(known.mistakes) == 1 else ""
                faults[number] = replace(faults[number], known=words, slips=known.slips)
    faults = [fault for fault in faults if fault.line]
    counts = list({fault.summary: fault.slips for fault in faults}.values())
    is_small = distance(code.text, source) <= max(examiner.room, 2)
    slips = sum(filter(None, counts)) if all(counts) and is_small else None
    if distance(code.text, source) > max(examiner.room, 4):  # together, they would show too much
        faults = [fault if fault.slips else replace(fault, before="", after="") for fault in faults]
    return Findings(tuple(sorted(faults, key=lambda fault: fault.line)), True, slips)


def _without_repair(examiner: Examiner, search: Search, code: Code) -> Findings:
    right = examiner.on_all_inputs(code.text)
    failures = sum(not is_right for is_right in right.values())
    for version in (each for each in search.looked_at if len(each.steps) == 1 and each.cost <= _PLAINEST_COST):
        now = examiner.on_all_inputs(version.source)
        mended = sum(now.get(call, False) > was for call, was in right.items())
        if mended >= max(3, failures / 2) and all(now.get(call) for call, was in right.items() if was):
            return Findings((_fault(version.steps[0], code),))
    is_one_call = all(len(call.case.script.steps) == 1 for call in right)
    kind = kind_that_fails([call.case for call in right], list(right.values())) if is_one_call else None
    return Findings(failing_kind=kind or "", inputs=len(right))


def _fault(step: Step, first: Code) -> Fault:
    edit, before = step.edit, step.before
    quoted = edit.quoted if edit.quoted in first.text else ""  # else it holds an earlier edit
    short = quoted if len(quoted) <= _LONGEST_QUOTE else f"{quoted[: _LONGEST_QUOTE - 3]}..."
    words = edit.fault.replace("{it}", f"`{short.replace('`', chr(39))}`" if quoted else "a part of it")
    old, new = before.lines, ast.unparse(ast.parse(step.after)).split("\n")
    differing = [each for each in SequenceMatcher(None, old, new, autojunk=False).get_opcodes() if each[0] != "equal"]
    shown = ["", ""]
    if edit.is_shown and differing:
        # What is only added or moved is shown with the line above, to say where.
        above = int(any(kind != "replace" for kind, *_ in differing))
        (_, start, _, first_new, _), (_, _, end, _, last_new) = differing[0], differing[-1]
        parts = old[max(start - above, 0) : end], new[max(first_new - above, 0) : last_new]
        margin = min(len(line) - len(line.lstrip()) for part in parts for line in part if line)
        shown = ["\n".join(line[margin:] for line in part) for part in parts]
    others = (
        before.text.encode().count(b"\n", 0, splice.start)
        for splice in edit.splices
        if "\n" not in splice.new and splice.new
    )
    lines = tuple(dict.fromkeys(before.origins[each] for each in others if each != edit.line - 1))
    return Fault(
        before.origins[edit.line - 1], words, quoted, edit.summary, 1 if edit.is_slip else None, *shown, lines=lines
    )
