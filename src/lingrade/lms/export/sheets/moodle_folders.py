"""Where in a zip Moodle looks for a student's feedback.

It takes the first part of a path whose number it knows. In a group assignment, newer sites know the groups' numbers
and older ones the participants', and no download says which a site is. So such a path holds both, in an order in
which neither can be taken for someone else's.
"""

import re
from collections import Counter
from collections.abc import Mapping
from typing import NamedTuple

from lingrade.course import Assignment
from lingrade.lms.export.sheets.latest import FOR_THE_GROUP, Undeliverable
from lingrade.lms.roster.match import names_disagree
from lingrade.records.attempts import Attempt
from lingrade.records.lms_facts import LmsFacts, Participants
from lingrade.records.roster import Student

_FOLDER = re.compile(r"([^/]+?)(?:_(\d+))?(_assignsubmission_[a-z0-9]+)(_?/|_)")


class _Folder(NamedTuple):
    """A folder's name in the download, whose layout is the one that this site is sure to read."""

    sender: str
    number: str  # empty for the default group
    plugin: str
    joint: str

    @property
    def name(self) -> str:
        return f"{self.sender}_{self.number}{self.plugin}"


class MoodleFolders:
    def __init__(
        self,
        assignment: Assignment,
        students: Mapping[str, Student],
        latest: Mapping[str, Attempt],
        groups: Mapping[str, list[str]],
    ) -> None:
        self._names = {id: student.name for id, student in students.items()}
        self._groups = groups
        self._seen = LmsFacts.read(assignment.course).participants.get(assignment.name, Participants())
        found = ((student, _FOLDER.search(file.entry)) for student, attempt in latest.items() for file in attempt.files)
        self._folders = {student: _Folder(*match.groups("")) for student, match in found if match}
        self._senders = Counter(folder.sender for folder in self._folders.values())
        teams = [student for student in self._folders if latest[student].partners or not self._is_own(student)]
        self._teams = {member: self._folders[each] for each in teams for member in groups.get(each, [each])}

    def address(self, student: str) -> tuple[str, list[str]]:
        """What goes before the file's name, and who else may get the file."""
        number = self._seen.students.get(student)
        group = self._groups.get(student, [student])
        if student in self._teams:
            return self._in_team(student, self._teams[student], number), group
        folder = self._folders.get(student)
        if not folder and number and self._folders and not self._teams:
            folder = self._of_participant(student, next(iter(self._folders.values())), number)
        if folder:
            return folder.name + folder.joint, []
        has_partner = any(member in self._folders for member in group)
        raise Undeliverable(FOR_THE_GROUP if has_partner else "Left out, with no upload collected from Moodle")

    def _in_team(self, student: str, team: _Folder, number: str | None) -> str:
        if not number:
            raise Undeliverable("Left out, as a group's pages need its members' rows; give the worksheet with --sheet")
        if not team.number:
            raise Undeliverable("Left out, as Moodle takes no files for its default group; send the page")
        own = self._of_participant(student, team, number)
        if team.number not in self._seen.numbers:
            return f"{team.name}/{own.name}_"
        # A group that has handed in nothing has a number too, and it is in no download.
        placed = {self._seen.students.get(member) for member in self._teams}
        if placed >= set(self._seen.numbers) and number not in {each.number for each in self._teams.values()}:
            return f"{own.name}/{team.name}_{number}-"
        raise Undeliverable("Left out, as Moodle could take the group's number for another student's; send the page")

    def _of_participant(self, student: str, like: _Folder, number: str) -> _Folder:
        words = re.findall(r"[^\W_]+", self._names.get(student) or student)
        return like._replace(sender=" ".join(words), number=number)

    def _is_own(self, student: str) -> bool:
        folder = self._folders[student]
        if student in self._seen.students:
            return folder.number == self._seen.students[student]
        is_blind = folder.sender == "Participant" or self._senders[folder.sender] > 1
        return bool(folder.number) and (is_blind or not names_disagree(folder.sender, self._names.get(student, "")))
