"""The students' folders in submitted/."""

import os
from pathlib import Path

from lingrade.course import Course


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
