"""`lingrade roster`."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from lingrade.cli.common import CourseFolder, course_of
from lingrade.cli.terminal import say, say_list
from lingrade.common.text import count, printable, some
from lingrade.errors import UserError

if TYPE_CHECKING:
    from lingrade.course import Course


def roster(
    context: typer.Context,
    file: Annotated[
        Path | None, typer.Argument(help="A class list or an LMS's gradebook, as CSV, TSV or xlsx.", show_default=False)
    ] = None,
    id_column: Annotated[
        str | None, typer.Option("--id-column", metavar="TITLE", help="The column that holds the students' ids.")
    ] = None,
    replace: Annotated[
        bool, typer.Option("--replace", help="Drop students who are not in FILE. Their work stays.")
    ] = False,
    course: CourseFolder = None,
) -> None:
    """Add FILE's students to the roster, and update those who are on it. Without FILE, print it as CSV."""
    opened = course_of(context, course)
    from lingrade.records.roster import read_roster
    from lingrade.records.submitted.folders import student_folders

    if file:
        _import(opened, file, id_column, replace)
    elif id_column or replace:
        raise UserError("--id-column and --replace need a FILE to read.")
    else:
        _show(opened)
    students = read_roster(opened)
    if students:
        say_list("In submitted/, but not on the roster", [id for id in student_folders(opened) if id not in students])


def _import(course: "Course", file: Path, id_column: str | None, replace: bool) -> None:
    from lingrade.lms.roster.read import read_class_list
    from lingrade.lms.roster.update import update_roster
    from lingrade.records.course import locked

    listed = read_class_list(file, id_column)
    with locked(course):
        update = update_roster(course, listed, replace, rename=bool(id_column))
    say(f"Read {count(len(listed.students), 'student')} from {listed.name}, with ids from `{listed.id_title}`.")
    say_list("Passed over as staff or a test account", listed.passed_over, style="")
    nameless = [f"line {line} ({each.id})" for line, each in listed.students.items() if not each.name + each.email]
    if 0 < len(nameless) < len(listed.students):
        say(f"Taken for students, though without a name or email: {some(nameless)}.", "yellow")
    say_list("Known already, and keeping their ids", [f"{a} (not {b})" for a, b in update.kept_ids.items()], style="")
    say_list("Known by their full names alone", update.by_name.values(), most=100)
    pairs = [f"{new} and {old}" for new, old in update.apart.items()]
    say_list("Taken for different students, though they have the same name", pairs)
    say_list("Given new ids", [f"{old} is now {new}" for old, new in update.renamed.items()], style="")
    if replace:
        say_list("Dropped from the roster, with any work kept", update.absent, most=100)
    else:
        say_list("Not in this file, and still on the roster (--replace drops them)", update.absent)
    say(f"The roster has {len(update.roster)}: {len(update.added)} new, {len(update.changed)} updated.")


def _show(course: "Course") -> None:
    from lingrade.lms.export.summary import as_text
    from lingrade.lms.table import Form
    from lingrade.records.roster import read_roster

    students = read_roster(course)
    if not students:
        return say("There is no roster yet. Give one with `lingrade roster FILE`.")
    rows = [["id", "last_name", "first_name", "email", "username", "student_number", "canvas_id"]]
    for each in students.values():
        others = (each.other_ids.get(kind, "") for kind in ("username", "number", "canvas"))
        rows.append([as_text(printable(v)) for v in (each.id, each.last_name, each.first_name, each.email, *others)])
    sys.stdout.buffer.write(Form(line_ending="\n").write(rows))
