"""The commands that give up what a course had on record."""

from typing import Annotated

import typer

from lingrade.cli.common import CourseFolder, course_of
from lingrade.cli.terminal import say
from lingrade.common.text import some
from lingrade.errors import UserError


def secret(
    context: typer.Context,
    new: Annotated[bool, typer.Option("--new", help="Replace it. Everyone must then be graded again.")] = False,
    course: CourseFolder = None,
) -> None:
    """Draw new hidden inputs, if the course's secret is lost or has got out."""
    opened = course_of(context, course)
    if not new:
        raise UserError("This replaces the secret, and every assignment must then be graded again. Add --new.")
    from lingrade.records.course import locked
    from lingrade.records.secret import replace_secret

    with locked(opened, despite_losses=True):
        kept = replace_secret(opened)
    if kept:
        say(f"The old secret is kept as {kept}.")
    say("Drew a new secret. Grade each assignment again; --preview shows whose score changes.")
    say("Make Gradescope's zips and exams' links again.")
    say("Exam papers that were built stay. Replace those not yet sat with `lingrade build NAME --redraw`.")


def accept_loss(context: typer.Context, course: CourseFolder = None) -> None:
    """Go on without records that are lost and cannot be restored, or a collect that cannot be finished."""
    opened = course_of(context, course)
    from lingrade.records.losses import give_up_losses

    lost = give_up_losses(opened)
    say(f"Given up: {some(lost, 50)}. Grade again, and see `lingrade status`." if lost else "Nothing is lost.")
