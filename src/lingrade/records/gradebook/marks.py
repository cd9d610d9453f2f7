"""Reading what people entered in the gradebook."""

import sqlite3
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from lingrade.course import Assignment, Course
from lingrade.records.gradebook.database import has_tables, transaction

# A table of our own: what each grade's answer was, and whether its mark was given for an earlier one.
_ANSWERS_TABLE = """
    CREATE TABLE IF NOT EXISTS lingrade_answer (
        notebook_id TEXT, cell_id TEXT, digest TEXT, changed_since_marked BOOLEAN, PRIMARY KEY (notebook_id, cell_id)
    )
"""
# Saving a mark in the formgrader clears needs_manual_grade.
_MARKS = """
    SELECT submitted_assignment.student_id, cell.name, grade.manual_score, COALESCE(grade.extra_credit, 0),
        grade.needs_manual_grade AND changed_since_marked, digest
    FROM grade
    LEFT JOIN lingrade_answer USING (notebook_id, cell_id)
    JOIN base_cell cell ON cell.id = grade.cell_id
    JOIN submitted_notebook ON submitted_notebook.id = grade.notebook_id
    JOIN submitted_assignment ON submitted_assignment.id = submitted_notebook.assignment_id
    JOIN assignment ON assignment.id = submitted_assignment.assignment_id
    WHERE assignment.name = ?
"""
_COMMENTS = """
    SELECT submitted_assignment.student_id, cell.name, manual_comment
    FROM comment
    JOIN base_cell cell ON cell.id = comment.cell_id
    JOIN submitted_notebook ON submitted_notebook.id = comment.notebook_id
    JOIN submitted_assignment ON submitted_assignment.id = submitted_notebook.assignment_id
    JOIN assignment ON assignment.id = submitted_assignment.assignment_id
    WHERE assignment.name = ? AND manual_comment != ''
"""


@dataclass(frozen=True)
class Mark:
    score: float | None = None
    extra_credit: float = 0
    outdated: bool = False  # given for an earlier answer, or out of other points
    answer_digest: str | None = None


def read_marks(assignment: Assignment) -> dict[str, dict[str, Mark]]:
    """By student, then by exercise or question."""
    if not has_tables(assignment.course):
        return defaultdict(dict)
    with transaction(assignment.course) as database:
        return marks_in(database, assignment.name)


def outdated_marks(assignment: Assignment, students: Iterable[str]) -> list[str]:
    marks = read_marks(assignment)
    return [f"{student} ({part})" for student in students for part, mark in marks[student].items() if mark.outdated]


def marks_in(database: sqlite3.Connection, name: str) -> dict[str, dict[str, Mark]]:
    database.execute(_ANSWERS_TABLE)
    marks: dict[str, dict[str, Mark]] = defaultdict(dict)
    for student, part, score, extra_credit, outdated, digest in database.execute(_MARKS, (name,)):
        marks[student][part] = Mark(score, extra_credit, bool(outdated), digest)
    return marks


def read_comments(assignment: Assignment) -> dict[str, dict[str, str]]:
    """By student, then by the id of the cell that was commented on."""
    comments: dict[str, dict[str, str]] = defaultdict(dict)
    if has_tables(assignment.course):
        with transaction(assignment.course) as database:
            for student, cell, text in database.execute(_COMMENTS, (assignment.name,)):
                comments[student][cell] = text.strip()
    return comments


def read_students(course: Course) -> dict[str, list[str]]:
    """Each student's last name, first name and email."""
    if not has_tables(course):
        return {}
    with transaction(course) as database:
        rows = database.execute("SELECT id, last_name, first_name, email FROM student")
        return {student: [value or "" for value in details] for student, *details in rows}
