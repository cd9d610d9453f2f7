"""`lingrade adopt`."""

import sys
from collections import defaultdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from lingrade.cli.common import CourseFolder, course_of
from lingrade.cli.terminal import output, progress_bar, say
from lingrade.common.text import count, printable
from lingrade.errors import UserError

if TYPE_CHECKING:
    from lingrade.course import Assignment


def adopt(
    context: typer.Context,
    python: Annotated[
        str | None, typer.Option(metavar="PATH", help="The environment that has the course's packages, or its python.")
    ] = None,
    compare: Annotated[
        str | None, typer.Option(metavar="NAME", help="Grade this assignment with nbgrader too, and list differences.")
    ] = None,
    yes: Annotated[
        bool, typer.Option("--yes", "-y", help="With --compare: let nbgrader run the code, unasked.")
    ] = False,
    course: CourseFolder = None,
) -> None:
    """Make an nbgrader course a lingrade course too. Run it again as the course grows.

    It changes no notebook. With --compare, it stores no grade, and exits with 1 if a difference has no known cause.
    """
    from lingrade.course import CONFIG_FILE

    root = (course or context.obj or Path()).resolve()
    if not compare or python or not (root / CONFIG_FILE).exists():
        _adopt(root, python)
    if compare:
        _compare(course_of(context, course).assignment(compare), yes)


def _adopt(root: Path, python: str | None) -> None:
    from lingrade.authoring.adopt import adopt

    with progress_bar("Running the sources") as on_progress:
        outcome = adopt(root, python, on_progress)
    for name, findings in outcome.assignments.items():
        say(f"{name}: {' '.join(findings.facts)}")
        for problem in findings.problems:
            say(problem, "yellow", indent=2)
    for name, reason in outcome.left_out.items():
        say(f"{name}: NOT ADOPTED. {reason}", "yellow")
    for problem in outcome.course.problems:
        say(problem, "yellow")
    say(f"Adopted {count(len(outcome.assignments), 'assignment')}. {' '.join(outcome.course.facts)}", "bold")
    say("Next: lingrade grade NAME. To see first that the scores are nbgrader's: lingrade adopt --compare NAME")


def _compare(assignment: "Assignment", is_allowed: bool) -> None:
    from lingrade.authoring.adopt.compare import CAUSES, compare

    if not assignment.adopted:
        raise UserError(f"{assignment} is not an adopted assignment, so nbgrader cannot grade it.")
    say(
        "Stock nbgrader runs the students' code UNCONFINED: it can read and change your files, and use the network, "
        "as whenever you run `nbgrader autograde`.",
        "yellow",
    )
    if not is_allowed:
        print("Go on? [y/N] ", end="", file=sys.stderr, flush=True)
        if sys.stdin.readline().strip().lower() not in {"y", "yes"}:
            raise UserError("Nothing was run. Answer y, or add --yes.")
    with progress_bar("Grading with lingrade, and then with nbgrader") as on_progress:
        found = compare(assignment.adopted, on_progress, lambda warning: say(warning, "yellow"))
    by_cause = defaultdict(list)
    for difference in found.differences:
        by_cause[difference.cause].append(difference)
    for cause, differences in by_cause.items():
        output.print(f"{CAUSES[cause]} ({len(differences)}):", style="bold")
        for each in differences:
            theirs, ours = ("no score" if score is None else f"{score:g}" for score in (each.theirs, each.ours))
            line = f"{each.student}, {each.part or 'in all'}: nbgrader {theirs}, lingrade {ours}. {each.detail}"
            output.print(f"  {printable(line, 600)}")
    output.print(
        f"{assignment}: {count(found.submissions, 'submission')}, {count(found.cells, 'cell')}, "
        f"{count(len(found.differences), 'difference')}. nbgrader took {found.seconds[0]:.1f} s, and lingrade "
        f"{found.seconds[1]:.1f} s.",
        style="bold",
    )
    if "unexplained" in by_cause:
        raise typer.Exit(1)
