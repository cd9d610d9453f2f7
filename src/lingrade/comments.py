"""The instructor's comments on groups of answers that go wrong in the same way."""

import hashlib

from lingrade import store
from lingrade.course import Course
from lingrade.overrides import Decision
from lingrade.result import ExerciseResult


class GroupComment(Decision):
    """`what` is the exercise, and `reason` the comment; an empty one takes an earlier one back."""

    behaviour: str
    codes: list[str]  # digests of the members' code, since a change to the suite gives every behaviour a new digest


class GroupComments(store.Stored):
    entries: list[GroupComment] = []

    def on(self, name: str, exercise: ExerciseResult) -> str:
        if not exercise.behaviour:
            return ""
        code = code_digest(exercise)
        for entry in reversed(self.entries):
            if entry.what == name and (entry.behaviour == exercise.behaviour or code in entry.codes):
                return entry.reason
        return ""


def code_digest(exercise: ExerciseResult) -> str:
    return hashlib.sha256(exercise.code.encode()).hexdigest()


def read_group_comments(course: Course, name: str) -> GroupComments:
    return store.load(course.state / "comments" / f"{name}.json", GroupComments)


def add_group_comment(course: Course, name: str, comment: GroupComment) -> None:
    entries = [*read_group_comments(course, name).entries, comment]
    store.save(course.state / "comments" / f"{name}.json", GroupComments(entries=entries))
