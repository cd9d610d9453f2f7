"""A notebook's JSON as cells."""

import json
import re
from dataclasses import dataclass
from typing import Any

from lingrade.course import Adopted, Assignment
from lingrade.errors import UserError
from lingrade.notebooks.dressing import undressed

MAX_NOTEBOOK_MB = 100
MAX_CELLS = 5000
PLACEHOLDER = "YOUR ANSWER HERE"  # what a handout has for a written answer

_OTHER_FORMATS = {
    "a PDF": rb"%PDF",
    "a web page": rb"(\xef\xbb\xbf)?\s*<(?!<)",
    "a Word or RTF document": rb"\xd0\xcf\x11\xe0|\{\\rtf|PK\x03\x04[\s\S]{26}(\[Content_Types\]|word/)",
    "an archive other than a zip": rb"Rar!|7z\xbc\xaf|\x1f\x8b|[\s\S]{257}ustar *\0",
}


class Unreadable(Exception):
    """The message names the cause, for the student as much as for staff."""


class Unrelated(Unreadable):
    """Sound, but not work for this assignment."""


class Damaged(Unreadable):
    """Not valid JSON, though some of its cells may be."""


@dataclass(frozen=True)
class Cell:
    number: int  # from 1, counting every cell from the top
    kind: str
    source: str
    grade_id: str | None = None


def built_cells(assignment: Assignment, stage: str) -> tuple[Cell, ...]:
    if assignment.adopted:
        return _adopted_cells(assignment.adopted, stage)
    path = assignment.notebook(stage)
    if not path.is_file():
        raise UserError(f"{path} is missing. Run `lingrade build {assignment.typed}`.")
    try:
        return read_cells(path.read_bytes())
    except Unreadable as error:
        raise UserError(f"{path}: {error} Run `lingrade build {assignment.typed}`.") from None


def _adopted_cells(adopted: Adopted, stage: str) -> tuple[Cell, ...]:
    """Its notebooks one after another, each cell with the name of its part for an id. release/ is not needed."""
    cells = (cell for notebook in adopted.source for cell in notebook.cells)
    return tuple(
        Cell(number, cell.kind, cell.released if stage == "release" else cell.source, cell.label or None)
        for number, cell in enumerate(cells, 1)
    )


def read_cells(content: bytes) -> tuple[Cell, ...]:
    """For a sound notebook, such as the course's own. A student's file goes through `read_file`."""
    return cells_in(load_json(content))


def load_json(content: bytes | str) -> Any:
    if not content.strip():
        raise Unreadable("The notebook file is empty.")
    if isinstance(content, bytes):
        refuse_other_format(content)
    try:
        return json.loads(content)
    except json.JSONDecodeError as error:
        raise Damaged(f"The notebook is damaged or cut short at line {error.lineno} of the file.") from None
    except UnicodeDecodeError:
        raise Unreadable("The file is not UTF-8 or UTF-16 text. Save it again from Jupyter.") from None
    except (RecursionError, ValueError):
        raise Unreadable("The notebook holds data that is too deeply nested or too long to read.") from None


def other_format(head: bytes) -> str | None:
    """What a file that starts like this is, if it is one of those that people hand in by mistake."""
    return next((kind for kind, start in _OTHER_FORMATS.items() if re.match(start, head)), None)


def refuse_other_format(head: bytes) -> None:
    kind = other_format(head)
    if kind:
        raise Unreadable(f"The file is {kind}, not a notebook.")


def cells_in(notebook: Any) -> tuple[Cell, ...]:
    """Takes only what grading needs, so that damage elsewhere in the file costs nothing.

    The students' check is left out, or left blank if other cells follow it.
    """
    cells = lookup(notebook, "cells")
    if not isinstance(cells, list):
        raise Unreadable("The file is not a Jupyter notebook of format 4: it has no list of cells.")
    if len(cells) > MAX_CELLS:
        raise Unreadable(f"The notebook has more than {MAX_CELLS} cells.")
    read = [_cell(number, cell) for number, cell in enumerate(cells, 1)]
    is_check_last = read and not read[-1].source and any(lookup(cells[-1], "source") or "")
    return tuple(read[:-1] if is_check_last else read)


def as_written(handout: dict[str, Any]) -> dict[str, Any]:
    """Without what the build added for students."""
    pairs = zip(handout["cells"], cells_in(handout), strict=False)
    return handout | {"cells": [stored | {"source": cell.source} for stored, cell in pairs]}


def _cell(number: int, cell: Any) -> Cell:
    source = lookup(cell, "source") or ""
    if isinstance(source, list) and all(isinstance(line, str) for line in source):
        source = "".join(source)
    kind = lookup(cell, "cell_type")
    # An unknown kind may be a damaged "code", and skipping it would be a silent zero.
    if not isinstance(source, str) or kind not in ("code", "markdown", "raw"):
        raise Unreadable(f"Cell {number} of the notebook is damaged.")
    source = undressed(_with_newlines(source))
    source = _with_newlines(source).encode("utf-8", "replace").decode()  # again, as a folded cell may hold anything
    grade_id = lookup(cell, "metadata", "nbgrader", "grade_id")
    return Cell(number, kind, source, grade_id if isinstance(grade_id, str) else None)


def _with_newlines(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def lookup(data: Any, *keys: str) -> Any:
    """The value under these keys in turn, or None where the JSON has another shape."""
    for key in keys:
        data = data.get(key) if isinstance(data, dict) else None
    return data
