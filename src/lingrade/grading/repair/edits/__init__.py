"""The edits that are worth trying on an answer, the most natural first.

rules, matching   faults that have a form in code, and where they apply
swaps             another operator, function, option, constant or name
flow              statements moved, dropped or added
borrowing         factors and expressions that the right answers' values point to
"""

import ast
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations, pairwise

from lingrade.grading.repair.edits.borrowing import borrowed, factors
from lingrade.grading.repair.edits.edit import Edit
from lingrade.grading.repair.edits.flow import flow_edits
from lingrade.grading.repair.edits.matching import by_rules
from lingrade.grading.repair.edits.swaps import swaps
from lingrade.grading.repair.scene import Scene, first_mark, is_telling

__all__ = ["Edit", "edits_for"]

_FOR_SPOILING = 1.5  # what has the right value already
_FOR_REPEATING = 0.6
_FOR_DISTANCE = 0.4  # from the line that raised
_MOST_TO_REPEAT, _MOST_PLACES = 3.5, 4


def edits_for(scene: Scene, models: Sequence[Scene], expected: str, room: int) -> list[Edit]:
    right = {mark for model in models for mark in model.marks}
    sound = [node for node in scene.expressions if not isinstance(node, ast.Name | ast.Constant)]
    sound = [node for node in sound if is_telling(scene.seen(node)) and first_mark(scene.seen(node)) in right]
    spans = [(*scene.code.replacing(node, "")[:2], scene.code.source(node)) for node in sound]

    def weighed(edit: Edit) -> Edit:
        start, end, new = edit.splices[0]
        spoils = any(
            first <= start < end <= last and (last - first > end - start or text not in new)
            for first, last, text in spans
        )
        is_far = bool(scene.stop) and edit.line != scene.stop
        return edit._replace(cost=edit.cost + _FOR_SPOILING * (spoils and not edit.is_sure) + _FOR_DISTANCE * is_far)

    generic = [*by_rules(scene), *swaps(scene), *factors(scene, right)]
    edits = [*map(weighed, generic), *flow_edits(scene, expected), *map(weighed, borrowed(scene, models, room))]
    return sorted([*edits, *_repeated(edits[: len(generic)])], key=lambda edit: edit.cost)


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
