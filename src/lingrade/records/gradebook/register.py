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
from lingrade.notebooks.adopted.release import generated
from lingrade.notebooks.completion import completed
from lingrade.notebooks.exam.bank import read_bank
from lingrade.notebooks.exam.layout import outline
from lingrade.records.gradebook.database import database_url, has_tables, unusable
from lingrade.records.rehearsals import last_rehearsal


def register(assignment: Assignment) -> None:
    """Unlike nbgrader's own step, this can add and remove cells once submissions exist."""
    adopted = assignment.adopted
    try:
        if adopted:
            notebooks = dict(generated(adopted, last_rehearsal(adopted).expanded, for_students=False))
        else:
            notebooks = {assignment.name: _cleared(assignment)}
    except (RuntimeError, ValueError, KeyError) as error:
        raise UserError(f"{assignment.notebook('source')}: nbgrader refused it: {error}") from None
    try:
        url = database_url(assignment.course)
        if not has_tables(assignment.course):
            _create_tables(url)
        with (
            warnings.catch_warnings(action="ignore"),
            Gradebook(url, assignment.course.config.nbgrader.course_id) as gradebook,
        ):
            for name, notebook in notebooks.items():
                _save_cells(gradebook, notebook, name, assignment.name)
    except DBAPIError as error:
        raise unusable(assignment.course, error.orig) from None


def _cleared(assignment: Assignment) -> nbformat.NotebookNode:
    exam = assignment.exam
    master = outline(exam, read_bank(exam)) if exam else completed(assignment).notebook
    notebook: nbformat.NotebookNode = nbformat.v4.to_notebook(master)
    for step in (LockCells, ClearSolutions, ComputeChecksums):
        notebook, _ = step().preprocess(notebook, {})
    return notebook


def _create_tables(url: URL) -> None:
    """In one transaction. nbgrader's own way also needs the `alembic` program to be on the PATH."""
    engine = create_engine(url)
    with engine.begin() as connection:
        connection.exec_driver_sql("BEGIN")  # Python's sqlite3 would commit each table by itself
        Base.metadata.create_all(connection)
        MigrationContext.configure(connection).stamp(ScriptDirectory(ALEMBIC_DIR), "head")
    engine.dispose()


def _save_cells(gradebook: Gradebook, notebook: nbformat.NotebookNode, name: str, assignment: str) -> None:
    gradebook.update_or_create_assignment(assignment)
    kernelspec = json.dumps(notebook.metadata.get("kernelspec", {}))
    saved = gradebook.update_or_create_notebook(name, assignment, kernelspec=kernelspec)
    current = set()
    for cell in notebook.cells:
        marks = cell.metadata.get("nbgrader", {})
        if "checksum" not in marks:
            continue
        where, kind = (marks.grade_id, name, assignment), "code" if cell.cell_type == "code" else "markdown"
        if utils.is_task(cell):
            current.add(gradebook.update_or_create_task_cell(*where, max_score=marks.points, cell_type=kind))
        elif utils.is_grade(cell):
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
