"""What an LMS holds of a student's work, as far as its downloads have shown."""

from collections.abc import Mapping

from lingrade.course import Assignment
from lingrade.records.attempts import Attempt, Attempts
from lingrade.reports.grades.grade import Grade

FOR_THE_GROUP = "No page of their own, since another member handed in for the group"


class Undeliverable(Exception):
    """Why a student's page cannot go through the LMS."""


def current_uploads(assignment: Assignment, lms: str, grades: Mapping[str, Grade]) -> dict[str, Attempt]:
    """By the student under whom each is filed. It need not be the attempt that counts."""
    uploads = {}
    for student in grades:
        if attempts := [each for each in Attempts.read(assignment, student).attempts if each.source == lms]:
            # An older download may have been collected later.
            uploads[student] = max(attempts, key=lambda each: (each.serial or 0, each.number))
    return uploads


def groups_of(assignment: Assignment, grades: Mapping[str, Grade], uploads: Mapping[str, Attempt]) -> list[list[str]]:
    """Those named anywhere, joined where they overlap."""
    groups: dict[str, frozenset[str]] = {}
    named = [(student, *grade.partners) for student, grade in grades.items() if grade.partners]
    named += [(student, *upload.partners) for student, upload in uploads.items() if upload.partners]
    for members in (*assignment.settings.groups, *named):
        joined = frozenset(members).union(*(groups.get(member, ()) for member in members))
        groups |= dict.fromkeys(joined, joined)
    return sorted(sorted(group & grades.keys()) for group in set(groups.values()))
