"""An exercise's *oracle* knows what a right answer returns, and each known mistake. Each is run once per input."""

import inspect
import json
import warnings
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from lingrade.config import Tolerance
from lingrade.errors import GraderFault
from lingrade.sandbox import codec
from lingrade.sandbox.replies import Raised, Reply
from lingrade.suite.catalogue import Variant
from lingrade.suite.compare import agree
from lingrade.suite.illustration import Illustration

# A function under test, wherever it runs. It takes encoded arguments.
Answer = Callable[[list[Any]], Reply]

# Inputs that depend on a student's earlier output would otherwise pile up for the whole run.
_MAX_REMEMBERED = 2000


@dataclass(eq=False)
class Case:
    """One input, and what the course's own code makes of it."""

    arguments: list[Any]  # encoded, so that every use decodes a fresh copy
    expected: Any
    _outcomes: dict[Variant, Reply] = field(default_factory=dict)

    def outcome(self, mistake: Variant) -> Reply:
        if mistake not in self._outcomes:
            self._outcomes[mistake] = run_locally(mistake.function, self.arguments)
        return self._outcomes[mistake]


@dataclass(frozen=True)
class Call:
    """One input that a test gave an answer, and the reply."""

    test: str
    case: Case
    exact: bool  # False where the test judges the answer itself, because several are right
    reply: Reply
    part: str | int | None = None  # of the answer, if the test looks at only one


class Oracle:
    def __init__(
        self, reference: Callable[..., Any], variants: list[Variant], tolerance: Tolerance, illustration: Illustration
    ) -> None:
        self.reference, self.tolerance, self.illustration = reference, tolerance, illustration
        self.signature = inspect.signature(reference)
        self.mistakes = [variant for variant in variants if variant.explanation]
        self.alternatives = [variant for variant in variants if not variant.explanation]
        self._cases: dict[str, Case] = {}

    def accepts(self, case: Case, reply: Reply) -> bool:
        return not reply.error and agree(reply.value, case.expected, self.tolerance)

    def are_alike(self, reply: Reply, mistaken: Reply) -> bool:
        """Whether the two agree in their values, or raise the same kind of error."""
        if reply.error or mistaken.error:
            return bool(reply.error and mistaken.error and reply.error.type == mistaken.error.type)
        return agree(reply.value, mistaken.value, self.tolerance)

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
                raise GraderFault("a test may pass only numbers, strings, arrays, containers and random generators")
            if len(self._cases) >= _MAX_REMEMBERED:
                self._cases.clear()
            try:
                expected = self.reference(*codec.decode(arguments))
            except Exception as error:  # an assert in the reference must not read as the student's failure
                raise GraderFault(f"the reference raised {type(error).__name__}: {error}") from error
            self._cases[key] = Case(arguments, expected)
        return self._cases[key]


def run_locally(function: Callable[..., Any], arguments: list[Any]) -> Reply:
    """Calls the course's own code as if it were a student's."""
    try:
        with np.errstate(all="ignore"), warnings.catch_warnings(action="ignore"):
            return Reply(token="", value=codec.decode(codec.encode(function(*codec.decode(arguments)))))
    except Exception as error:
        return Reply(token="", error=Raised(type=type(error).__name__, message=str(error)))
