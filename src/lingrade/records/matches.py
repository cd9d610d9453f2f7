"""Whose uploads are whose, as far as staff had to say; and uploads that are nobody's yet."""

from lingrade.course import Course
from lingrade.records.store import Record


class Matches(Record):
    """What staff gave with --match, and who still needs it."""

    PATH = ".lingrade/matches.json"

    students: dict[str, dict[str, str]] = {}  # by source, then by its id for the sender
    waiting: dict[str, dict[str, str]] = {}  # by assignment, then by sender: what to call them


def save_matches(course: Course, matches: Matches) -> None:
    """An ordinary class needs no such file."""
    if matches.students or any(matches.waiting.values()) or Matches.path(course).exists():
        matches.save(course)
