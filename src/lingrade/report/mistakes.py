"""The known mistakes that the class made."""

from collections import defaultdict
from dataclasses import dataclass

from lingrade.report.population import Work


@dataclass(frozen=True)
class Mistake:
    exercise: str
    diagnosis: str
    works: list[Work]


def mistakes(works: list[Work]) -> list[Mistake]:
    """The commonest first."""
    made = defaultdict(list)
    for work in works:
        for name, exercise in work.result.exercises.items():
            if exercise.diagnosis:
                made[name, exercise.diagnosis].append(work)
    found = [Mistake(name, diagnosis, members) for (name, diagnosis), members in made.items()]
    return sorted(found, key=lambda each: (-len(each.works), each.exercise, each.diagnosis))
