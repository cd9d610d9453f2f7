"""An answer in a plain form, which is the same for answers that are alike; and the way back to what was written."""

import ast
import builtins
import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from lingrade.grading.repair.code import Code
from lingrade.notebooks.code.statement import Statement
from lingrade.suite.changes import bare

_NEUTRAL = re.compile(r"\b_v(\d+)_\b")


class Place(NamedTuple):
    cell: int
    line: int
    text: list[str]  # the student's lines from there on, as far as the statement's own go


@dataclass(frozen=True)
class Written:
    code: Code
    names: list[str]  # of the student's local variables, which the plain form numbers
    places: list[Place]  # of each of its lines

    @staticmethod
    def of(statements: Sequence[Statement], variable: str = "", given: Collection[str] = ()) -> "Written":
        """The statements are definitions, or else they work out a `variable` from those that are `given`."""
        names: dict[str, str] = {}
        taken = {name for statement in statements for name in statement.reads | statement.binds}
        own = [(each, node) for each in statements for node in bare(each.source).body]
        for _, node in own:
            _number_variables(node, names, taken)
        nodes = [node for _, node in own]
        code = Code(as_function(nodes, variable, given) if variable else ast.unparse(ast.Module(nodes, [])))
        found = {}
        for (statement, node), plain in zip(
            own, getattr(code.tree.body[0], "body", []) if variable else code.tree.body, strict=False
        ):
            lines = statement.source.split("\n")
            for theirs, ours in zip(_statements(node), _statements(plain), strict=True):
                end = theirs.body[0].lineno - 1 if hasattr(theirs, "body") else theirs.end_lineno or 0
                text = lines[theirs.lineno - 1 : max(end, theirs.lineno)]
                found[ours.lineno] = Place(statement.cell, statement.line + theirs.lineno - 1, text)
        places = [found[min(found)]]
        for line in range(1, len(code.lines) + 1):
            places.append(found.get(line, places[-1]))
        return Written(code, list(names), places[1:])

    def in_their_words(self, text: str) -> str:
        return _NEUTRAL.sub(lambda name: (self.names[int(name[1]) :] or [name[0]])[0], text)

    def places_of(self, lines: Sequence[int], quoted: str) -> list[tuple[int, int]]:
        """Each as a cell and a line. Of a statement over several, the one that has the `quoted` code."""
        wanted, found = _essence(self.in_their_words(quoted)), []
        for cell, first, text in (self.places[line - 1] for line in lines):
            having = [number for number, each in enumerate(text, first) if wanted and wanted in _essence(each)]
            found.append((cell, having[0] if len(having) == 1 else first))
        return found


def as_function(statements: Sequence[ast.stmt], variable: str, given: Collection[str]) -> str:
    """A variable's statements as a function and its call, so that each run has fresh copies of what they read."""
    read = {node.id for statement in statements for node in ast.walk(statement) if isinstance(node, ast.Name)}
    copies = "".join(f"{name}=__import__('copy').deepcopy({name}), " for name in sorted(read.intersection(given)))
    tree = ast.parse(
        f"def {variable}({'*, ' * bool(copies)}{copies}):\n    return {variable}\n{variable} = {variable}()"
    )
    vars(tree.body[0])["body"][:0] = statements
    return ast.unparse(tree)


def _essence(text: str) -> str:
    return re.sub(r"""[\s()'"]""", "", text)


def _statements(tree: ast.AST) -> list[ast.stmt]:
    return [node for node in ast.walk(tree) if isinstance(node, ast.stmt)]


def _number_variables(tree: ast.AST, names: dict[str, str], taken: set[str]) -> None:
    """Those that code can also reach by another way than their name in it keep that."""
    variables = [node for node in ast.walk(tree) if isinstance(node, ast.Name)]
    kept = {*taken, *vars(builtins)}
    for node in ast.walk(tree):
        kept.update(getattr(node, field, None) or "" for field in ("arg", "name", "asname", "rest"))
        if isinstance(node, ast.Global | ast.Nonlocal):
            kept.update(node.names)
        if isinstance(node, ast.ClassDef):
            members = (each for each in node.body if not isinstance(each, ast.FunctionDef))
            kept.update(name.id for each in members for name in ast.walk(each) if isinstance(name, ast.Name))
    stored = {node.id for node in variables if isinstance(node.ctx, ast.Store)} - kept
    for node in (node for node in variables if node.id in stored):
        node.id = names.setdefault(node.id, f"_v{len(names)}_")
