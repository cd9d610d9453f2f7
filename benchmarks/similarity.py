"""Plants copies in made-up classes, and counts those that the report misses and the independent students it names.

Only code is copied. docs/measurements.md gives the figures, and says what they do not show.
"""

import argparse
import itertools
import random
import time
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from similarity_class import Population, Student, in_own_style, renamed, restructured

from lingrade.notebooks.cells import built_cells
from lingrade.records.course import open_course
from lingrade.records.results import ExerciseResult, Result
from lingrade.reports.grades.grade import Grade
from lingrade.reports.similarity.pairs import similar_pairs

COURSE = open_course(Path(__file__).resolve().parents[1])
DISGUISES = ["verbatim", "renamed", "restructured", "restyled", "three exercises", "ring"]
RING = 5
# By the size of a class: how many classes for each homework, and how many plants in each.
PLAN = {15: (12, 1), 30: (12, 2), 300: (2, 12), 3000: (1, 60)}


def copy_of(source: Student, own: Student, disguise: str, rng: random.Random) -> tuple[Student, set[str]]:
    """With the exercises that were copied."""
    copied = set(rng.sample(list(source.answers), 3) if disguise == "three exercises" else source.answers)
    if disguise == "verbatim":
        return source, copied
    if disguise == "restyled":
        source = in_own_style(source, rng)
    if disguise in {"restructured", "restyled"}:
        source = restructured(source, rng)
    answers = renamed(source, rng, f"{{}}_{rng.randrange(10**6)}", share=1).answers
    return replace(own, answers=own.answers | {name: answers[name] for name in copied}), copied


def graded(name: str, students: list[Student], rng: random.Random) -> dict[str, Grade]:
    """The written answers are random words, which only cost time."""
    words = " ".join(
        cell.source for cell in built_cells(COURSE.assignment(name), "release") if cell.kind == "markdown"
    ).split()
    grades = {}
    for number, student in enumerate(students):
        exercises = {
            exercise: ExerciseResult(score=0, max_score=0, status="passed", message="", code=code)
            for exercise, code in student.answers.items()
        }
        written = {question: " ".join(rng.choices(words, k=80)) for question in COURSE.assignment(name).written}
        result = Result(
            student=str(number), status="graded", exercises=exercises, written=written, other_code=student.other_code
        )
        grades[result.student] = Grade(result.student, "graded", 0, author=result.student, result=result)
    return grades


def measure(name: str, size: int, disguises: Iterator[str], rng: random.Random) -> tuple[Counter[str], float]:
    population, counts = Population(COURSE.assignment(name), rng), Counter[str]()
    students = [population.student() for _ in range(size)]
    origins, plants, unused = list(range(size)), [], rng.sample(range(size), size)
    for disguise in itertools.islice(disguises, PLAN[size][1]):
        source, *copiers = (unused.pop() for _ in range(RING if disguise == "ring" else 2))
        for copier in copiers:
            students[copier], copied = copy_of(students[source], students[copier], disguise, rng)
            origins[copier] = source
        plants.append((disguise, {source, *copiers}, len(students[source].unseen & copied) < 2))

    grades, start = graded(name, students, rng), time.process_time()
    similar = similar_pairs(COURSE.assignment(name), grades)
    seconds = time.process_time() - start
    shown = [[*pair.students, *pair.ring] for pair in similar.pairs]
    entries = [set(map(int, entry)) for entry in shown + similar.left_out]
    for disguise, members, ordinary in plants:
        missed = not any(members <= entry for entry in entries)
        counts.update({disguise: 1, f"{disguise} missed": missed, f"{disguise} ordinary": missed and ordinary})
    involved = {member for _, members, _ in plants for member in members}
    counts.update(classes=1, entries=len(entries), independent=size - len(involved))
    counts.update(named=sum(len(entry - involved) for entry in entries))
    wholly_false = [len({origins[member] for member in entry}) == len(entry) for entry in entries]
    counts.update(false=sum(wholly_false), shown=len(shown), false_shown=sum(wholly_false[: len(shown)]))
    return counts, seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", default=["hw2", "hw3", "hw4", "hw5", "hw6"], help="hw1 was for tuning")
    parser.add_argument("--sizes", nargs="+", type=int, choices=PLAN, default=list(PLAN))
    parser.add_argument("--seed", type=int, default=1, help="0 was for tuning")
    options = parser.parse_args()
    for size in options.sizes:
        total, slowest, disguises = Counter[str](), 0.0, itertools.cycle(DISGUISES)
        for name, number in itertools.product(options.names, range(PLAN[size][0])):
            counts, seconds = measure(name, size, disguises, random.Random(f"{options.seed} {name} {size} {number}"))
            total.update(counts)
            slowest = max(slowest, seconds)
        print(f"{total['classes']} classes of {size}; the slowest took {slowest:.1f} CPU-seconds")
        for each in DISGUISES:
            print(f"  {each}: missed {total[f'{each} missed']} of {total[each]}, {total[f'{each} ordinary']} ordinary")
        print(f"  false entries: {total['false']} of {total['entries']}")
        print(f"  false entries shown side by side: {total['false_shown']} of {total['shown']}")
        print(f"  independent students named: {total['named']} of {total['independent']}", flush=True)


if __name__ == "__main__":
    main()
