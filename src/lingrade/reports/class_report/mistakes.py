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

    @property
    def alone(self) -> Counter[str]:
        """The group of the answers that have no other fault, with its size."""
        answers = (work.result.exercises[self.exercise] for work in self.works)
        return Counter(each.cause for each in answers if each.cause and each.diagnosis == self.diagnosis)


def mistakes(works: list[Work]) -> list[Mistake]:
    """The commonest first. An answer with two counts for both."""
    made, had = defaultdict(list), Counter[str]()
    for work in works:
        for name, exercise in work.result.exercises.items():
            had[work.result.question(name)] += 1
            for words in exercise.named_mistakes:
                made[name, work.result.question(name), words].append(work)
    found = [
        Mistake(name, question, diagnosis, members, len(members) / had[question])
        for (name, question, diagnosis), members in made.items()
    ]
    return sorted(found, key=lambda each: (-len(each.works), each.exercise, each.diagnosis))
