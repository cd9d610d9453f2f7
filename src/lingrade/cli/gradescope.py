"""`lingrade gradescope`."""

from pathlib import Path
from typing import Annotated

import typer

from lingrade.cli.common import CourseFolder, Name, open_course
from lingrade.gradescope import Visibility
from lingrade.text import code_list


def gradescope(
    context: typer.Context,
    name: Name,
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", metavar="FILE", help="Default: exports/NAME-gradescope.zip in the course."),
    ] = None,
    visibility: Annotated[
        Visibility, typer.Option(help="When students see their scores and feedback.")
    ] = Visibility.after_published,
    course: CourseFolder = None,
) -> None:
    """Write a Gradescope autograder for one assignment."""
    opened = open_course(context, course)
    from lingrade.gradescope.bundle import write_autograder
    from lingrade.terminal import say

    path = write_autograder(opened, name, visibility, output)
    assignment = opened.assignment(name)
    say(f"Wrote {path}. It holds the tests, the reference and the course's secret: keep it among staff.")
    say(f"On Gradescope, set the autograder's points to {sum(e.points for e in assignment.exercises.values()):g}.")
    if assignment.written:
        points = sum(question.points for question in assignment.written.values())
        say(f"Enable manual grading there for {code_list(assignment.written)}, worth {points:g} in all.")
    say("The autograder applies no late penalties, extensions or overrides.")
    if visibility == Visibility.visible:
        say("Students will see right values for the hidden inputs at once, and can hand those in.", "yellow")
