"""Plants copies in real classes, and counts what lingrade, Dolos and copydetect find and what else they list.

A class is a folder with `exercises.txt`, the names of the functions or classes asked for; `students/`, one Python file
for each; and `course/`, the code that they were given and the solutions. docs/measurements.md gives the figures.
"""

import argparse
import ast
import itertools
import random
import warnings
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from scipy.cluster.hierarchy import DisjointSet
from similarity_class import Student
from similarity_peers import Cut, Reading, Scores, copydetect, dolos
from similarity_plants import KINDS, are_twins, copy_of, is_distinctive, text_of

from lingrade.records.results import ExerciseResult, Result
from lingrade.reports.grades.grade import Grade
from lingrade.reports.similarity.pairs import compare
from lingrade.reports.similarity.work import Reader

Peer = Callable[[Sequence[str], str, Reading], Scores]
STUDENTS_TO_A_PLANT, FEWEST_PLANTS, MOST_FALSE = 25, 2, 0.1
# What --tune tries, and what it chose.
READINGS = [Reading(run, common) for run in (12, 23, 40) for common in (0.02, 0.1, 1)]
CUTS = [Cut(percent / 100, overlap) for percent in range(20, 101, 5) for overlap in (0, 10, 20, 40, 80, 160, 320)]
TUNED = {"dolos": (Reading(23, 0.02), Cut(0.3, 160)), "copydetect": (Reading(23, 0.02), Cut(0.45, 160))}


@dataclass(frozen=True)
class Plant:
    kind: str
    members: set[int]
    is_distinctive: bool


@dataclass(frozen=True)
class Trial:
    """A class with copies planted in it."""

    course: list[str]
    reader: Reader
    students: list[Student]
    plants: list[Plant]


def read_student(path: Path, exercises: list[str]) -> Student:
    lines = path.read_text("utf-8").split("\n")
    answers, other_code = {}, []
    for node in ast.parse("\n".join(lines)).body:
        code = "\n".join(lines[node.lineno - 1 : node.end_lineno])
        if isinstance(node, ast.FunctionDef | ast.ClassDef) and node.name in exercises:
            answers[node.name] = code
        else:
            other_code.append(code)
    return Student({name: answers[name] for name in exercises if name in answers}, other_code)


def trials(folder: Path, size: int, plants: int, seed: int) -> Iterator[Trial]:
    """Samples of the class, until they hold that many plants."""
    exercises = (folder / "exercises.txt").read_text("utf-8").split()
    everyone = [read_student(path, exercises) for path in sorted(folder.glob("students/*.py"))]
    given = (read_student(path, []).other_code for path in sorted(folder.glob("course/*.py")))
    course = list(dict.fromkeys(itertools.chain.from_iterable(given)))
    reader, rng = Reader(exercises, course), random.Random(f"{seed} {folder.name} {size}")
    kinds = itertools.cycle(KINDS if len(exercises) > 1 else KINDS[:-1])
    size = min(size, len(everyone))
    each = max(FEWEST_PLANTS, size // STUDENTS_TO_A_PLANT)
    for _ in range(0, plants, each):
        honest = rng.sample(everyone, size)
        students, planted = list(honest), []
        for source, kind in zip(range(0, 2 * each, 2), kinds, strict=False):
            students[source + 1], copied = copy_of(honest[source], honest[source + 1], kind, rng)
            answers = {name: honest[source].answers[name] for name in copied}
            others = honest[:source] + honest[source + 2 :]
            planted.append(Plant(kind, {source, source + 1}, is_distinctive(answers, others, course)))
        yield Trial(course, reader, students, planted)


def grades_of(students: Sequence[Student]) -> dict[str, Grade]:
    grades, names = {}, dict.fromkeys(name for student in students for name in student.answers)
    for number, student in enumerate(students):
        exercises = {
            name: ExerciseResult(score=0, max_score=0, status="passed", message="", code=student.answers.get(name, ""))
            for name in names
        }
        result = Result(student=str(number), status="graded", exercises=exercises, other_code=student.other_code)
        grades[result.student] = Grade(result.student, "graded", 0, author=result.student, result=result)
    return grades


def our_entries(trial: Trial) -> list[set[int]]:
    similar = compare(trial.reader, grades_of(trial.students))
    shown = [[*pair.students, *pair.ring] for pair in similar.pairs]
    return [set(map(int, entry)) for entry in shown + similar.left_out]


def peer_scores(peer: Peer, reading: Reading, trial: Trial) -> Scores:
    return peer([text_of(student) for student in trial.students], "\n\n".join(trial.course), reading)


def peer_entries(scores: Scores, cut: Cut) -> list[set[int]]:
    """As in our report, students whom pairs connect make one entry."""
    pairs = [pair for pair, its in scores.items() if its.similarity >= cut.similarity and its.overlap >= cut.overlap]
    linked = DisjointSet(itertools.chain.from_iterable(pairs))
    for pair in pairs:
        linked.merge(*pair)
    return list(linked.subsets())


def tally(trial: Trial, entries: Iterable[set[int]]) -> Counter[str]:
    """An entry without a plant counts as false, or apart if all of its students are twins of one another."""
    counts, found = Counter[str](), []
    for entry in entries:
        held = [plant for plant in trial.plants if plant.members <= entry]
        found += held
        pairs = itertools.combinations([trial.students[member] for member in entry], 2)
        counts["entries"] += 1
        counts["planted" if held else "twins" if all(itertools.starmap(are_twins, pairs)) else "false"] += 1
        counts["named"] += len(entry) - 2 * len(held)
    for plant in trial.plants:
        label = f"{plant.kind}, {'distinctive' if plant.is_distinctive else 'not'}"
        counts.update({label: 1, f"{label} found": plant in found})
    counts["students"] += len(trial.students) - 2 * len(trial.plants)
    return counts


def tune(peer: Peer, classes: Sequence[Trial]) -> tuple[Reading, Cut]:
    """What finds most plants, with few enough false entries. A student who is wrongly drawn in cancels a plant."""
    worth = {}
    for reading in READINGS:
        scores = [peer_scores(peer, reading, trial) for trial in classes]
        for cut in CUTS:
            entries = (peer_entries(each, cut) for each in scores)
            counts = sum(map(tally, classes, entries), Counter[str]())
            drawn_in = counts["named"] - 2 * (counts["entries"] - counts["planted"])
            worth[reading, cut] = counts["false"] <= MOST_FALSE * counts["entries"], counts["planted"] - drawn_in
    return max(worth, key=worth.__getitem__)


def show(title: str, counts: Counter[str]) -> None:
    print(title)
    for kind in KINDS:
        labels = f"{kind}, distinctive", f"{kind}, not"
        print(f"  {kind}: found", "{} of {} distinctive, {} of {} others".format(*_found_of(labels, counts)))
    print(f"  entries: {counts['entries']}, of which {counts['false']} false and {counts['twins']} twins")
    print(f"  students named outside a plant: {counts['named']} of {counts['students']}", flush=True)


def _found_of(labels: Iterable[str], counts: Counter[str]) -> list[int]:
    return [counts[key] for label in labels for key in (f"{label} found", label)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("classes", nargs="+", type=Path, help="their figures are added up")
    parser.add_argument("--size", type=int, default=300, help="the most students in a trial")
    parser.add_argument("--plants", type=int, default=120, help="for each class")
    parser.add_argument("--seed", type=int, default=1, help="0 was for tuning")
    parser.add_argument("--dolos", type=Path, help="a folder in which @dodona/dolos-lib is installed")
    parser.add_argument("--copydetect", action="store_true", help="it must be importable")
    parser.add_argument("--tune", action="store_true", help="choose the other detectors' settings")
    options = parser.parse_args()
    warnings.simplefilter("ignore")  # about students' escapes in strings
    peers: dict[str, Peer] = {"dolos": partial(dolos, options.dolos)} if options.dolos else {}
    peers |= {"copydetect": copydetect} if options.copydetect else {}
    classes = [each for path in options.classes for each in trials(path, options.size, options.plants, options.seed)]
    totals: dict[str, Counter[str]] = defaultdict(Counter)
    settings = {name: tune(peer, classes) for name, peer in peers.items()} if options.tune else TUNED
    for trial in classes:
        totals["lingrade"] += tally(trial, our_entries(trial))
        for name, peer in peers.items():
            reading, cut = settings[name]
            entries = peer_entries(peer_scores(peer, reading, trial), cut)
            totals[f"{name}, with {reading} and {cut}"] += tally(trial, entries)
    for title, counts in totals.items():
        show(title, counts)


if __name__ == "__main__":
    main()
