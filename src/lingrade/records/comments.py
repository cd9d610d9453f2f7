"""The instructor's comments on groups of answers that go wrong in the same way."""

import hashlib

from lingrade.course import Course
from lingrade.records import store
from lingrade.records.decisions import Decision
from lingrade.records.results import ExerciseResult, Result


class GroupComment(Decision):
    """`what` is the exercise, and `reason` the comment; an empty one takes an earlier one back."""

    behaviour: str
    # A change to the suite gives every behaviour a new digest. After one, and only then, members are known by their
    # code: the same function may behave otherwise in a notebook that has other helpers.
    codes: list[str]
    graded_with: str = ""

    def covers(self, result: Result) -> bool:
        exercise = result.exercises.get(self.what)
        if not exercise or not exercise.behaviour:
            return False
        regraded = self.graded_with != graded_with(result)
        return exercise.behaviour == self.behaviour or (regraded and code_digest(exercise) in self.codes)


class GroupComments(store.Stored):
    entries: list[GroupComment] = []

    def on(self, result: Result, name: str) -> str:
        return next((each.reason for each in reversed(self.entries) if each.what == name and each.covers(result)), "")

    def standing(self) -> dict[str, GroupComment]:
        """By behaviour."""
        return {key: last for key, last in {each.behaviour: each for each in self.entries}.items() if last.reason}


def graded_with(result: Result) -> str:
    return f"{result.basis.course} {result.basis.engine}"


def code_digest(exercise: ExerciseResult) -> str:
    return hashlib.sha256(exercise.code.encode()).hexdigest()


def read_group_comments(course: Course, name: str) -> GroupComments:
    return store.load(course.state / "comments" / f"{name}.json", GroupComments)


def add_group_comment(course: Course, name: str, comment: GroupComment) -> None:
    entries = [*read_group_comments(course, name).entries, comment]
    store.save(course.state / "comments" / f"{name}.json", GroupComments(entries=entries))
