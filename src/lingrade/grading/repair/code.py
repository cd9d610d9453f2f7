"""Code with one statement on a line, and changing pieces of its text."""

import ast
import re
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from functools import cached_property
from typing import NamedTuple

from lingrade.sandbox.sightings import expressions_in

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
