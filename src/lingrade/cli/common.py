"""What the commands share."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from lingrade.cli.terminal import say
from lingrade.common.text import count

if TYPE_CHECKING:
    from lingrade.course import Course

Name = Annotated[str, typer.Argument(help="The assignment, such as hw1.")]
AnyName = Annotated[str | None, typer.Argument(help="The assignment. Without it, all of them.")]
StudentId = Annotated[str, typer.Argument(help="The student's id.")]
CourseFolder = Annotated[
    Path | None, typer.Option("--course", metavar="DIR", help="The course. Without it, the current folder.")
]


def course_of(context: typer.Context, folder: Path | None) -> "Course":
    """--course may come before the command's name, or after it."""
    from lingrade.records.course import open_course

    return open_course(folder or context.obj or Path())


def warn_misplaced(course: "Course") -> None:
    from lingrade.records.submitted.folders import misplaced_notebooks

    misplaced = misplaced_notebooks(course)
    if misplaced:
        found, listed = count(len(misplaced), "notebook"), ", ".join(map(str, misplaced[:10]))
        say(f"Passed over {found} outside submitted/<student>/<assignment>/: {listed}", "yellow")
