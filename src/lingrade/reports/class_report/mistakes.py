"""The known mistakes that the class made."""

from collections import Counter, defaultdict
from dataclasses import dataclass

from lingrade.reports.class_report.population import Work


@dataclass(frozen=True)
class Mistake:
    exercise: str
    question: str
    diagnosis: str
    works: list[Work]
    share: float  # of those who had the question


def mistakes(works: list[Work]) -> list[Mistake]:
    """The commonest first."""
    made, had = defaultdict(list), Counter[str]()
    for work in works:
        for name, exercise in work.result.exercises.items():
            had[work.result.question(name)] += 1
            if exercise.diagnosis:
                made[name, work.result.question(name), exercise.diagnosis].append(work)
    found = [
        Mistake(name, question, diagnosis, members, len(members) / had[question])
        for (name, question, diagnosis), members in made.items()
    ]
    return sorted(found, key=lambda each: (-len(each.works), each.exercise, each.diagnosis))
