"""`lingrade report`."""

from typing import Annotated

import typer

from lingrade.cli.common import CourseFolder, course_of
from lingrade.cli.terminal import say


def report(
    context: typer.Context,
    name: Annotated[str | None, typer.Argument(help="The assignment. Without it, the whole term.")] = None,
    course: CourseFolder = None,
) -> None:
    """Write the instructor's page into reports/: what to teach again, and what needs a person."""
    opened = course_of(context, course)
    from lingrade.reports.class_report.write import write_report, write_term

    path = write_term(opened) if name is None else write_report(opened.assignment(name))
    say(f"Wrote {path.as_uri()}")
    say("It names students and shows their work, so it is for staff only.")
