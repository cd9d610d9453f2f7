"""Plain SQL on nbgrader's tables: its own API takes seconds to import and 64 ms a student."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import TYPE_CHECKING

from lingrade.course import Course
from lingrade.errors import UserError

if TYPE_CHECKING:
    from sqlalchemy import URL

WAIT_SECONDS = 30  # for the formgrader to finish saving


@contextmanager
def transaction(course: Course, writing: bool = False) -> Iterator[sqlite3.Connection]:
    try:
        with closing(sqlite3.connect(course.gradebook, timeout=WAIT_SECONDS)) as database, database:
            database.execute("BEGIN IMMEDIATE" if writing else "BEGIN")
            yield database
    except sqlite3.Error as error:
        raise unusable(course, error) from None


def unusable(course: Course, error: object) -> UserError:
    return UserError(
        f"{course.gradebook} cannot be used: {error}. No result is lost; run the command again once it can."
    )


def has_tables(course: Course) -> bool:
    if not course.gradebook.exists():
        return False
    with transaction(course) as database:
        return bool(database.execute("SELECT 1 FROM sqlite_master WHERE name = 'grade'").fetchone())


def database_url(course: Course) -> "URL":
    """For nbgrader's own API."""
    from sqlalchemy import URL

    return URL.create("sqlite", database=str(course.gradebook), query={"timeout": str(WAIT_SECONDS)})
