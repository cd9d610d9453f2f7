"""`lingrade comment`."""

import re
import shlex
from typing import Annotated

import typer

from lingrade.cli.common import CourseFolder, Name, course_of
from lingrade.cli.terminal import say
from lingrade.common.text import count, some
from lingrade.errors import UserError


def comment(
    context: typer.Context,
    name: Name,
    group: Annotated[str, typer.Argument(help="The group's id, from `lingrade report`.")],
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
