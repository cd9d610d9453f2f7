"""Exam questions that are worked out by hand, on numbers drawn for each student."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

Numbers = float | Sequence[float]


@dataclass(frozen=True)
class Problem:
    given: Mapping[str, object]  # what fills each <<name>> in the question
    answer: Numbers
    decimals: int = 0  # asked for; 0 means that the answer is whole numbers, and exact
    slips: Mapping[str, Numbers] = field(default_factory=dict)  # where each usual slip leads, by its explanation
    working: str = ""  # Markdown, for the key and the feedback


Draw = Callable[[np.random.Generator], Problem | None]

# By the package that declared them, which is the exam's, and the question.
_declared: dict[tuple[str, str], Draw] = {}


def by_hand(question: str) -> Callable[[Draw], Draw]:
    """Marks `draw(rng)`. It returns None for numbers that are degenerate or tied, and is then called again."""
    if not isinstance(question, str):
        raise TypeError('name the question, as in @by_hand("distance")')

    def declare(draw: Draw) -> Draw:
        _declared[".".join(draw.__module__.split(".")[:2]), question] = draw
        return draw

    return declare


def declared_draws(name: str) -> dict[str, Draw]:
    """An exam's `by_hand` functions, by question. Its suite must have been imported."""
    return {question: draw for (package, question), draw in _declared.items() if package == f"autograder.{name}"}
