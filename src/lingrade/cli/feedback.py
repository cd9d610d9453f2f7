"""`lingrade feedback`."""

from typing import TYPE_CHECKING, Annotated

import typer

from lingrade.cli.common import CourseFolder, Name, open_course
from lingrade.common.text import count, some

if TYPE_CHECKING:
    from lingrade.course import Course


def feedback(
    context: typer.Context,
    name: Name,
    release: Annotated[bool, typer.Option("--release", help="Put the pages in nbgrader's exchange too.")] = False,
    course: CourseFolder = None,
) -> None:
    """Write each student's page into feedback/."""
    run_feedback(open_course(context, course), name, release)


def run_feedback(course: "Course", name: str, release: bool = False) -> None:
    from lingrade.cli.show import show_grades
    from lingrade.cli.terminal import say
    from lingrade.lms.exchange import copy_receipts, find_exchange, release_pages, withdraw_pages
    from lingrade.records.roster import everyone
    from lingrade.reports.feedback.reveal import level_of
    from lingrade.reports.feedback.write import write_feedback

    exchange = find_exchange(course) if release else None
    written = write_feedback(course, name)
    grades = written.grades
    for warning in written.warnings:
        say(warning, "yellow")
    if level_of(course, name) == "withheld":
        if exchange:
            with course.locked():
                withdrawn = withdraw_pages(course, name, exchange, everyone(course))
            say(f"Took {count(withdrawn, 'page')} out of the exchange.")
        return
    say(f"Wrote {count(len(grades), 'page')}: {course.student_folder('feedback', '<student>', name) / name}.html")
    students = [grade.student for grade in grades]
    with course.locked():
        copy_receipts(course, name, students)
        if exchange:
            unreached = release_pages(course, name, exchange, students)
            say(f"Released {count(len(students) - len(unreached), 'page')} for `nbgrader fetch_feedback {name}`.")
            if unreached:
                say(f"Handed in nothing through the exchange, so cannot fetch a page: {some(unreached)}", "yellow")
    show_grades(name, grades)
