"""Answer cells: which one is an exercise's, and the lines at its top that say what is graded, by what rules."""

import re
from collections.abc import Sequence
from typing import Literal

from lingrade.config import Question
from lingrade.notebooks.cells import Cell
from lingrade.notebooks.code.parse import announced, names_defined, parse_cell
from lingrade.notebooks.code.rules import stated
from lingrade.notebooks.code.statement import Statement

Kind = Literal["function", "class", "variable"]


def answer_cell(name: str, cells: Sequence[Cell]) -> Cell | None:
    """In a handout, or in the solutions."""
    code = [cell for cell in cells if cell.kind == "code" and name in names_defined(cell.source)]
    at_the_top = re.compile(rf"(?m)^(def|class) +{name}\b")  # and not a method of that name
    return max(
        code, key=lambda cell: (name in announced(cell.source), bool(at_the_top.search(cell.source))), default=None
    )


def kind_in(source: str, name: str, must_set: bool = False) -> Kind | None:
    """What a master's cell makes of the name. Unless it `must_set` it, a change in place will do."""
    definition = re.search(rf"(?m)^(def|class) +{name}\b", source)
    if definition:
        return "class" if definition[1] == "class" else "function"
    statements = [each for each in parse_cell(0, source) if isinstance(each, Statement)]
    setters = [each for each in statements if name in each.binds]
    if any(each.kind != "other" or f"def {name}(" in each.source for each in setters):
        return "function"
    is_changed = not must_set and any(name in each.assigns_into | each.may_change for each in statements)
    return "variable" if setters or is_changed else None


def heading(name: str, kind: Kind, question: Question) -> list[str]:
    """A function's `def` line names it, but nothing of a variable may be left in the handout."""
    named = [] if kind == "function" else [f"# Graded: the {kind} `{name}`"]
    return named + [f"# Rule: to earn any points, `{name}` must {rule}." for rule in stated(question)]


def with_heading(source: str, lines: Sequence[str]) -> str:
    lines = [line for line in lines if line not in source]  # it may have been copied from a handout
    if not lines:
        return source
    if "BEGIN SOLUTION" not in source:  # nbgrader would clear the whole cell
        source = f"### BEGIN SOLUTION\n{source}\n### END SOLUTION"
    magic = re.match(r"\s*%%.*\n|", source)
    assert magic
    return magic[0] + "\n".join([*lines, source[magic.end() :]])
