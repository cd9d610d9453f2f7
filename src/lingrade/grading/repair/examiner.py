"""Judging versions of an answer from outside the sandbox, for one exercise."""

import ast
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from itertools import islice
from math import prod
from types import ModuleType
from typing import NamedTuple

import numpy as np

from lingrade.grading.repair.bench import Bench, Outcome
from lingrade.grading.repair.closeness import KNOWN_MISTAKE, RIGHT, UNDECIDED, closeness, mark
from lingrade.grading.repair.code import Code
from lingrade.grading.repair.edits import Edit, Editor
from lingrade.grading.repair.fresh import Fresh
from lingrade.grading.repair.scene import ARRAYS, Scene
from lingrade.grading.repair.written import as_function
from lingrade.sandbox.meter import Meter, OutOfSteps
from lingrade.sandbox.rewrites import ENDLESS
from lingrade.sandbox.sightings import NOTER, Noter, sighting_of
from lingrade.suite.changes import bare
from lingrade.suite.compare import Mismatch, agree, leaves, numbers_in
from lingrade.suite.kinship import right_answers, size_of
from lingrade.suite.oracle import Call, Case, Oracle, run_locally
from lingrade.suite.runner import Suite
from lingrade.suite.trial import Trial

_MOST_MODELS = 4
_STEPS_WATCHED, _FEWEST_STEPS, _MOST_STEPS = 2000, 1500, 100_000
_PER_TEST, _PER_EDIT, _PER_EXPRESSION, _PER_JUDGING = 1500, 25, 250, 60
_PER_LOAN, _PER_TABLE = 70, 1000
_STEPS_TO_START = 100  # what a call costs besides its lines
_WORK_TO_CONFIRM = 300_000  # on top of the budget, once
_MODEL_FILE = "<right answer>"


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
        same = [call for call in self.closeness if call.case.script.data == self.failing[0].case.script.data]
        failing = [call for call in self.failing if call in same]
        quick = max(200, 2 * min(self.steps[call] for call in failing))
        passing = [call for call in same if call not in failing and self.steps[call] <= quick]
        failing = [call for call in failing if self.steps[call] <= quick]
        spread = [failing[0], failing[len(failing) // 2], failing[-1], *passing[:1], *passing[-1:]]
        return list(dict.fromkeys(spread))[: 5 if quick <= 1000 else 2]


class Examiner:
    def __init__(self, suite: Suite, name: str, fresh: Fresh, bench: Bench) -> None:
        self.oracle, self.bench = suite.oracles[name], bench
        self.calls = _distinct(suite.reference_calls(name))
        self.wrong_at_first: list[Call] = []
        self._suite, self._fresh = suite, fresh
        self._standings: dict[str, Standing] = {}
        self._judged: dict[tuple[str, Call], float] = {}
        self._usual_work: dict[Call, float] = {}
        self._spare_work = _WORK_TO_CONFIRM

    def begin(self, code: Code, is_endless: bool) -> None:
        """Learns what a line of this code costs, and how many a call may take."""
        bench, first = self.bench, self.calls[0]
        self._scene(code, first, 0)
        usual = max(_FEWEST_STEPS, *(len(call.case.script.text) // 2 for call in self.calls))
        usual = max(usual, 3 * max(_models(self.oracle, call.case)[1] for call in self.calls[:1]))
        bench.most_steps = min(usual, _MOST_STEPS) if is_endless else _MOST_STEPS
        before = bench.work_left
        outcomes = bench.outcomes(code.text, [call.case for call in self.calls])
        # With what else a line may cost, such as a call to a stand-in.
        per_step = (before - bench.work_left) / sum(each.steps + _STEPS_TO_START for each in outcomes)
        self._usual_work = {
            call: (each.steps + _STEPS_TO_START) * per_step for call, each in zip(self.calls, outcomes, strict=True)
        }
        judged = zip(self.calls, outcomes, strict=True)
        self.wrong_at_first = [
            c for c, each in judged if not self.oracle.accepts(c.case, each.reply) and not is_endless
        ]
        taken = [each.steps for each in outcomes if ENDLESS not in each.text]
        bench.most_steps = min(max(usual, *(3 * steps for steps in taken), 0), _MOST_STEPS)

    def work_of(self, calls: list[Call]) -> float:
        """Roughly, for one version."""
        return 300 + sum(self._usual_work.get(call, 0) for call in calls) / 2

    def closeness(self, outcome: Outcome, call: Call) -> float:
        if (outcome.text, call) not in self._judged:
            self.bench.spend(_PER_JUDGING + _PER_TABLE * outcome.text.count('{"table":'))
            near = closeness(outcome.reply, call, self.oracle)
            # A mistake need not finish on other inputs than the tests'.
            is_known = (
                0.2 < near < KNOWN_MISTAKE
                and call in self.calls
                and mark(outcome.reply.value) in _mistaken(self.oracle, call.case)
            )
            self._judged[outcome.text, call] = KNOWN_MISTAKE if is_known else near
        return self._judged[outcome.text, call]

    def standing_of(self, source: str, same_as: str = "") -> Standing:
        """Nothing is `failing` only if it passes every test, and every fresh input. Else it stops at a failure."""
        if same_as in self._standings and not any(near < 0.15 for near in self._standings[same_as].closeness.values()):
            return self._standings[same_as]  # else its lines are needed, and those have moved
        if source not in self._standings:
            standing = self._standings[source] = Standing()
            for draw, calls in {0: self.calls, **self._fresh.draws}.items():
                if not self._passes(source, _distinct(calls), standing) or not self._passes_tests(
                    source, draw, standing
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
        calls, found = [call for call in self._all_calls if call.exact], {}
        for call, outcome in zip(calls, self.bench.outcomes(source, [call.case for call in calls]), strict=True):
            self.bench.spend(_PER_JUDGING)
            with suppress(Mismatch):
                for label, item, right in (
                    () if outcome.reply.error else leaves(outcome.reply.value, call.case.expected)
                ):
                    part = Part(call, label, _is_telling(right, call))
                    found[part] = agree(item, right, self.oracle.tolerance)
        return found

    @cached_property
    def _all_calls(self) -> list[Call]:
        drawn = [call for calls in self._fresh.draws.values() for call in calls]
        return _distinct([*self.calls, *drawn, *self._fresh.varied])

    def calls_to(self, source: str) -> list[Call]:
        outcomes = self.bench.outcomes(source, [call.case for call in self.calls])
        return [Call(c.test, c.case, c.exact, each.reply, c.part) for c, each in zip(self.calls, outcomes, strict=True)]

    def editor_for(self, code: Code, failing: Call) -> Editor:
        (outcome,) = self.bench.outcomes(code.text, [failing.case])
        scene = self._scene(code, failing, outcome.line if outcome.reply.error else 0)
        return Editor(scene, _models(self.oracle, failing.case)[0])

    def generic_edits(self, editor: Editor, failing: Call) -> list[Edit]:
        expected = failing.case.expected
        is_plain = type(expected) in (bool, int, float, list, tuple, dict, str) and expected in (0, 1, [], (), {}, "")
        edits = editor.generic(repr(expected) if is_plain else "")
        self.bench.spend(_PER_EDIT * len(edits) + _PER_EXPRESSION * len(editor.scene.expressions))
        return edits

    def borrowed_edits(self, editor: Editor, lent_before: int) -> list[Edit]:
        edits, tries = editor.borrowed(self.room - lent_before)
        self.bench.spend(_PER_LOAN * tries)
        return edits

    @cached_property
    def room(self) -> int:
        """The most that a repair may bring in, in names, numbers and operators: half of a short right answer."""
        return min((size_of(right.source) for right in right_answers(self.oracle)), default=0) // 2

    def _scene(self, code: Code, call: Call, stop: int) -> Scene:
        sightings = self.bench.sightings(code.text, call.case, _STEPS_WATCHED)
        scene = Scene(code, sightings, self.oracle.name, list(map(sighting_of, call.case.arguments)), stop)
        self.bench.spend(sum(min(each.times, _STEPS_WATCHED) + 30 for each in sightings if each and each.times > 0))
        lines = {node.lineno: scene.seen(node).times for node in scene.expressions if scene.kind(node)}
        work = sum(scene.seen(node).times * _work_of(scene, node) for node in scene.expressions)
        self.bench.per_step = max(self.bench.per_step, 0.6 + work / max(sum(lines.values()), 1))
        return scene

    def _passes(self, source: str, calls: list[Call], standing: Standing) -> bool:
        for call, outcome in zip(calls, self.bench.outcomes(source, [call.case for call in calls]), strict=True):
            standing.closeness[call], standing.steps[call] = self.closeness(outcome, call), outcome.steps
        return not standing.failing

    def _passes_tests(self, source: str, draw: int, standing: Standing) -> bool:
        trial = Trial(self.oracle, self.bench.answer(source), needs_words=False)
        with self._suite.redrawn(draw):
            for verdict in self._suite.verdicts(self.oracle.name, trial):
                self.bench.spend(_PER_TEST if not all(call.exact for call in trial.calls[-1:]) else _PER_JUDGING)
                if verdict.failure:
                    blamed = next(
                        (
                            call
                            for call in standing.closeness
                            if call.case.script.key == trial.calls[-1].case.script.key
                        ),
                        trial.calls[-1],
                    )
                    standing.closeness[blamed] = min(standing.closeness.get(blamed, 0), 0.5)
                    standing.steps.setdefault(blamed, 0)
                    return False
        return True


def _distinct(calls: list[Call]) -> list[Call]:
    return list({(call.case.script.key, call.part): call for call in calls}.values())


def _is_telling(right: object, call: Call) -> bool:
    numbers = numbers_in(right)
    return bool((~np.isin(numbers, numbers_in(tuple(call.case.arguments))) & (numbers * 64 % 1 != 0)).any())


def _work_of(scene: Scene, node: ast.expr) -> float:
    """Of one operation."""
    if isinstance(node, ast.Name | ast.Constant):
        return 0.02
    values = [
        scene.seen(each)
        for each in (node, *ast.iter_child_nodes(node), *ast.iter_child_nodes(getattr(node, "func", node)))
    ]
    if any(seen.kind == "table" for seen in values):
        return _PER_TABLE / 3 if isinstance(node, ast.Call) else _PER_TABLE / 10
    size = max((min(prod(seen.shape), 10**7) for seen in values if seen.kind in ARRAYS), default=-1)
    return 0.1 if size < 0 else (4 if isinstance(node, ast.Call) else 1) + 0.003 * max(size, 0)


@lru_cache(maxsize=1024)
def _models(oracle: Oracle, case: Case) -> tuple[list[Scene], int]:
    """The right answers as they run on this input, and the most lines that one of them takes."""
    scenes, steps = [], 0
    for right in islice(right_answers(oracle), _MOST_MODELS):
        tree, names = bare(right.source), right.names
        if oracle.kind == "variable":
            names = oracle.reference.names_above(oracle.name, case.script.data)
            given = [name for name, value in names.items() if not (callable(value) or isinstance(value, ModuleType))]
        code = Code(as_function(tree.body, oracle.name, given) if oracle.kind == "variable" else ast.unparse(tree))
        meter, sightings = Meter(_MOST_STEPS // 5, _MODEL_FILE), []
        with suppress(Exception, OutOfSteps), oracle.reference.on(case.script.data), meter.counting():
            noter = Noter(code.text, _MODEL_FILE)
            try:
                exec(noter.code, names := names | {NOTER: noter})
                run_locally(names[oracle.name], case.script)
            finally:
                sightings = noter.sightings
        scenes.append(Scene(code, sightings, oracle.name, list(map(sighting_of, case.arguments))))
        steps = max(steps, meter.steps)
    return scenes, steps


@lru_cache(maxsize=1024)
def _mistaken(oracle: Oracle, case: Case) -> set[str]:
    return {mark(oracle.outcome(case, mistake).value) for mistake in oracle.mistakes} - {""}
