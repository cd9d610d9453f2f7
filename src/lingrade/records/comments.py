"""The instructor's comments on groups of answers that go wrong in the same way."""

import hashlib

from lingrade.course import Assignment
from lingrade.records.decisions import Decision
from lingrade.records.results import ExerciseResult, Result
from lingrade.records.store import Record


class GroupComment(Decision):
    """`what` is the exercise, and `reason` the comment; an empty one takes an earlier one back."""

    behaviour: str  # the digest of its group
    # A change to the suite gives every behaviour a new digest. After one, and only then, members are known by their
    # code: the same function may behave otherwise in a notebook that has other helpers.
    codes: list[str]
    graded_with: str = ""

    def covers(self, result: Result) -> bool:
        exercise = result.exercises.get(self.what)
        if not exercise or not exercise.behaviour:
            return False
        regraded = self.graded_with != result.graded_from.version
        return self.behaviour in exercise.groups or (regraded and code_digest(exercise) in self.codes)


class GroupComments(Record):
    PATH = ".lingrade/comments/{assignment}.json"

    entries: list[GroupComment] = []

    def on(self, result: Result, name: str) -> str:
        return next((each.reason for each in reversed(self.entries) if each.what == name and each.covers(result)), "")

    def standing(self) -> dict[str, GroupComment]:
        """By behaviour."""
        return {key: last for key, last in {each.behaviour: each for each in self.entries}.items() if last.reason}


def code_digest(exercise: ExerciseResult) -> str:
    return hashlib.sha256(exercise.code.encode()).hexdigest()


def add_group_comment(assignment: Assignment, comment: GroupComment) -> None:
    GroupComments(entries=[*GroupComments.read(assignment).entries, comment]).save(assignment)
