"""What a hidden suite is written with, besides the `check` and `rng` fixtures."""

from lingrade.suite.by_hand import Problem, by_hand
from lingrade.suite.catalogue import alternative, base_solution, equivalent, mistake
from lingrade.suite.check import Check
from lingrade.suite.illustration import objection, picture, valid_input

__all__ = [
    "Check",
    "Problem",
    "alternative",
    "base_solution",
    "by_hand",
    "equivalent",
    "mistake",
    "objection",
    "picture",
    "valid_input",
]
