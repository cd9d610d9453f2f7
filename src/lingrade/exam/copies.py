"""Telling a copy of a paper from other files."""

from collections.abc import Callable
from functools import cache
from pathlib import Path

from lingrade.course import Course


def recorded_papers(course: Course, name: str) -> Callable[[Path], bool]:
    """A test for a file that is, byte for byte, a paper on record. Replacing such a file loses nothing."""

    @cache
    def papers() -> set[bytes]:
        return {path.read_bytes() for path in course.state.glob(f"papers/*/{name}/*/*.ipynb")}

    return lambda path: path.suffix == ".ipynb" and path.read_bytes() in papers()
