"""Writing results to the gradebook in one transaction, leaving whatever a person entered there."""

import sqlite3
import uuid
from collections.abc import Mapping, Sequence
from datetime import UTC
from pathlib import Path

from dateutil import parser

from lingrade.course import Course
from lingrade.gradebook.autograded import Autograded
from lingrade.gradebook.database import has_tables, transaction
from lingrade.gradebook.marks import OUTDATED, marks_in
from lingrade.result import Result

_CELLS = """
    SELECT cell.name, cell.id, cell.type, COALESCE(graded.max_score, task.max_score)
    FROM base_cell cell
    JOIN notebook ON notebook.id = cell.notebook_id
    JOIN assignment ON assignment.id = notebook.assignment_id
    LEFT JOIN grade_cells graded ON graded.id = cell.id
    LEFT JOIN task_cells task ON task.id = cell.id
    WHERE assignment.name = :name AND notebook.name = :name
"""
_NOTEBOOK = """
    SELECT assignment.id, notebook.id FROM notebook JOIN assignment ON assignment.id = notebook.assignment_id
    WHERE assignment.name = :name AND notebook.name = :name
"""
_SET_GRADE = """
    INSERT INTO grade (id, notebook_id, cell_id, auto_score, needs_manual_grade)
    VALUES (:id, :notebook, :cell, :score, :score IS NULL)
    ON CONFLICT (cell_id, notebook_id) DO UPDATE SET
        auto_score = :score,
        needs_manual_grade = IIF(manual_score IS NULL, :score IS NULL, needs_manual_grade OR :outdated)
"""
_SET_COMMENT = """
    INSERT INTO comment (id, notebook_id, cell_id) VALUES (:id, :notebook, :cell)
    ON CONFLICT (cell_id, notebook_id) DO UPDATE SET auto_comment = IIF(:outdated, :warning, NULL)
"""


def record(course: Course, name: str, results: Sequence[Result], folders: Mapping[str, Path]) -> None:
    """Safe to repeat, so a run that was cut short is made good by the next."""
    if not _is_registered(course, name):
        from lingrade.gradebook.register import register

        register(course, name)
    autograded = Autograded(course, name)
    with transaction(course, writing=True) as database:
        assignment, notebook = database.execute(_NOTEBOOK, {"name": name}).fetchone()
        cells = database.execute(_CELLS, {"name": name}).fetchall()
        marks = marks_in(database, name)
        # Whoever has no result now must not keep an earlier run's scores.
        database.execute(
            "UPDATE grade SET auto_score = NULL, needs_manual_grade = needs_manual_grade OR manual_score IS NULL "
            "WHERE notebook_id IN (SELECT id FROM submitted_notebook WHERE notebook_id = ?)",
            (notebook,),
        )
        for result in results:
            database.execute("INSERT OR IGNORE INTO student (id) VALUES (?)", (result.student,))
            if result.status != "graded":
                continue
            submitted = _submitted_notebook(database, assignment, notebook, result.student, folders[result.student])
            scores = {part: exercise.score for part, exercise in result.exercises.items()}
            scores |= {question: 0 for question, answer in result.written.items() if not answer}
            # A mark stands until the answer that it was given for changes.
            marked = {part: mark for part, mark in marks[result.student].items() if mark.score is not None}
            changed = autograded.changed_answers(result) if marked else set()
            for part, cell, kind, _ in cells:
                row = {"id": uuid.uuid4().hex, "notebook": submitted, "cell": cell, "warning": OUTDATED}
                row["outdated"] = part in marked and (part in changed or marked[part].outdated)
                if kind != "SolutionCell":
                    database.execute(_SET_GRADE, {**row, "score": None if kind == "TaskCell" else scores.get(part)})
                if kind != "GradeCell":
                    database.execute(_SET_COMMENT, row)
    # Only after the commit: these files are how a changed answer is recognised.
    for result in results:
        if result.status == "graded":
            autograded.write(result, _timestamp(folders[result.student]))


def _is_registered(course: Course, name: str) -> bool:
    if not has_tables(course):
        return False
    with transaction(course) as database:
        known = {part: points for part, _, _, points in database.execute(_CELLS, {"name": name}) if points}
    return known == course.assignment(name).points


def _submitted_notebook(
    database: sqlite3.Connection, assignment: str, notebook: str, student: str, folder: Path
) -> str:
    row = {"id": uuid.uuid4().hex, "assignment": assignment, "notebook": notebook, "student": student}
    submission = "(SELECT id FROM submitted_assignment WHERE assignment_id = :assignment AND student_id = :student)"
    database.execute(
        "INSERT INTO submitted_assignment (id, assignment_id, student_id, timestamp) "
        "VALUES (:id, :assignment, :student, :time) "
        "ON CONFLICT (assignment_id, student_id) DO UPDATE SET timestamp = :time",
        {**row, "time": _timestamp(folder)},
    )
    database.execute(
        "INSERT OR IGNORE INTO submitted_notebook (id, assignment_id, notebook_id, flagged) "
        f"VALUES (:id, {submission}, :notebook, 0)",
        row,
    )
    query = f"SELECT id FROM submitted_notebook WHERE assignment_id = {submission} AND notebook_id = :notebook"
    return str(database.execute(query, row).fetchone()[0])


def _timestamp(folder: Path) -> str | None:
    """From nbgrader's timestamp.txt, as the naive UTC that it stores."""
    path = folder / "timestamp.txt"
    try:
        time = parser.parse(path.read_text("utf-8-sig")) if path.is_file() else None
    except (OSError, ValueError, OverflowError):
        return None
    if time and time.tzinfo:
        time = time.astimezone(UTC)
    return time.strftime("%Y-%m-%d %H:%M:%S.%f") if time else None
