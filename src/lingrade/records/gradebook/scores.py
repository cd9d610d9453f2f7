"""Writing results and marks to the gradebook, in one transaction."""

import sqlite3
from collections import defaultdict
from collections.abc import Sequence
from datetime import UTC
from pathlib import Path

from lingrade.course import Assignment
from lingrade.records.attempts import Attempts
from lingrade.records.gradebook.adopted_copies import AdoptedCopies
from lingrade.records.gradebook.autograded import Autograded
from lingrade.records.gradebook.database import has_tables, transaction
from lingrade.records.gradebook.marks import take_in, write_out
from lingrade.records.gradebook.students import update_students
from lingrade.records.marks.entries import marked_for
from lingrade.records.results import Result
from lingrade.records.roster import read_roster
from lingrade.records.submitted.folders import submission_folders
from lingrade.records.timestamp import read_timestamp

_CELLS = """
    SELECT notebook.name, cell.name, cell.id, cell.type, COALESCE(graded.max_score, task.max_score)
    FROM base_cell cell
    JOIN notebook ON notebook.id = cell.notebook_id
    JOIN assignment ON assignment.id = notebook.assignment_id
    LEFT JOIN grade_cells graded ON graded.id = cell.id
    LEFT JOIN task_cells task ON task.id = cell.id
    WHERE assignment.name = ?
"""
_NOTEBOOK = """
    SELECT assignment.id, notebook.id FROM notebook JOIN assignment ON assignment.id = notebook.assignment_id
    WHERE assignment.name = ? AND notebook.name = ?
"""
# Whoever has no result now must not keep an earlier run's scores. Those that nbgrader gave stay.
_CLEAR = """
    UPDATE grade SET auto_score = NULL, needs_manual_grade = needs_manual_grade OR manual_score IS NULL
    WHERE notebook_id IN (SELECT id FROM submitted_notebook WHERE notebook_id = ?)
    AND (NOT ? OR notebook_id IN (SELECT notebook_id FROM lingrade_answer))
"""
_NEW_ID = "lower(hex(randomblob(16)))"  # of the form that nbgrader's have
_SET_GRADE = f"""
    INSERT INTO grade (id, notebook_id, cell_id, auto_score, needs_manual_grade)
    VALUES ({_NEW_ID}, :notebook, :cell, :score, :score IS NULL)
    ON CONFLICT (cell_id, notebook_id) DO UPDATE SET
        auto_score = :score,
        needs_manual_grade = CASE WHEN manual_score IS NULL THEN :score IS NULL ELSE needs_manual_grade END
"""
_SET_ANSWER = "INSERT OR REPLACE INTO lingrade_answer VALUES (:notebook, :cell, :digest, 0)"
_ADD_COMMENT = f"INSERT OR IGNORE INTO comment (id, notebook_id, cell_id) VALUES ({_NEW_ID}, ?, ?)"


def follow_results(assignment: Assignment, results: Sequence[Result]) -> None:
    """Safe to repeat, so a run that was cut short is made good by the next. Hold the lock."""
    if not _is_registered(assignment):
        from lingrade.records.gradebook.register import register

        register(assignment)
    folders = submission_folders(assignment)
    graded = [result for result in results if result.status == "graded"]
    times = {result.student: _timestamp(assignment, result.student, folders.get(result.student)) for result in graded}
    with transaction(assignment.course, writing=True) as database:
        marks = take_in(database, assignment)  # while each row is still for the answer that the formgrader showed
        database.executemany("INSERT OR IGNORE INTO student (id) VALUES (?)", [(each.student,) for each in results])
        for name, cells in _cells(database, assignment).items():
            assignment_id, notebook = database.execute(_NOTEBOOK, (assignment.name, name)).fetchone()
            database.execute(_CLEAR, (notebook, bool(assignment.adopted)))
            commented = [cell_id for _, cell_id, kind, _ in cells if kind != "GradeCell"]
            scored = [(part, cell_id, points) for part, cell_id, kind, points in cells if kind != "SolutionCell"]
            for result in graded:
                submitted = _submitted_notebook(
                    database, assignment_id, notebook, result.student, times[result.student]
                )
                database.executemany(_ADD_COMMENT, [(submitted, cell_id) for cell_id in commented])
                rows = [_grade_row(submitted, cell, result) for cell in scored]
                for statement in (_SET_GRADE, _SET_ANSWER):
                    database.executemany(statement, rows)
        write_out(database, assignment, graded, marks)
    autograded = AdoptedCopies(assignment.adopted) if assignment.adopted else Autograded(assignment)
    autograded.keep_only(times)
    for result in graded:
        autograded.write(result, times[result.student])
    # The gradebook may be newer than the roster.
    update_students(assignment.course, read_roster(assignment.course).values(), gone=())


def _grade_row(notebook: str, cell: tuple[str, str, float], result: Result) -> dict[str, object]:
    part, cell_id, points = cell
    score: float | None
    if part in result.exercises:
        score = None if result.exercises[part].unsure else result.exercises[part].score
    else:
        score = None if result.written.get(part) or part in result.written_doubts else 0
    given_for = marked_for(result, part, points)
    return {"notebook": notebook, "cell": cell_id, "score": score, "digest": f"{given_for.answer} {given_for.sha256}"}


def _is_registered(assignment: Assignment) -> bool:
    if not has_tables(assignment.course):
        return False
    with transaction(assignment.course) as database:
        cells = [cell for its in _cells(database, assignment).values() for cell in its if cell[2] != "SolutionCell"]
    return {part: points for part, _, _, points in cells if points or part in assignment.points} == assignment.points


def _cells(database: sqlite3.Connection, assignment: Assignment) -> dict[str, list[tuple[str, str, str, float]]]:
    """By notebook: each one's part, id, type and points."""
    cells = defaultdict(list)
    for notebook, name, cell_id, kind, points in database.execute(_CELLS, (assignment.name,)):
        if notebook in assignment.notebook_names:
            cells[notebook].append((assignment.part_in(notebook, name), cell_id, kind, points))
    return cells


def _submitted_notebook(
    database: sqlite3.Connection, assignment: str, notebook: str, student: str, time: str | None
) -> str:
    row = {"assignment": assignment, "notebook": notebook, "student": student}
    submission = "(SELECT id FROM submitted_assignment WHERE assignment_id = :assignment AND student_id = :student)"
    database.execute(
        "INSERT INTO submitted_assignment (id, assignment_id, student_id, timestamp) "
        f"VALUES ({_NEW_ID}, :assignment, :student, :time) "
        "ON CONFLICT (assignment_id, student_id) DO UPDATE SET timestamp = :time",
        {**row, "time": time},
    )
    database.execute(
        "INSERT OR IGNORE INTO submitted_notebook (id, assignment_id, notebook_id, flagged) "
        f"VALUES ({_NEW_ID}, {submission}, :notebook, 0)",
        row,
    )
    query = f"SELECT id FROM submitted_notebook WHERE assignment_id = {submission} AND notebook_id = :notebook"
    return str(database.execute(query, row).fetchone()[0])


def _timestamp(assignment: Assignment, student: str, folder: Path | None) -> str | None:
    """The time of handing in, as the naive UTC that nbgrader stores."""
    try:
        time = folder and read_timestamp(assignment.course.config, folder)
    except ValueError:  # said when grades are read
        time = None
    if not time and assignment.adopted:  # it may have come from the gradebook
        record = Attempts.read(assignment, student)
        time = next((each.time for each in record.attempts if each.number == record.counted), None)
    return time.astimezone(UTC).strftime("%Y-%m-%d %H:%M:%S.%f") if time else None
