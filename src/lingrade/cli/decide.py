"""The commands that change a grade by decision."""

from typing import Annotated, Literal

import typer

from lingrade.cli.common import CourseFolder, Name, StudentId, course_of
from lingrade.cli.terminal import say, say_list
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
    assignment = course_of(context, course).assignment(name)
    if (value is None) != clear:
        raise UserError("Give either a value or --clear.")
    from lingrade.reports.grades import decide
    from lingrade.reports.history import outcome

    before, after = decide.override(assignment, student, what, value, reason, extra_credit)
    changes = [
        f"{part}: {_shown(was.score)} -> {_shown(after.parts[part].score)} of {was.points:g}."
        for part, was in before.parts.items()
        if part == what
    ]
    if before.lateness != after.lateness:
        days = "unknown" if before.lateness.doubt else before.lateness.days
        changes.append(f"Days late: {days} -> {'unknown' if after.lateness.doubt else after.lateness.days}.")
    old, new = outcome(before), outcome(after)
    changes.append(f"{name} of {student}: still {new}." if old == new else f"{name} of {student}: {old} -> {new}.")
    say(" ".join(["Recorded.", *changes]))
    if after.lateness.charge.free_days != before.lateness.charge.free_days:
        say("That changes how many free late days they have left, and so may change later grades.", "yellow")
    say_list("This does not change the grade of the rest of the group", after.partners)


def _shown(score: float | None) -> str:
    return "pending" if score is None else f"{score:g}"


def void(
    context: typer.Context,
    name: Name,
    what: Annotated[
        str, typer.Argument(metavar="EXERCISE", help="An exercise, a written question, or an exam's slot or question.")
    ],
    reason: Reason,
    leave_out: Annotated[
        bool, typer.Option("--leave-out", help="Take it out of both the score and the maximum instead.")
    ] = False,
    clear: Clear = False,
    course: CourseFolder = None,
) -> None:
    """Give an exercise's full points to everyone who handed in work, with a reason that students see."""
    assignment = course_of(context, course).assignment(name)
    if leave_out and clear:
        raise UserError("Give either --leave-out or --clear.")
    from lingrade.records.decisions import Void
    from lingrade.reports.grades import decide

    how: Literal["left out", "full points"] | None = None if clear else "left out" if leave_out else "full points"
    decide.void(assignment, Void(what=what, reason=reason, how=how))
    effects = {None: "counts again", "left out": "is left out of the total", "full points": "gives everyone its points"}
    say(f"Recorded. {what} {effects[how]}. Write the feedback and export again.")


def adjust(
    context: typer.Context,
    name: Annotated[str, typer.Argument(help="The exam.")],
    question: Annotated[str, typer.Argument(help="One question of a pool.")],
    points: Annotated[float, typer.Argument(help="How many to add. 0 takes an earlier adjustment back.")],
    reason: Reason,
    course: CourseFolder = None,
) -> None:
    """Add points, up to full marks, for everyone who was dealt a question that proved too hard."""
    assignment = course_of(context, course).assignment(name)
    from lingrade.records.decisions import Void
    from lingrade.reports.grades import decide

    decide.void(assignment, Void(what=question, reason=reason, how="added" if points else None, points=points))
    say("Recorded. Write the feedback and export again.")
