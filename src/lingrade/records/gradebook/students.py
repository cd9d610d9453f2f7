"""Copying the roster's names to the gradebook, where the formgrader finds them."""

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
