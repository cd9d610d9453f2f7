"""Putting together a function that was split over several cells."""

import ast
import re
from collections.abc import Sequence
from dataclasses import replace

from lingrade.notebooks.cells import Cell
from lingrade.notebooks.code.parse import MAX_CELL_CHARACTERS, STARTS_STATEMENT, Broken, parse_cell, syntax_tree

_MOST_PIECES = 5
_RETURN = re.compile(r"^[ \t]*return\b", re.MULTILINE)
_FIRST_INDENT = re.compile(r"^([ \t]*)[^\s#]", re.MULTILINE)


def rejoined(code: Sequence[Cell]) -> list[Cell]:
    """A `return` outside any function gives the last piece away. What follows that piece stays in its cell."""
    cells = list(code)
    for last, cell in enumerate(code):
        parts = parse_cell(cell.number, cell.source)
        if not any(isinstance(part, Broken) and _RETURN.search(part.source) for part in parts):
            continue
        lines = cell.source.split("\n")
        returns = next((n for n, line in enumerate(lines) if _RETURN.match(line)), len(lines))
        end = next((n for n in range(returns + 1, len(lines)) if STARTS_STATEMENT.match(lines[n])), len(lines))
        for first in reversed(range(max(last - _MOST_PIECES + 1, 0), last)):
            whole = _joined([*(piece.source for piece in cells[first:last]), "\n".join(lines[:end])])
            if whole:
                cells[first] = replace(cells[first], source=whole)
                cells[first + 1 : last] = [replace(middle, source="") for middle in cells[first + 1 : last]]
                cells[last] = replace(cell, source="\n" * end + "\n".join(lines[end:]))
                break
    return cells


def _joined(pieces: list[str]) -> str | None:
    """The pieces as one text, if one function then runs from the first piece to the end of the last."""
    if sum(map(len, pieces)) > MAX_CELL_CHARACTERS:
        return None
    for as_saved in (True, False):
        text = pieces[0]
        for piece in pieces[1:]:
            text += "\n" + (piece if as_saved else _indented_again(text, piece))
        match syntax_tree(text):
            case ast.Module(body=[*_, ast.FunctionDef(lineno=line)]) if line <= pieces[0].count("\n") + 1:
                return text
    return None


def _indented_again(above: str, piece: str) -> str:
    """A split after a line's indentation leaves that behind, or drops it."""
    if not piece[:1].strip():
        return piece
    left_behind = above.rpartition("\n")[2]
    if left_behind.isspace():
        return left_behind + piece
    indents = _FIRST_INDENT.findall(above[max(above.rfind("\ndef "), 0) :])
    body = next(filter(None, indents), "    ")
    if above.rstrip().endswith(":"):
        return str(indents[-1] + body + piece)
    # After a nested block, the line may belong to either level. Only a `return` is sure to be the function's own.
    return body + piece if indents[-1:] in ([body], [""]) or _RETURN.match(piece) else piece
