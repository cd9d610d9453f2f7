"""The one rule for which work counts: among files in a folder, a student's attempts, and the members of a group.

It looks at answers, and at what is known of their order. Bytes, names and the order of collecting play no part.
"""

from collections.abc import Callable, Iterable
from typing import TypeVar

from pydantic import BaseModel

_Holder = TypeVar("_Holder")


class Answers(BaseModel, frozen=True):
    """What one file holds."""

    answered: tuple[str, ...]  # the exercises and written questions
    code: str  # a digest of the answers' code and all that it needs, without comments or layout
    text: str  # likewise, of the written answers
    each: tuple[str, ...] = ()  # of each that is answered, on its own
    in_place: str = ""  # of the answers as they stand in their own cells, whatever is redefined below
    without_files: str = ""  # like `code`, of the notebook alone
    files: tuple[str, ...] = ()  # of the modules and data that the answers use
    script: bool = False
    damaged: bool = False
    paper: int = 0  # which of the student's exam papers it is

    def same_as(self, other: "Answers") -> bool:
        return (self.code, self.text) == (other.code, other.text) or not (self.answered or other.answered)

    def thinner_than(self, other: "Answers") -> bool:
        """It answers only some of what the other does, or lacks its module, or is an earlier sitting's paper."""
        if self.paper != other.paper and self.answered and other.answered:
            return self.paper < other.paper
        is_same_notebook = (self.without_files, self.text) == (other.without_files, other.text)
        return (is_same_notebook and set(self.files) < set(other.files)) or set(self.answered) < set(other.answered)

    def may_improve_on(self, fuller: "Answers") -> set[str]:
        """The exercises and questions that this answers in another way, or may have before it was damaged."""
        if self.damaged:
            return set(fuller.answered)
        if not set(self.files) <= set(fuller.files):
            return set(self.answered)
        theirs = dict(zip(fuller.answered, fuller.each, strict=True))
        return {part for part, digest in zip(self.answered, self.each, strict=True) if digest != theirs.get(part)}

    def same_in_place(self, other: "Answers") -> bool:
        return (self.in_place, self.text, self.files) == (other.in_place, other.text, other.files)


class Version(BaseModel, frozen=True):
    file: str  # within the submission's folder; a zip counts as a folder
    sha256: str
    answers: Answers


def contenders(
    holders: Iterable[_Holder], answers: Callable[[_Holder], Answers], is_before: Callable[[_Holder, _Holder], bool]
) -> list[list[_Holder]]:
    """The work that may count, each as the list of its copies. If there are several, only a person can tell.

    Fuller work beats thinner. Of two that answer the same questions differently, the later wins.
    """
    works: list[list[_Holder]] = []
    for holder in holders:
        copies = next((work for work in works if answers(work[0]).same_as(answers(holder))), None)
        if copies:
            copies.append(holder)
        else:
            works.append([holder])

    def last(copies: list[_Holder]) -> list[_Holder]:
        """The copies that no other follows. They date the work, as a student may go back to earlier answers."""
        return [one for one in copies if not any(is_before(one, other) for other in copies)]

    def precedes(work: list[_Holder], rival: list[_Holder]) -> bool:
        return any(is_before(one, other) for one in last(work) for other in last(rival))

    def loses(work: list[_Holder], rival: list[_Holder]) -> bool:
        ours, theirs = answers(work[0]), answers(rival[0])
        if ours.thinner_than(theirs):
            return True
        if theirs.thinner_than(ours) or ours.answered != theirs.answered:
            return False
        if precedes(work, rival) or precedes(rival, work):
            return not precedes(rival, work)
        is_script = [all(answers(copy).script for copy in each) for each in (work, rival)]
        return is_script == [True, False] and ours.code == theirs.code  # an export, which may garble text

    return [work for work in works if not any(loses(work, rival) for rival in works if rival is not work)] or works
