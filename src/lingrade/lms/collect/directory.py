"""Looking people up in the roster."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Collection, Mapping

from lingrade.lms.collect.upload import Person
from lingrade.lms.roster.match import fold, ids_of, keeps_zeros, unpadded
from lingrade.records.roster import Student

# Numbers that mean something inside one system only.
_INTERNAL = ("canvas", "moodle", "brightspace")


class Directory:
    def __init__(self, roster: Mapping[str, Student], people: Collection[Person]) -> None:
        self._ids = {student.id: ids_of(student) for student in roster.values()}
        self._by_id: dict[tuple[str, str], set[str]] = defaultdict(set)
        self._by_name: dict[str, set[str]] = defaultdict(set)
        self._by_number: dict[tuple[str, str], set[str]] = defaultdict(set)  # without leading zeros
        self._zeros_kept = keeps_zeros(value for person in people for value in person.ids.values())
        for student in roster.values():
            for kind, value in self._ids[student.id].items():
                self._by_id[kind, value].add(student.id)
                self._by_number[kind, unpadded(value)].add(student.id)
            for name in (student.first_name + student.last_name, student.last_name + student.first_name):
                self._by_name[_letters(name)].add(student.id)
        self._by_name.pop("", None)  # students without a name
        self._named = set().union(*self._by_name.values())

        # Numbers of different kinds may be equal by chance, but not for most of a class.
        ids = [(kind, value, person) for person in people for kind, value in person.ids.items()]
        seen = Counter(kind for kind, _, _ in ids)
        fitting = Counter(kind for kind, value, person in ids if self._fits_a_plain_id(kind, value, person))
        self._kinds_of_id = {kind for kind in seen if 2 * fitting[kind] > seen[kind]} - {"moodle", "any"}

    def by_id(self, person: Person) -> set[str]:
        """The students who have one of the person's ids: several if the ids contradict each other."""
        value = person.ids.get("any")
        if value:
            found = self._with("id", value) if value in self._ids else set()
            return found or {each for kind in ("id", "username", "number", "email") for each in self._with(kind, value)}
        found = {student for kind, value in person.ids.items() for student in self._with(kind, value)}
        if found:
            return found
        namesakes = self._namesakes(person)
        for kind, value in person.ids.items():
            distinctive = kind in self._kinds_of_id or (kind not in _INTERNAL and not value.isdigit())
            students = self._with_plain_id(kind, value)
            found |= students if distinctive and not namesakes else students & namesakes
        return found

    def by_name(self, person: Person) -> set[str]:
        """The students of the person's name; none if the only one is known to be someone else."""
        namesakes = self._namesakes(person)
        if len(namesakes) != 1:
            return namesakes
        ids = self._ids[next(iter(namesakes))]
        for kind, value in person.ids.items():
            theirs = ids.get(kind) or (ids["id"] if kind in self._kinds_of_id else None)
            if kind != "email" and theirs and theirs.lstrip("0") != fold(value).lstrip("0"):
                return set()
        return namesakes

    def _with(self, kind: str, value: str) -> set[str]:
        """The students with this id: both 00101 and 101, where the download may have lost its zeros."""
        exact = self._by_id.get((kind, fold(value)), set())
        if exact and (self._zeros_kept or kind in _INTERNAL):
            return exact
        return self._by_number.get((kind, unpadded(fold(value))), set())

    def _with_plain_id(self, kind: str, value: str) -> set[str]:
        """Those whose `id` is this, unless the roster shows it to be of another kind."""
        return {
            student
            for student in self._with("id", value)
            if kind not in self._ids[student]
            and not (value.isdigit() and list(self._ids[student].values()).count(value) > 1)
        }

    def _namesakes(self, person: Person) -> set[str]:
        return self._by_name.get(_letters(person.name), set())

    def _fits_a_plain_id(self, kind: str, value: str, person: Person) -> bool:
        """Whether it is the `id` of a student whose name does not rule them out."""
        students = self._with_plain_id(kind, value)
        return any(not person.name or each not in self._named or each in self._namesakes(person) for each in students)


def _letters(name: str) -> str:
    """Canvas leaves out spaces and punctuation, and some systems leave out accents."""
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKD", name).casefold())
