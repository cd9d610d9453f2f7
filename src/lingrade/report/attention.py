"""What needs a person."""

import shlex
from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass

from lingrade.grades import Grade

_KINDS = ("Not graded", "Unreadable", "Flagged", "Caution", "Unmarked")  # the most urgent first


@dataclass(frozen=True)
class Task:
    kind: str
    cause: str
    students: list[str]

    def commands(self, name: str, most: int) -> list[str]:
        """One for all, or one for each of the first few."""
        return list(dict.fromkeys(_command(name, self.kind, student) for student in self.students[:most]))


def tasks(grades: Collection[Grade]) -> list[Task]:
    """One for each cause."""
    concerned = defaultdict(list)
    for grade in grades:
        for need in dict.fromkeys(needs(grade)):
            concerned[need].append(grade.student)
    found = [Task(kind, cause, who) for (kind, cause), who in concerned.items()]
    return sorted(found, key=lambda task: (_KINDS.index(task.kind), -len(task.students)))


def needs(grade: Grade) -> Iterator[tuple[str, str]]:
    """Each kind, with its cause."""
    cause = " ".join(grade.result.notes[-1:]) if grade.result else "New, or changed since it was graded."
    if grade.status == "not_graded":
        yield "Not graded", cause
    elif grade.status == "unreadable":
        yield "Unreadable", f"{cause} Collect a new file, or override the total."
    elif grade.is_flagged and grade.result:
        yield from (("Flagged", flag) for flag in grade.result.flags)
    yield from (("Caution", caution) for caution in grade.cautions)
    if grade.status == "pending" and any(part.score is None for part in grade.parts.values()):
        yield "Unmarked", "Answers are waiting for a mark."


def _command(name: str, kind: str, student: str) -> str:
    words = {
        "Not graded": ["grade", name],
        "Unreadable": ["collect", name, "NEW_FILE"],
        "Unmarked": ["mark", name],
    }.get(kind, ["history", name, *["--"] * student.startswith("-"), student])
    return shlex.join(["lingrade", *words])
