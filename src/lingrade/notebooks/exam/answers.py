"""Finding what a student gave as the answer to a number or choice question."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import product

from lingrade.notebooks.cells import Cell
from lingrade.notebooks.code.parse import parse_cell, syntax_tree
from lingrade.notebooks.code.statement import Statement
from lingrade.notebooks.written import answer_cells

_NOTHING = {"", "None", "...", '""', "''", "[]", "()", "?"}
_MOST_LINES = 12  # that one `variable = ...` may span


@dataclass(frozen=True)
class Given:
    text: str  # what follows the `=`, or else whatever the student wrote under the question
    source: str
    is_assigned: bool  # in a code cell, where it may rest on other variables
    is_built: bool = False  # over several statements, so that only running them tells its value


def find_answer(variable: str, slot: str, cells: Sequence[Cell], paper: Sequence[Cell]) -> Given | None:
    """The last value given counts, as in Python; but the blank that the paper came with takes nothing back."""
    mentions = [cell for cell in cells if variable in cell.source]
    steps = _steps(variable, mentions)
    if steps:
        source = "\n".join(step.source for step in steps)
        return Given(source, source, is_assigned=True, is_built=True)
    for sign, in_code in product(("=(?!=)", "=="), (True, False)):
        found = (given for cell in mentions for given in _assigned(variable, sign, cell))
        answers = [given for given in found if given.is_assigned == in_code and given.text not in _NOTHING]
        if answers:
            return answers[-1]
    blank = re.compile(rf"\b{variable}\b *=? *(None)?")
    under = answer_cells(slot, cells, [replace(cell, source="") if cell.grade_id == slot else cell for cell in paper])
    own = "\n".join(blank.sub("", cell.source).strip() for cell in under).strip()
    text = own.lstrip("# ")
    return None if text in _NOTHING else Given(text, own, is_assigned=False)


def without_blank(variable: str, cells: Sequence[Cell]) -> list[Cell]:
    """The cells without the `= None` that the paper came with, which must not undo an answer when they run."""
    return [replace(cell, source=re.sub(rf"(?m)^{variable} *= *None *(#.*)?$", "", cell.source)) for cell in cells]


def _steps(variable: str, cells: Sequence[Cell]) -> list[Statement]:
    """The statements that build the answer, unless the last of them simply gives it."""
    code = [cell for cell in without_blank(variable, cells) if cell.kind == "code"]
    parts = (part for cell in code for part in parse_cell(cell.number, cell.source))
    steps: list[Statement] = []
    is_simple = True
    for part in parts:
        changes = variable in part.binds or re.search(rf"(?m)^\s*{variable}(\.\w+\(|\[.*\] *[-+*/]?=[^=])", part.source)
        if changes:
            is_simple = not isinstance(part, Statement) or bool(re.match(rf"{variable} *=", part.source))
            if isinstance(part, Statement):
                steps.append(part)
    return [] if is_simple else steps


def _assigned(variable: str, sign: str, cell: Cell) -> Iterator[Given]:
    for start in list(re.finditer(rf"(?m)^[ \t]*{variable}[ \t]*{sign}[ \t]*", cell.source))[-20:]:
        lines = cell.source[start.end() : start.end() + 2000].split("\n")[:_MOST_LINES]
        source = next(filter(_is_expression, ("\n".join(lines[:n]) for n in range(1, len(lines) + 1))), lines[0])
        text = re.sub(r"#[^\n\"']*$|(?<=[\"'\s])#.*", "", source, flags=re.MULTILINE).strip()
        yield Given(text, start[0].lstrip() + source, cell.kind == "code")


def _is_expression(text: str) -> bool:
    """Blank lines count as one, or an empty answer would take the next line for its value."""
    return syntax_tree(text.strip() or "0", "eval") is not None
