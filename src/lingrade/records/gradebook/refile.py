"""Giving a submission's rows to another student, with what people entered in them."""

import sqlite3

from lingrade.course import Assignment, Course
from lingrade.records.gradebook.database import has_tables, transaction
from lingrade.records.gradebook.marks import marks_in

_SUBMISSION = """
    SELECT submission.id, submitted_notebook.id FROM submitted_assignment submission
    JOIN assignment ON assignment.id = submission.assignment_id
    LEFT JOIN submitted_notebook ON submitted_notebook.assignment_id = submission.id
    WHERE assignment.name = ? AND student_id = ?
"""
_ENTERED = {"grade": "(manual_score IS NOT NULL OR extra_credit)", "comment": "manual_comment != ''"}


def move_submission(assignment: Assignment, old: str, new: str, prevails: bool) -> list[tuple[str, float, float]]:
    """Where both have a mark, the moved one stands if it `prevails`. Returns each such part and its two marks."""
    if not has_tables(assignment.course):
        return []
    with transaction(assignment.course, writing=True) as database:
        moved, own = (database.execute(_SUBMISSION, (assignment.name, student)).fetchone() for student in (old, new))
        if not moved:
            return []
        database.execute("INSERT OR IGNORE INTO student (id) VALUES (?)", (new,))
        kept, other = (moved, own) if prevails or not own else (own, moved)
        replaced = []
        if other:
            marks = marks_in(database, assignment.name)
            winner, loser = (marks[old], marks[new]) if prevails else (marks[new], marks[old])
            for part, mark in winner.items():
                lost = loser[part].score if part in loser else None
                if mark.score is not None and lost is not None and lost != mark.score:
                    replaced.append((part, mark.score, lost))
            _merge(database, {"kept": kept[1], "other": other[1]})
            database.execute("DELETE FROM submitted_assignment WHERE id = ?", (other[0],))
        database.execute("UPDATE submitted_assignment SET student_id = ? WHERE id = ?", (new, kept[0]))
        return replaced


def forget_student(course: Course, student: str) -> None:
    """Deletes their row, unless they have other work or someone entered details for them."""
    if has_tables(course):
        with transaction(course, writing=True) as database:
            database.execute(
                "DELETE FROM student WHERE id = :id AND COALESCE(first_name, last_name, email, '') = '' "
                "AND NOT EXISTS (SELECT 1 FROM submitted_assignment WHERE student_id = :id)",
                {"id": student},
            )


def _merge(database: sqlite3.Connection, notebooks: dict[str, str]) -> None:
    """A mark goes with the digest of its answer, so the next grading asks for it again if the answer differs."""
    for table, entered in _ENTERED.items():
        cells = f"SELECT cell_id FROM {table} WHERE {entered} AND notebook_id ="
        for (cell,) in database.execute(f"{cells} :other EXCEPT {cells} :kept", notebooks).fetchall():
            for each in (table, "lingrade_answer") if table == "grade" else (table,):
                database.execute(
                    f"UPDATE OR REPLACE {each} SET notebook_id = :kept WHERE notebook_id = :other AND cell_id = :cell",
                    {**notebooks, "cell": cell},
                )
    for table in (*_ENTERED, "lingrade_answer"):
        database.execute(f"DELETE FROM {table} WHERE notebook_id = :other", notebooks)
    database.execute("DELETE FROM submitted_notebook WHERE id = :other", notebooks)
