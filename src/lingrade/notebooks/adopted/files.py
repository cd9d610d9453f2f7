"""The instructor's files that an adopted notebook finds, laid out as under nbgrader."""

import os
from collections.abc import Iterable
from pathlib import Path

from lingrade.common.files import files_under
from lingrade.course import CONFIG_FILE, Adopted, Course
from lingrade.errors import UserError

MAX_FILES, MAX_MB = 20_000, 1000
COURSE = "course"  # stands for the course's folder
_PRIVATE = ("submitted", "autograded", "feedback", "exports", "reports", "set-aside", "autograder", "reference")


def working_folder(assignment: str, student: str) -> str:
    return f"{COURSE}/autograded/{student}/{assignment}"


def source_files(adopted: Adopted) -> dict[str, bytes]:
    """By path from the notebook."""
    return _read(adopted, adopted.source_files, adopted.folder("source"))


def course_files(adopted: Adopted, reads: Iterable[str]) -> dict[str, bytes]:
    """By path from the course."""
    return _read(adopted, course_paths(adopted, reads), adopted.course.root)


def course_paths(adopted: Adopted, reads: Iterable[str]) -> list[Path]:
    """The files that the relative ones of the `reads` name."""
    root, paths = adopted.course.root, set()
    for path in (root / name for name in reads if not os.path.isabs(os.path.expanduser(name))):
        paths |= {file for file in files_under(path) or [path] if file.is_file() and file.suffix != ".ipynb"}
    return sorted(paths)


def is_private(course: Course, path: Path) -> bool:
    """Whether reading it could show something about other students, or a suite."""
    private = [*map(course.folder, _PRIVATE), course.gradebook, course.root / CONFIG_FILE, course.root / ".lingrade"]
    private += course.root.glob("*.db")
    path = path.resolve()
    is_around = any(each.resolve().is_relative_to(path) for each in [*private, Path.home()])
    return is_around or any(path.is_relative_to(each.resolve()) for each in private)


def _read(adopted: Adopted, paths: list[Path], start: Path) -> dict[str, bytes]:
    if len(paths) > MAX_FILES or sum(path.stat().st_size for path in paths) > MAX_MB << 20:
        raise UserError(
            f"{adopted} may have {MAX_FILES} data files and modules, of {MAX_MB} MB in all, as each student gets a "
            "copy. Read larger data by its absolute path."
        )
    return {path.relative_to(start).as_posix(): path.read_bytes() for path in paths}
