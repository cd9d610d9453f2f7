"""Finding each student's notebook in submitted/ and reading its cells."""

import hashlib
import json
import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from lingrade.course import Course
from lingrade.errors import UserError
from lingrade.text import code_list, printable

MAX_NOTEBOOK_MB = 100
MAX_CELLS = 5000


class Unreadable(Exception):
    """The message names the cause, for the student as much as for staff."""


@dataclass(frozen=True)
class Cell:
    number: int  # from 1, counting every cell from the top
    kind: str
    source: str
    grade_id: str | None = None


@dataclass(frozen=True)
class Submission:
    student: str
    digest: str  # of everything here that can change the result
    content: bytes = b""
    notes: tuple[str, ...] = ()
    problem: str | None = None
    file: str = ""  # the one that is graded, within the submission's folder

    @property
    def sha256(self) -> str:
        return hashlib.sha256(self.content).hexdigest() if self.file else ""

    def cells(self) -> tuple[Cell, ...]:
        if self.problem:
            raise Unreadable(self.problem)
        return read_cells(self.content)


def submission_folders(course: Course, name: str) -> dict[str, Path]:
    """By student, in order."""
    return {student: folder / name for student, folder in student_folders(course).items() if _may_exist(folder / name)}


def student_folders(course: Course) -> dict[str, Path]:
    submitted = course.root / "submitted"
    entries = submitted.iterdir() if submitted.exists() else ()
    return dict(sorted((_student_id(path), path) for path in entries if path.is_dir() and path.name[0] != "."))


def _may_exist(folder: Path) -> bool:
    try:
        return folder.is_dir()
    except PermissionError:  # "missing" would be a guess; reading it will name the cause
        return True


def _student_id(folder: Path) -> str:
    return os.fsencode(folder.name).decode("utf-8", "backslashreplace")


def misplaced_notebooks(course: Course) -> list[Path]:
    """Notebooks in submitted/ that are in no student's folder for any assignment."""
    submitted = course.root / "submitted"
    found = [path for depth in range(3) for path in submitted.glob("*/" * depth + "*.ipynb")]
    return sorted(
        path.relative_to(course.root)
        for path in found
        if not (path.parent.parent.parent == submitted and path.parent.name in course.config.assignments)
        and not any(part.startswith(".") for part in path.relative_to(submitted).parts)
    )


def read_submission(student: str, folder: Path) -> Submission:
    try:
        path, notes = _choose_notebook(folder)
        content = _read_bytes(path)
    except Unreadable as error:
        return Submission(student, _digest(str(error)), problem=str(error))
    except OSError as error:
        problem = f"The submission could not be opened: {error.strerror}."
        return Submission(student, _digest(problem), problem=problem)
    return Submission(student, _digest(str(notes), content), content, notes, file=printable(path.name))


def built_cells(course: Course, stage: str, name: str) -> tuple[Cell, ...]:
    path = course.notebook(stage, name)
    if not path.is_file():
        raise UserError(f"{path} is missing. Run `lingrade build {name}`.")
    try:
        return read_cells(path.read_bytes())
    except Unreadable as error:
        raise UserError(f"{path}: {error} Run `lingrade build {name}`.") from None


def read_cells(content: bytes) -> tuple[Cell, ...]:
    """Takes only what grading needs, so that damage elsewhere in the file costs nothing."""
    if not content.strip():
        raise Unreadable("The notebook file is empty.")
    if content.startswith(b"%PDF"):
        raise Unreadable("The file is a PDF, not a notebook.")
    if content.lstrip().startswith(b"<"):
        raise Unreadable("The file is a web page, not a notebook.")
    try:
        notebook = json.loads(content)
    except json.JSONDecodeError as error:
        raise Unreadable(f"The notebook is damaged or cut short at line {error.lineno} of the file.") from None
    except UnicodeDecodeError:
        raise Unreadable("The file is not UTF-8 or UTF-16 text. Save it again from Jupyter.") from None
    except (RecursionError, ValueError):
        raise Unreadable("The notebook holds data that is too deeply nested or too long to read.") from None
    cells = _field(notebook, "cells")
    if not isinstance(cells, list):
        raise Unreadable("The file is not a Jupyter notebook of format 4: it has no list of cells.")
    if len(cells) > MAX_CELLS:
        raise Unreadable(f"The notebook has more than {MAX_CELLS} cells.")
    return tuple(_cell(number, cell) for number, cell in enumerate(cells, 1))


def _cell(number: int, cell: Any) -> Cell:
    source = _field(cell, "source") or ""
    if isinstance(source, list) and all(isinstance(line, str) for line in source):
        source = "".join(source)
    kind = _field(cell, "cell_type")
    # An unknown kind may be a damaged "code", and skipping it would be a silent zero.
    if not isinstance(source, str) or kind not in ("code", "markdown", "raw"):
        raise Unreadable(f"Cell {number} of the notebook is damaged.")
    source = source.replace("\r\n", "\n").replace("\r", "\n").encode("utf-8", "replace").decode()
    grade_id = _field(cell, "metadata", "nbgrader", "grade_id")
    return Cell(number, kind, source, grade_id if isinstance(grade_id, str) else None)


def _field(data: Any, *keys: str) -> Any:
    for key in keys:
        data = data.get(key) if isinstance(data, dict) else None
    return data


def _choose_notebook(folder: Path) -> tuple[Path, tuple[str, ...]]:
    expected = f"{folder.name}.ipynb"
    if folder.is_symlink():
        raise Unreadable("The submission is a link to another folder.")
    found = {
        printable(path.name): path
        for path in sorted(folder.iterdir())
        if path.suffix.lower() == ".ipynb" and not path.name.startswith(".")
    }
    if expected in found:
        others = [name for name in found if name != expected]
        return found[expected], (f"Graded `{expected}`, not {code_list(others)}.",) if others else ()
    if not found:
        there = [printable(path.name) for path in sorted(folder.iterdir()) if path.name != "timestamp.txt"][:5]
        raise Unreadable(f"Expected `{expected}`, but found {code_list(there) if there else 'no file'}.")
    if len(found) > 1:
        raise Unreadable(f"It is unclear which of {code_list(found)} to grade: none is called `{expected}`.")
    ((name, path),) = found.items()
    return path, (f"Graded `{name}`, the only notebook handed in.",)


def _read_bytes(path: Path) -> bytes:
    # A link could point at the solutions, and a named pipe would block for ever.
    if path.is_symlink() or not path.is_file():
        raise Unreadable(f"`{printable(path.name)}` is a link, a folder or a device, not a file.")
    if path.stat().st_size > MAX_NOTEBOOK_MB << 20:
        raise Unreadable(f"The notebook is larger than {MAX_NOTEBOOK_MB} MB. Clear its outputs.")
    return path.read_bytes()


def _digest(remarks: str, content: bytes = b"") -> str:
    digest = hashlib.sha256(content)
    digest.update(remarks.encode())
    return digest.hexdigest()
