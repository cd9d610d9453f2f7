"""`lingrade grade`."""

import json
import time
from typing import TYPE_CHECKING, Annotated

import typer

from lingrade.cli.common import CourseFolder, Name, open_course, warn_misplaced

if TYPE_CHECKING:
    from lingrade.course import Course


def grade(
    context: typer.Context,
    name: Name,
    as_json: Annotated[bool, typer.Option("--json", help="Print every result as JSON.")] = False,
    workers: Annotated[int | None, typer.Option(min=1, help="Submissions at a time. Default: one per core.")] = None,
    force: Annotated[bool, typer.Option("--force", help="Grade unchanged submissions too.")] = False,
    course: CourseFolder = None,
) -> None:
    """Grade what is new or changed in submitted/."""
    run_grade(open_course(context, course), name, as_json, workers, force)


def run_grade(
    course: "Course", name: str, as_json: bool = False, workers: int | None = None, force: bool = False
) -> None:
    from lingrade.grading.run import grade
    from lingrade.terminal import progress_bar, say, show_results

    start = time.monotonic()
    try:
        with progress_bar(f"Grading {name}") as on_progress:
            run = grade(course, name, workers, force, on_progress)
    except KeyboardInterrupt:
        say("Interrupted. Finished results are kept; run the command again for the rest.")
        raise typer.Exit(130) from None
    if run.results:
        show_results(name, run.results, run.fresh, time.monotonic() - start)
    else:
        say(f"Nothing to grade. Notebooks go in {course.student_folder('submitted', '<student>', name)}.")
    for warning in run.warnings:
        say(warning, "yellow")
    warn_misplaced(course)
    if as_json:
        print(json.dumps([result.model_dump(exclude={"format", "basis"}) for result in run.results], indent=1))
    if any(result.status == "not_graded" for result in run.results):
        raise typer.Exit(1)
