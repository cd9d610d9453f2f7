"""The commands that change a grade by decision."""

from typing import Annotated

import typer

from lingrade.cli.common import CourseFolder, Name, StudentId, open_course
from lingrade.errors import UserError

Reason = Annotated[str, typer.Option(metavar="TEXT", help="Why. It goes into the grade's history.")]
Clear = Annotated[bool, typer.Option("--clear", help="Take the earlier decision back.")]


def override(
    context: typer.Context,
    name: Name,
    student: StudentId,
    what: Annotated[str, typer.Argument(help="An exercise, a written question, total or days-late.")],
    reason: Reason,
    value: Annotated[float | None, typer.Argument(help="The score, or the number of days.")] = None,
    clear: Clear = False,
    extra_credit: Annotated[bool, typer.Option("--extra-credit", help="Allow more than full points.")] = False,
    course: CourseFolder = None,
) -> None:
    """Set one student's score, with a reason that only staff see."""
    opened = open_course(context, course)
    if (value is None) != clear:
        raise UserError("Give either a value or --clear.")
    from lingrade import decide
    from lingrade.terminal import say
    from lingrade.text import some
    from lingrade.trail import outcome

    before, after = decide.override(opened, name, student, what, value, reason, extra_credit)
    say(f"Recorded. {name} of {student}: {outcome(before)} -> {outcome(after)}.")
    if after.partners:
        say(f"This does not change the grade of the rest of the group: {some(after.partners)}.", "yellow")


def void(
    context: typer.Context,
    name: Name,
    what: Annotated[str, typer.Argument(metavar="EXERCISE", help="An exercise or a written question.")],
    reason: Reason,
    leave_out: Annotated[bool, typer.Option("--leave-out", help="Take it out of the total instead.")] = False,
    clear: Clear = False,
    course: CourseFolder = None,
) -> None:
    """Give everyone who handed in an exercise's full points, with a reason that students see."""
    opened = open_course(context, course)
    if leave_out and clear:
        raise UserError("Give either --leave-out or --clear.")
    from lingrade import decide
    from lingrade.overrides import Void
    from lingrade.terminal import say

    decision = Void(what=what, reason=reason, how=None if clear else "left out" if leave_out else "full points")
    decide.void(opened, name, decision)
    effects = {None: "counts again", "left out": "is left out of the total", "full points": "gives everyone its points"}
    say(f"Recorded. {what} {effects[decision.how]}. Write the feedback and export again.")
