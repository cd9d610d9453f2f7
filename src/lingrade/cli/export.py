"""`lingrade export`."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from lingrade.cli.common import AnyName, CourseFolder, open_course, warn_misplaced
from lingrade.errors import UserError

if TYPE_CHECKING:
    from lingrade.course import Course


def export(
    context: typer.Context,
    name: AnyName = None,
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", metavar="FILE", help="Default: grades.csv in the course. - prints it."),
    ] = None,
    course: CourseFolder = None,
) -> None:
    """Write the grades as CSV, a row for each student. Without NAME, for every assignment with submissions."""
    opened = open_course(context, course)
    run_export(opened, name, output or opened.root / "grades.csv")


def run_export(course: "Course", name: str | None, output: Path) -> None:
    from lingrade.export.summary import as_csv, summarise
    from lingrade.grades.term import under_way
    from lingrade.terminal import say, show_grades

    if output.is_file() and output.suffix.lower() != ".csv":
        raise UserError(f"{output} exists and is not a .csv file, so it was not overwritten.")
    names = course.names(name) if name else under_way(course) or course.names(None)
    summary = summarise(course, names, term=not name)
    if str(output) == "-":
        sys.stdout.buffer.write(as_csv(summary).removeprefix(b"\xef\xbb\xbf"))
    else:
        output.write_bytes(as_csv(summary))
        say(f"Wrote {output}")
    for each, grades in summary.grades.items():
        show_grades(each, grades.values())
    warn_misplaced(course)
