"""What a wrong answer earns for being nearly right. It is a floor: the tests may give more."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from lingrade import config
from lingrade.records.results import Credit, ExerciseResult
from lingrade.suite.compare import agree, numbers_in
from lingrade.suite.oracle import Call, Oracle


def share_for(slips: int | None, credit: config.Credit | None) -> float:
    return {1: credit.one_slip, 2: credit.two_slips}.get(slips or 0, 0) if credit else 0


def give_credit(result: ExerciseResult, slips: int, share: float) -> None:
    floor = round(share * result.max_score, 2)
    if result.score < floor < result.max_score:
        result.score, result.credit = floor, Credit(slips=slips, from_tests=result.score)


def is_trivial(calls: Sequence[Call], oracle: Oracle) -> bool:
    """Whether each part of every value that it gives is one of its arguments, or is always the same."""
    answered = [call for call in calls if not call.reply.error and call.reply.value is not None]
    if all(oracle.are_alike(call.reply, answered[0].reply) for call in answered):
        return not all(agree(call.case.expected, answered[0].case.expected, oracle.tolerance) for call in answered)
    computed: dict[int, list[Any]] = {}
    for call in answered:
        arguments, value = call.case.arguments, call.reply.value
        is_record = isinstance(call.case.expected, tuple | dict) and isinstance(value, tuple | list | dict)
        parts = (value.values() if isinstance(value, dict) else value) if is_record else [value]
        for position, part in enumerate(parts):
            if not any(agree(part, argument, oracle.tolerance) for argument in arguments if not callable(argument)):
                computed.setdefault(position, []).append(part)
    return all(_is_one_number(parts) for parts in computed.values())


def _is_one_number(parts: list[Any]) -> bool:
    """In whatever shapes."""
    numbers = [numbers_in(part) for part in parts]
    return all(each.size for each in numbers) and len(np.unique(np.concatenate(numbers))) == 1
