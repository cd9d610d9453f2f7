"""Feedback pages in a zip, under the names by which Canvas and Moodle return them to their students."""

import html
import io
import json
import re
import zipfile
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import PurePosixPath

import nh3

from lingrade.attempts import Attempt, read_attempts
from lingrade.course import Course
from lingrade.errors import UserError
from lingrade.export.output import signed
from lingrade.feedback import page_path, write_feedback
from lingrade.reveal import level_of
from lingrade.roster import everyone

UPLOAD = {
    "canvas": "the assignment's page > Re-Upload Submissions",
    "moodle": "upload the worksheet first, then Submissions > Actions > Upload multiple feedback files in a zip",
}


@dataclass(frozen=True)
class FeedbackZip:
    content: bytes
    pages: int
    listed: dict[str, list[str]]  # students who are left out, by the reason


def feedback_zip(course: Course, name: str, lms: str) -> FeedbackZip:
    written = write_feedback(course, name)
    if level_of(course, name) == "withheld":
        raise UserError(*written.warnings)
    grades = written.grades
    listed = defaultdict(list)
    for student in sorted(everyone(course).keys() - {grade.student for grade in grades}):
        listed["Left out, with nothing handed in"].append(student)
    files: dict[str, bytes] = {}
    # A group's one upload returns one page, and its author's comes first.
    for grade in sorted(grades, key=lambda grade: grade.author != grade.student):
        # Canvas takes only the attachments of the current attempt.
        attempts = [each for each in read_attempts(course, name, grade.student).attempts if each.source == lms]
        attempts.sort(key=lambda each: each.serial or 0)  # an older download may have been collected later
        if grade.status != "graded":
            listed[f"Left out, {grade.status.replace('_', ' ')}"].append(grade.student)
            continue
        page = page_path(course, name, grade.student).read_bytes()
        returned = (_for_canvas if lms == "canvas" else _for_moodle)(attempts[-1], name, page) if attempts else None
        if returned and PurePosixPath(returned[0]).suffix not in {*_WRAPPERS, ".txt", ".json", ".md"}:
            listed["Left out, as Canvas would give it the name of a file such as a PDF; send the page"].append(
                grade.student
            )
        elif returned and returned[0] not in files:
            files[returned[0]] = returned[1]
        elif grade.author not in {"", grade.student} or returned:
            listed["No page of their own, since another member handed in for the group"].append(grade.student)
        else:
            listed[f"Left out, with no upload collected from {lms.title()}"].append(grade.student)
    return FeedbackZip(signed(_zipped(files)), len(files), listed)


def _zipped(files: dict[str, bytes]) -> bytes:
    with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
        for path, file in files.items():
            archive.writestr(path, file, zipfile.ZIP_DEFLATED)
    return content.getvalue()


def _for_moodle(attempt: Attempt, name: str, page: bytes) -> tuple[str, bytes] | None:
    """In the layout of the download, which is the one that this site's version is sure to read."""
    for file in attempt.files:
        if match := re.search(r"([^/]+_assignsubmission_[a-z0-9]+)(_?/|_)", file.entry):
            return f"{match[0]}{name}-feedback.html", page
    return None


def _for_canvas(attempt: Attempt, name: str, page: bytes) -> tuple[str, bytes] | None:
    """Canvas gives the file the name of the student's upload, so it has to be of that kind to open."""
    anonymous = attempt.source_id.startswith("anon_")
    uploads = {
        PurePosixPath(match[2]).suffix.lower(): match[1]
        for file in attempt.files
        if (match := re.search(rf"(?:^|[_/]){re.escape(attempt.source_id)}_(\d+)_([^/]+)", file.entry))
    }
    if not uploads:
        return None
    suffix = next((suffix for suffix in _WRAPPERS if suffix in uploads), next(iter(uploads)))
    # Canvas reads the first two numbers in the name, so neither the student's name nor the file's is repeated.
    stem = f"{'' if anonymous else 'feedback_'}{attempt.source_id}_{uploads[suffix]}_{name.replace('_', '-')}-feedback"
    return stem + suffix, _WRAPPERS.get(suffix, _as_plain_text)(page)


def _as_notebook(page: bytes) -> bytes:
    """As a cell's output, which shows without running anything. The page's styles would restyle the editor."""
    shown = {"text/html": _body(page), "text/plain": _as_plain_text(page).decode()}
    output = {"output_type": "display_data", "metadata": {}, "data": shown}
    source = "# Your feedback is below. Running this cell would clear it."
    cell: object = {"cell_type": "code", "metadata": {}, "execution_count": None, "source": source, "outputs": [output]}
    metadata = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}  # or Jupyter asks for one
    return json.dumps({"nbformat": 4, "nbformat_minor": 4, "metadata": metadata, "cells": [cell]}).encode()


def _as_plain_text(page: bytes) -> bytes:
    text = html.unescape(nh3.clean(re.sub(r"</t[dh]>", "  ", _body(page)), tags=set()))
    return re.sub(r"\n\s*\n", "\n\n", text).strip().encode() + b"\n"


def _body(page: bytes) -> str:
    return page.decode().partition("<body>")[2].rpartition("</body>")[0]


_WRAPPERS: dict[str, Callable[[bytes], bytes]] = {
    ".html": lambda page: page,
    ".ipynb": _as_notebook,
    ".zip": lambda page: _zipped({"feedback.html": page}),
    ".py": _as_plain_text,
}
