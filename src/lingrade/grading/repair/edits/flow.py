"""Edits to what runs when: a statement is moved, dropped or added, or a branch is joined to another."""

import ast
from collections.abc import Iterator

from lingrade.grading.repair.code import Splice
from lingrade.grading.repair.edits.edit import Edit, head
from lingrade.grading.repair.edits.matching import choices
from lingrade.grading.repair.scene import Scene, set_in, variable_in

_LOOPS = (ast.For, ast.While)
_LEAVES = (ast.Return, ast.Break, ast.Continue, ast.Raise)


def flow_edits(scene: Scene, expected: str) -> Iterator[Edit]:
    """`expected` is the right result as code, where that is as plain as 0 or []."""
    for statement in (_Statement(scene, node) for node in scene.statements):
        yield from (*statement.moves(), *statement.removals(), *statement.of_branch(), *statement.of_loop())
    for function in dict.fromkeys(map(scene.function_of, scene.statements)):
        if isinstance(function, ast.FunctionDef):
            yield from (*_Statement(scene, function.body[-1]).returns(), *_first_steps(scene, function, expected))


class _Statement:
    def __init__(self, scene: Scene, node: ast.stmt) -> None:
        self._scene, self._code, self._node = scene, scene.code, node
        self._block, self._parent = scene.code.block_of(node), scene.code.parents[node]
        self._position = self._block.index(node)
        self._line = scene.code.lines[node.lineno - 1].strip()
        self._is_elif = self._line.startswith("elif ")
        nearest = next((each for each in scene.code.around(node) if isinstance(each, (*_LOOPS, ast.FunctionDef))), None)
        self._loop = nearest if isinstance(nearest, _LOOPS) else None

    def moves(self) -> Iterator[Edit]:
        node, block, parent, loop = self._node, self._block, self._parent, self._loop
        is_last, is_return = node is block[-1], isinstance(node, ast.Return)
        if loop and is_last and not isinstance(node, ast.Break | ast.Continue):
            early = "ends the function inside the loop, before all items are seen"
            fault = early if is_return else "is inside the loop, but should come after it"
            is_usual = is_return and (parent is loop or block is not getattr(parent, "body", None))
            yield self._moved(_end(loop), loop.col_offset, 1.2 if is_usual else 2.4, fault, "below its loop")
        if loop and ((parent is loop and not is_return) or isinstance(node, ast.If)):
            fault = "is inside the loop, but should come before it"
            yield self._moved(loop.lineno, loop.col_offset, 2.2, fault, "above its loop")
        if isinstance(parent, ast.If) and is_last and not self._is_elif:
            fault = "runs in only one case, but is needed in all"
            yield self._moved(_end(parent), parent.col_offset, 2.8, fault, "out of its branch")
        if self._position and not isinstance(node, _LEAVES):
            above = block[self._position - 1]
            yield self._moved(above.lineno, above.col_offset, 2.7, "comes too late", "up")
            if isinstance(above, (*_LOOPS, ast.If)) and not above.orelse:
                fault = "is outside the block above it, but belongs inside"
                yield self._moved(node.lineno, node.col_offset + 4, 2.5, fault, "into the block above")
        below = None if is_last else block[self._position + 1]
        if isinstance(below, _LOOPS) and isinstance(node, ast.Assign):
            fault = "runs once, but is needed in each round of the loop"
            yield self._moved(below.lineno + 1, below.col_offset + 4, 2.6, fault, "into its loop")

    def removals(self) -> Iterator[Edit]:
        code, node = self._code, self._node
        if not isinstance(node, ast.Pass):
            yield self._edit(1.65, "{it} does harm, and is not needed", "a statement is dropped", self._removal())
        if isinstance(node, ast.If) and node.orelse and code.source(node.orelse[0]).startswith("elif "):
            rest = code.replacing(node, code.source(node.orelse[0]).removeprefix("el" * (not self._is_elif)))
            yield self._edit(2.6, "the branch {it} does harm, and is not needed", "a branch is dropped", rest)
        if isinstance(node, ast.Assign) and len(node.targets) > 1:
            new = self._as("\n".join(f"{code.source(target)} = {code.source(node.value)}" for target in node.targets))
            yield self._edit(1.5, "{it} gives one object several names", "each name gets a value of its own", new)

    def of_branch(self) -> Iterator[Edit]:
        if not isinstance(self._node, ast.If):
            return
        if self._is_elif:
            fault = "{it} is skipped after an earlier branch"
            yield self._edit(2.8, fault, "`elif` becomes `if`", self._as(self._line[2:]))
        elif self._position and isinstance(self._block[self._position - 1], ast.If):
            fault = "{it} runs even after the branch above it"
            yield self._edit(2.4, fault, "`if` becomes `elif`", self._as(f"el{self._line}"))
        if not (self._node.orelse or self._is_elif):
            fault = "{it} is tested once, where it should go on for as long as it holds"
            yield self._edit(3.4, fault, "`if` becomes `while`", self._as(f"while{self._line[2:]}"))

    def of_loop(self) -> Iterator[Edit]:
        scene, node, loop = self._scene, self._node, self._loop
        ends_a_branch = node is self._block[-1] and isinstance(self._parent, ast.If)
        if loop and ends_a_branch and not isinstance(node, _LEAVES):
            fault = "the loop goes on after {it}, where it should stop"
            yield self._edit(2.2, fault, "a `break` is added", self._below(node, "break"))
        if loop and isinstance(node, ast.Return):
            fault = "{it} ends the whole function, not only the loop"
            yield self._edit(3, fault, "`return` becomes `break`", self._as("break"))
        if loop and isinstance(node, ast.Return) and node.value and scene.kind(node.value) == "bool":
            for early in (True, False):
                new = self._as(f"if {'not ' * (not early)}{self._code.operand(node.value)}:\n    return {early}")
                fault, summary = "{it} gives an answer at once, before all items are seen", f"only {early} ends a loop"
                yield self._edit(2.4, fault, summary, new, self._below(loop, f"return {not early}"))
        if isinstance(node, ast.While):
            counters = dict.fromkeys(variable_in(each) for each in ast.walk(node.test) if scene.kind(each) == "int")
            for name, step in ((name, step) for name in counters if name for step in ("+= 1", "-= 1")):
                fault = "the loop {it} lacks a step for its counter"
                yield self._edit(2.2, fault, f"a counter gets `{step}`", self._below(node, f"    {name} {step}"))

    def returns(self) -> Iterator[Edit]:
        """For a function's last statement."""
        scene, node = self._scene, self._node
        names = [*filter(None, map(set_in, ast.walk(self._parent))), *scene.variables(node)]
        fault = "no `return` comes after {it}, so the function gives None where it gets that far"
        for value in () if isinstance(node, ast.Return) else dict.fromkeys([*choices("LITERAL", scene, node), *names]):
            cost = 1.3 if value.startswith("len(") or value in names else 1.4
            yield self._edit(cost, fault, "a `return` is added at the end", self._below(node, f"return {value}"))

    def _edit(self, cost: float, fault: str, summary: str, *splices: Splice) -> Edit:
        return Edit(cost, self._node.lineno, splices, fault, head(self._code, self._node), summary)

    def _moved(self, line: int, indent: int, cost: float, fault: str, where: str) -> Edit:
        there = self._code.replacing_lines(line, line, self._code.source(self._node)[2 * self._is_elif :], indent)
        return self._edit(cost, f"{{it}} {fault}", f"a statement moves {where}", self._removal(), there)

    def _removal(self) -> Splice:
        code, node = self._code, self._node
        is_alone = len(self._block) == 1 and not self._is_elif
        if is_alone and code.lines[node.lineno - 2].strip() == "else:":
            return code.replacing_lines(node.lineno - 1, _end(node))
        return code.replacing_lines(node.lineno, _end(node), "pass" * is_alone, node.col_offset)

    def _as(self, first_line: str) -> Splice:
        return self._code.replacing_lines(self._node.lineno, self._node.lineno + 1, first_line, self._node.col_offset)

    def _below(self, node: ast.stmt, new: str) -> Splice:
        return self._code.replacing_lines(_end(node), _end(node), new, node.col_offset)


def _first_steps(scene: Scene, function: ast.FunctionDef, expected: str) -> Iterator[Edit]:
    """A case for an argument that is empty or 0, or a first value for a variable."""
    first, stop = function.body[0], next((each for each in scene.statements if each.lineno == scene.stop), None)

    def at_top(new: str, cost: float, fault: str, summary: str, name: str) -> Edit:
        splice = scene.code.replacing_lines(first.lineno, first.lineno, new, first.col_offset)
        return Edit(cost, (stop or first).lineno, (splice,), fault, name, summary)

    for name in scene.parameters if function is scene.main and expected else ():
        seen = scene.variables(first)[name]
        if seen.shape[:1] == (0,) or (not seen.shape and seen.marks == (0,)):
            test, what = (f"len({name})", "empty") if seen.shape else (name, "0")
            effect = "this fails" if stop else "the result is wrong"
            fault = f"{effect} where {{it}} is {what}, so that case has to be settled first"
            yield at_top(f"if {test} == 0:\n    return {expected}", 1.5, fault, f"a case for {what} is added", name)
    own = set(map(set_in, ast.walk(function))) - {*scene.parameters}
    is_unset = scene.error and scene.error.type == "UnboundLocalError"
    for node in ast.walk(stop) if is_unset and stop and scene.function_of(stop) is function else ():
        if isinstance(node, ast.Name) and node.lineno == scene.stop and not scene.kind(node) and node.id in own:
            for value in ("0", "[]", "()", "-1", "False", *scene.sizes(first)):
                fault = "{it} is used before it has a value"
                yield at_top(f"{node.id} = {value}", 1.4, fault, "a variable gets a first value", node.id)


def _end(node: ast.stmt) -> int:
    """The line below it."""
    return (node.end_lineno or 0) + 1
