"""The notebook in autograded/ that nbgrader's formgrader shows: the handout, with the student's answers in it.

It is rebuilt rather than copied, so it is valid however damaged the submission's metadata was. It holds
no saved output and no model answer, or `nbgrader generate_feedback` would copy them to students.
"""

import html
import json
import re
from collections.abc import Container
from pathlib import Path
from typing import Any

from lingrade.common.files import write_if_changed
from lingrade.course import Assignment
from lingrade.notebooks.cells import as_written
from lingrade.notebooks.code.parse import names_defined
from lingrade.notebooks.master import nbgrader_marks
from lingrade.records.papers import paper_file
from lingrade.records.results import ExerciseResult, Result
from lingrade.records.timestamp import TIMESTAMP

_NO_ANSWER = "*No answer.*"


def autograded_path(assignment: Assignment, student: str) -> Path:
    return assignment.student_folder("autograded", student) / f"{assignment}.ipynb"


class Autograded:
    def __init__(self, assignment: Assignment) -> None:
        self._assignment = assignment
        self._handout = as_written(json.loads(assignment.notebook("release").read_bytes()))

    def write(self, result: Result, timestamp: str | None) -> None:
        path = autograded_path(self._assignment, result.student)
        handout = self._handout
        if result.paper:
            paper = paper_file(self._assignment, result.student, result.paper.number)
            handout = as_written(json.loads(paper.read_bytes()))
            handout["cells"][0]["source"] = handout["cells"][0]["source"].partition("\n")[0]  # marking is blind
        notebook = {**handout, "cells": [_filled(cell, result) for cell in handout["cells"]]}
        write_if_changed(path, json.dumps(notebook).encode())
        write_timestamp(path.parent, timestamp)

    def keep_only(self, students: Container[str]) -> None:
        """Deletes the others' notebooks, or the formgrader would offer work that is now unreadable or gone."""
        for path in self._assignment.course.folder("autograded").glob(f"*/{self._assignment}/{self._assignment}.ipynb"):
            if path.parent.parent.name not in students:
                path.unlink()


def write_timestamp(folder: Path, timestamp: str | None) -> None:
    if timestamp:
        write_if_changed(folder / TIMESTAMP, f"{timestamp} UTC".encode())
    else:
        (folder / TIMESTAMP).unlink(missing_ok=True)


def verdict_of(exercise: ExerciseResult) -> dict[str, Any]:
    """As a cell's output."""
    score = "To be marked" if exercise.unsure else f"{exercise.score:g} of {exercise.max_score:g}"
    return {"output_type": "stream", "name": "stdout", "text": f"{score}. {exercise.diagnosis or exercise.message}\n"}


def _filled(cell: dict[str, Any], result: Result) -> dict[str, Any]:
    marks = nbgrader_marks(cell)
    part = marks.get("grade_id")
    if part in result.written and marks.get("solution"):
        answer = result.written[part]
        return {**cell, "source": as_markdown(answer) if cell["cell_type"] == "markdown" else answer}
    if part in result.exercises:
        exercise = result.exercises[part]
        source = exercise.code if marks.get("solution") and exercise.code else cell["source"]
        return {**cell, "source": source, "outputs": [verdict_of(exercise)]}
    if marks.get("solution"):
        defined = names_defined("".join(cell["source"]))
        code = [exercise.code for name, exercise in result.exercises.items() if name in defined and exercise.code]
        return {**cell, "source": "\n\n\n".join(dict.fromkeys(code)) or cell["source"]}
    return cell


def as_markdown(answer: str) -> str:
    """nbgrader's pages pass HTML through, and would load an image or follow a link from anywhere."""
    return re.sub(r"\](?=[(:])", r"] ", html.escape(answer, quote=False)) or _NO_ANSWER
