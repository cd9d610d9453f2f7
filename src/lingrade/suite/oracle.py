"""The reference and the known mistakes of one exercise, each run once per input."""

import inspect
import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from lingrade.config import Tolerance
from lingrade.errors import GraderFault
from lingrade.sandbox import codec
from lingrade.sandbox.replies import Raised, Reply
from lingrade.suite.catalogue import Variant
from lingrade.suite.compare import agree, has_finite_number

# Inputs that depend on a student's earlier output would otherwise pile up for the whole run.
_MAX_REMEMBERED = 2000


@dataclass
class Case:
    """One input, and what the course's own code makes of it."""

    arguments: list[Any]  # encoded, so that every use decodes a fresh copy
    expected: Any
    mistakes: Sequence[Variant]

    @cached_property
    def mistaken(self) -> list[Reply]:
        return [run_locally(mistake.function, self.arguments) for mistake in self.mistakes]


class Oracle:
    def __init__(self, reference: Callable[..., Any], mistakes: list[Variant], tolerance: Tolerance) -> None:
        self.reference, self.tolerance = reference, tolerance
        self.signature = inspect.signature(reference)
        self._mistakes = mistakes
        self._cases: dict[str, Case] = {}

    def case(self, args: Sequence[Any], kwargs: dict[str, Any]) -> Case:
        # Always by position, so that a student who renames a parameter loses nothing.
        bound = self.signature.bind(*args, **kwargs)
        bound.apply_defaults()
        if bound.kwargs:
            raise GraderFault(f"`{self.reference.__name__}` has keyword-only parameters, which are not supported")
        arguments = codec.encode(list(bound.args))
        key = json.dumps(arguments)
        if key not in self._cases:
            if '{"opaque":' in key:
                raise GraderFault("a test may pass only numbers, strings, arrays and containers of them")
            if len(self._cases) >= _MAX_REMEMBERED:
                self._cases.clear()
            try:
                expected = self.reference(*codec.decode(arguments))
            except Exception as error:  # an assert in the reference must not read as the student's failure
                raise GraderFault(f"the reference raised {type(error).__name__}: {error}") from error
            self._cases[key] = Case(arguments, expected, self._mistakes)
        return self._cases[key]

    def diagnose(self, calls: Sequence[tuple[Case, Reply]]) -> str | None:
        """The explanation of the one known mistake that behaves like the student on every input tried."""
        # Errors and NaN look alike whatever their cause, so they are no evidence on their own.
        if not any(has_finite_number(reply.value) for _, reply in calls):
            return None
        explanations = {
            mistake.explanation
            for index, mistake in enumerate(self._mistakes)
            if all(self._alike(reply, case.mistaken[index]) for case, reply in calls)
            and not all(agree(case.mistaken[index].value, case.expected, self.tolerance) for case, _ in calls)
        }
        return explanations.pop() if len(explanations) == 1 else None

    def _alike(self, student: Reply, mistake: Reply) -> bool:
        if student.error and mistake.error:
            return student.error.type == mistake.error.type
        return not (student.error or mistake.error) and agree(student.value, mistake.value, self.tolerance)


def run_locally(function: Callable[..., Any], arguments: list[Any]) -> Reply:
    """Calls the course's own code as if it were a student's."""
    try:
        with np.errstate(all="ignore"):
            return Reply(token="", value=codec.decode(codec.encode(function(*codec.decode(arguments)))))
    except Exception as error:
        return Reply(token="", error=Raised(type=type(error).__name__, message=str(error)))
