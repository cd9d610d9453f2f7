"""An answer's code in a plain form, with one statement on a line. Answers that are alike have the same."""

import ast
import builtins
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import cached_property
from typing import NamedTuple

from lingrade.notebooks.code.statement import Statement
from lingrade.sandbox.sightings import expressions_in
from lingrade.suite.changes import bare

_NEUTRAL = re.compile(r"\b_v(\d+)_\b")
_NEEDS_NO_BRACKETS = (ast.Name, ast.Constant, ast.Call, ast.Attribute, ast.Subscript, ast.List, ast.ListComp, ast.Dict)
_BLOCKS = ("body", "orelse", "finalbody")
Located = ast.expr | ast.stmt | ast.keyword


class Splice(NamedTuple):
    start: int  # in bytes
    end: int
    new: str


class Code:
    def __init__(self, text: str, origins: Sequence[int] = ()) -> None:
        """`origins` has, for each line, the line of the first version that it comes from."""
        self.text, self.lines = text, text.split("\n")
        self.origins = list(origins or range(1, len(self.lines) + 1))
        self._bytes = text.encode()
        self._starts = [0, *(line.end() for line in re.finditer(b"\n", self._bytes + b"\n"))]

    @cached_property
    def tree(self) -> ast.Module:
        return ast.parse(self.text)

    @cached_property
    def expressions(self) -> list[ast.expr]:
        return list(expressions_in(self.tree))

    @cached_property
    def parents(self) -> dict[ast.AST, ast.AST]:
        return {child: node for node in ast.walk(self.tree) for child in ast.iter_child_nodes(node)}

    def around(self, node: ast.AST) -> Iterator[ast.AST]:
        """All that it lies in, from the inside out."""
        while node in self.parents:
            yield (node := self.parents[node])

    def block_of(self, statement: ast.stmt) -> list[ast.stmt]:
        blocks: list[list[ast.stmt]] = [getattr(self.parents[statement], field, []) for field in _BLOCKS]
        return next(block for block in blocks if statement in block)

    def replacing(self, node: Located, new: str) -> Splice:
        """Further lines of `new` are indented as the first is."""
        start = self._starts[node.lineno - 1] + node.col_offset
        end = self._starts[(node.end_lineno or 1) - 1] + (node.end_col_offset or 0)
        return Splice(start, end, new.replace("\n", "\n" + " " * node.col_offset))

    def replacing_lines(self, first: int, after: int, new: str = "", indent: int = 0) -> Splice:
        """From the line `first`, up to the line `after`."""
        lines = "".join(f"{' ' * indent}{line}\n" for line in new.split("\n") if new)
        return Splice(self._starts[first - 1], self._starts[after - 1], lines)

    def source(self, node: Located) -> str:
        """At the left margin."""
        start, end, _ = self.replacing(node, "")
        return self._bytes[start:end].decode().replace("\n" + " " * node.col_offset, "\n")

    def operand(self, node: ast.expr) -> str:
        """Its source, fit to stand in any expression."""
        return self.source(node) if isinstance(node, _NEEDS_NO_BRACKETS) else f"({self.source(node)})"

    def with_(self, splices: Sequence[Splice], within: Located | None = None) -> str:
        done, end, _ = self.replacing(within, "") if within else (0, len(self._bytes), "")
        parts = []
        for splice in sorted(splices):
            parts += [(self._bytes + b"\n")[done : splice.start], splice.new.encode()]
            done = splice.end
        return b"".join([*parts, self._bytes[done:end]]).decode()

    def becoming(self, text: str) -> "Code":
        new = ast.unparse(ast.parse(text))
        old_lines, new_lines = ([line.strip() for line in each.split("\n")] for each in (self.text, new))
        origins = []
        for _, start, end, first, last in SequenceMatcher(None, old_lines, new_lines, autojunk=False).get_opcodes():
            origins += [self.origins[min(start + n, max(end - 1, 0))] for n in range(last - first)]
        return Code(new, origins)


class Place(NamedTuple):
    cell: int
    line: int
    text: list[str]  # the student's lines from there on, as far as the statement's own go


@dataclass(frozen=True)
class Written:
    """The plain form of the student's definitions, and the way back to what they wrote."""

    code: Code
    names: list[str]  # of their local variables, which the plain form numbers
    places: list[Place]  # of each of its lines

    @staticmethod
    def of(definitions: Sequence[Statement]) -> "Written":
        names: dict[str, str] = {}
        read = {name for definition in definitions for name in definition.reads | definition.binds}
        trees = [bare(definition.source) for definition in definitions]
        for tree in trees:
            _number_variables(tree, names, read)
        code = Code(ast.unparse(ast.Module([node for tree in trees for node in tree.body], [])))
        found = {}
        for definition, tree, plain in zip(definitions, trees, code.tree.body, strict=True):
            lines = definition.source.split("\n")
            for theirs, ours in zip(_statements(tree), _statements(plain), strict=True):
                end = theirs.body[0].lineno - 1 if hasattr(theirs, "body") else theirs.end_lineno or 0
                own = lines[theirs.lineno - 1 : max(end, theirs.lineno)]
                found[ours.lineno] = Place(definition.cell, definition.line + theirs.lineno - 1, own)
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


def _essence(text: str) -> str:
    return re.sub(r"""[\s()'"]""", "", text)


def _statements(tree: ast.AST) -> list[ast.stmt]:
    return [node for node in ast.walk(tree) if isinstance(node, ast.stmt)]


def _number_variables(tree: ast.Module, names: dict[str, str], taken: set[str]) -> None:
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
