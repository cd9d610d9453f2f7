"""The master notebook in source/, with its points taken from the configuration."""

from dataclasses import replace
from itertools import pairwise
from typing import Any

from lingrade.course import CONFIG_FILE, Assignment
from lingrade.errors import UserError
from lingrade.notebooks.cells import Cell, Unreadable, built_cells, cells_in, load_json
from lingrade.notebooks.code.parse import names_defined
from lingrade.notebooks.written import POINTS_TABLE_HEADER, title_in_table

POINTS_TABLE_TAG = "points-table"

Notebook = dict[str, Any]  # as in the file; nbformat is too slow to import for every command


def load_master(assignment: Assignment) -> Notebook:
    """Just as it is in the file."""
    path = assignment.notebook("source")
    if not path.is_file():
        raise UserError(f"{path} is missing, but {CONFIG_FILE} lists {assignment}.")
    try:
        notebook: Notebook = load_json(path.read_bytes())
        cells = cells_in(notebook)  # which refuses a damaged cell
    except Unreadable as error:
        raise UserError(f"{path}: {error}") from None
    if len(cells) < len(notebook["cells"]):
        raise UserError(f"{path} ends with a handout's cell that checks the work. Delete it: the build adds its own.")
    return notebook


def read_master(assignment: Assignment) -> Notebook:
    """As its author wrote it, with the points filled in. Refuses a graded cell that the configuration lacks."""
    path = assignment.notebook("source")
    notebook = load_master(assignment)
    for reference in (file for file in assignment.reference_files if not file.is_file()):
        raise UserError(f"{CONFIG_FILE} names reference/{reference.name} for {assignment}, but it does not exist.")
    unplaced = dict(assignment.points)
    for number, cell in enumerate(notebook["cells"], 1):
        marks = nbgrader_marks(cell)
        if POINTS_TABLE_TAG in cell.get("metadata", {}).get("tags", []):
            cell["source"] = _points_table(assignment, notebook)
        if not (marks.get("grade") or marks.get("task")):
            continue
        part = marks.get("grade_id")
        if part not in unplaced:
            unlisted = f"the settings of {assignment} do not list"
            why = "an earlier cell has too" if part in assignment.points else unlisted
            raise UserError(f"{path}, cell {number}: this graded cell has the id {part!r}, which {why}.")
        if marks.get("task") or bool(marks.get("solution")) != (part in assignment.written):
            kind = "Manually graded answer" if part in assignment.written else "Autograder tests"
            raise UserError(f'{path}, cell {number}: the cell {part!r} must be of the kind "{kind}".')
        points = unplaced.pop(part)
        marks["points"] = int(points) if points == int(points) else points
    return notebook


def master_cells(assignment: Assignment) -> list[Cell]:
    return _labelled(assignment, load_master(assignment))


def _labelled(assignment: Assignment, notebook: Notebook) -> list[Cell]:
    """A model answer that has only its question's tag gets that as its id."""
    tags = (cell.get("metadata", {}).get("tags", ()) for cell in notebook["cells"])
    ids = (next((tag for tag in its if tag in assignment.written), None) for its in tags)
    return [replace(cell, grade_id=cell.grade_id or tag) for cell, tag in zip(cells_in(notebook), ids, strict=True)]


def read_handout(assignment: Assignment) -> tuple[Cell, ...]:
    """Refuses one that lacks an exercise, on which the whole class would score zero."""
    cells = built_cells(assignment, "release")
    defined = {defines for cell in cells if cell.kind == "code" for defines in names_defined(cell.source)}
    for exercise in assignment.exercises:
        if exercise not in defined:
            raise UserError(
                f"{assignment.notebook('release')} has no stub for `{exercise}`. In the master, keep its `def` line "
                f"outside the solution markers; then run `lingrade build {assignment.typed}`."
            )
    return cells


def nbgrader_marks(cell: dict[str, Any]) -> dict[str, Any]:
    marks: dict[str, Any] = cell.get("metadata", {}).get("nbgrader", {})
    return marks


def _points_table(assignment: Assignment, notebook: Notebook) -> str:
    rows = [POINTS_TABLE_HEADER, "|:--|:--|--:|"]
    for name, exercise in assignment.exercises.items():
        marker = "hidden tests" if exercise.kind == "code" else "an answer key"
        rows.append(f"| `{name}` | {marker} | {exercise.points:g} |")
    prompts = {cell.grade_id: above.source for above, cell in pairwise(_labelled(assignment, notebook))}
    for name in assignment.written:
        rows.append(f"{title_in_table(name, prompts.get(name, ''))} a person | {assignment.points[name]:g} |")
    return "\n".join([*rows, f"| **Total** | | **{sum(assignment.points.values()):g}** |"])
