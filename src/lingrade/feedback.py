"""One self-contained HTML page for each student."""

import hashlib
import re
from dataclasses import replace
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup, escape

from lingrade.course import Course
from lingrade.files import write_if_changed
from lingrade.grades import Grade, read_grades
from lingrade.text import count, moment

_HEAD_BYTES = 2000


def write_feedback(course: Course, name: str) -> list[Grade]:
    assignment = course.assignment(name)
    pages = Environment(
        loader=PackageLoader("lingrade", "pages"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    pages.filters.update(prose=_prose, counted=count, moment=moment, points=lambda number: f"{number:.10g}")
    template = pages.get_template("feedback.html")
    with course.locked():
        grades = [grade for grade in read_grades(course, name).values() if has_page(course, name, grade)]
        # Work that is not graded gets a page too, so that an older page with an older score does not go out.
        for grade in grades:
            page = template.render(
                course=course.config, assignment=assignment, grade=grade, result=grade.result, stamp=_stamp(grade)
            )
            write_if_changed(page_path(course, name, grade.student), page.encode())
    return grades


def page_path(course: Course, name: str, student: str) -> Path:
    return course.student_folder("feedback", student, name) / f"{name}.html"


def has_page(course: Course, name: str, grade: Grade) -> bool:
    return bool(grade.author) or grade.overridden or page_path(course, name, grade.student).exists()


def page_is_current(course: Course, name: str, grade: Grade) -> bool:
    try:
        with open(page_path(course, name, grade.student), "rb") as page:
            return _stamp(grade).encode() in page.read(_HEAD_BYTES)
    except FileNotFoundError:
        return False


def _stamp(grade: Grade) -> str:
    """Stands in a page's head for all that the page says."""
    result = grade.result and grade.result.model_dump(exclude={"basis"})
    return hashlib.sha256(ascii([replace(grade, result=None, cautions=(), occasions={}), result]).encode()).hexdigest()


def _prose(text: str) -> Markup:
    """Escaped first; then `backticks` become code."""
    return Markup(re.sub(r"`([^`]+)`", r"<code>\1</code>", str(escape(text))))
