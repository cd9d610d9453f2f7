"""Edits that the course's right answers suggest. Values, not names, show which of their variables the student has."""

import ast
from collections import Counter
from collections.abc import Iterator, Sequence

from lingrade.grading.repair.edits.edit import Edit, replacing
from lingrade.grading.repair.scene import ARRAYS, SCALARS, Mark, Scene, first_mark, is_telling, variable_in
from lingrade.sandbox.sightings import Sighting
from lingrade.suite.changes import MOST_IN_A_SLIP, pieces, weights_changed

_MOST_TRIED = 16  # names, numbers and operators that an edit brings in
_LENT = (ast.BinOp, ast.UnaryOp, ast.Compare, ast.BoolOp, ast.Call, ast.Subscript, ast.IfExp, ast.ListComp)
_SITES = {"value", "tested", "iterated", "operand", "index", "compared"}


class _NotAtHand(Exception):
    pass


def factors(scene: Scene, right: set[Mark]) -> Iterator[Edit]:
    """Where a value is a simple multiple of one that the right answers have, and the student has not."""
    lacking = right - scene.marks
    for order, node in enumerate(scene.expressions):
        seen, code = scene.seen(node), scene.code
        is_passed_on = first_mark(scene.seen(code.parents[node])) in right and is_telling(
            scene.seen(code.parents[node])
        )
        if (
            seen.kind not in {"float", "floats"}
            or not is_telling(seen)
            or is_passed_on
            or isinstance(node, ast.Constant)
        ):
            continue
        scalars = {
            name: each.marks[0]
            for name, each in scene.variables(node).items()
            if each.kind in SCALARS and name in scene.parameters
        }
        known = {"2": 2, **scene.sizes(node), **scalars}
        known |= {f"(2 * {name})": 2 * size for name, size in scene.sizes(node).items()}
        known |= {f"({name} / 2)": size / 2 for name, size in scene.sizes(node).items()}
        cost = 1.4 + 0.002 * order + 0.2 * ("value" not in scene.roles(node)) + 0.2 * isinstance(node, ast.Name)
        if first_mark(seen, -1) in lacking:
            yield replacing(
                code, node, f"(-{code.operand(node)})", cost + 0.3, "{it} has the wrong sign", "a sign is changed"
            )
        for name, factor in ((name, factor) for name, factor in known.items() if factor not in (0, 1)):
            for sign, scale, how in (("*", factor, "small"), ("/", 1 / factor, "large")):
                if first_mark(seen, scale) in lacking:
                    what = name if name == "2" else f"`{name.removeprefix('(').removesuffix(')' * (name[0] == '('))}`"
                    general = "2" if name == "2" else "an argument" if name in scalars else "a size"
                    summary = f"a value is {'multiplied' if sign == '*' else 'divided'} by {general}"
                    new, fault = f"({code.operand(node)} {sign} {name})", f"{{it}} is too {how} by a factor of {what}"
                    edit = replacing(code, node, new, cost + 0.8 * (name[0] == "("), fault, summary)
                    yield edit


def borrowed(scene: Scene, models: Sequence[Scene], room: int) -> Iterator[Edit]:
    """`room` is the most that may be brought in, so that the child is never sent a solution."""
    sites = [node for node in scene.expressions if scene.roles(node) & _SITES]
    for model in models:
        for piece in model.expressions:
            seen = model.seen(piece)
            has_it = first_mark(seen) in scene.marks and is_telling(seen)
            if not isinstance(piece, _LENT) or not seen.kind or has_it or len(model.code.source(piece)) > 120:
                continue
            for site in sites:
                if _fits(scene, site, model, piece):
                    yield from _edit(scene, site, model, piece, room)
        yield from _openings(scene, model, room)


def _fits(scene: Scene, site: ast.expr, model: Scene, piece: ast.expr) -> bool:
    theirs, ours, roles = scene.seen(site), model.seen(piece), scene.roles(site)
    if ("tested" in roles) != ("tested" in model.roles(piece)):
        return False
    is_whole = bool(roles & {"value", "tested", "iterated"})
    if not theirs.kind:
        return is_whole
    if any(_is_same(theirs, model.seen(part)) for part in ast.walk(piece) if part is not piece) and is_telling(theirs):
        return is_whole or theirs.shape == ours.shape
    kinds = {theirs.kind, ours.kind}
    is_like = len(kinds) == 1 or kinds <= SCALARS or kinds <= {*ARRAYS, "list"}
    return is_like and (theirs.shape == ours.shape or "value" in roles) and (is_whole or isinstance(site, _LENT))


def _is_same(one: Sighting, other: Sighting) -> bool:
    return (
        first_mark(one) is not None
        and first_mark(one) == first_mark(other)
        and (one.kind == "bool") == (other.kind == "bool")
    )


def _edit(scene: Scene, site: ast.expr, model: Scene, piece: ast.expr, room: int) -> Iterator[Edit]:
    try:
        new = _translated(model, piece, scene, site, piece)
    except _NotAtHand:
        return
    old = scene.code.operand(site)
    before, after = Counter(pieces(old)), Counter(pieces(new))
    dropped, brought = weights_changed(pieces(old), pieces(new))
    inside = {*ast.walk(site)}
    unread = [
        name for name in before - after if name not in after and scene.reads[name] and {*scene.reads[name]} <= inside
    ]
    unread = [name for name in unread if name in scene.variables(site)]
    if not (brought or dropped) or brought > min(room, _MOST_TRIED) or len(unread) > 1:
        return
    is_step = old in new and not dropped
    fault = (
        "{it} is used as it is, but needs one more step"
        if is_step
        else "{it} does not give the value that is needed there"
    )
    cost = 2.2 + 0.15 * brought + 0.08 * dropped + len(unread) + 0.3 * (not scene.roles(site) & model.roles(piece))
    summary = f"{'a step is added' if is_step else 'a value is worked out'} as in `{model.code.source(piece)}`"
    is_slip, is_shown = max(brought, dropped) <= MOST_IN_A_SLIP, brought <= max(MOST_IN_A_SLIP, room // 2)
    yield replacing(scene.code, site, new, cost, fault, summary, is_slip=is_slip, is_shown=is_shown)


def _openings(scene: Scene, model: Scene, room: int) -> Iterator[Edit]:
    """Statements that prepare an argument, or deal with a special case, before the work starts."""
    if not (scene.main and model.main):
        return
    first, renamed = scene.main.body[0], dict(zip(model.parameters, scene.parameters, strict=False))
    for statement in model.main.body:
        found = []
        try:
            match statement:
                case ast.If(test=test, body=[ast.Return(value=ast.expr() as value)]) if model.seen(test).marks == (1,):
                    texts = [_translated(model, each, scene, first, each) for each in (test, value)]
                    found.append(("if {}:\n    return {}".format(*texts), "a special case is not dealt with", ""))
                case ast.Assign(value=value):
                    for name in (
                        name for name in renamed if any(variable_in(each) == name for each in ast.walk(value))
                    ):
                        if model.seen(value).shape == scene.variables(first)[renamed[name]].shape:
                            new = f"{renamed[name]} = {_translated(model, value, scene, first, value)}"
                            found.append((new, "{it} is used as it is given, but needs a step first", renamed[name]))
        except _NotAtHand:
            continue
        for new, fault, quoted in found:
            brought, splice = len(pieces(new)) - 2, scene.code.replacing_lines(first.lineno, first.lineno, new, 4)
            line = min((each.lineno for each in scene.reads[quoted] if quoted), default=first.lineno)
            summary = f"a first step as in `{model.code.source(statement).splitlines()[0]}`"
            if brought <= room:
                yield Edit(
                    2 + 0.1 * brought,
                    line,
                    (splice,),
                    fault,
                    quoted,
                    summary,
                    False,
                    brought <= max(MOST_IN_A_SLIP, room // 2),
                    brought <= max(MOST_IN_A_SLIP, room // 2),
                )


def _translated(model: Scene, node: ast.expr, scene: Scene, site: ast.expr | ast.stmt, whole: ast.expr) -> str:
    """A part of a right answer, with the student's variables, and the code at the site where that gives a part."""
    seen, name = model.seen(node), variable_in(node)
    variables = scene.variables(site)
    is_own = name and name in model.variables(node) and name not in model.variables(whole)  # a comprehension's
    if is_own or isinstance(node, ast.Constant) or (name and name not in model.variables(node)):
        return model.code.source(node)
    setters = [
        each
        for each in model.statements
        if isinstance(each, ast.Assign | ast.AugAssign)
        and name
        and any(variable_in(part) == name and isinstance(getattr(part, "ctx", 0), ast.Store) for part in ast.walk(each))
    ]
    if name in model.parameters and not setters:
        return (scene.parameters[model.parameters.index(name) :] or [name])[0]
    if node is not whole and (name or is_telling(seen)):
        if isinstance(site, ast.expr) and is_telling(seen):
            own = next((part for part in ast.walk(site) if _is_same(scene.seen(part), seen)), None)
            if isinstance(own, ast.expr):
                return scene.code.operand(own)
        same = [each for each in variables if _is_same(variables[each], seen)]
        if same:
            return max(
                same, key=lambda each: sum(a == b for a, b in zip(variables[each].marks, seen.marks, strict=False))
            )
    if name:
        earlier = [each for each in setters if each.lineno < node.lineno]
        if len(earlier) == 1 and isinstance(earlier[0], ast.Assign) and variable_in(earlier[0].targets[0]) == name:
            return _translated(model, earlier[0].value, scene, site, earlier[0].value)
        if name in model.parameters and not earlier:
            return (scene.parameters[model.parameters.index(name) :] or [name])[0]
        raise _NotAtHand
    splices = [model.code.replacing(part, _translated(model, part, scene, site, whole)) for part in _parts(node)]
    return f"({model.code.with_(splices, node)})"


def _parts(node: ast.AST) -> Iterator[ast.expr]:
    for child in ast.iter_child_nodes(node):
        is_read = isinstance(child, ast.expr) and not isinstance(getattr(child, "ctx", None), ast.Store)
        has_slice = isinstance(child, ast.Slice | ast.Starred) or (
            isinstance(child, ast.Tuple) and isinstance(node, ast.Subscript)
        )
        if isinstance(child, ast.JoinedStr):
            raise _NotAtHand
        if is_read and not has_slice:
            yield child  # type: ignore[misc]
        else:
            yield from _parts(child)
