"""Inputs that no test has used. A repair that passes the tests by luck is unlikely to pass on these too."""

import random
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from lingrade.errors import GraderFault
from lingrade.grading.evidence.example import covered_case
from lingrade.grading.evidence.shrink import shape_of, take
from lingrade.grading.repair.input_kinds import atoms_in, facts_in, facts_of
from lingrade.suite.oracle import Call
from lingrade.suite.runner import Suite

_ENOUGH, _FEWEST = 20, 5
_MOST_DRAWS = 4
_MOST_VARIED, _MOST_TRIES = 160, 2500


@dataclass(frozen=True)
class Fresh:
    draws: dict[int, list[Call]]  # the reference's calls, when the tests draw their inputs anew
    varied: list[Call]  # made from the tests' inputs, where those are mostly fixed
    is_enough: bool
    simpler: list[Call]  # than the exercise may cover, so they only show what an answer can do


def fresh_inputs(suite: Suite, name: str) -> Fresh:
    own = suite.reference_calls(name)
    known = {call.case.script.key for call in own}
    is_variable = suite.oracles[name].kind == "variable"  # then an input is a whole version of the data
    draws, wanted, fewest = (
        {},
        len(known) + (1 if is_variable else _ENOUGH),
        len(known) + (1 if is_variable else _FEWEST),
    )
    for draw in range(1, _MOST_DRAWS + 1):
        with suppress(GraderFault), suite.redrawn(draw):  # the suite's own weakness is no evidence against a repair
            calls = suite.reference_calls(name)
            if len(known) < wanted and (new := {call.case.script.key for call in calls} - known):
                draws[draw] = calls
                known |= new
        if len(known) >= wanted or draw not in draws:
            break
    varied = [] if len(known) >= wanted else list(_varied(suite, name, own, known))
    is_enough, simpler = len(known) >= fewest, []
    for call in _plain([*own, *(call for calls in draws.values() for call in calls)])[:_ENOUGH]:
        cases = (covered_case(suite.oracles[name], call, each) for each in _simpler(call.case.arguments))
        simpler += [replace(call, case=case) for case in cases if case and case.script.key not in known]
    return Fresh(draws, varied, is_enough, simpler)


def _plain(calls: Sequence[Call]) -> list[Call]:
    return [call for call in calls if call.exact and not call.case.script.data and len(call.case.script.steps) == 1]


def _simpler(arguments: list[Any]) -> Iterator[list[Any]]:
    """As in a worked example, for which code is often written: with one column, or with the labels 0, 1, 2."""
    arrays = [value for value in arguments if isinstance(value, np.ndarray)]
    for columns in sorted({value.shape[1] for value in arrays if value.ndim == 2} - {1}):
        yield [
            value[tuple(slice(1 if size == columns else size) for size in value.shape)]
            if isinstance(value, np.ndarray)
            else value
            for value in arguments
        ]
    for labels in (value for value in arrays if value.dtype.kind == "i" and value.ndim == 1):
        ranks = np.unique(labels, return_inverse=True)[1]
        if (ranks != labels).any():
            yield [ranks if value is labels else value for value in arguments]


def _varied(suite: Suite, name: str, calls: Sequence[Call], known: set[Any]) -> Iterator[Call]:
    """Only such as the tests' are: if their lists are all sorted, or never empty, so are these."""
    calls = _plain(calls)
    seen = {fact for call in calls for fact in facts_in(call.case).items()}
    told = {words for words, _ in seen}
    chance, found = random.Random(0), 0
    inputs = [call.case.arguments for call in calls]
    for _ in range(_MOST_TRIES if calls else 0):
        call = chance.choice(calls)
        arguments = _changed(
            call.case.arguments, [each for each in inputs if len(each) == len(call.case.arguments)], chance
        )
        facts = facts_of(call.case.script.parameters, arguments).items()
        if all(fact in seen or fact[0] not in told for fact in facts):
            case = covered_case(suite.oracles[name], call, arguments)
            if case and case.script.key not in known:
                known.add(case.script.key)
                yield replace(call, case=case)
                if (found := found + 1) == _MOST_VARIED:
                    return


def _changed(arguments: list[Any], inputs: list[list[Any]], chance: random.Random) -> list[Any]:
    linked = defaultdict(list)  # as in shrinking, axes that are equally long are taken to be one
    for position, value in enumerate(arguments):
        usual = [each[position] for each in inputs]
        if isinstance(value, list | tuple) and chance.random() < 0.8:
            arguments[position] = type(value)(_sequence(usual, chance))
        elif isinstance(value, dict):
            arguments[position] = {key: item for key, item in value.items() if chance.random() < 0.7}
        elif isinstance(value, str) and " " not in value:
            arguments[position] = "".join(chance.choices(value, k=len(value))) if chance.random() < 0.2 else value
        elif shape_of(value) and shape_of(value)[0]:
            linked[shape_of(value)[0]].append(position)
    for size, positions in linked.items():
        kept = sorted(chance.sample(range(size), chance.randint((size + 1) // 2, size)))
        for position in positions:
            arguments[position] = take(arguments[position], kept, 0)
    for position, value in enumerate(arguments):
        if type(value) in (int, float, str) and not (isinstance(value, str) and " " in value) and chance.random() < 0.8:
            usual = [each[position] for each in inputs if type(each[position]) is type(value)]
            arguments[position] = _single(usual, atoms_in(arguments), chance)
    return arguments


def _sequence(usual: list[Any], chance: random.Random) -> list[Any]:
    usual = [each for each in usual if isinstance(each, list | tuple)]
    pool = [item for each in usual for item in each]
    size = chance.randint(0, min(max(map(len, usual)) + 1, 12)) if pool else 0
    items = chance.sample(pool, min(size, len(pool)))
    if items and all(type(item) is tuple and len(item) == len(pool[0]) for item in pool):
        items = [tuple(chance.choice(pool)[part] for part in range(len(item))) for item in items]
    if items and chance.random() < 0.3:  # many repeats, in any order
        items = chance.choices(items[:3], k=len(items))
    elif chance.random() < 0.6:
        items = [item for position, item in enumerate(items) if repr(item) not in map(repr, items[:position])]
    with suppress(TypeError, ValueError):
        if all(list(each) == sorted(each) for each in usual):
            items.sort()
    return items


def _single(usual: list[Any], others: list[Any], chance: random.Random) -> Any:
    """Often one that occurs in another argument, as what is looked for does."""
    value = chance.choice(usual)
    near = [each for each in others if type(each) is type(value)]
    if isinstance(value, str):
        return chance.choice(near) if chance.random() < 0.5 else value
    between = chance.randint(min(usual), max(usual)) if type(value) is int else chance.uniform(min(usual), max(usual))
    new = chance.choice([value, between, chance.choice(near), chance.choice(near) + chance.choice([-1, 1])])
    return new if min(usual) <= new <= max(usual) else value
