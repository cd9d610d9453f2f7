"""Grading an assignment with stock nbgrader too, in a copy of the course, and finding the cause of each difference."""

import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

import nbformat

from lingrade.common.text import printable
from lingrade.config import Nbgrader
from lingrade.course import Adopted
from lingrade.errors import UserError
from lingrade.grading.run import grade
from lingrade.lms.nbgrader_config import read_nbgrader_config
from lingrade.notebooks.adopted.files import is_private
from lingrade.notebooks.adopted.release import quiet_validator
from lingrade.notebooks.adopted.submission import read_adopted
from lingrade.notebooks.adopted.work import Answered
from lingrade.records.adoption import NBGRADER_CONFIG
from lingrade.records.course import locked
from lingrade.records.gradebook.inherited import Recorded, read_recorded
from lingrade.records.results import ExerciseResult, Result
from lingrade.records.submitted.folders import submission_folders
from lingrade.sandbox.interpreter import interpreter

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
        their_seconds, recorded = stock.autograde(), stock.recorded()
        differences = [each for result in results for each in differences_of(adopted, result, recorded)]
    return Comparison(len(results), len(results) * len(adopted.points), differences, (their_seconds, our_seconds))


class Stock:
    """A copy of the course, in which nbgrader has generated the assignment from today's source."""

    def __init__(self, adopted: Adopted, root: Path) -> None:
        self._adopted, self._root, self.copy = adopted, root, adopted.moved_to(root)
        course, usual = adopted.course, Nbgrader()
        shutil.copytree(adopted.folder("source"), root / "source" / adopted.name, ignore_dangling_symlinks=True)
        for name in adopted.settings.leave_out:
            (root / "source" / adopted.name / f"{name}.ipynb").unlink(missing_ok=True)
        settings: dict[str, object] = {"CourseDirectory.root": str(root), "NbGrader.logfile": str(root / "log")}
        settings["CourseDirectory.db_url"] = f"sqlite:///{root / usual.gradebook}"
        for stage in ("source", "release", "submitted", "autograded"):
            settings[f"CourseDirectory.{stage}_directory"] = stage
        for name in (name for name in ("header", "footer") if getattr(adopted.nbgrader, name)):
            shutil.copy(course.root / getattr(adopted.nbgrader, name), root / "source" / f"{name}.ipynb")
            settings[f"IncludeHeaderFooter.{name}"] = f"source/{name}.ipynb"
        settings |= {"Execute.timeout": round(adopted.cell_seconds + 0.49), "Autograde.create_student": True}
        settings["GenerateAssignment.create_assignment"] = True
        lines = [read_nbgrader_config(course.root).sound_code, *(f"c.{k} = {v!r}" for k, v in settings.items())]
        (root / NBGRADER_CONFIG).write_text("\n".join(lines), "utf-8")
        for path in course.root.iterdir():  # notebooks may reach these by relative paths
            is_stage = path.name in {*usual.model_dump(exclude={"autotest", "students_files"}).values(), "log"}
            if not (is_stage or is_private(course, path) or (root / path.name).exists()):
                (root / path.name).symlink_to(path)
        self._install_kernels()
        self._update("source")
        ran = self._run("generate_assignment", f"--assignment={adopted.name}")
        if ran.returncode:
            errors = re.findall(r"(?m)^\s*(?:\[\w+ \| ERROR\]|[\w.]*Error:) (.*)", ran.stderr) or [ran.stderr]
            raise UserError(
                f"nbgrader cannot generate {adopted}, so there is nothing to compare: {printable(errors[0])}"
            )

    def autograde(self) -> float:
        """Returns the seconds that it took."""
        for student, folder in submission_folders(self._adopted).items():
            if (
                folder.is_dir()
                and not folder.is_symlink()
                and not self.copy.student_folder("submitted", student).exists()
            ):
                shutil.copytree(folder, self.copy.student_folder("submitted", student), symlinks=True)
        self._update("submitted")
        start = time.monotonic()
        self._run("autograde", f"--assignment={self._adopted.name}")
        return time.monotonic() - start

    def recorded(self) -> Recorded:
        """Without those whom it gave up on."""
        copy = self.copy
        recorded = read_recorded(copy.course)[copy.name]
        done = {
            each: graded
            for each, graded in recorded.submissions.items()
            if copy.student_folder("autograded", each).exists()
        }
        return replace(recorded, submissions=done)

    def _update(self, stage: str) -> None:
        """nbgrader refuses metadata of an older schema. It stops at a damaged file, so each is updated by itself."""
        for path in (self._root / stage).rglob("*.ipynb"):
            content = path.read_bytes() if path.is_file() and not path.is_symlink() else b""
            if content.count(b'"nbgrader"') > len(re.findall(rb'"schema_version": ?3', content)):
                with suppress(Exception):
                    notebook = nbformat.reads(content.decode(), as_version=4)
                    path.write_text(nbformat.writes(quiet_validator().upgrade_notebook_metadata(notebook)), "utf-8")

    def _install_kernels(self) -> None:
        """So that both run the notebooks in the same environment."""
        command = [interpreter(self._adopted.python).executable, "-m", "ipykernel_launcher", "-f", "{connection_file}"]
        for name in {"python3", *(notebook.kernel.lower() for notebook in self._adopted.source)}:
            if re.fullmatch(r"\w[\w. \[\]-]*", name):
                folder = self._root / ".jupyter" / "kernels" / name
                folder.mkdir(parents=True)
                (folder / "kernel.json").write_text(json.dumps({"argv": command, "display_name": name}), "utf-8")

    def _run(self, *arguments: str) -> subprocess.CompletedProcess[str]:
        # nbgrader calls `alembic`, which is installed beside it.
        path = os.pathsep.join([os.path.dirname(sys.executable), os.environ.get("PATH", os.defpath)])
        environment = os.environ | {"JUPYTER_PATH": str(self._root / ".jupyter"), "PATH": path}
        command = [sys.executable, "-m", "nbgrader", *arguments]
        return subprocess.run(
            command, cwd=self._root, env=environment, stdin=subprocess.DEVNULL, capture_output=True, errors="replace"
        )


def differences_of(adopted: Adopted, result: Result, recorded: Recorded) -> Iterator[Difference]:
    student, graded = result.student, recorded.submissions.get(result.student)
    theirs = {adopted.part_in(*place): score for place, score in graded.automatic.items()} if graded else {}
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
                yield Difference(student, part, their, ours, _cause(notebook, exercise, bool(graded)), detail)


def _cause(notebook: Answered, exercise: ExerciseResult | None, was_graded: bool) -> str:
    work = notebook.work
    code = "\n".join([*(cell.source for cell in work.cells if cell.kind == "code")])
    code += "\n".join(cell.source for cell in notebook.source.cells if cell.is_instructors and cell.kind == "code")
    applying = {
        "pending": bool(exercise and exercise.unsure),
        "renamed": work.is_renamed,
        (exercise and exercise.departure) or "": bool(exercise and exercise.departure and was_graded),
        "mended": work.is_mended,
        "gave-up": not was_graded,
        "prose": not exercise,
        "random": bool(_RANDOM.search(code)),
    }
    return next((cause for cause, applies in applying.items() if applies), "unexplained")
