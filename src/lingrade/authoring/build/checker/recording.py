"""The cases of the students' check: the calls that the suite makes on the reference under a public seed."""

import json
import multiprocessing
import re
import zlib
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import zip_longest
from typing import Any

import numpy as np

from lingrade.authoring.build.checker.own_files import OwnFileWatch
from lingrade.authoring.student_check import hints
from lingrade.authoring.student_check.cases import Tryout
from lingrade.authoring.student_check.patience import TooSlow
from lingrade.authoring.student_check.sheet import Case, Recording, no_cases
from lingrade.common.text import count
from lingrade.config import CheckLevel
from lingrade.course import Assignment
from lingrade.errors import GraderFault, UserError
from lingrade.grading.evidence.example import MOST_NUMBERS, covered_case, size_of
from lingrade.grading.evidence.literal import SEED, can_be_written
from lingrade.grading.evidence.shrink import Arguments, shrink
from lingrade.notebooks.material import Material
from lingrade.sandbox import codec
from lingrade.sandbox.script import Script
from lingrade.suite.bounds import OutOfTime, bounded
from lingrade.suite.catalogue import Variant
from lingrade.suite.compare import as_numbers, has_objects, is_telling
from lingrade.suite.oracle import Call, Oracle, encoded
from lingrade.suite.runner import Suite, with_suite

PUBLIC_SECRET = "lingrade: the students' check"
_OTHER_DRAWS = 4  # an input that comes again in one of these may well be a hidden one
_MOST_BYTES, _MOST_BYTES_EACH = 300_000, 50_000  # of an assignment's cases and an exercise's, compressed
_MOST_BYTES_FIRST = 30_000  # of a test's first case, which is kept even where there is no more room
_MOST_EXAMPLES, _MOST_SHRINKS = 12, 100
_MOST_SECONDS = 600


@dataclass
class Recorded:
    exercises: dict[str, Recording] = field(default_factory=dict)
    remarks: list[str] = field(default_factory=list)  # for the instructor
    fault: str = ""  # why there are no cases


def record(assignment: Assignment, material: Material, level: CheckLevel) -> Recorded:
    """In a process of its own, as a suite's modules stay loaded. A suite that cannot run yet must not stop a build."""
    if level == "off" or not assignment.in_code:
        return Recorded()
    try:
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
            return pool.submit(_record, assignment, material, level).result()
    except (GraderFault, UserError) as fault:
        return Recorded(fault=str(fault))
    except Exception as error:  # as from an objection's `given`
        return Recorded(fault=f"{type(error).__name__}: {error}")


def _record(assignment: Assignment, material: Material, level: CheckLevel) -> Recorded:
    recorded, watch = Recorded(), OwnFileWatch(assignment)

    def work(suite: Suite) -> None:
        private = watch.readers(suite)
        for name in assignment.in_code:
            recorder = _Recorder(suite, name, level, {} if name in private else suite.public_tests(name))
            recorded.exercises[name] = recorder.recording
            recorded.remarks += recorder.remarks()

    try:
        with bounded(_MOST_SECONDS, memory_mb=8000), np.errstate(all="ignore"):
            with_suite(assignment, material, PUBLIC_SECRET, work)
    except (OutOfTime, TooSlow):
        raise GraderFault(f"A test in autograder/{assignment}, or a known answer, does not finish.") from None
    return recorded


def tryout_of(oracle: Oracle, variant: Variant | None, recording: Recording) -> Tryout:
    """As the check would try that known answer; without one, the reference."""
    answer = oracle.reference.variant(variant) if variant else oracle.reference.answer(oracle.name, second_run=True)
    objection = oracle.illustration.objection
    seconds = 10 * oracle.reference.assignment.settings.limits.call_seconds
    return Tryout(oracle.name, answer, recording, oracle.tolerance, objection and objection.function, seconds)


def key_of(script: Script) -> str:
    return codec.as_text([script.steps, script.arguments])


class _Recorder:
    """For one exercise."""

    def __init__(self, suite: Suite, name: str, level: CheckLevel, titles: dict[str, str]) -> None:
        """`titles` are those of the tests that may give cases, by id."""
        self._suite, self._oracle, self._name = suite, suite.oracles[name], name
        self._titles = titles
        self._calls = suite.reference_calls(name)
        self._tells_values = level != "form" and self._oracle.kind != "variable"
        self._recurring = set(self._drawn_again())
        self.recording = recording = no_cases()
        objection = self._oracle.illustration.objection
        self._objection = objection if objection and objection.is_public and self._tells_values else None
        if self._objection:
            recording["objection"] = [self._objection.function.__module__, self._objection.function.__name__]
        self._right = [tryout_of(self._oracle, each, recording) for each in (None, *self._oracle.alternatives)]
        self._chosen = list(self._choose())
        recording["cases"] = [case for _, case in self._chosen]
        self._wrong: dict[Variant, Tryout] = {}
        if self._tells_values and self._chosen:
            self._wrong = {each: tryout_of(self._oracle, each, recording) for each in self._oracle.mistakes}
            if level != "verdicts":
                self._add_examples()
            if level == "hints":
                self._add_hints()

    def remarks(self) -> Iterator[str]:
        if not self._tells_values:
            return
        tests = {call.test for call in self._calls}
        if without := tests - {call.test for call, _ in self._chosen}:
            yield f"`{self._name}`: {len(without)} of {count(len(tests), 'test')} gave no case."
        if missed := [each for each, tryout in self._wrong.items() if not tryout.faults()]:
            yield f"`{self._name}`: its cases alone miss {len(missed)} of {count(len(self._wrong), 'known mistake')}."

    def _drawn_again(self) -> Iterator[str]:
        for draw in range(1, _OTHER_DRAWS + 1) if self._oracle.kind != "variable" else ():
            with self._suite.redrawn(draw):
                yield from (key_of(call.case.script) for call in self._suite.reference_calls(self._name))

    def _choose(self) -> Iterator[tuple[Call, Case]]:
        """Each test's first call, then each test's second, and so on while there is room."""
        by_test: dict[str, list[Call]] = defaultdict(list)
        for call in filter(self._may_be_public, self._calls):
            by_test[call.test].append(call)
        room = min(_MOST_BYTES_EACH, _MOST_BYTES // len(self._suite.oracles))
        chosen: dict[Call, Case] = {}
        seen = set()
        for call in (call for calls in zip_longest(*by_test.values()) for call in calls if call):
            script = call.case.script
            alike = (key_of(script), call.test, call.part) if self._tells_values else (script.steps, call.part)
            if alike not in seen and (case := self._case(call)) and self._is_fair(case):
                size = len(zlib.compress(codec.as_text(case).encode()))
                is_first = call is by_test[call.test][0]
                if size <= (max(room, _MOST_BYTES_FIRST) if is_first else room):
                    room, chosen[call] = room - size, case
                    seen.add(alike)
        return ((call, chosen[call]) for call in self._calls if call in chosen)

    def _may_be_public(self, call: Call) -> bool:
        script = call.case.script
        if call.test not in self._titles or script.data or script.figure or not can_be_written(call.case.arguments):
            return False
        if self._oracle.kind == "variable":  # a model's hidden rows are the same under every seed
            return not script.steps and call.exact and call.part is None
        # A test that only looks at an attribute may be asking whether there is one.
        return key_of(script) not in self._recurring and (call.exact or script.steps[-1].action == "call")

    def _case(self, call: Call) -> Case | None:
        script, expected, is_exact = call.case.script, call.case.expected, call.exact and self._tells_values
        shown = expected if is_exact else _blank(expected, has_keys=bool(script.steps))
        has_form = is_exact or not (shown is None or has_objects(expected))
        if not (has_form or script.steps):
            return None
        facts = self._objection.facts(*call.case.arguments) if self._objection and not call.exact else None
        try:
            return Case(
                check=self._titles[call.test] if self._tells_values else "",
                steps=[list(step) for step in script.steps],
                arguments=script.arguments,
                demand="value" if is_exact else "form" if has_form else "nothing",
                expected=codec.encode(shown),
                fields=list(getattr(shown, "_fields", ())),
                part=call.part,
                facts=encoded(facts) if facts is not None and len(script.steps) == 1 else None,
                twins=self._twins(call) if self._tells_values else [],
            )
        except codec.TooLarge:
            return None

    def _twins(self, call: Call) -> list[tuple[list[Any], bool]]:
        """A test that repeats a call, with the same seed and with another, wants to see the generator used."""

        def but_for_seed(each: Call) -> str:
            return re.sub(r'"(state|inc)": \d+', "", key_of(each.case.script))

        own = [each for each in self._calls if each.test == call.test and but_for_seed(each) == but_for_seed(call)]
        same = [each for each in own if each.case.script.text == call.case.script.text]
        if call.exact or len(same) < 2 or '{"generator":' not in call.case.script.text:
            return []
        return [(each.case.script.arguments, each in same) for each in own[1:3]]

    def _is_fair(self, case: Case) -> bool:
        """As it will be read back."""
        with suppress(TooSlow):
            return not any(tryout.fault(json.loads(codec.as_text(case))) for tryout in self._right)
        return False

    def _add_examples(self) -> None:
        """One for each test, and then one for each known mistake that none of those shows."""
        for call in {call.test: call for call, _ in reversed(self._chosen)}.values():
            own = call.case.arguments
            # Two rows and two steps show more than one does.
            columns = zip(own, zip(*self._usual(call), strict=True), strict=True)
            fewest = [max(2, min(each)) if {*map(type, each)} == {int} else value for value, each in columns]
            self._add_example(call, [own, fewest], lambda _: True)
        for tryout in self._wrong.values():
            failing = (call for call, case in self._chosen if tryout.fault(case))
            if not any(map(tryout.fault, self.recording["examples"])) and (first := next(failing, None)):
                self._add_example(first, self._usual(first), tryout.fault)
        self.recording["examples"].sort(key=lambda case: len(codec.as_text([case["arguments"], case["expected"]])))

    def _usual(self, like: Call) -> list[Arguments]:
        return [call.case.arguments for call in self._calls if call.case.script.steps == like.case.script.steps]

    def _add_example(self, like: Call, usual: Sequence[Arguments], shows: Callable[[Case], object]) -> None:
        tries = iter(range(_MOST_SHRINKS))

        def case_for(arguments: Arguments) -> Case | None:
            covered = covered_case(self._oracle, like, arguments)
            case = self._case(replace(like, case=covered)) if covered else None
            return case if covered and case and key_of(covered.script) not in self._recurring and shows(case) else None

        examples = self.recording["examples"]
        if len(examples) < _MOST_EXAMPLES:
            given = like.case.arguments
            start = [np.random.default_rng(SEED) if isinstance(each, np.random.Generator) else each for each in given]
            small = shrink(start, usual, lambda each: next(tries, None) is not None and bool(case_for(each)))
            case = case_for(small) if size_of(small) <= MOST_NUMBERS else None
            if case and case not in examples and self._is_fair(case):
                examples.append(case)

    def _add_hints(self) -> None:
        """Not where two explanations fit, or where there are only errors and NaN to go by."""
        said: dict[bytes, set[str | None]] = defaultdict(set)
        for tryout in self._right:
            said[hints.key_of(tryout.results())].add(None)
        for mistake, tryout in self._wrong.items():
            if any(is_telling(tryout.outcome(case).value) for case in self.recording["cases"]):
                said[hints.key_of(tryout.results())].add(mistake.explanation)
        for key, (hint, *others) in sorted(said.items()):
            if hint and not others:
                self.recording["hints"][hints.label_of(key)] = hints.sealed(hint, key)


def _blank(value: Any, has_keys: bool) -> Any:
    """A value of the same form that tells nothing else, or None. A variable's keys may be its answer."""
    if isinstance(value, tuple) or (isinstance(value, dict) and has_keys):
        parts = [_blank(each, has_keys) for each in (value.values() if isinstance(value, dict) else value)]
        if any(part is None for part in parts):
            return None
        return (
            dict(zip(value, parts, strict=True)) if isinstance(value, dict) else getattr(value, "_make", tuple)(parts)
        )
    numbers = as_numbers(value)
    if numbers is not None:
        return np.zeros(numbers.shape) if numbers.ndim else 0.0
    return "" if isinstance(value, str) else set() if isinstance(value, set) else None
