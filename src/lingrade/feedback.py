"""One self-contained HTML page for each student."""

import re

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup, escape

from lingrade.course import Course
from lingrade.files import write_if_changed
from lingrade.grades import Grade, read_grades


def write_feedback(course: Course, name: str) -> list[Grade]:
    assignment = course.assignment(name)
    pages = Environment(
        loader=PackageLoader("lingrade", "pages"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    pages.filters.update(prose=_prose, points=lambda number: f"{number:.10g}")
    template = pages.get_template("feedback.html")
    with course.locked():
        grades = list(read_grades(course, name).values())
        # Work that is not graded gets a page too, so that an older page with an older score does not go out.
        for grade in grades:
            page = template.render(course=course.config, assignment=assignment, grade=grade, result=grade.result)
            path = course.student_folder("feedback", grade.student, name) / f"{name}.html"
            write_if_changed(path, page.encode())
    return grades


def _prose(text: str) -> Markup:
    """Escaped first; then `backticks` become code."""
    return Markup(re.sub(r"`([^`]+)`", r"<code>\1</code>", str(escape(text))))
