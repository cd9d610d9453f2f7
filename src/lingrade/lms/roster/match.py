"""Telling which known student each row of a file is about."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping

from lingrade.course import Course
from lingrade.records.attempts import Attempts
from lingrade.records.everyone import everyone
from lingrade.records.roster import IdKind, Student

_KIND_IN_DOWNLOAD: dict[str, IdKind] = {"canvas": "canvas", "blackboard": "username"}


def fold(value: str) -> str:
    return unicodedata.normalize("NFC", value).casefold()


def unpadded(value: str) -> str:
    """A spreadsheet drops a number's leading zeros."""
    return value.lstrip("0") if value.isdecimal() and value.strip("0") else value


def keeps_zeros(ids: Iterable[str]) -> bool:
    """Whether these show that no spreadsheet has been at them."""
    return any(value != unpadded(value) for value in ids)


def ids_of(student: Student) -> dict[str, str]:
    """The student's ids by kind, in the form in which they are compared."""
    ids = [("id", student.id), ("email", student.email), *student.other_ids.items()]
    return {kind: fold(value) for kind, value in ids if value}


def with_download_ids(course: Course, student: Student) -> Student:
    """The student with the ids that their work came under, where the roster has none of that kind."""
    ids = {
        _KIND_IN_DOWNLOAD[attempt.source]: attempt.source_id
        for assignment in course.assignments
        for attempt in Attempts.read(assignment, student.id).attempts
        if attempt.source in _KIND_IN_DOWNLOAD and not attempt.partners and not attempt.source_id.startswith("anon_")
    }
    return student.model_copy(update={"other_ids": ids | student.other_ids})


def everyone_with_download_ids(course: Course) -> dict[str, Student]:
    return {id: with_download_ids(course, student) for id, student in everyone(course).items()}


def candidates(rows: Mapping[int, Student], known: Collection[Student]) -> dict[int, list[Student]]:
    """For each row, the students who share an id of the same kind with it.

    Failing that, those who share an id of unknown kind. One student's Canvas id can be another's number, so these
    must agree with the row in all else.
    """
    owners: dict[str, list[tuple[str, Student]]] = defaultdict(list)
    intact = keeps_zeros(value for row in rows.values() for value in ids_of(row).values())
    for student in known:
        for kind, value in ids_of(student).items():
            owners[value].append((kind, student))
            if value != unpadded(value) and not intact:
                owners[unpadded(value)].append((kind, student))
    emails = [Counter(fold(student.email) for student in group) for group in (rows.values(), known)]
    for shared in {email for counts in emails for email, times in counts.items() if times > 1}:
        owners.pop(shared, None)

    sure: dict[int, dict[str, Student]] = {line: {} for line in rows}
    likely: dict[int, dict[str, Student]] = {line: {} for line in rows}
    for line, row in rows.items():
        for kind, value in ids_of(row).items():
            for their_kind, student in owners.get(value, ()):
                if value not in ids_of(student).values() and names_disagree(student.name, row.name):
                    continue
                if kind == their_kind and not _is_coincidence(kind, student, row):
                    sure[line][student.id] = student
                elif "id" in (kind, their_kind) and not disagree(student, row):
                    likely[line][student.id] = student
        named = {id: each for id, each in sure[line].items() if not names_disagree(each.name, row.name)}
        if named and len({unpadded(id) for id in sure[line]}) < len(sure[line]):  # 00101 or 101: the name may tell
            sure[line] = named
    taken = {id for students in sure.values() for id in students}
    free = {line: [student for id, student in likely[line].items() if id not in taken] for line in rows}
    return {line: list(sure[line].values()) or free[line] for line in rows}


def names_disagree(one: str, other: str) -> bool:
    words = [set(re.findall("[a-z]+", unicodedata.normalize("NFKD", name).casefold())) for name in (one, other)]
    return all(words) and not words[0] & words[1]


def _is_coincidence(kind: str, student: Student, row: Student) -> bool:
    if kind == "email":  # a list typed by hand may give a newcomer a placeholder
        return bool(row.id) and names_disagree(student.name, row.name)
    # The id is the student's Canvas id, say, and the row has another one.
    lasting = [each for each, value in student.other_ids.items() if value == student.id and each != "username"]
    return kind == "id" and any(row.other_ids.get(each, student.id) != student.id for each in lasting)


def disagree(student: Student, row: Student, aside: IdKind | None = None) -> bool:
    kinds = [kind for kind in student.other_ids if kind in row.other_ids and kind != aside]
    differing = any(fold(student.other_ids[kind]) != fold(row.other_ids[kind]) for kind in kinds)
    return differing or names_disagree(student.name, row.name)
