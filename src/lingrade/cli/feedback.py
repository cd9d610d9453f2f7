"""`lingrade feedback`."""

from typing import TYPE_CHECKING

import typer

from lingrade.cli.common import CourseFolder, Name, open_course
from lingrade.text import count

if TYPE_CHECKING:
    from lingrade.course import Course


def feedback(context: typer.Context, name: Name, course: CourseFolder = None) -> None:
    """Write each student's page into feedback/."""
    run_feedback(open_course(context, course), name)


def run_feedback(course: "Course", name: str) -> None:
    from lingrade.feedback import write_feedback
    from lingrade.terminal import say, show_grades

    grades = write_feedback(course, name)
    say(f"Wrote {count(len(grades), 'page')}: {course.student_folder('feedback', '<student>', name) / name}.html")
    show_grades(name, grades)
