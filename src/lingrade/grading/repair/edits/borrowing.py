"""Edits that the course's right answers suggest. Values, not names, show which of their variables the student has."""

import ast
from collections.abc import Iterator
from contextlib import suppress
from itertools import product

from lingrade.grading.repair.edits.edit import Edit, replacing
from lingrade.grading.repair.scene import ARRAYS, SCALARS, Scene, first_mark, variable_in
from lingrade.suite.changes import MOST_IN_A_SLIP, changed, pieces

LEAST_COST = 2.2
_MOST_BROUGHT = 16  # names, numbers and operators
_LENT = (ast.BinOp, ast.UnaryOp, ast.Compare, ast.BoolOp, ast.Call, ast.Subscript, ast.IfExp, ast.ListComp)
_WHOLE = {"value", "tested", "iterated"}
_SITES = {*_WHOLE, "operand", "index", "compared"}


class _NotAtHand(Exception):
    pass


class Lender:
    """One right answer, as it ran on the same input as the student's."""

    def __init__(self, model: Scene, scene: Scene, room: int) -> None:
        """`room` is the most that may be brought in, so that the child is never sent a solution."""
        self.tries = 0.0
        self._model, self._scene, self._room = model, scene, min(room, _MOST_BROUGHT)
        self._parameters = dict(zip(model.parameters, scene.parameters, strict=False))
        self._translations: dict[tuple[ast.AST, object], str | None] = {}

    def edits(self) -> Iterator[Edit]:
        scene, model = self._scene, self._model
        sites = [(node, roles) for node in scene.expressions if (roles := scene.roles(node)) & _SITES]
        for piece in (node for node in model.expressions if isinstance(node, _LENT) and model.kind(node)):
            is_test = "tested" in model.roles(piece)
            if model.telling_mark(piece) not in scene.marks:
                for site, roles in sites:
                    if is_test == ("tested" in roles) and self._fits(piece, site, roles):
                        with suppress(_NotAtHand):
                            yield from self._in_place_of(site, piece)
        yield from self._other_texts()
        for statement in model.main.body if model.main and scene.main else ():
            with suppress(_NotAtHand):
                yield from self._as_a_first_step(statement)

    def _other_texts(self) -> Iterator[Edit]:
        """Such as a column's name, or a dict's key."""
        theirs, ours = (
            [each for each in scene.expressions if isinstance(getattr(each, "value", 0), str)]
            for scene in (self._scene, self._model)
        )
        for site, new in product(theirs, dict.fromkeys(map(self._model.code.source, ours))):
            fault = "the text {it} is not the one that is needed there"
            yield replacing(self._scene.code, site, new, LEAST_COST, fault, f"a text becomes `{new}`")

    def _fits(self, piece: ast.expr, site: ast.expr, roles: set[str]) -> bool:
        theirs, ours = self._scene.seen(site), self._model.seen(piece)
        if not theirs.kind:
            return bool(roles & _WHOLE)
        if self._scene.telling_mark(site) in self._model.inside(piece):
            return bool(roles & _WHOLE) or theirs.shape == ours.shape
        kinds = {theirs.kind, ours.kind}
        is_like = len(kinds) == 1 or kinds <= SCALARS or kinds <= {*ARRAYS, "list"}
        return (
            is_like
            and (theirs.shape == ours.shape or "value" in roles)
            and bool(roles & _WHOLE or isinstance(site, _LENT))
        )

    def _in_place_of(self, site: ast.expr, piece: ast.expr) -> Iterator[Edit]:
        scene, self.tries = self._scene, self.tries + 1
        old, new = scene.code.operand(site), self._translated(piece, site, piece)
        before, after = pieces(old), pieces(new)
        if sum(each not in before for each in after) > self._room:
            return
        dropped, brought, places = changed(before, after)
        gone = (name for name in {*before} - {*after} if name in scene.variables(site))
        unread = sum(all(site in (each, *scene.code.around(each)) for each in scene.reads[name]) for name in gone)
        if (brought or dropped) and brought <= self._room and unread < 2:
            is_step = old in new and not dropped
            fault = "is used as it is, but needs one more step" if is_step else "does not give the value that is needed"
            wrong = [each for each in before if before.count(each) > after.count(each)]
            if (
                dropped == brought == 1
                and wrong
                and {wrong[0], *({*after} - {*before})} <= scene.variables(site).keys()
            ):
                fault = f"has `{wrong[0]}` where another variable belongs"
            is_elsewhere = not scene.roles(site) & self._model.roles(piece)
            cost = LEAST_COST + 0.15 * brought + 0.08 * dropped + unread + 0.3 * is_elsewhere + 0.7 * (places - 1)
            summary = (
                f"{'a step is added' if is_step else 'a value is worked out'} as in `{self._model.code.source(piece)}`"
            )
            edit = replacing(scene.code, site, new, cost, f"{{it}} {fault}", summary)
            if isinstance(site, ast.Constant):
                edit = edit._replace(quoted=scene.code.lines[site.lineno - 1].strip())
            edit = edit._replace(is_informed=bool(self._model.telling_mark(piece)) and brought < MOST_IN_A_SLIP)
            yield edit._replace(slips=places if max(brought, dropped) <= MOST_IN_A_SLIP else None, lent=brought)

    def _as_a_first_step(self, statement: ast.stmt) -> Iterator[Edit]:
        """One that prepares an argument, or deals with a special case."""
        scene, model = self._scene, self._model
        assert scene.main
        first, found = scene.main.body[0], []
        match statement:
            case ast.If(test=test, body=[ast.Return(value=ast.expr() as value)]) if model.seen(test).marks == (1,):
                new = f"if {self._translated(test, first, test)}:\n    return {self._translated(value, first, value)}"
                found.append((new, "nothing deals with a special case", ""))
            case ast.Assign(value=value):
                for name in (
                    self._parameters[each] for each in pieces(model.code.source(value)) if each in self._parameters
                ):
                    if model.seen(value).shape == scene.variables(first)[name].shape:
                        new = f"{name} = {self._translated(value, first, value)}"
                        found.append((new, "{it} is used as it is given, but needs a step first", name))
        for new, fault, name in found:
            brought = len(pieces(new)) - 3
            if brought <= self._room:
                splice = scene.code.replacing_lines(first.lineno, first.lineno, new, first.col_offset)
                line = min((each.lineno for each in scene.reads[name] if name), default=first.lineno)
                summary = f"a first step as in `{model.code.source(statement).splitlines()[0]}`"
                edit = Edit(LEAST_COST + 0.1 * brought, line, (splice,), fault, name, summary)
                yield edit._replace(slips=1 if brought <= MOST_IN_A_SLIP else None, lent=brought)

    def _translated(self, node: ast.expr, site: ast.expr | ast.stmt, whole: ast.expr) -> str:
        """A part of the `whole` piece, with the student's variables, and their code at the site where that gives it."""
        scene = self._scene
        is_helped = isinstance(site, ast.expr) and not scene.inside(site).keys().isdisjoint(self._model.inside(node))
        key = node, (site if is_helped else id(scene.variables(site)), node is whole, id(self._model.variables(whole)))
        if key not in self._translations:
            self._translations[key], self.tries = None, self.tries + 0.3
            self._translations[key] = self._translation(node, site, whole)
        if (translation := self._translations[key]) is None:
            raise _NotAtHand
        return translation

    def _translation(self, node: ast.expr, site: ast.expr | ast.stmt, whole: ast.expr) -> str:
        model, scene, name = self._model, self._scene, variable_in(node)
        # The piece's own loop variables stay, as do the names of functions and modules.
        if isinstance(node, ast.Constant) or (name and name not in model.variables(whole)):
            return model.code.source(node)
        earlier = [each for each in model.setters.get(name, ()) if each.lineno < node.lineno]
        if name in self._parameters and not earlier:
            return self._parameters[name]
        if node is not whole and (name or model.telling_mark(node)):
            if isinstance(site, ast.expr) and (own := scene.inside(site).get(model.telling_mark(node))):
                return scene.code.operand(own)
            seen, mark = model.seen(node), first_mark(model.seen(node))
            same = {each: its for each, its in scene.variables(site).items() if mark and first_mark(its) == mark}
            if same:  # in a loop, the later values tell most of them apart
                return max(
                    same, key=lambda each: sum(a == b for a, b in zip(same[each].marks, seen.marks, strict=False))
                )
        match earlier:
            case [ast.Assign(targets=[ast.Name()], value=value)]:
                return self._translated(value, site, value)
        if name:
            raise _NotAtHand
        splices = [model.code.replacing(part, self._translated(part, site, whole)) for part in _parts(node)]
        return f"({model.code.with_(splices, node)})"


def _parts(node: ast.AST) -> Iterator[ast.expr]:
    for child in ast.iter_child_nodes(node):
        if isinstance(child, ast.JoinedStr):
            raise _NotAtHand
        is_index = isinstance(child, ast.Tuple) and isinstance(node, ast.Subscript)  # it may hold slices
        is_plain = not (is_index or isinstance(child, ast.Slice | ast.Starred))
        if isinstance(child, ast.expr) and is_plain and not isinstance(getattr(child, "ctx", None), ast.Store):
            yield child
        else:
            yield from _parts(child)
