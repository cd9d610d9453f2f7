"""Looking for the cheapest edits with which an answer passes.

Each version is first run on one input that its parent fails, which rules most out, then on a few more, then on all.
One that comes nearer without passing is edited further, in turn with the others.
"""

import heapq
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import count
from math import inf

from lingrade.grading.repair import work
from lingrade.grading.repair.bench import Outcome
from lingrade.grading.repair.closeness import RIGHT, UNDECIDED
from lingrade.grading.repair.code import Code
from lingrade.grading.repair.edits import Edit, Editor
from lingrade.grading.repair.edits.borrowing import LEAST_COST
from lingrade.grading.repair.examiner import Examiner, Standing
from lingrade.grading.repair.liveness import keeps_the_work
from lingrade.suite.oracle import Call

_MOST_EDITS = 4
_MOST_COST = 8  # of all of them
_BATCH_WORK, _MOST_IN_BATCH = 15_000, 40


@dataclass(frozen=True, eq=False)
class Step:
    edit: Edit
    before: Code
    after: str


@dataclass(eq=False)
class Version:
    source: str
    steps: tuple[Step, ...]
    delay: float  # added to the cost of each edit to it, to give its turn
    # Once it has been looked at:
    code: Code | None = None
    standing: Standing | None = None
    probes: list[Call] = field(default_factory=list)
    edits: list[Edit] = field(default_factory=list)  # yet to be tried, the cheapest last
    editor: Editor | None = None  # until it has borrowed edits too
    children: float = 0

    @property
    def cost(self) -> float:
        return sum(step.edit.cost for step in self.steps)

    @property
    def next_cost(self) -> float:
        return min(self.edits[-1].cost if self.edits else inf, LEAST_COST if self.editor else inf)

    def add(self, edits: list[Edit]) -> None:
        affordable = (edit for edit in edits if self.cost + edit.cost <= _MOST_COST)
        self.edits = sorted([*reversed(self.edits), *affordable], key=lambda edit: edit.cost)[::-1]


class Search:
    def __init__(self, examiner: Examiner, code: Code) -> None:
        self.root = Version(code.text, (), 0, code)
        self.gains: list[tuple[float, Step]] = []  # of single edits that come nearer
        self.sure: list[Step] = []  # faults of the answer as it stands, whatever else is wrong
        self._examiner = examiner
        self._tried = {code.text}
        self._behaviours: dict[tuple[object, ...], Step] = {}
        self._followed: set[Step] = set()
        self._waiting: list[tuple[float, int, Version]] = [(0, 0, self.root)]
        self._order = count(1)

    def run(self) -> Version | None:
        """Raises OutOfWork."""
        while self._waiting:
            turn, _, version = heapq.heappop(self._waiting)
            if not version.standing:
                if self._look_at(version):
                    return version
            elif version.editor and version.next_cost == LEAST_COST:
                editor, version.editor = version.editor, None
                version.add(self._examiner.borrowed_edits(editor, sum(step.edit.lent for step in version.steps)))
            else:
                until = self._waiting[0][0] if self._waiting else turn
                for child in self._try_edits(version, max(until, turn + 0.3)):
                    if self._look_at(child, and_edit=False):
                        return child
                    self._wait(child.delay + 1, child)
            if version.next_cost < inf:
                self._wait(version.delay + version.next_cost, version)
        return None

    def _wait(self, turn: float, version: Version) -> None:
        heapq.heappush(self._waiting, (turn, next(self._order), version))

    def _look_at(self, version: Version, and_edit: bool = True) -> bool:
        """Whether it is a repair."""
        examiner = self._examiner
        standing = examiner.standing_of(version.source)
        if not standing.failing:
            return bool(version.steps) and keeps_the_work(self.root.source, version.source)
        if and_edit:
            version.code = version.code or version.steps[-1].before.becoming(version.source)
            version.standing = standing
            if len(version.steps) < _MOST_EDITS:
                version.probes = standing.probes()
                version.editor = examiner.editor_for(version.code, version.probes[0])
                version.add(examiner.generic_edits(version.editor, version.probes[0]))
        return False

    def _try_edits(self, parent: Version, until: float) -> Iterator[Version]:
        """Yields those that pass on the few inputs, and lets those that come nearer wait for their turn."""
        assert parent.code
        assert parent.standing
        examiner, probes = self._examiner, parent.probes
        usual = examiner.bench.outcomes(parent.code.text, [call.case for call in probes])
        size = min(_MOST_IN_BATCH, _BATCH_WORK / examiner.work_of(probes))
        steps: list[Step] = []
        while parent.edits and (not steps or (len(steps) < size and parent.delay + parent.edits[-1].cost <= until)):
            edit = parent.edits.pop()
            source = parent.code.with_(edit.splices)
            if source not in self._tried:
                self._tried.add(source)
                steps.append(Step(edit, parent.code, source))
        examiner.bench.spend(work.VERSION * len(steps))
        before = [parent.standing.closeness[call] for call in probes]
        sifted = examiner.bench.sift([step.after for step in steps], [call.case for call in probes], usual[0])
        for step, outcomes in zip(steps, sifted, strict=True):
            if step.edit.is_sure and parent is self.root and outcomes[:1] not in ([], usual[:1]):
                self.sure.append(step)
            if len(outcomes) < len(probes) or outcomes[0].text == usual[0].text:
                continue
            after = [examiner.closeness(outcome, call) for outcome, call in zip(outcomes, probes, strict=True)]
            # Of edits that do the same, the first is the most natural.
            first = self._behaviours.setdefault((parent, *(outcome.text for outcome in outcomes)), step)
            is_new = first is step
            child = Version(step.after, (*parent.steps, step), parent.delay + step.edit.cost / 2)
            wait = _wait_for(step.edit, before, after, usual[0], outcomes[0])
            if parent is self.root and is_new and sum(after) > sum(before):
                self.gains.append((sum(after) - sum(before), step))
            if min(after) >= UNDECIDED:
                if min(after) == RIGHT or is_new:
                    child.delay += 0.3 * parent.children
                    parent.children += 0.5
                    yield child
            elif wait is not None and first not in self._followed:
                self._followed.add(first)
                delay = parent.delay + first.edit.cost / 2 + wait + 0.3 * parent.children
                parent.children += 1
                self._wait(delay + 1, Version(first.after, (*parent.steps, first), delay))


def _wait_for(edit: Edit, before: list[float], after: list[float], usual: Outcome, now: Outcome) -> float | None:
    """How much later its turn comes. None if it is no nearer."""
    if edit.is_sure:
        return 0
    if not after[0] and not before[0] and now.line > usual.line > 0:  # it raises further on
        return 1.2
    gain = sum(after) - sum(before)
    if gain <= 0.05 or after[0] <= before[0]:
        return 1 if edit.is_informed and after[0] >= before[0] > 0 else None
    has_lost = any(new < old == RIGHT for old, new in zip(before, after, strict=True))
    return 1.0 * has_lost + (0 if after[0] >= 0.6 else 0.8)
