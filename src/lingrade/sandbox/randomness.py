"""Python's and NumPy's global random generators, which all code in a process shares."""

import random
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np

GENERATORS = (np.random.Generator, np.random.RandomState, random.Random)


def random_state() -> Any:
    return random.getstate(), np.random.get_state()


def set_random_state(state: Any) -> None:
    random.setstate(state[0])
    np.random.set_state(state[1])


@cache
def seeded(seed: int) -> Any:
    return random.Random(seed).getstate(), np.random.RandomState(seed).get_state()


@dataclass
class Randomness:
    """Gives some code those generators to itself, so that it goes on where it left off, whatever is drawn meanwhile."""

    state: Any
    was_used: bool = False

    @contextmanager
    def entered(self) -> Iterator[None]:
        outside, before = random_state(), self.state
        set_random_state(before)
        try:
            yield
        finally:
            self.state = random_state()
            self.was_used |= _fingerprint(self.state) != _fingerprint(before)
            set_random_state(outside)


def _fingerprint(state: Any) -> object:
    python, (_, key, position, *_) = state
    return python, key.tobytes(), position
