"""Whether an answer keeps to its exercise's rules on how it is written. The code is read, out of its own reach."""

import ast
import builtins
from collections.abc import Collection, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from lingrade.common.text import place
from lingrade.config import Question
from lingrade.notebooks.code.parse import syntax_tree
from lingrade.notebooks.code.statement import Statement

# Each loops in Python for its caller, or could hide a loop.
_LOOPING_BUILTINS = {"map", "filter", "exec", "eval"}
_LOOPING = {"apply", "applymap", "apply_along_axis", "vectorize", "frompyfunc", "reduce", "starmap"}
_FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)
_NAMINGS = (ast.Import, ast.ImportFrom, ast.Assign)


class Breach(NamedTuple):
    message: str
    cell: int = 0
    line: int = 0


def stated(question: Question) -> list[str]:
    """Each rule, as the handout gives it."""
    loops = "use no loop: no for, while, comprehension, recursion, map, apply or np.vectorize"
    return [loops] * question.no_loops + [f"call `{function}`" for function in question.must_call]


def breach_of(
    question: Question,
    answer: Sequence[Statement],
    everything: Sequence[Statement],
    exercises: Collection[str],
    borrowed: Sequence[Statement] = (),
) -> Breach | None:
    """`answer` is what the student wrote for it, and `borrowed` what it uses from their work on other exercises.

    `everything` is the notebook, which says what names stand for.
    """
    trees = {statement: tree for statement in (*answer, *borrowed) if (tree := syntax_tree(statement.source))}
    meanings = _meanings([*everything, *answer])
    own = {name for each in answer if each.kind != "import" for name in each.binds}
    names = (node for tree in trees.values() for node in ast.walk(tree) if isinstance(node, ast.Name))
    own |= {name.id for name in names if isinstance(name.ctx, ast.Store)}
    functions = {name for each in everything if each.kind == "definition" for name in each.binds}
    functions |= {node.name for tree in trees.values() for node in ast.walk(tree) if isinstance(node, _FUNCTIONS)}
    functions |= vars(builtins).keys() - own
    for statement in (each for each in answer if question.no_loops and each in trees):
        for what, line in _loops(trees[statement], meanings, own, functions):
            line += statement.line - 1
            where = f" in {place(statement.cell, line)}" if statement.cell else ""
            return Breach(f"Your answer uses {what}{where}. This exercise is to have no loop.", statement.cell, line)
    used = [_dotted(node, meanings) for tree in trees.values() for node in _live(tree)]
    used = [dotted for dotted in used if dotted and not (len(dotted) == 1 and dotted[0] in own - {*exercises})]
    used += [[package, *dotted] for dotted in used if len(dotted) == 1 for package in meanings.get("*", ())]
    for function in question.must_call:
        first, *rest = function.split(".")
        wanted = [*meanings.get(first, [first]), *rest]
        # A package may offer one function under several names. A method may be any object's.
        if not any(dotted[-1] == wanted[-1] and (not rest or dotted[0] == wanted[0]) for dotted in used):
            return Breach(f"Your answer does not use `{function}`, which this exercise is to call.")
    return None


def packages_called(answer: Sequence[Statement], imports: Sequence[Statement]) -> set[str]:
    """As far as reading shows it. `imports` are those in force, besides any within the `answer`."""
    meanings = _meanings([*imports, *answer])
    nodes = [node for statement in answer if (tree := syntax_tree(statement.source)) for node in _live(tree)]
    called = (_dotted(node.func, {}) for node in nodes if isinstance(node, ast.Call))
    own = {node.arg for node in nodes if isinstance(node, ast.arg)}
    own |= {node.name for node in nodes if isinstance(node, _FUNCTIONS)}
    return {meanings[first][0] for first, *_ in filter(None, called) if first in meanings.keys() - own}


def _loops(
    tree: ast.AST, meanings: dict[str, list[str]], own: set[str], functions: Collection[str]
) -> Iterator[tuple[str, int]]:
    methods = {member for each in ast.walk(tree) if isinstance(each, ast.ClassDef) for member in each.body}
    for node in _live(tree):
        match node:
            case ast.For() | ast.AsyncFor() | ast.While():
                yield f"`{'while' if isinstance(node, ast.While) else 'for'}`", node.lineno
            case ast.ListComp() | ast.SetComp() | ast.DictComp() | ast.GeneratorExp():
                yield "a comprehension", node.lineno
            case ast.FunctionDef(name=name):
                itself = ["self", name] if node in methods else [name]
                calls = (each for each in _live(node) if isinstance(each, ast.Call))
                again = (call for call in calls if _dotted(call.func, {}) == itself)
                yield from (("recursion", call.lineno) for call in again)
            case ast.Call(func=ast.Attribute(attr="map"), args=[given, *_]) if _is_function(given, functions):
                yield "`map`", node.lineno  # a table's, with a function and not with a dict
            case ast.Call(func=function) if dotted := _dotted(function, meanings):
                name = dotted[-1]
                is_compiled = name == "reduce" and dotted[0] != "functools"  # as in np.add.reduce
                is_builtin = len(dotted) == 1 and name in _LOOPING_BUILTINS
                if (is_builtin or name in _LOOPING) and not is_compiled and not (len(dotted) == 1 and name in own):
                    yield f"`{name}`", node.lineno


def _is_function(node: ast.expr, functions: Collection[str]) -> bool:
    return isinstance(node, ast.Lambda) or any(name in functions for name in _dotted(node, {})[:1])


def _live(node: ast.AST, unread: Collection[str] = ()) -> Iterator[ast.AST]:
    """It and all within it, but for code that plainly never runs, or whose result nothing reads."""
    yield node
    if isinstance(node, _FUNCTIONS):
        names = [each for each in ast.walk(node) if isinstance(each, ast.Name)]
        shared = {name for each in ast.walk(node) if isinstance(each, ast.Global | ast.Nonlocal) for name in each.names}
        unread = {name.id for name in names} - {name.id for name in names if isinstance(name.ctx, ast.Load)} - shared
    match node:
        case ast.If(test=ast.Constant(value=is_true)):
            inner: list[list[ast.AST]] = [[*(node.body if is_true else node.orelse)]]
        case ast.Assign(targets=[ast.Name(id=name)], value=value) if name in unread and not _has_loop(value):
            inner = []
        case _:
            inner = [value if isinstance(value, list) else [value] for _, value in ast.iter_fields(node)]
    for block in inner:
        for child in (each for each in block if isinstance(each, ast.AST)):
            yield from _live(child, unread)
            if isinstance(child, ast.Return | ast.Raise):
                break


def _has_loop(expression: ast.expr) -> bool:
    """Such a line may be there for what it does on the way."""
    return any(_loops(expression, {}, set(), ()))


def _dotted(node: ast.AST, meanings: dict[str, list[str]]) -> list[str]:
    """What a name or an attribute stands for, as ["numpy", "linalg", "solve"]. Empty for anything else."""
    match node:
        case ast.Name(id=name, ctx=ast.Load()):
            return meanings.get(name, [name])
        case ast.Attribute(value=owner, attr=name, ctx=ast.Load()):
            return [*(_dotted(owner, meanings) or [""]), name]
    return []


def _meanings(statements: Sequence[Statement]) -> dict[str, list[str]]:
    """Of names that are imported, or set to part of a package. Under "*" are the packages that are imported whole."""
    meanings: dict[str, list[str]] = {}
    packages: set[str] = set()
    sources = (each.source for each in statements if each.imports or "." in each.source)
    for node in (node for source in sources for node in _namings(source)):
        if isinstance(node, ast.Import):
            packages |= {alias.name.partition(".")[0] for alias in node.names}
            meanings |= {(top := alias.name.partition(".")[0]): [top] for alias in node.names if not alias.asname}
            meanings |= {alias.asname: alias.name.split(".") for alias in node.names if alias.asname}
        elif isinstance(node, ast.ImportFrom) and node.names[0].name == "*":
            meanings.setdefault("*", []).append((node.module or "").partition(".")[0])
        elif isinstance(node, ast.Assign) and packages.intersection(_dotted(node.value, meanings)[:1]):
            meanings |= {each.id: _dotted(node.value, meanings) for each in node.targets if isinstance(each, ast.Name)}
        elif isinstance(node, ast.ImportFrom):
            package = (node.module or "").split(".")
            meanings |= {alias.asname or alias.name: [*package, alias.name] for alias in node.names}
    return meanings


@lru_cache(maxsize=500)  # the whole notebook is asked about for each exercise with a rule
def _namings(source: str) -> list[ast.AST]:
    """Its imports and assignments."""
    tree = syntax_tree(source)
    return [node for node in ast.walk(tree) if isinstance(node, _NAMINGS)] if tree else []
