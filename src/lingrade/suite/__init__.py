"""What a hidden suite is written with, besides the `check` and `rng` fixtures."""

from lingrade.suite.aids import objection, picture, valid_input
from lingrade.suite.catalogue import alternative, equivalent, mistake
from lingrade.suite.check import Check

__all__ = ["Check", "alternative", "equivalent", "mistake", "objection", "picture", "valid_input"]
