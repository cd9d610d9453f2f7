"""What the page hands in, to the server or in a saved file."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Self

from pydantic import BaseModel, model_validator

from lingrade.course import CONFIG_FILE, Assignment
from lingrade.records.history import History
from lingrade.records.marks.entries import ItemVersion, Mark, Marks, add_item_versions, add_marks, with_points
from lingrade.records.marks.rubric import record_configured_items
from lingrade.records.results import students_with_results
from lingrade.records.secret import read_secret
from lingrade.reports.marking.blind import MASK, key_of


class KeyedMark(BaseModel):
    key: str  # of the submission
    mark: Mark


class Delivery(BaseModel):
    marks: list[KeyedMark] = []
    item_versions: list[ItemVersion] = []

    @model_validator(mode="after")
    def _is_from_a_person(self) -> Self:
        """An id or a time that was made up on reading would differ each time that a file is merged."""
        for entry in (*(each.mark for each in self.marks), *self.item_versions):
            if not (entry.time and {"id", "time"} <= entry.model_fields_set and entry.by not in {"", CONFIG_FILE}):
                raise ValueError("an entry lacks its id, its time or its marker")
        return self


@dataclass
class Taken:
    new_marks: dict[str, list[Mark]] = field(default_factory=dict)  # by student
    new_versions: list[ItemVersion] = field(default_factory=list)
    homeless: list[Mark] = field(default_factory=list)  # for no submission that is on record


class Receiver:
    """Hold the lock."""

    def __init__(self, assignment: Assignment) -> None:
        self._assignment = assignment
        self._files: dict[str, set[str]] = {}

    def take(self, deliveries: Iterable[Delivery]) -> Taken:
        """Safe to repeat. A mark is stored even if its answer has changed: that is found on reading."""
        taken, versions = Taken(), []
        by_student: dict[str, list[Mark]] = defaultdict(list)
        for delivery in deliveries:
            versions += delivery.item_versions
            for each in delivery.marks:
                student = self.student_of(each)
                (by_student[student] if student else taken.homeless).append(each.mark)
        record_configured_items(self._assignment)
        taken.new_versions = add_item_versions(self._assignment, versions)  # first, so that no mark lacks its items
        for student, marks in by_student.items():
            known = Marks.read(self._assignment, student).entries
            taken.new_marks[student] = add_marks(self._assignment, student, [_with_names(m, known) for m in marks])
        return taken

    def student_of(self, keyed: KeyedMark) -> str | None:
        """A key misleads once the work is refiled or the secret is replaced. Then the graded file tells whose it is."""
        by_key, file = self._by_key.get(keyed.key), keyed.mark.given_for.sha256
        if by_key and file in self._files_of(by_key):
            return by_key
        students = [each for each in History.students_with_one(self._assignment) if file in self._files_of(each)]
        return students[0] if len(students) == 1 else by_key

    def _files_of(self, student: str) -> set[str]:
        """Each file of theirs that was ever graded, as a mark names it."""
        if student not in self._files:
            gradings = History.read(self._assignment, student).gradings
            self._files[student] = {
                with_points(each.graded_from.submission, points) for each in gradings for points in each.points.values()
            }
        return self._files[student]

    @cached_property
    def _by_key(self) -> dict[str, str]:
        secret, assignment = read_secret(self._assignment.course), self._assignment
        return {key_of(secret, assignment, student): student for student in students_with_results(assignment)}


def _with_names(mark: Mark, known: list[Mark]) -> Mark:
    """A pack has earlier comments with their names masked. One that comes back unchanged gets them again."""
    earlier = [text for each in known if each.part == mark.part for text in (each.comment, *each.lines.values())]

    def unmasked(text: str) -> str:
        pattern = "[^\n]+?".join(map(re.escape, text.split(MASK)))
        return next((each for each in earlier if re.fullmatch(pattern, each)), text) if MASK in text else text

    lines = {number: unmasked(text) for number, text in mark.lines.items()}
    return mark.model_copy(update={"comment": unmasked(mark.comment), "lines": lines})
