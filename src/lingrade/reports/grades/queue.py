"""All that needs a person in one assignment, by reason, each with its command."""

import shlex
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from lingrade.reports.grades.grade import Grade
from lingrade.reports.grades.needs import REASONS, Need


@dataclass(frozen=True)
class Waiting:
    reason: str
    needs: dict[str, list[Need]]  # by student

    @property
    def title(self) -> str:
        return REASONS[self.reason].title

    def command(self, name: str) -> str:
        return REASONS[self.reason].command.replace("NAME", shlex.quote(name)) or self.settling(name)

    def settling(self, name: str) -> str:
        """Pasted as it stands, it takes no decision that the reader has not picked."""
        start, (*others, last) = shlex.join(["lingrade", "settle", name, self.reason]), REASONS[self.reason].decisions
        return f"{start} DECISION # {', '.join(others)} or {last}" if others else f"{start} {last}"

    def by_detail(self) -> dict[str, list[str]]:
        """The students, by what there is to know of their case."""
        students = defaultdict(list)
        for student, needs in self.needs.items():
            for need in needs:
                students[": ".join(filter(None, (need.part, need.detail)))].append(student)
        return students


def queue_of(grades: Iterable[Grade]) -> list[Waiting]:
    found: dict[str, dict[str, list[Need]]] = {reason: defaultdict(list) for reason in REASONS}
    for grade in grades:
        for need in grade.needs:
            found[need.reason][grade.student].append(need)
    return [Waiting(reason, dict(needs)) for reason, needs in found.items() if needs]
