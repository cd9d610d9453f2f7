"""Telling the gradebook which cells an assignment has, through nbgrader. Slow to import."""

import json
import warnings

import nbformat
from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory
from nbgrader import utils
from nbgrader.api import Base, Gradebook
from nbgrader.dbutil import ALEMBIC_DIR
from nbgrader.preprocessors import ClearSolutions, ComputeChecksums, LockCells
from sqlalchemy import URL, create_engine
from sqlalchemy.exc import DBAPIError

from lingrade.course import Assignment
from lingrade.errors import UserError
from lingrade.notebooks.completion import completed
from lingrade.notebooks.exam.bank import read_bank
from lingrade.notebooks.exam.layout import outline
from lingrade.records.gradebook.database import database_url, has_tables, unusable


def register(assignment: Assignment) -> None:
    """Unlike nbgrader's own step, this can add and remove cells once submissions exist."""
    exam = assignment.exam
    master = outline(exam, read_bank(exam)) if exam else completed(assignment).notebook
    notebook = nbformat.v4.to_notebook(master)
    try:
        for step in (LockCells, ClearSolutions, ComputeChecksums):
            notebook, _ = step().preprocess(notebook, {})
    except (RuntimeError, ValueError, KeyError) as error:
        raise UserError(f"{assignment.notebook('source')}: nbgrader refused it: {error}") from None
    try:
        url = database_url(assignment.course)
        if not has_tables(assignment.course):
            _create_tables(url)
        with warnings.catch_warnings(action="ignore"), Gradebook(url) as gradebook:
            _save_cells(gradebook, notebook, assignment.name)
    except DBAPIError as error:
        raise unusable(assignment.course, error.orig) from None


def _create_tables(url: URL) -> None:
    """In one transaction. nbgrader's own way also needs the `alembic` program to be on the PATH."""
    engine = create_engine(url)
    with engine.begin() as connection:
        connection.exec_driver_sql("BEGIN")  # Python's sqlite3 would commit each table by itself
        Base.metadata.create_all(connection)
        MigrationContext.configure(connection).stamp(ScriptDirectory(ALEMBIC_DIR), "head")
    engine.dispose()


def _save_cells(gradebook: Gradebook, notebook: nbformat.NotebookNode, name: str) -> None:
    gradebook.update_or_create_assignment(name)
    kernelspec = json.dumps(notebook.metadata.get("kernelspec", {}))
    saved = gradebook.update_or_create_notebook(name, name, kernelspec=kernelspec)
    current = set()
    for cell in notebook.cells:
        marks = cell.metadata.get("nbgrader", {})
        if "checksum" not in marks:
            continue
        where, kind = (marks.grade_id, name, name), cell.cell_type
        if utils.is_grade(cell):
            current.add(gradebook.update_or_create_grade_cell(*where, max_score=marks.points, cell_type=kind))
        if utils.is_solution(cell):
            current.add(gradebook.update_or_create_solution_cell(*where))
        details = {"locked": utils.is_locked(cell), "source": cell.source, "checksum": marks.checksum}
        current.add(gradebook.update_or_create_source_cell(*where, cell_type=kind, **details))

    for gone in {*saved.grade_cells, *saved.task_cells, *saved.solution_cells, *saved.source_cells} - current:
        grades, comments = getattr(gone, "grades", []), getattr(gone, "comments", [])
        if any(grade.manual_score is not None or grade.extra_credit for grade in grades):
            gone.max_score = 0  # what a person entered is never deleted
        elif not any(comment.manual_comment for comment in comments):
            for row in (*grades, *comments, gone):
                gradebook.db.delete(row)
    gradebook.db.commit()
