"""Hiding who is who: a key in place of each id, and a mask over names in what students wrote."""

import hmac
import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence

from lingrade.course import Assignment
from lingrade.records.roster import Student

Hide = Callable[[str], str]

_MASK = "[name]"
_WORD = re.compile(r"[^\W_]+")
_LETTER = r"[^\W\d_\u2e80-\U0003ffff]"  # not of Chinese or Japanese, which put no space around a name
_SHORTEST_ID = 5  # a shorter number, or a classmate's shorter id, is more likely to mean something else
_HOME = re.compile(r"(?i)(?<![\w.])((?:[/\\](?:Users|home)|/mnt/\w/Users)[/\\]+)[^/\\\n'\"]+")
_LABELLED = re.compile(
    r"(?m)^([#*_ ]*(?:NAME|COLLABORATORS|(?:Student |Full )?Names?|Student(?: ID)?|Authors?|Collaborators)[*_ ]*[:=])"
    r"(?!.*dtype:).*\w.*"
)
_FILE = re.compile(r"`[^`]*(\.[a-zA-Z]\w{1,4})`")
_ENDINGS = {".ipynb", ".py", ".zip", ".pdf", ".doc", ".docx", ".odt", ".txt", ".md", ".html", ".png", ".jpg", ".jpeg"}


def key_of(secret: str, assignment: Assignment, student: str) -> str:
    """Without the course's secret, it tells nothing of the student."""
    whose = f"marking {assignment} {student}".encode(errors="replace")
    return hmac.new(secret.encode(), whose, "sha256").hexdigest()[:16]


def words_in(text: str) -> set[str]:
    return set(_WORD.findall(text))


def without_files(note: str) -> str:
    """For lingrade's own notes, which put a file's name in backticks. Students name files after themselves."""
    return _FILE.sub(lambda name: f"`[file]{name[1]}`" if name[1].lower() in _ENDINGS else name[0], note)


class Names:
    """`ordinary` words are left alone, as they are spelt there: a student called Will may well write "will"."""

    def __init__(self, people: Mapping[str, Student], ordinary: set[str]) -> None:
        self._people, self._ordinary = people, ordinary
        # Only a name whose longest word is in a text is searched for there.
        self._by_word: dict[str, set[str]] = defaultdict(set)
        for person in people.values():
            for name in _spellings(_unmistakable(person)):
                self._by_word[max(_WORD.findall(name.casefold()), key=len)].add(name)

    def hiding(self, students: Sequence[str]) -> Hide:
        """For their work: any part of their own names, and the full names and ids of the rest of the class."""
        people = [self._people.get(student) or Student(id=student) for student in students]
        own = {name for person in people for name in _spellings([*_unmistakable(person), *_short_names(person)])}

        def hide(text: str) -> str:
            words = words_in(text.casefold()) & self._by_word.keys()
            names = own.union(*(self._by_word[word] for word in words))
            if names:
                pattern = "|".join(map(_pattern, sorted(names, key=lambda name: (-len(name), name))))
                text = re.sub(pattern, self._masked, unicodedata.normalize("NFC", text), flags=re.IGNORECASE)
            return _LABELLED.sub(rf"\1 {_MASK}", _HOME.sub(rf"\1{_MASK}", text))

        return hide

    def _masked(self, found: re.Match[str]) -> str:
        word = found[0]
        is_a_variable = len(word) < 3 and word.islower()
        return word if is_a_variable or word in self._ordinary else _MASK


def _unmistakable(person: Student) -> Iterator[str]:
    if person.first_name and person.last_name:
        yield from (person.name, f"{person.last_name} {person.first_name}")
    yield from (each for each in (person.email, person.id, *person.other_ids.values()) if len(each) >= _SHORTEST_ID)


def _short_names(person: Student) -> Iterator[str]:
    names = (person.id, person.email.partition("@")[0], *person.other_ids.values(), *_WORD.findall(person.name))
    return (name for name in names if len(name) > 1 and not name.isdecimal())


def _spellings(names: Iterable[str]) -> Iterator[str]:
    """With and without accents."""
    for name in filter(_WORD.search, names):
        yield unicodedata.normalize("NFC", name)
        yield "".join(char for char in unicodedata.normalize("NFD", name) if not unicodedata.combining(char))


def _pattern(name: str) -> str:
    """Matches "Ada Lovelace" also in AdaLovelace.pdf and ada_lovelace, but not in a longer word or a LaTeX command."""
    if name.isdecimal():
        return rf"(?<![\d.]){name}(?!\d|\.\d)"
    words = r"[\W_]{0,3}".join(_WORD.findall(name))
    return rf"(?<!{_LETTER})(?<!\\){words}(?!{_LETTER})"
