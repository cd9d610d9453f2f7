"""What `lingrade adopt` last took from nbgrader, so that a rerun can tell its changes there from staff's own."""

import hashlib

from lingrade.course import Course
from lingrade.records.store import Record

NBGRADER_CONFIG = "nbgrader_config.py"


class Adoption(Record):
    PATH = ".lingrade/adoption.json"

    config_digest: str = ""
    settings: dict[str, dict[str, str]] = {}  # each as Python, by assignment and keyword; the course's are under ""
    students: list[str] = []


def config_digest(course: Course) -> str:
    path = course.root / NBGRADER_CONFIG
    return hashlib.sha256(path.read_bytes() if path.is_file() else b"").hexdigest()


def config_has_changed(course: Course) -> bool:
    return Adoption.read(course).config_digest not in {"", config_digest(course)}
