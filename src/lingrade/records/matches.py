"""Whose uploads are whose, as far as staff had to say; and uploads that are nobody's yet."""

from lingrade.course import Course
from lingrade.records import store


class Matches(store.Stored):
    """What staff gave with --match, and who still needs it."""

    students: dict[str, dict[str, str]] = {}  # by source, then by its id for the sender
    waiting: dict[str, dict[str, str]] = {}  # by assignment, then by sender: what to call them


def read_matches(course: Course) -> Matches:
    return store.load(course.state / "matches.json", Matches)


def save_matches(course: Course, matches: Matches) -> None:
    if matches.students or any(matches.waiting.values()) or (course.state / "matches.json").exists():
        store.save(course.state / "matches.json", matches)
