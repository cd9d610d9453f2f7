"""`lingrade feedback`."""

from typing import TYPE_CHECKING, Annotated

import typer

from lingrade.cli.common import CourseFolder, Name, course_of
from lingrade.cli.terminal import say
from lingrade.common.text import count, some

if TYPE_CHECKING:
    from lingrade.course import Assignment


def feedback(
    context: typer.Context,
    name: Name,
    release: Annotated[bool, typer.Option("--release", help="Put the pages in nbgrader's exchange too.")] = False,
    course: CourseFolder = None,
) -> None:
    """Write each student's page into feedback/."""
    run_feedback(course_of(context, course).assignment(name), release)


def run_feedback(assignment: "Assignment", release: bool = False) -> None:
    from lingrade.cli.show import show_grades
    from lingrade.lms.exchange import copy_receipts, find_exchange, release_pages, withdraw_pages
    from lingrade.records.course import locked
    from lingrade.records.everyone import everyone
    from lingrade.reports.feedback.reveal import level_of
    from lingrade.reports.feedback.write import page_path, write_feedback

    exchange = find_exchange(assignment.course) if release else None
    written = write_feedback(assignment)
    grades = written.grades
    for warning in written.warnings:
        say(warning, "yellow")
    if level_of(assignment) == "withheld":
        if exchange:
            with locked(assignment.course):
                withdrawn = withdraw_pages(assignment, exchange, everyone(assignment.course))
            say(f"Took {count(withdrawn, 'page')} out of the exchange.")
        return
    say(f"Wrote {count(len(grades), 'page')}: {page_path(assignment, '<student>')}")
    students = [grade.student for grade in grades]
    with locked(assignment.course):
        copy_receipts(assignment, students)
        if exchange:
            unreached = release_pages(assignment, exchange, students)
            pages = count(len(students) - len(unreached), "page")
            say(f"Released {pages} for `nbgrader fetch_feedback {assignment.typed}`.")
            if unreached:
                say(f"Handed in nothing through the exchange, so cannot fetch a page: {some(unreached)}", "yellow")
    show_grades(assignment.name, grades)
