"""The edits that are worth trying on an answer, each with a cost that says how unusual its fault is.

rules, matching   faults that have a form in code, and where they apply
swaps             another operator, function, option, constant or name
flow              statements moved, dropped or added
factors           where a value is a multiple of one that the right answers have
borrowing         an expression as the right answers have it
"""

import ast
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations, pairwise

from lingrade.grading.repair.edits.borrowing import Lender
from lingrade.grading.repair.edits.edit import Edit
from lingrade.grading.repair.edits.factors import factors
from lingrade.grading.repair.edits.flow import flow_edits
from lingrade.grading.repair.edits.matching import by_rules
from lingrade.grading.repair.edits.swaps import swaps
from lingrade.grading.repair.scene import Scene

__all__ = ["Edit", "Editor"]

_FOR_SPOILING = 1.5  # what has the right value already
_FOR_REPEATING = 0.6
_FOR_DISTANCE = 0.4  # from the line that raised
_MOST_TO_REPEAT, _MOST_PLACES = 3.5, 4


class Editor:
    def __init__(self, scene: Scene, models: Sequence[Scene]) -> None:
        """The `models` are right answers, as they ran on the same input."""
        self.scene, self._models = scene, models
        self._right = {mark for model in models for mark in model.marks}
        worked_out = (node for node in scene.expressions if not isinstance(node, ast.Name | ast.Constant))
        sound = (node for node in worked_out if scene.telling_mark(node) in self._right)
        self._sound = [scene.code.replacing(node, "")._replace(new=scene.code.source(node)) for node in sound]

    def generic(self, expected: str) -> list[Edit]:
        """`expected` is the right result as code, where that is as plain as 0 or []."""
        scene = self.scene
        edits = [*map(self._weighed, (*by_rules(scene), *swaps(scene), *factors(scene, self._right)))]
        return [*edits, *_repeated(edits), *flow_edits(scene, expected)]

    def borrowed(self, room: int) -> tuple[list[Edit], float]:
        """With how many were tried, as these take longer to make."""
        lenders = [Lender(model, self.scene, room) for model in self._models]
        edits = [self._weighed(edit) for lender in lenders for edit in lender.edits()]
        return edits, sum(lender.tries for lender in lenders)

    def _weighed(self, edit: Edit) -> Edit:
        start, end, new = edit.splices[0]
        within = (each for each in self._sound if each.start <= start < end <= each.end)
        spoils = any((each.start, each.end) != (start, end) or each.new not in new for each in within)
        is_far = bool(self.scene.stop) and edit.line != self.scene.stop
        return edit._replace(cost=edit.cost + _FOR_SPOILING * (spoils and not edit.is_sure) + _FOR_DISTANCE * is_far)


def _repeated(edits: list[Edit]) -> Iterator[Edit]:
    """One slip is often made twice, as in the two parts of a gradient."""
    alike = defaultdict(list)
    for edit in edits:
        if len(edit.splices) == 1 and edit.cost < _MOST_TO_REPEAT:
            alike[edit.family or edit.summary].append(edit)
    for same in alike.values():
        same.sort(key=lambda edit: edit.splices)
        twos = combinations(same, 2) if len(same) <= _MOST_PLACES else pairwise(same)
        for some in (*twos, *[same] * (len(same) > 2)):
            splices = tuple(edit.splices[0] for edit in some)
            if all(one.end <= other.start for one, other in pairwise(splices)):
                cost = max(edit.cost for edit in some) + _FOR_REPEATING
                yield some[0]._replace(cost=cost, splices=splices, is_sure=False)
