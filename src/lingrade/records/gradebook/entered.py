"""The columns of the gradebook that people fill in, and what lingrade last saw there."""

import json
import sqlite3
from collections import Counter
from dataclasses import dataclass
from typing import NamedTuple

from lingrade.course import Assignment
from lingrade.notebooks.adopted.parts import commented_cells
from lingrade.notebooks.cells import built_cells
from lingrade.notebooks.code.parse import names_defined
from lingrade.records.freshness import GivenFor

# Our own tables. The first says which answer each row is for. The second has what the row held when lingrade last read
# or wrote it, and for which marks. It travels with the file, so that an older copy of it erases nothing.
_TABLES = (
    """CREATE TABLE IF NOT EXISTS lingrade_answer (
        notebook_id TEXT, cell_id TEXT, digest TEXT, changed_since_marked BOOLEAN, PRIMARY KEY (notebook_id, cell_id)
    )""",
    """CREATE TABLE IF NOT EXISTS lingrade_seen (
        notebook_id TEXT, cell_id TEXT, entered TEXT, marks TEXT, PRIMARY KEY (notebook_id, cell_id)
    )""",
)
_OF_ASSIGNMENT = """
    JOIN submitted_notebook ON submitted_notebook.id = own.notebook_id
    JOIN submitted_assignment ON submitted_assignment.id = submitted_notebook.assignment_id
    JOIN assignment ON assignment.id = submitted_assignment.assignment_id
    JOIN base_cell cell ON cell.id = own.cell_id
    JOIN notebook ON notebook.id = cell.notebook_id
    WHERE assignment.name = ?
"""
# Saving a mark in the formgrader clears needs_manual_grade.
_GRADES = f"""
    SELECT student_id, timestamp, notebook.name, cell.name, own.notebook_id, own.cell_id, digest, entered, marks,
        manual_score, COALESCE(extra_credit, 0), needs_manual_grade AND changed_since_marked
    FROM grade own
    LEFT JOIN lingrade_answer USING (notebook_id, cell_id) LEFT JOIN lingrade_seen USING (notebook_id, cell_id)
    {_OF_ASSIGNMENT}
"""
_COMMENTS = (
    f"SELECT own.notebook_id, notebook.name, cell.name, own.id, manual_comment FROM comment own {_OF_ASSIGNMENT}"
)
_ONE_ROW = "WHERE notebook_id = ? AND cell_id = ?"


class Entered(NamedTuple):
    score: float | None = None
    extra_credit: float = 0
    comment: str = ""
    is_outdated: bool = False  # it was for an earlier answer, and nobody has clicked "Resolve"


@dataclass(frozen=True)
class Row:
    """One answer's."""

    student: str
    part: str
    key: tuple[str, str]
    own_comment: str | None  # the id of the comment's row, unless it is shared, or is one of several
    given_for: GivenFor | None  # None until lingrade has written its scores there
    entered: Entered
    seen: Entered
    seen_marks: list[str]
    handed_in: str | None  # the time that the gradebook has

    @property
    def is_rescored(self) -> bool:
        return (self.entered.score, self.entered.extra_credit) != (self.seen.score, self.seen.extra_credit)


def is_migrated(database: sqlite3.Connection) -> bool:
    """In format 1, the gradebook alone held the marks."""
    return bool(database.execute("SELECT 1 FROM sqlite_master WHERE name = 'lingrade_seen'").fetchone())


def add_own_tables(database: sqlite3.Connection) -> None:
    for statement in _TABLES:
        database.execute(statement)


def read_rows(database: sqlite3.Connection, assignment: Assignment) -> list[Row]:
    comments = {
        (book, assignment.part_in(notebook, cell)): (comment_id, (comment or "").strip())
        for book, notebook, cell, comment_id, comment in database.execute(_COMMENTS, (assignment.name,))
    }
    cells, rows = _answer_cells(assignment) if comments else {}, []
    uses = Counter(cell for its in cells.values() for cell in its)
    for student, time, notebook, name, book, cell, digest, seen, marks, *grade in database.execute(
        _GRADES, (assignment.name,)
    ):
        part = assignment.part_in(notebook, name)
        its = cells.get(part, [part])
        found = [comments[book, each] for each in its if (book, each) in comments]
        answer, _, file = (digest or "").partition(" ")
        rows.append(
            Row(
                student,
                part,
                (book, cell),
                found[0][0] if len(found) == 1 and uses[its[0]] < 2 else None,
                GivenFor(answer=answer, sha256=file) if digest else None,
                Entered(grade[0], grade[1], "\n\n".join(text for _, text in found if text), bool(grade[2])),
                Entered(*json.loads(seen)) if seen else Entered(),
                json.loads(marks) if marks else [],
                time,
            )
        )
    return rows


def enter(database: sqlite3.Connection, row: Row, entered: Entered, marks: list[str], is_in_doubt: bool) -> None:
    """Fills the row in, as a person would have."""
    database.execute(
        "UPDATE grade SET manual_score = ?, extra_credit = NULLIF(?, 0), "
        f"needs_manual_grade = ? OR COALESCE(?, auto_score) IS NULL {_ONE_ROW}",
        (entered.score, entered.extra_credit, is_in_doubt, entered.score, *row.key),
    )
    comment = entered.comment.strip().encode(errors="replace").decode() if row.own_comment else row.entered.comment
    database.execute("UPDATE comment SET manual_comment = NULLIF(?, '') WHERE id = ?", (comment, row.own_comment))
    remember(database, row, entered._replace(comment=comment), marks)


def remember(database: sqlite3.Connection, row: Row, entered: Entered, marks: list[str]) -> None:
    database.execute(f"UPDATE lingrade_answer SET changed_since_marked = ? {_ONE_ROW}", (entered.is_outdated, *row.key))
    seen = (*row.key, json.dumps(entered), json.dumps(marks))
    database.execute("INSERT OR REPLACE INTO lingrade_seen VALUES (?, ?, ?, ?)", seen)


def _answer_cells(assignment: Assignment) -> dict[str, list[str]]:
    """The cells that hold each exercise's code, which is where the formgrader takes a comment."""
    if assignment.adopted:
        return {part: its for notebook in assignment.adopted.source for part, its in commented_cells(notebook).items()}
    return {
        exercise: [cell.grade_id]
        for cell in built_cells(assignment, "release")
        if cell.grade_id and cell.kind == "code"
        for exercise in names_defined(cell.source) & assignment.exercises.keys()
    }
