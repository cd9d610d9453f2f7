"""`lingrade gradescope`."""

from pathlib import Path
from typing import Annotated

import typer

from lingrade.cli.common import CourseFolder, Name, course_of
from lingrade.cli.terminal import say
from lingrade.common.text import code_list
from lingrade.lms.gradescope import Visibility


def gradescope(
    context: typer.Context,
    name: Name,
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", metavar="FILE", help="Where to write. Default: exports/NAME-gradescope.zip."),
    ] = None,
    visibility: Annotated[
        Visibility, typer.Option(help="When students see their scores and feedback.")
    ] = Visibility.after_published,
    course: CourseFolder = None,
) -> None:
    """Write a Gradescope autograder for one assignment."""
    assignment = course_of(context, course).assignment(name)
    from lingrade.lms.gradescope.bundle import write_autograder

    path = write_autograder(assignment, visibility, output)
    say(f"Wrote {path}. It holds the tests of {name}, their inputs and the reference: keep it among staff.")
    say(f"On Gradescope, set the autograder's points to {sum(e.points for e in assignment.exercises.values()):g}.")
    if assignment.written:
        points = sum(question.points for question in assignment.written.values())
        say(f"Enable manual grading there for {code_list(assignment.written)}, worth {points:g} in all.")
    say("The autograder applies no late penalties, extensions or overrides.")
    if assignment.feedback_level == "full":
        is_published = visibility == Visibility.after_published
        when = "If an extension or late days outlast the due date" if is_published else "Until the last deadline"
        say(f"{when}, students get hints. Regrade all submissions after the last deadline to show right values.")
