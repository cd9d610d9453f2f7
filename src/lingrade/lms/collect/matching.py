"""Deciding whose each upload is."""

import shlex
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from enum import IntEnum

from lingrade.errors import UserError
from lingrade.lms.collect.directory import Directory
from lingrade.lms.collect.names import student_id, tagged
from lingrade.lms.collect.upload import Download, Person
from lingrade.lms.roster.match import unpadded
from lingrade.records.roster import Student

Roster = Mapping[str, Student]  # by id; empty where the course has none


class _Proof(IntEnum):
    NAME = 1
    EARLIER = 2
    ID = 3
    STAFF = 4


@dataclass
class Matching:
    roster: Roster
    students: dict[str, list[str]] = field(default_factory=dict)  # by source id; it is filed under the first
    people: dict[str, str] = field(default_factory=dict)  # the student, by the person's id
    by_name: dict[str, str] = field(default_factory=dict)  # the student, by how the download calls them
    unmatched: list[str] = field(default_factory=list)
    strangers: dict[str, str] = field(default_factory=dict)  # what to call each of those, by the person's id
    choices: list[str] = field(default_factory=list)


def parse_matches(options: Sequence[str], download: Download, roster: Roster) -> dict[str, str]:
    """From SOURCE_ID_OR_FILE=STUDENT to the student by source id."""
    if not options:
        return {}
    ids, paths, parts = set(), {}, defaultdict(set)
    for upload in download.uploads:
        ids |= {upload.source_id, *(person.id for person in upload.people)}
        for _, entry in upload.files:
            paths[str(entry.path)] = {upload.source_id}
            for name in entry.path.parts:
                parts[name].add(upload.source_id)
    given = {}
    for option in options:
        what, _, student = (part.strip() for part in option.rpartition("="))
        found = {what} if what in ids else paths.get(what) or parts[what.rstrip("/")]
        if not what or not student:
            raise UserError(f"--match {option}: write it as SOURCE_ID_OR_FILE=STUDENT.")
        if len(found) != 1:
            raise UserError(f"--match {option}: {what} names {len(found)} senders in {download.title}, not one.")
        if roster and student not in roster:
            raise UserError(f"--match {option}: the roster has no id {student}. Add them with `lingrade roster`.")
        if not roster and student != student_id(student):
            raise UserError(f"--match {option}: {student} cannot be the name of a folder. Choose another id.")
        given[found.pop()] = student
    return given


@dataclass
class Matcher:
    download: Download
    roster: Roster
    existing: Collection[str]  # every student's id in the course
    staff: Mapping[str, str]  # the student by source id, from --match
    filed: Mapping[str, str]  # where each source id's attempts are now

    def __post_init__(self) -> None:
        self._people = {person.id: person for upload in self.download.uploads for person in upload.people}
        self._directory = Directory(self.roster, self._people.values())
        self._folders = {student.casefold(): student for student in self.existing}
        self._senders = {student: sender for sender, student in self.filed.items()}
        uploads = self.download.uploads
        self._groups = {each.source_id for each in uploads if [one.id for one in each.people] != [each.source_id]}
        self._matching = Matching(self.roster)

    def match(self) -> Matching:
        claims = defaultdict(list)
        for person in self._people.values():
            found = self._identify(person)
            if found:
                student, proof = found
                claims[student].append((proof, person))
        students = self._matching.people
        for student, claimants in claims.items():
            students |= {person.id: student for person in self._winners(student, claimants)}
        for upload in {upload.source_id: upload for upload in self.download.uploads}.values():
            members = [students.get(person.id) for person in upload.people]
            if upload.source_id in self._groups:
                members.insert(0, self.staff.get(upload.source_id))
            if any(members):
                self._matching.students[upload.source_id] = list(dict.fromkeys(filter(None, members)))
            elif not upload.people:
                self._unmatched(Person(upload.source_id), "Nothing says whose it is")
        return self._matching

    def _identify(self, person: Person) -> tuple[str, _Proof] | None:
        student = self.staff.get(person.id)
        if student and (student in self.roster or not self.roster):
            return student, _Proof.STAFF
        earlier = self.filed.get(person.id)
        if earlier in (student_id(person.id), tagged(person.id)):  # which proves nothing
            earlier = None
        if not self.roster:
            return (earlier, _Proof.EARLIER) if earlier else (self._own_id(person), _Proof.ID)

        by_id, by_name = self._directory.by_id(person), self._directory.by_name(person)
        if len(by_id) == 1:
            return min(by_id), _Proof.ID
        if by_id:
            self._unmatched(person, f"Its ids are those of {' and '.join(sorted(by_id))}")
        elif earlier and earlier in self.roster:
            if by_name - {earlier}:
                self._choice(person, f"stays with {earlier}, though {min(by_name - {earlier})} has that name")
            return earlier, _Proof.EARLIER
        elif not by_name:
            self._unmatched(person, "No id or name on the roster fits")
        elif len(by_name) > 1:
            self._unmatched(person, f"{' and '.join(sorted(by_name))} have that name")
        elif self._has_another_sender(min(by_name)):
            other = self._senders[min(by_name)]
            self._unmatched(person, f"{min(by_name)} has that name, but already has the work of {other}")
        else:
            return min(by_name), _Proof.NAME
        return None

    def _has_another_sender(self, student: str) -> bool:
        """Whether their work came from someone outside this download. One who is in it makes a claim of their own."""
        sender = self._senders.get(student)
        return bool(sender) and sender not in self._people and self.download.source not in ("files", "gradescope")

    def _own_id(self, person: Person) -> str:
        """Their id where there is no roster. Ids that differ only in case would share a folder on some systems."""
        student = student_id(person.id)
        twins = [each for each in self.existing if each != student and unpadded(each) == unpadded(student)]
        if len(twins) == 1 and student not in self.existing and twins[0] not in self._people:
            self._choice(person, f"is taken for {twins[0]}, which differs only in leading zeros")
            return twins[0]
        if tagged(person.id) in self.existing:
            return tagged(person.id)
        other = self._folders.setdefault(student.casefold(), student)
        if other != student:
            self._choice(person, f"is kept apart from {other}, as {tagged(person.id)}")
            return tagged(person.id)
        return student

    def _winners(self, student: str, claimants: list[tuple[_Proof, Person]]) -> list[Person]:
        """Who is taken for the student: at most one, except that a student may give plain files several names."""
        best = max(proof for proof, _ in claimants)
        sure = [person for proof, person in claimants if proof >= _Proof.ID]
        if self.download.source == "files" and best > _Proof.NAME:
            kept = [person for proof, person in claimants if proof > _Proof.NAME]
        elif best == _Proof.STAFF and len(sure) > 1:
            raise UserError(
                f"With --match, {' and '.join(map(_label, sure))} would both be {student}. "
                "Give --match for each of them, with different students."
            )
        else:
            leaders = [person for proof, person in claimants if proof == best]
            kept = leaders if len(leaders) == 1 else []
        for proof, person in claimants:
            if person not in kept:
                rival = next(other for _, other in claimants if other is not person)
                self._unmatched(person, f"It could be {student}, but so could {_label(rival)}")
            elif proof == _Proof.NAME:
                self._matching.by_name[_label(person)] = student
        return kept

    def _unmatched(self, person: Person, why: str) -> None:
        self._matching.strangers[person.id] = _label(person)
        self._matching.unmatched.append(f"{_label(person)}: {why}. {_remedy(person)}")

    def _choice(self, person: Person, what: str) -> None:
        self._matching.choices.append(f"{_label(person)} {what}. If that is wrong: {_remedy(person)}")


def _label(person: Person) -> str:
    return person.id if person.name in ("", person.id) else f"{person.name} ({person.id})"


def _remedy(person: Person) -> str:
    return f"--match {shlex.quote(f'{person.id}=STUDENT')}"
