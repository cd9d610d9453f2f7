"""What a hidden suite is written with, besides the `check` and `rng` fixtures; and running one.

catalogue, edits, illustration, by_hand   what authors declare
runner, check, trial, proxy, callbacks    running the tests against an answer
oracle, reference, walk                   what a right answer gives, from reference/ or from the master
compare/                                  how two values differ
diagnosis, patterns, raised               naming the mistake: a known one, a general pattern, or an exception's cause
partly, kinship                           a known mistake among other faults; two together, and how near to right one is
changes, merging                          how far two pieces of code differ, and both their changes in one
"""

from lingrade.suite.by_hand import Problem, by_hand
from lingrade.suite.catalogue import alternative, base_solution, equivalent, mistake, solution
from lingrade.suite.check import Check
from lingrade.suite.illustration import objection, picture, valid_input
from lingrade.suite.proxy import type_name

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
    "solution",
    "type_name",
    "valid_input",
]
