"""A build lists an assignment in gradebook.db, where nbgrader would go on counting its points."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from lingrade.course import Assignment
from lingrade.records.gradebook.database import has_tables, transaction

_ASSIGNMENT = "SELECT id FROM assignment WHERE name = ?"
_NOTEBOOKS = f"SELECT id FROM notebook WHERE assignment_id IN ({_ASSIGNMENT})"
_CELLS = f"SELECT id FROM base_cell WHERE notebook_id IN ({_NOTEBOOKS})"
_FORGET = [
    *(f"DELETE FROM {kind}_cells WHERE id IN ({_CELLS})" for kind in ("grade", "solution", "task")),
    *(f"DELETE FROM {kind}_cell WHERE notebook_id IN ({_NOTEBOOKS})" for kind in ("base", "source")),
    f"DELETE FROM notebook WHERE id IN ({_NOTEBOOKS})",
    "DELETE FROM assignment WHERE name = ?",
]
# For a due date that was entered in nbgrader.
_COPY = """
    INSERT OR IGNORE INTO assignment (id, name, duedate, course_id)
    SELECT lower(hex(randomblob(16))), ?, duedate, course_id FROM assignment WHERE name = ?
"""


def has_submissions(assignment: Assignment) -> bool:
    if not has_tables(assignment.course):
        return False
    with transaction(assignment.course) as database:
        query = f"SELECT 1 FROM submitted_assignment WHERE assignment_id IN ({_ASSIGNMENT})"
        return bool(database.execute(query, (assignment.name,)).fetchone())


@contextmanager
def replacing(whole: Assignment, names: Sequence[str]) -> Iterator[None]:
    """Around the writing of the files, so that a busy database stops that, and a failure there undoes this."""
    if not has_tables(whole.course):
        yield
        return
    with transaction(whole.course, writing=True) as database:
        database.executemany(_COPY, [(name, whole.name) for name in names])
        for statement in _FORGET:
            database.execute(statement, (whole.name,))
        yield
