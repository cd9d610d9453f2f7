"""The `lingrade` command. Each command imports what it needs, so that --help is quick."""

import gc
import sys
from typing import Annotated

import typer

from lingrade import __version__
from lingrade.cli import (
    adopt,
    authoring,
    backup,
    canvas,
    collect,
    decide,
    demo,
    exam,
    export,
    feedback,
    grade,
    gradescope,
    groups,
    init,
    mark,
    records,
    report,
    review,
    roster,
    settle,
    split,
    template,
    upkeep,
    week,
)
from lingrade.cli.common import CourseFolder
from lingrade.common.text import printable
from lingrade.errors import UserError

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)

# In the order of a term's work, which is how --help lists them.
app.command()(demo.demo)
app.command()(adopt.adopt)
app.command(context_settings={"allow_extra_args": True})(init.init)  # as in --only hw3, hw5
app.command()(authoring.new)
app.command()(split.split)
app.command()(authoring.build)
app.command()(authoring.check)
app.command()(roster.roster)
app.add_typer(canvas.app, name="canvas")
app.command()(exam.deliver)
app.command()(exam.starts)
app.command()(week.take_in)
app.command()(week.hand_back)
app.command()(collect.collect)
app.command()(grade.grade)
app.command()(mark.mark)
app.command()(settle.settle)
app.command()(decide.override)
app.command()(decide.void)
app.command()(decide.adjust)
app.command()(review.history)
app.command()(feedback.feedback)
app.command()(report.report)
app.command(context_settings={"ignore_unknown_options": True})(groups.comment)  # it may start with "- "
app.command()(groups.points)
app.command()(groups.mistake)
app.command()(export.export)
app.command()(review.status)
app.command()(gradescope.gradescope)
app.command()(upkeep.rename)
app.command()(upkeep.drop)
app.command()(template.template)
app.command()(backup.backup)
app.command()(records.secret)
app.command()(records.accept_loss)


def main() -> None:
    gc.set_threshold(10_000)  # modules and results are kept to the end, so most searches for garbage would find none
    try:
        app(prog_name="lingrade")
    except UserError as error:
        sys.exit(f"Error: {printable(str(error), 2000)}")
    except OSError as error:
        sys.exit(f"Error: {printable(f'{error.filename}: {error.strerror}' if error.filename else str(error), 2000)}")


def _show_version(wanted: bool) -> None:
    if wanted:
        print(f"lingrade {__version__}")
        raise typer.Exit


@app.callback()
def _options(
    context: typer.Context,
    course: CourseFolder = None,
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """Release notebook homework, grade it in a sandbox, and write feedback. For course staff."""
    context.obj = course
