"""Telling staff where the course's own code broke."""

import traceback
from pathlib import Path

import pytest

from lingrade.course import Course
from lingrade.errors import GraderFault, UserError

# All that importing a suite can raise.
SUITE_ERRORS = (Exception, SystemExit, pytest.skip.Exception)


def fault_in(course: Course, doing: str, error: BaseException) -> GraderFault:
    """`doing` is the suite or test that raised. The message names the last line of the course's that was reached."""
    if isinstance(error, pytest.FixtureLookupError):
        return GraderFault(f"{doing} asks for a fixture `{error.argname}` that does not exist.")
    causes = filter(None, [error, error.__cause__ if isinstance(error, GraderFault) else None])
    places = [(frame.filename, frame.lineno) for each in causes for frame in traceback.extract_tb(each.__traceback__)]
    if isinstance(error, SyntaxError) and error.filename:
        places.append((error.filename, error.lineno))
    where = ""
    for filename, line in places:
        if any(Path(filename).is_relative_to(course.root / folder) for folder in ("autograder", "reference")):
            where = f" ({Path(filename).relative_to(course.root).as_posix()}, line {line})"
        elif filename.startswith("<source/"):  # a cell of the master
            where = f" ({filename[1:-1]}, line {line})"
    what = str(error) if isinstance(error, GraderFault | UserError) else f"{type(error).__name__}: {error}"
    return GraderFault(f"{doing} is broken{where}: {what}")
