"""Whether an input that no test made is still one that the exercise covers."""

import json
from collections.abc import Sequence
from typing import Any

import numpy as np

from lingrade.sandbox import codec
from lingrade.suite.bounds import OutOfTime, bounded
from lingrade.suite.compare import agree, numbers_in
from lingrade.suite.oracle import Case, Oracle, run_locally

_SECONDS, _MEMORY_MB = 5, 512
_MAX_REMEMBERED = 5000


class Domain:
    def __init__(self, oracle: Oracle) -> None:
        self._oracle = oracle
        self._cases: dict[str, Case | None] = {}  # students with like mistakes are led to the same inputs

    def case(self, arguments: Sequence[Any], exact: bool) -> Case | None:
        encoded = codec.encode(list(arguments))
        key = json.dumps([encoded, exact])
        if key not in self._cases:
            if len(self._cases) >= _MAX_REMEMBERED:
                self._cases.clear()
            try:
                with bounded(_SECONDS, _MEMORY_MB), np.errstate(all="ignore"):
                    self._cases[key] = self._covered(encoded, exact)
            except (OutOfTime, Exception):  # none of the course's code was written for this input
                self._cases[key] = None
        return self._cases[key]

    def _covered(self, encoded: list[Any], exact: bool) -> Case | None:
        oracle, illustration = self._oracle, self._oracle.illustration
        if illustration.is_valid and not illustration.is_valid(*codec.decode(encoded)):
            return None
        expected = oracle.reference(*codec.decode(encoded))
        if not np.isfinite(numbers_in(expected)).all():
            return None
        if not exact:
            objected = illustration.objection and illustration.objection(expected, *codec.decode(encoded))
            return None if objected else Case(encoded, expected)
        # Where right answers disagree, as on a tie, the exercise does not say what should happen.
        others = (run_locally(other.function, encoded) for other in oracle.alternatives)
        alike = all(not other.error and agree(other.value, expected, oracle.tolerance) for other in others)
        return Case(encoded, expected) if alike else None
