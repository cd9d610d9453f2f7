"""Judging versions of an answer from outside the sandbox, for one exercise."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from lingrade.errors import GraderFault
from lingrade.grading.repair import work
from lingrade.grading.repair.bench import Bench, Outcome
from lingrade.grading.repair.closeness import KNOWN_MISTAKE, RIGHT, UNDECIDED, closeness, mark
from lingrade.grading.repair.code import Code
from lingrade.grading.repair.edits import Edit, Editor
from lingrade.grading.repair.fresh import Fresh
from lingrade.grading.repair.models import mistaken_marks, models_on
from lingrade.grading.repair.scene import Scene
from lingrade.sandbox.replies import Raised
from lingrade.sandbox.rewrites import ENDLESS
from lingrade.sandbox.sightings import sighting_of
from lingrade.suite.compare import Mismatch, agree, leaves, numbers_in
from lingrade.suite.kinship import right_answers, size_of
from lingrade.suite.oracle import Call
from lingrade.suite.runner import Suite
from lingrade.suite.trial import Trial

_STEPS_WATCHED, _FEWEST_STEPS, _MOST_STEPS = 2000, 1500, 100_000
_STEPS_TO_START = 100  # what a call costs besides its lines
_FAILS_A_TEST = 0.5  # as a closeness


class Part(NamedTuple):
    call: Call
    label: str
    is_telling: bool  # it has fractions that are not in the input, so it is not right by chance


@dataclass
class Standing:
    """How a version does on the inputs that it was run on."""

    closeness: dict[Call, float] = field(default_factory=dict)
    steps: dict[Call, int] = field(default_factory=dict)

    @property
    def failing(self) -> list[Call]:
        return [call for call, near in self.closeness.items() if near < UNDECIDED]

    def probes(self) -> list[Call]:
        """A few that are quick. The first fails, and is the earliest in the suite, which is mostly an ordinary one."""
        data = self.failing[0].case.script.data
        failing = [call for call in self.failing if call.case.script.data == data]
        passing = [call for call in self.closeness if call.case.script.data == data and call not in failing]
        quick = max(200, 2 * min(self.steps[call] for call in failing))
        failing, passing = ([call for call in calls if self.steps[call] <= quick] for calls in (failing, passing))
        spread = [failing[0], failing[len(failing) // 2], failing[-1], *passing[:1], *passing[-1:]]
        return list(dict.fromkeys(spread))[: 5 if quick <= 1000 else 2]

    def blame(self, last: Call) -> None:
        """A test has failed, and this was its last call."""
        call = next((each for each in self.closeness if each.case.script.key == last.case.script.key), last)
        self.closeness[call] = min(self.closeness.get(call, 0), _FAILS_A_TEST)
        self.steps.setdefault(call, 0)


class Examiner:
    def __init__(self, suite: Suite, name: str, fresh: Fresh, bench: Bench) -> None:
        self.oracle, self.bench = suite.oracles[name], bench
        self.calls = _distinct(suite.reference_calls(name))
        self.wrong_at_first: list[Call] = []
        self._suite, self._fresh = suite, fresh
        self._standings: dict[str, Standing] = {}
        self._judged: dict[tuple[str, Call], float] = {}
        self._usual_work: dict[Call, float] = {}
        self._spare_work = work.TO_CONFIRM

    @cached_property
    def room(self) -> int:
        """The most that a repair may bring in, in names, numbers and operators: half of a short right answer."""
        return min((size_of(right.source) for right in right_answers(self.oracle)), default=0) // 2

    def begin(self, code: Code, is_endless: bool) -> None:
        """Learns what a call to this code costs, and how many lines one may take."""
        bench, first = self.bench, self.calls[0]
        self._scene(code, first, None)
        for_inputs = (len(call.case.script.text) // 2 for call in self.calls)
        usual = max(_FEWEST_STEPS, *for_inputs, *(3 * model.steps for model in models_on(self.oracle, first.case)))
        bench.most_steps = min(usual, _MOST_STEPS) if is_endless else _MOST_STEPS
        before = bench.work_left
        outcomes = dict(self._outcomes(code.text, self.calls))
        steps = {call: each.steps + _STEPS_TO_START for call, each in outcomes.items()}
        # With what else a line may cost, such as a call to a stand-in.
        self._usual_work = {call: (before - bench.work_left) * steps[call] / sum(steps.values()) for call in steps}
        taken = (each.steps for each in outcomes.values() if ENDLESS not in each.text)
        bench.most_steps = min(max(usual, 3 * max(taken, default=0)), _MOST_STEPS)
        if not is_endless:
            self.wrong_at_first = [
                call for call in self.calls if not self.oracle.accepts(call.case, outcomes[call].reply)
            ]

    def work_of(self, calls: list[Call]) -> float:
        """Roughly, for one version."""
        return 300 + sum(self._usual_work.get(call, 0) for call in calls) / 2

    def closeness(self, outcome: Outcome, call: Call) -> float:
        if (outcome.text, call) not in self._judged:
            self.bench.spend(work.JUDGING + work.JUDGING_A_TABLE * outcome.text.count('{"table":'))
            near = closeness(outcome.reply, call, self.oracle)
            may_be_known = 0.2 < near < KNOWN_MISTAKE and call in self.calls
            is_known = may_be_known and mark(outcome.reply.value) in mistaken_marks(self.oracle, call.case)
            self._judged[outcome.text, call] = KNOWN_MISTAKE if is_known else near
        return self._judged[outcome.text, call]

    def standing_of(self, source: str) -> Standing:
        """Nothing is `failing` only if it passes every test, and every fresh input. Else it stops at a failure."""
        if source not in self._standings:
            standing = self._standings[source] = Standing()
            for draw, calls in {0: self.calls, **self._fresh.draws}.items():
                if not (
                    self._passes(source, _distinct(calls), standing) and self._passes_tests(source, draw, standing)
                ):
                    return standing
                self.bench.work_left += self._spare_work
                self._spare_work = 0
            self._passes(source, self._fresh.varied, standing)
        return self._standings[source]

    def on_all_inputs(self, source: str) -> dict[Call, bool]:
        """Whether it is right, for each input on which that needs no test."""
        standing = Standing()
        self._passes(source, [*self._all_calls, *self._fresh.simpler], standing)
        return {call: near == RIGHT for call, near in standing.closeness.items() if near != UNDECIDED}

    def parts_right(self, source: str) -> dict[Part, bool]:
        """Likewise for each part of each result. It has none where it raises."""
        found = {}
        for call, outcome in self._outcomes(source, [call for call in self._all_calls if call.exact]):
            self.bench.spend(work.JUDGING)
            parts = () if outcome.reply.error else leaves(outcome.reply.value, call.case.expected)
            with suppress(Mismatch):
                for label, item, right in parts:
                    found[Part(call, label, _is_telling(right, call))] = agree(item, right, self.oracle.tolerance)
        return found

    def calls_to(self, source: str) -> list[Call]:
        return [replace(call, reply=outcome.reply) for call, outcome in self._outcomes(source, self.calls)]

    def editor_for(self, code: Code, failing: Call) -> Editor:
        (outcome,) = self.bench.outcomes(code.text, [failing.case])
        scene = self._scene(code, failing, outcome.reply.error)
        return Editor(scene, [model.scene for model in models_on(self.oracle, failing.case)])

    def generic_edits(self, editor: Editor, failing: Call) -> list[Edit]:
        expected = failing.case.expected
        is_plain = type(expected) in (bool, int, float, list, tuple, dict, str) and expected in (0, 1, [], (), {}, "")
        edits = editor.generic(repr(expected) if is_plain else "")
        self.bench.spend(work.EDIT * len(edits) + work.EXPRESSION * len(editor.scene.expressions))
        return edits

    def borrowed_edits(self, editor: Editor, lent_before: int) -> list[Edit]:
        edits, tries = editor.borrowed(self.room - lent_before)
        self.bench.spend(work.LOAN * tries)
        return edits

    @cached_property
    def _all_calls(self) -> list[Call]:
        drawn = [call for calls in self._fresh.draws.values() for call in calls]
        return _distinct([*self.calls, *drawn, *self._fresh.varied])

    def _outcomes(self, source: str, calls: list[Call]) -> Iterator[tuple[Call, Outcome]]:
        return zip(calls, self.bench.outcomes(source, [call.case for call in calls]), strict=True)

    def _scene(self, code: Code, call: Call, error: Raised | None) -> Scene:
        sightings = self.bench.sightings(code.text, call.case, _STEPS_WATCHED)
        scene = Scene(code, sightings, self.oracle.name, list(map(sighting_of, call.case.arguments)), error)
        self.bench.spend(sum(min(each.times, _STEPS_WATCHED) + 30 for each in sightings if each and each.times > 0))
        self.bench.per_step = max(self.bench.per_step, work.of_a_line(scene))
        return scene

    def _passes(self, source: str, calls: list[Call], standing: Standing) -> bool:
        for call, outcome in self._outcomes(source, calls):
            standing.closeness[call], standing.steps[call] = self.closeness(outcome, call), outcome.steps
        return not standing.failing

    def _passes_tests(self, source: str, draw: int, standing: Standing) -> bool:
        trial = Trial(self.oracle, self.bench.answer(source), needs_words=False)
        # A test may break on a value that it was not written for, and that is no pass.
        with suppress(GraderFault), self._suite.redrawn(draw):
            for verdict in self._suite.verdicts(self.oracle.name, trial):
                self.bench.spend(work.JUDGING if all(call.exact for call in trial.calls[-1:]) else work.TEST)
                if verdict.failure:
                    break
            else:
                return True
        self.bench.spend(0)  # which raises what a test has hidden
        standing.blame([self.calls[0], *trial.calls][-1])
        return False


def _distinct(calls: list[Call]) -> list[Call]:
    return list({(call.case.script.key, call.part): call for call in calls}.values())


def _is_telling(right: object, call: Call) -> bool:
    numbers = numbers_in(right)
    return bool((~np.isin(numbers, numbers_in(tuple(call.case.arguments))) & (numbers * 64 % 1 != 0)).any())
