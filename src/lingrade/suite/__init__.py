"""What a hidden suite is written with, besides the `check` and `rng` fixtures; and running one.

catalogue, edits, illustration, by_hand   what authors declare
runner, check, oracle, compare            running the tests, and comparing an answer with the reference's
diagnosis, patterns, raised               naming the mistake: a known one, a general pattern, or an exception's cause
"""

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
