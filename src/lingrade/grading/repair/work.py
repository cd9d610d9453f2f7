"""What each step of a search is charged, in *units* of work.

A unit is about a microsecond on the machine of docs/measurements.md. But no clock is read, so a busy or a slow machine
finds the same repair.
"""

import ast
from math import prod

from lingrade.grading.repair.scene import ARRAYS, Scene

BUDGET = 550_000
TO_CONFIRM = 300_000  # more, once a version has passed the tests
TO_FINISH = 120_000  # more, to make sure of what was found

# In the sandbox
REQUEST, RUN, STAND_IN = 400, 100, 700
LOAD, LOST_CHILD = 50_000, 300_000
CHARACTER_OF_CODE, CHARACTER_OF_DATA = 0.8, 0.02
PLAIN_LINE = 0.6
# In the worker
NEW_OUTCOME, JUDGING, JUDGING_A_TABLE, TEST = 120, 60, 1000, 1500
EDIT, EXPRESSION, LOAN, VERSION = 25, 250, 70, 40


def of_a_line(scene: Scene) -> float:
    """On average, in this code."""
    lines = {node.lineno: scene.seen(node).times for node in scene.expressions if scene.kind(node)}
    operations = sum(scene.seen(node).times * _of_operation(scene, node) for node in scene.expressions)
    return PLAIN_LINE + operations / max(sum(lines.values()), 1)


def _of_operation(scene: Scene, node: ast.expr) -> float:
    if isinstance(node, ast.Name | ast.Constant):
        return 0.02
    is_call, owner = isinstance(node, ast.Call), getattr(node, "func", node)
    values = [scene.seen(each) for each in (node, *ast.iter_child_nodes(node), *ast.iter_child_nodes(owner))]
    if any(seen.kind == "table" for seen in values):
        return 333 if is_call else 100
    sizes = [min(abs(prod(seen.shape)), 10**7) for seen in values if seen.kind in ARRAYS]
    return (4 if is_call else 1) + 0.003 * max(sizes) if sizes else 0.1
