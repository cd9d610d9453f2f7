"""The commands for a whole group of like answers."""

import re
import shlex
from enum import StrEnum
from typing import Annotated, Any

import typer

from lingrade.cli.common import CourseFolder, Name, course_of
from lingrade.cli.decide import Clear, Reason
from lingrade.cli.terminal import say, say_list
from lingrade.common.text import count, some
from lingrade.errors import UserError

GroupId = Annotated[str, typer.Argument(help="The group's id, from `lingrade report`.")]


class Counting(StrEnum):
    one = "one slip"
    two = "two slips"
    none = "none"


def comment(
    context: typer.Context,
    name: Name,
    group: GroupId,
    text: Annotated[str | None, typer.Argument(help="What its students read. Markdown and $formulas$ work.")] = None,
    clear: Annotated[bool, typer.Option("--clear", help="Take the group's comment back.")] = False,
    course: CourseFolder = None,
) -> None:
    """Write one comment for all the answers that go wrong in the same way."""
    assignment = course_of(context, course).assignment(name)
    if text and re.fullmatch(r"--?[A-Za-z][\w-]*(=.*)?", text):  # a mistyped option must not go out to students
        raise UserError(f"There is no option {text}.")
    if (text is None) != clear:
        raise UserError("Give either a comment or --clear.")
    from lingrade.reports.class_report.commenting import comment_on
    from lingrade.reports.feedback.reveal import level_of, open_until

    done = comment_on(assignment, group, text)
    who = count(len(done.students), "student") + (f" ({some(done.students)})" if done.students else "")
    if clear:
        say(f"Took the comment on {done.exercise} back from {who}.")
    else:
        say(f"The comment on {done.exercise} goes to {who}, and to later answers that behave the same.")
        if done.replaced:
            say("It replaces the earlier one.")
        if assignment.feedback_level in {"score", "withheld"}:
            say(f'Nobody sees it while the feedback level of {name} is "{assignment.feedback_level}".', "yellow")
        elif level_of(assignment) == "total":
            say(f"Nobody sees it until {open_until(assignment)}.", "yellow")
    say(f"Write the feedback again: lingrade feedback {shlex.quote(name)}")


def points(
    context: typer.Context,
    name: Name,
    group: GroupId,
    reason: Reason,
    value: Annotated[float | None, typer.Argument(help="The score that each of its answers gets.")] = None,
    clear: Clear = False,
    course: CourseFolder = None,
) -> None:
    """Set one score for all the answers that go wrong in the same way, with a reason that only staff see."""
    assignment = course_of(context, course).assignment(name)
    if (value is None) != clear:
        raise UserError("Give either a value or --clear.")
    from lingrade.reports.class_report.group_points import score_group

    done = score_group(assignment, group, value, reason)
    moves = [(new or 0) - (old or 0) for old, new in done.changes.values()]
    effect = f"{sum(move > 0 for move in moves)} up, {sum(move < 0 for move in moves)} down"
    what = "is the grader's again" if value is None else f"is set to {value:g}"
    say(f"Recorded. {done.exercise} {what} for {count(len(moves), 'student')}: {effect}.")
    say_list("Left as it is, since staff have set a score for them alone", done.left)
    if value is not None:
        say("Work that is graded later does not get it, until you run this again.")
    say("Write the feedback and export again.")


def mistake(
    context: typer.Context,
    name: Name,
    group: GroupId,
    explanation: Annotated[str, typer.Argument(help="What its students read, this term and in later ones.")],
    credit: Annotated[
        Counting | None, typer.Option(help="What it counts as. Default: what its answers count as now.")
    ] = None,
    course: CourseFolder = None,
) -> None:
    """Make a known mistake of a group of answers. Their code goes into the suite, if it only computes."""
    assignment = course_of(context, course).assignment(name)
    from lingrade.authoring.from_class import add_mistake

    counts: Any = credit and credit.value
    added = add_mistake(assignment, group, explanation, counts)
    path, typed = added.path.relative_to(assignment.course.root), assignment.typed
    say(f"Wrote {path}, for {added.covered} of the group's {count(added.size, 'answer')}. Read it, and then:")
    say(f"lingrade check {typed} --exercise {added.exercise} && lingrade grade {typed}")
