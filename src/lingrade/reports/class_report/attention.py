"""What needs a person."""

import shlex
from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass

from lingrade.reports.grades.grade import Grade
from lingrade.reports.grades.needs import REASONS

_KINDS = ("Not graded", "Unreadable", "Pending", "Flagged", "Caution", "Unmarked")  # the most urgent first
_KIND_OF = {"not-graded": "Not graded", "unreadable": "Unreadable", "unmarked": "Unmarked"}


@dataclass(frozen=True)
class Task:
    kind: str
    cause: str
    reason: str  # of a grade without a number
    students: list[str]

    def commands(self, name: str, most: int) -> list[str]:
        """One for all, or one for each of the first few. A click selects one whole, so none of them decides."""
        if self.reason:
            return [
                REASONS[self.reason].command.replace("NAME", shlex.quote(name))
                or f"lingrade settle {shlex.quote(name)} {self.reason}"
            ]
        # An id that starts with a dash would be read as an option.
        ids = [f"-- {shlex.quote(id)}" if id.startswith("-") else shlex.quote(id) for id in self.students[:most]]
        return [f"lingrade history {shlex.quote(name)} {id}" for id in ids]


def tasks(grades: Collection[Grade]) -> list[Task]:
    """One for each cause."""
    concerned = defaultdict(list)
    for grade in grades:
        for need in dict.fromkeys(_causes(grade)):
            concerned[need].append(grade.student)
    found = [Task(*need, who) for need, who in concerned.items()]
    return sorted(found, key=lambda task: (_KINDS.index(task.kind), -len(task.students)))


def notes(grade: Grade) -> list[str]:
    """For a table's row: why it has no number, and whether there is more to look into."""
    parts = defaultdict(list)
    for need in grade.needs:
        if need.reason not in {"not-graded", "unreadable"}:  # its status says so
            parts[REASONS[need.reason].title].append("" if need.reason == "unmarked" else need.part)
    reasons = [f"{title} ({', '.join(names)})" if all(names) else title for title, names in parts.items()]
    kinds = [kind for kind, _, reason in _causes(grade) if not reason]
    return [note[0].lower() + note[1:] for note in dict.fromkeys([*reasons, *kinds])]


def _causes(grade: Grade) -> Iterator[tuple[str, str, str]]:
    """Each kind, with its cause, and the reason that it goes by in the queue."""
    for need in grade.needs:
        kind = _KIND_OF.get(need.reason, "Pending")
        title = REASONS[need.reason].title + (f" (`{need.part}`)." if need.part else ".")
        causes = {"Pending": f"{title} {need.detail}".strip(), "Unmarked": "Answers are waiting for a mark."}
        yield kind, causes.get(kind, need.detail), need.reason
    if grade.is_flagged and grade.result and grade.result.status == "graded":
        yield from (("Flagged", flag, "") for flag in grade.result.flags)
    yield from (("Caution", caution, "") for caution in grade.cautions)
