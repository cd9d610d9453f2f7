"""Measures how often the answers that marking puts together were given the same mark by a person.

Copies of an answer to the same question are collapsed into the first, since the page marks them at once.
"""

import argparse
import csv
import itertools
from collections import Counter, defaultdict
from pathlib import Path

from lingrade.reports.marking.alike import arrange

FIRST_OFFERED = 8


def measure(answers: list[tuple[str, str]]) -> dict[str, float]:
    """Counts for one question's answers, each with its mark."""
    mark_of: dict[str, str] = {}
    for text, mark in answers:
        mark_of.setdefault(text, mark)
    marks, arrangement = list(mark_of.values()), arrange(list(mark_of))
    frequency = Counter(marks)
    # For each answer, the chance that another one drawn at random has its mark.
    chance = [(frequency[mark] - 1) / max(1, len(marks) - 1) for mark in marks]
    offered = [(own, other) for own, group in enumerate(arrangement.nearest) for other in group[:FIRST_OFFERED]]
    return {
        "answers": len(answers),
        "distinct": len(marks),
        "copies": len(answers) - len(marks),
        "copies same": sum(mark == mark_of[text] for text, mark in answers) - len(marks),
        "steps": len(marks) - 1,
        "steps same": sum(marks[before] == marks[after] for before, after in itertools.pairwise(arrangement.order)),
        "shuffled same": (len(marks) - 1) * sum(chance) / len(marks),
        "with a group": sum(map(bool, arrangement.nearest)),
        "offered": len(offered),
        "offered same": sum(marks[own] == marks[other] for own, other in offered),
        "random same": sum(chance[own] for own, _ in offered),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("csv", type=Path, help="with the columns question, answer and mark; marks are compared as text")
    questions = defaultdict(list)
    with parser.parse_args().csv.open(encoding="utf-8-sig", newline="") as file:
        for row in csv.DictReader(file):
            questions[row["question"]].append((row["answer"], row["mark"]))
    total = defaultdict[str, float](float)
    for answers in questions.values():
        for name, count in measure(answers).items():
            total[name] += count

    def share(part: str, whole: str) -> str:
        return f"{total[part] / total[whole]:.1%} of {total[whole]:.0f}" if total[whole] else "none to count"

    print(f"{len(questions)} questions")
    print(f"copies of an earlier answer: {share('copies', 'answers')}")
    print(f"  with its mark: {share('copies same', 'copies')}")
    print(f"same mark as the answer before: {share('steps same', 'steps')}")
    print(f"  shuffled, the mean over all orders: {share('shuffled same', 'steps')}")
    print(f"offered a group: {share('with a group', 'distinct')}")
    print(f"same mark among the first {FIRST_OFFERED} offered: {share('offered same', 'offered')}")
    print(f"  were they drawn at random from the question's answers: {share('random same', 'offered')}")


if __name__ == "__main__":
    main()
