"""`lingrade grade`."""

import json
import time
from typing import TYPE_CHECKING, Annotated, Any

import typer

from lingrade.cli.common import CourseFolder, Name, course_of, warn_misplaced
from lingrade.cli.terminal import progress_bar, say

if TYPE_CHECKING:
    from lingrade.course import Assignment

# Left out of --json.
_OF_EXERCISE = dict.fromkeys(
    [
        *("sketch", "figure", "figure_is_public", "behaviour", "cause", "gives_values", "is_personal", "slips"),
        *("read_as", "notes", "suite_digest", "departure"),
    ],
    True,
)
_INTERNAL: dict[str, Any] = dict.fromkeys(["format", "graded_from", "other_code", "beyond_text", "outputs"], True) | {
    "paper": {"number", "sitting"},
    "exercises": {"__all__": _OF_EXERCISE | {"checks": {"__all__": {"hint"}}}},
}


def grade(
    context: typer.Context,
    name: Name,
    as_json: Annotated[bool, typer.Option("--json", help="Print every result as JSON.")] = False,
    workers: Annotated[int | None, typer.Option(min=1, help="Submissions at a time. Default: one per core.")] = None,
    force: Annotated[bool, typer.Option("--force", help="Grade unchanged submissions too.")] = False,
    preview: Annotated[bool, typer.Option("--preview", help="Show whose score would change; write nothing.")] = False,
    never_lower: Annotated[
        bool | None,
        typer.Option(
            "--never-lower/--may-lower", help="Keep, or give up, higher scores that the same answers earned before."
        ),
    ] = None,
    scheduler: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Grade on the dask cluster with this scheduler.")
    ] = None,
    course: CourseFolder = None,
) -> None:
    """Grade what is new or changed in submitted/.

    Stop it at any time: finished results are kept. It exits with 1 if anything is not graded.
    """
    options = {"workers": workers, "force": force, "never_lower": never_lower, "scheduler": scheduler}
    run_grade(course_of(context, course).assignment(name), as_json, preview, **options)


def run_grade(assignment: "Assignment", as_json: bool = False, preview: bool = False, **options: Any) -> None:
    """The options are those of `grading.run.grade`."""
    from lingrade.cli.show import show_changes, show_each_change, show_results
    from lingrade.grading.run import grade
    from lingrade.records.adoption import config_has_changed
    from lingrade.records.course import locked
    from lingrade.records.gradebook.scores import follow_results
    from lingrade.records.marks.standing import outdated_marks
    from lingrade.reports.changes import Changes

    start = time.monotonic()
    if assignment.adopted and config_has_changed(assignment.course):
        say("nbgrader_config.py has changed. To follow it, run `lingrade adopt` again.", "yellow")
    try:
        with progress_bar(f"Grading {assignment}") as on_progress, locked(assignment.course):
            changes = Changes(assignment)
            options |= {"on_change": changes.add, "on_warning": lambda warning: say(warning, "yellow")}
            run = grade(assignment, on_progress=on_progress, preview=preview, **options)
            if not preview:
                follow_results(assignment, run.results)
                outdated = outdated_marks(assignment, run.results)
                if outdated:
                    run.warnings.append(f"Mark again, because the answer or its points changed: {', '.join(outdated)}.")
    except KeyboardInterrupt:
        kept = "" if preview else " Finished results are kept; run the command again for the rest."
        say(f"Interrupted.{kept}")
        raise typer.Exit(130) from None
    if run.results:
        show_results(assignment.name, run.results, run.fresh, time.monotonic() - start)
    else:
        say(f"Nothing to grade. Notebooks go in {assignment.student_folder('submitted', '<student>')}.")
    if preview:
        show_each_change(changes.listed)
    show_changes(changes.listed)
    if preview:
        say(f"{'' if changes.listed else 'No earlier score would change. '}This was a preview: nothing was written.")
    for warning in run.warnings:
        say(warning, "yellow")
    warn_misplaced(assignment.course)
    if as_json:
        print(json.dumps([result.model_dump(exclude=_INTERNAL) for result in run.results], indent=1))
    if any(result.status == "not_graded" for result in run.results):
        raise typer.Exit(1)
