"""Grades answers that were written from the released statements alone, and compares with their labels.

Each file is TOML, named after its assignment, with an [[answer]] table for each answer: `exercise`, `code`, and for a
wrong one `bug`, which says what is wrong. An answer that is left to a person counts as pending, not as misjudged.
docs/measurements.md gives the figures.
"""

import argparse
import sys
import tempfile
import tomllib
from collections import Counter
from pathlib import Path

from explained import Tally, shown

from lingrade.authoring.draft import Draft
from lingrade.authoring.scaffold import init_course
from lingrade.common.files import write_if_changed
from lingrade.course import Course
from lingrade.records.course import open_course


def measure(course: Course, path: Path, tally: Tally, verbose: bool) -> Counter[str]:
    name, answers = path.stem, tomllib.loads(path.read_text("utf-8"))["answer"]
    if name not in course.config.assignments:
        sys.exit(f"{path} is not named after an assignment.")
    for number, answer in enumerate(answers):
        draft = Draft(course.assignment(name)).solved().answer(answer["exercise"], answer["code"])
        write_if_changed(
            course.assignment(name).student_folder("submitted", f"{number:04}") / f"{name}.ipynb", draft.content()
        )

    counts: Counter[str] = Counter()
    for number, (answer, graded) in enumerate(zip(answers, tally.grade(course.assignment(name)), strict=True)):
        if graded.status != "graded":
            sys.exit(f"{path}, answer {number}: {graded.notes}")
        result, bug = graded.exercises[answer["exercise"]], answer.get("bug")
        pending = any(exercise.unsure for exercise in graded.exercises.values())
        misjudged = not result.unsure and (result.status == "passed") == bool(bug)
        counts.update(right=not bug, wrong=bool(bug), misjudged=misjudged, explained=bool(bug and result.diagnosis))
        counts.update(right_pending=pending and not bug, wrong_pending=pending and bool(bug))
        if bug and result.status != "passed":
            tally.add(result)
        if misjudged or pending or (verbose and bug):
            label = "MISJUDGED " * misjudged + "PENDING " * pending
            print(shown(f"{label}{name} {number} {answer['exercise']}: {bug or 'right'}", result))
    return counts


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="*", type=Path, default=sorted(Path(__file__).parent.glob("unseen/*.toml")))
    parser.add_argument("--verbose", action="store_true", help="print each bug beside its explanation")
    options = parser.parse_args()
    total, tally = Counter[str](), Tally()
    for path in options.files:
        with tempfile.TemporaryDirectory() as folder:
            init_course(Path(folder))
            write_if_changed(Path(folder, ".lingrade", "secret"), b"the benchmark's secret")
            counts = measure(open_course(Path(folder)), path, tally, options.verbose)
        print(path.stem, dict(counts), flush=True)
        total.update(counts)
    print("all", dict(total))
    print(tally)
    sys.exit(bool(total["misjudged"]))


if __name__ == "__main__":
    main()
