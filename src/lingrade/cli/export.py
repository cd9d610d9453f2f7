"""`lingrade export`."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from lingrade.cli.common import AnyName, CourseFolder, open_course, warn_misplaced, warn_not_graded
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
    from lingrade.intake import submission_folders

    names = opened.names(name)
    run_export(
        opened,
        [each for each in names if submission_folders(opened, each)] or names,
        output or opened.root / "grades.csv",
    )


def run_export(course: "Course", names: list[str], output: Path) -> None:
    from lingrade.export import export_csv
    from lingrade.terminal import say

    if output.is_file() and output.suffix.lower() != ".csv":
        raise UserError(f"{output} exists and is not a .csv file, so it was not overwritten.")
    export = export_csv(course, names)
    if str(output) == "-":
        sys.stdout.buffer.write(export.content.removeprefix(b"\xef\xbb\xbf"))
    else:
        output.write_bytes(export.content)
        say(f"Wrote {output}")
    for name in names:
        counts = [f"{number} {status}" for (each, status), number in sorted(export.statuses.items()) if each == name]
        say(f"{name}: {', '.join(counts) or 'no students yet'}.")
        if export.statuses[name, "pending"]:
            say("Pending means that a person has yet to give a mark.")
        warn_not_graded(name, export.statuses[name, "not graded"])
    warn_misplaced(course)
