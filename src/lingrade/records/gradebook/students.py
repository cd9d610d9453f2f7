"""The gradebook's list of students. The roster's names are copied there, for nbgrader's own pages."""

from collections.abc import Iterable

from lingrade.course import Course
from lingrade.records.gradebook.database import has_tables, transaction
from lingrade.records.roster import Student

_SET = """
    INSERT INTO student (id, last_name, first_name, email) VALUES (?, NULLIF(?, ''), NULLIF(?, ''), NULLIF(?, ''))
    ON CONFLICT (id) DO UPDATE SET
        last_name = COALESCE(excluded.last_name, last_name),
        first_name = COALESCE(excluded.first_name, first_name),
        email = COALESCE(excluded.email, email)
"""
_REMOVE = "DELETE FROM student WHERE id = ? AND id NOT IN (SELECT student_id FROM submitted_assignment)"
# nbgrader's own page for a submission takes names for HTML.
_NO_TAGS = str.maketrans("<>", "()")


def update_students(course: Course, students: Iterable[Student], gone: Iterable[str]) -> None:
    """Those who are `gone` stay if they have work there."""
    if has_tables(course):
        with transaction(course, writing=True) as database:
            names = (
                (s.id, s.last_name.translate(_NO_TAGS), s.first_name.translate(_NO_TAGS), s.email) for s in students
            )
            database.executemany(_SET, names)
            database.executemany(_REMOVE, ((id,) for id in gone))


def read_students(course: Course) -> dict[str, list[str]]:
    """Each student's last name, first name and email."""
    if not has_tables(course):
        return {}
    with transaction(course) as database:
        rows = database.execute("SELECT id, last_name, first_name, email FROM student")
        return {student: [value or "" for value in details] for student, *details in rows}
