"""`lingrade collect`."""

from pathlib import Path
from typing import Annotated

import typer

from lingrade.cli.common import CourseFolder, Name, course_of
from lingrade.cli.terminal import progress_bar


def collect(
    context: typer.Context,
    name: Name,
    download: Annotated[
        Path | None,
        typer.Argument(metavar="ZIP or DIR", help="A download or a notebook. Without it, nbgrader's exchange."),
    ] = None,
    worksheet: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Moodle's grading worksheet, for emails, groups and times.")
    ] = None,
    match: Annotated[
        list[str] | None,
        typer.Option(metavar="SOURCE_ID_OR_FILE=STUDENT", help="Say whose an upload is. It is remembered."),
    ] = None,
    use: Annotated[
        list[str] | None,
        typer.Option(metavar="STUDENT=N", help="Count attempt N in place of all so far. STUDENT=none withdraws them."),
    ] = None,
    course: CourseFolder = None,
) -> None:
    """File what students handed in under submitted/, keeping every attempt.

    It exits with 0 even if work is missing or matches nobody. Collecting a download again changes nothing.
    """
    from lingrade.cli.show import show_collected
    from lingrade.lms.collect import run as collecting

    with progress_bar("Reading") as on_progress:
        report = collecting.collect(
            course_of(context, course).assignment(name), download, worksheet, match or (), use or (), on_progress
        )
    show_collected(name, report)
