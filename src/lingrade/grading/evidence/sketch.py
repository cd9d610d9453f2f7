"""The student's answer on the input of an exercise's picture. The picture itself is drawn with the feedback."""

from functools import cache
from typing import Any

import numpy as np

from lingrade.config import Tolerance
from lingrade.records.results import Sketch
from lingrade.sandbox import codec
from lingrade.suite.compare import Mismatch, agree, numbers_in
from lingrade.suite.oracle import Answer, Oracle

_VISIBLE = Tolerance(relative=0.02, absolute=1e-3)
_MOST_BYTES = 100_000


@cache
def picture_inputs(oracle: Oracle) -> list[tuple[Any, ...]]:
    try:
        return list(oracle.illustration.picture.inputs()) if oracle.illustration.picture else []
    except Exception:  # `lingrade check` reports it
        return []


def sketch_of(oracle: Oracle, inputs: list[tuple[Any, ...]], answer: Answer) -> Sketch | None:
    picture = oracle.illustration.picture
    if not picture or oracle.kind != "function":
        return None
    for number, arguments in enumerate(inputs):
        case = oracle.call(arguments, {})
        reply = answer(case.script)
        try:
            value = picture.drawable(reply.value, case.expected)
        except Mismatch:  # also where it raised
            continue
        if np.isfinite(numbers_in(value)).any() and not agree(value, case.expected, _VISIBLE):
            encoded = codec.as_text(codec.encode(value))
            return Sketch(input=number, answer=encoded) if len(encoded) < _MOST_BYTES else None
    return None
