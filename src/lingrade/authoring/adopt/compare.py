"""Grading an assignment with stock nbgrader too, in a copy of the course, and finding the cause of each difference."""

import re
import tempfile
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from lingrade.authoring.adopt.stock import Stock
from lingrade.common.text import some
from lingrade.course import Adopted
from lingrade.errors import UserError
from lingrade.grading.run import grade
from lingrade.notebooks.adopted.submission import read_adopted
from lingrade.notebooks.adopted.work import Answered
from lingrade.records.course import locked
from lingrade.records.results import ExerciseResult, Result
from lingrade.records.submitted.folders import submission_folders

CAUSES = {
    "stderr": "nbgrader gives nothing for a cell in which a warning, or anything else, goes to standard error",
    "negative": "nbgrader gives full points for a partial score below zero",
    "numpy-number": "nbgrader gives full points for a partial score that is a NumPy number",
    "error-after-value": "nbgrader overlooks an error that comes after a value",
    "skip-tag": "nbgrader gives full points for a test that the student has tagged to be skipped",
    "suite": "a suite scores this cell",
    "renamed": "nbgrader skips a notebook that has another name",
    "mended": "a cell was copied, deleted or stripped of its id, so nbgrader cannot place it",
    "gave-up": "nbgrader gave up on the submission, as after a crash or damaged metadata",
    "pending": "lingrade leaves this to a person",
    "prose": "nbgrader takes any change to the answer's own cell, and nothing else, for an answer",
    "random": "the notebook draws random numbers, which lingrade seeds and nbgrader does not",
    "unreadable": "lingrade cannot read the submission",
    "unexplained": "UNEXPLAINED",
}
_RANDOM = re.compile(r"\brandom\b|\.sample\(|\bshuffle\b|train_test_split")


@dataclass(frozen=True)
class Difference:
    student: str
    part: str
    theirs: float | None  # None where there is no score
    ours: float | None
    cause: str
    detail: str = ""


@dataclass(frozen=True)
class Comparison:
    submissions: int
    cells: int
    differences: list[Difference]
    seconds: tuple[float, float]  # that nbgrader and lingrade took


def compare(adopted: Adopted, on_progress: Callable[[int, int], None], on_warning: Callable[[str], None]) -> Comparison:
    """Stores nothing. nbgrader runs the students' code unconfined."""
    with locked(adopted.course), tempfile.TemporaryDirectory(prefix="lingrade-compare-") as folder:
        if not submission_folders(adopted):
            raise UserError(f"Nothing to compare. Notebooks go in {adopted.student_folder('submitted', '<student>')}.")
        start = time.monotonic()
        results = grade(adopted, force=True, preview=True, on_progress=on_progress, on_warning=on_warning).results
        our_seconds = time.monotonic() - start
        stock = Stock(adopted, Path(folder).resolve())
        their_seconds = stock.autograde()
        if not stock.scores:
            said = some((f"{student}: {failure}" for student, failure in stock.failures.items()), 3)
            raise UserError(f"nbgrader graded nobody, so there is nothing to compare. {said}")
        differences = [each for result in results for each in differences_of(adopted, result, stock)]
    return Comparison(len(results), len(results) * len(adopted.points), differences, (their_seconds, our_seconds))


def differences_of(adopted: Adopted, result: Result, stock: Stock) -> Iterator[Difference]:
    student, theirs = result.student, stock.scores.get(result.student, {})
    if result.status != "graded":
        if theirs:
            yield Difference(student, "", sum(theirs.values()), None, "unreadable", " ".join(result.notes[-1:]))
        return
    submission = read_adopted(adopted, student, adopted.student_folder("submitted", student))
    for notebook in submission.answered:
        for part in notebook.parts:
            exercise = result.exercises.get(part)
            is_open = exercise.unsure if exercise else bool(result.written[part]) or part in result.written_doubts
            ours, their = None if is_open else exercise.score if exercise else 0, theirs.get(part)
            if (ours is None) != (their is None) or abs((ours or 0) - (their or 0)) > 1e-9 or (exercise and is_open):
                detail = exercise.message if exercise and exercise.status != "passed" else ""
                cause = _cause(notebook, exercise, student in stock.failures)
                detail = f"It said: {stock.failures[student]}" if cause == "gave-up" else detail
                yield Difference(student, part, their, ours, cause, detail)


def _cause(notebook: Answered, exercise: ExerciseResult | None, gave_up: bool) -> str:
    work = notebook.work
    code = "\n".join(cell.source for cell in work.cells if cell.kind == "code")
    code += "\n".join(cell.source for cell in notebook.source.cells if cell.is_instructors and cell.kind == "code")
    applying = {
        "pending": bool(exercise and exercise.unsure),
        "renamed": work.is_renamed,
        (exercise and exercise.departure) or "": bool(exercise and exercise.departure and not gave_up),
        "mended": work.is_mended,
        "gave-up": gave_up,
        "prose": not exercise,
        "random": bool(_RANDOM.search(code)),
    }
    return next((cause for cause, applies in applying.items() if applies), "unexplained")
