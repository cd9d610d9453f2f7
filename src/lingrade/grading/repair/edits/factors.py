"""Where one of the student's values is a simple multiple of one that the right answers have, and they have not."""

import ast
from collections.abc import Iterator

from lingrade.grading.repair.edits.edit import Edit, replacing
from lingrade.grading.repair.scene import SCALARS, Mark, Scene, first_mark


def factors(scene: Scene, right: set[Mark]) -> Iterator[Edit]:
    code, lacking = scene.code, right - scene.marks
    for order, node in enumerate(scene.expressions):
        seen = scene.seen(node)
        is_real = seen.kind in {"float", "floats"} and scene.telling_mark(node) and not isinstance(node, ast.Constant)
        if not is_real or scene.telling_mark(code.parents[node]) in right:
            continue
        # The first place at which it shows is where the computation goes wrong.
        cost = 1.4 + 0.002 * order + 0.2 * ("value" not in scene.roles(node)) + 0.2 * isinstance(node, ast.Name)
        if first_mark(seen, -1) in lacking:
            new = f"(-{code.operand(node)})"
            yield replacing(
                code, node, new, cost + 0.3, "{it} has the wrong sign", "a sign is changed", is_informed=True
            )
        for text, factor, kind in (each for each in _factors_at(scene, node) if each[0] != code.source(node)):
            named = text if text == "2" else f"`{text}`"
            ways = (
                ("*", factor, f"lacks a factor of {named}", "multiplied"),
                ("/", 1 / factor, f"has a factor of {named} too many", "divided"),
            )
            for sign, scale, words, done in ways:
                if first_mark(seen, scale) in lacking:
                    fault = f"{{it}} {words}"
                    new = f"({code.operand(node)} {sign} ({text}))"
                    yield replacing(
                        code,
                        node,
                        new,
                        cost + 0.8 * (" " in text),
                        fault,
                        f"a value is {done} by {kind}",
                        is_informed=True,
                    )


def _factors_at(scene: Scene, node: ast.expr) -> Iterator[tuple[str, float, str]]:
    found: list[tuple[str, float, str]] = [("2", 2, "2")]
    for name, seen in scene.variables(node).items():
        if seen.kind in SCALARS and name in scene.parameters and seen.marks:
            found.append((name, seen.marks[0], f"`{name}`"))
    for text, size in scene.sizes(node).items():
        found += [
            (text, size, "a size"),
            (f"2 * {text}", 2 * size, "twice a size"),
            (f"{text} / 2", size / 2, "half a size"),
        ]
    return (each for each in found if each[1] not in (0, 1))
