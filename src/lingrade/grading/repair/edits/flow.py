"""Edits to what runs when: a statement is moved, dropped or added, or a branch is joined to another."""

import ast
from collections.abc import Iterator

from lingrade.grading.repair.code import Code, Splice
from lingrade.grading.repair.edits.edit import Edit, head
from lingrade.grading.repair.edits.matching import choices
from lingrade.grading.repair.scene import Scene, variable_in

_LOOPS = (ast.For, ast.While)
_LEAVES = (ast.Return, ast.Break, ast.Continue, ast.Raise)


def flow_edits(scene: Scene, expected: str) -> Iterator[Edit]:
    """`expected` is the right answer as code, where that is as plain as 0 or []."""
    for statement in scene.statements:
        yield from _moves(scene.code, statement)
        yield from _in_place(scene, statement)
    for function in (node for node in ast.walk(scene.code.tree) if isinstance(node, ast.FunctionDef)):
        if any(scene.function_of(statement) is function for statement in scene.statements):
            yield from _additions(scene, function, expected)


def _edit(code: Code, node: ast.stmt, cost: float, fault: str, summary: str, *splices: Splice) -> Edit:
    return Edit(cost, node.lineno, splices, fault, head(code, node), summary)


def _end(node: ast.stmt) -> int:
    """The line below it."""
    return (node.end_lineno or 0) + 1


def _is_elif(code: Code, node: ast.stmt) -> bool:
    return code.source(node).startswith("elif ")


def _removal(code: Code, node: ast.stmt) -> Splice:
    is_last = len(code.block_of(node)) == 1 and not _is_elif(code, node)
    if is_last and code.lines[node.lineno - 2].strip() == "else:":
        return code.replacing_lines(node.lineno - 1, _end(node))
    return code.replacing_lines(node.lineno, _end(node), "pass" * is_last, node.col_offset)


def _moves(code: Code, node: ast.stmt) -> Iterator[Edit]:
    def moved(line: int, indent: int, cost: float, fault: str, summary: str) -> Edit:
        text = code.source(node).removeprefix("el" * _is_elif(code, node))
        splices = _removal(code, node), code.replacing_lines(line, line, text, indent)
        return _edit(code, node, cost, fault, summary, *splices)

    block = code.block_of(node)
    position, parent = block.index(node), code.parents[node]
    loop = next((each for each in code.around(node) if isinstance(each, (*_LOOPS, ast.FunctionDef))), None)
    if isinstance(loop, _LOOPS):
        is_return = isinstance(node, ast.Return)
        if node is block[-1] and not isinstance(node, ast.Break | ast.Continue):
            fault = (
                "{it} ends the function inside the loop, before all items are seen"
                if is_return
                else ("{it} is inside the loop, but should come after it")
            )
            cost = 1.2 if is_return and (parent is loop or block is not getattr(parent, "body", None)) else 2.4
            yield moved(_end(loop), loop.col_offset, cost, fault, "a statement moves below its loop")
        if (parent is loop and not is_return) or isinstance(node, ast.If):
            fault = "{it} is inside the loop, but should come before it"
            yield moved(loop.lineno, loop.col_offset, 2.2, fault, "a statement moves above its loop")
    if isinstance(parent, ast.If) and node is block[-1] and not _is_elif(code, node):
        whole = next(each for each in (parent, *code.around(parent)) if not _is_elif(code, each))  # type: ignore[arg-type]
        fault = "{it} runs in only one case, but is needed in all"
        yield moved(_end(whole), whole.col_offset, 2.8, fault, "a statement moves out of its branch")  # type: ignore[arg-type,attr-defined]
    if position and not isinstance(node, _LEAVES):
        above = block[position - 1]
        yield moved(above.lineno, above.col_offset, 2.7, "{it} comes too late", "two statements change places")
        if isinstance(above, (*_LOOPS, ast.If)) and not above.orelse:
            fault = "{it} is outside the block above it, but belongs inside"
            yield moved(node.lineno, node.col_offset + 4, 2.5, fault, "a statement moves into the block above")
    below = block[position + 1] if node is not block[-1] else None
    if isinstance(below, _LOOPS) and isinstance(node, ast.Assign):
        fault = "{it} runs once, but is needed in each round of the loop"
        yield moved(below.lineno + 1, below.col_offset + 4, 2.6, fault, "a statement moves into its loop")


def _in_place(scene: Scene, node: ast.stmt) -> Iterator[Edit]:
    code = scene.code
    line = code.lines[node.lineno - 1].strip()

    def with_first_line(new: str, cost: float, fault: str, summary: str) -> Edit:
        splice = code.replacing_lines(node.lineno, node.lineno + 1, new, node.col_offset)
        return _edit(code, node, cost, fault, summary, splice)

    def followed_by(new: str, cost: float, fault: str, summary: str, indent: int = 0) -> Edit:
        return _edit(
            code,
            node,
            cost,
            fault,
            summary,
            code.replacing_lines(_end(node), _end(node), new, node.col_offset + indent),
        )

    block = code.block_of(node)
    is_in_loop = any(isinstance(each, _LOOPS) for each in code.around(node))
    if not isinstance(node, ast.Pass):
        yield _edit(
            code, node, 1.65, "{it} does harm, and is not needed", "a statement is dropped", _removal(code, node)
        )
    if isinstance(node, ast.If):
        if _is_elif(code, node):
            yield with_first_line(line[2:], 2.8, "{it} is skipped after an earlier branch", "`elif` becomes `if`")
        elif isinstance(block[block.index(node) - 1], ast.If) and node is not block[0]:
            yield with_first_line(f"el{line}", 2.4, "{it} runs even after the branch above it", "`if` becomes `elif`")
        if not node.orelse:
            yield with_first_line(f"while{line[2:]}", 3.4, "{it} runs only once", "`if` becomes `while`")
        else:  # only its own branch goes
            rest = node.orelse[0]
            new = code.source(rest).removeprefix("el" * (not _is_elif(code, node)))
            if _is_elif(code, rest):
                yield _edit(
                    code,
                    node,
                    2.6,
                    "the branch {it} does harm, and is not needed",
                    "a branch is dropped",
                    code.replacing(node, new),
                )
    if is_in_loop and node is block[-1] and isinstance(code.parents[node], ast.If) and not isinstance(node, _LEAVES):
        yield followed_by("break", 2.2, "the loop goes on after {it}, where it should stop", "a `break` is added")
    if is_in_loop and isinstance(node, ast.Return):
        yield with_first_line("break", 3, "{it} ends the whole function, not only the loop", "`return` becomes `break`")
    loop = next((each for each in code.around(node) if isinstance(each, _LOOPS)), None)
    if loop and isinstance(node, ast.Return) and node.value and scene.kind(node.value) == "bool":
        for early, test in ((True, "{}"), (False, "not {}")):
            new = f"if {test.format(code.operand(node.value))}:\n    return {early}"
            last = code.replacing_lines(_end(loop), _end(loop), f"return {not early}", loop.col_offset)
            fault = "{it} gives an answer at once, before all items are seen"
            yield _edit(code, node, 2.4, fault, f"a loop is left only for {early}", code.replacing(node, new), last)
    if isinstance(node, ast.While):
        for name in dict.fromkeys(variable_in(each) for each in ast.walk(node.test) if scene.kind(each) == "int"):
            for step in ("+= 1", "-= 1") if name else ():
                fault = "nothing in the loop {it} brings it nearer to its end"
                yield followed_by(f"{name} {step}", 2.2, fault, f"a counter gets `{step}`", 4)
    if isinstance(node, ast.Assign) and len(node.targets) > 1:
        new = "\n".join(f"{code.source(target)} = {code.source(node.value)}" for target in node.targets)
        yield with_first_line(new, 1.5, "{it} gives one object several names", "each name gets a value of its own")


def _additions(scene: Scene, function: ast.FunctionDef, expected: str) -> Iterator[Edit]:
    code, first, last = scene.code, function.body[0], function.body[-1]
    stop = next((each for each in scene.statements if each.lineno == scene.stop), None)

    def at_top(new: str, cost: float, fault: str, summary: str, quoted: str) -> Edit:
        splice = code.replacing_lines(first.lineno, first.lineno, new, first.col_offset)
        return Edit(cost, (stop or first).lineno, (splice,), fault, quoted, summary)

    if not isinstance(last, ast.Return):
        fault = "no `return` comes after {it}, so the function gives None where it gets that far"
        names = dict.fromkeys(
            [
                *(variable_in(each) for each in ast.walk(function) if isinstance(getattr(each, "ctx", 0), ast.Store)),
                *scene.variables(last),
            ]
        )
        for value in filter(None, (*choices("LITERAL", scene, last), *names)):
            splice = code.replacing_lines(_end(last), _end(last), f"return {value}", last.col_offset)
            yield _edit(
                code,
                last,
                1.3 if value[:4] == "len(" or value in names else 1.4,
                fault,
                "a `return` is added at the end",
                splice,
            )
    if function is scene.main and expected:
        for name, seen in scene.variables(first).items():
            test = f"len({name}) == 0" if seen.shape[:1] == (0,) else f"{name} == 0" if seen.marks == (0,) else ""
            what = "empty" if seen.shape else "0"
            effect = "this fails" if stop else "the result is wrong"
            fault = f"{effect} where {{it}} is {what}, so that case has to be settled first"
            if test and name in scene.parameters:
                yield at_top(
                    f"if {test}:\n    return {expected}", 1.5, fault, f"a case for an argument that is {what}", name
                )
    for node in ast.walk(stop) if stop and scene.function_of(stop) is function else ():
        name = variable_in(node)
        is_unset = isinstance(node, ast.Name) and node.lineno == scene.stop and not scene.kind(node)
        is_set = any(
            variable_in(each) == name and isinstance(getattr(each, "ctx", 0), ast.Store) for each in ast.walk(function)
        )
        if is_unset and is_set and name not in scene.parameters:
            for value in ("0", "[]", "()", "-1", "False", *scene.sizes(first)):
                yield at_top(
                    f"{name} = {value}",
                    1.4,
                    "{it} is used before it has a value",
                    "a variable gets a first value",
                    name,
                )
