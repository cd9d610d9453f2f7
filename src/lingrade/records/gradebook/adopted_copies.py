"""An adopted assignment's notebooks in autograded/, for nbgrader's formgrader. They hold no hidden test."""

import hashlib
import json
from collections.abc import Container, Iterator
from pathlib import Path
from typing import Any

from lingrade.common.files import write_if_changed
from lingrade.course import Adopted
from lingrade.course.source import SourceCell
from lingrade.notebooks.adopted.submission import read_adopted
from lingrade.notebooks.adopted.work import Answered
from lingrade.notebooks.cells import lookup
from lingrade.records.gradebook.autograded import as_markdown, verdict_of, write_timestamp
from lingrade.records.history import BY_NBGRADER, History
from lingrade.records.results import Result

_OURS = b'{"metadata": {"lingrade": "'


class AdoptedCopies:
    def __init__(self, adopted: Adopted) -> None:
        self._adopted = adopted

    def write(self, result: Result, timestamp: str | None) -> None:
        adopted, student = self._adopted, result.student
        folder, stamp = adopted.student_folder("autograded", student), hashlib.sha256(repr(result).encode()).hexdigest()
        heads = [_head(folder / notebook.file) for notebook in adopted.source]
        if any(head and not head.startswith(_OURS) for head in heads) and self._is_as_nbgrader_left_it(student):
            return
        write_timestamp(folder, timestamp)
        if any(stamp.encode() in head for head in heads):
            return
        submission = read_adopted(adopted, student, adopted.student_folder("submitted", student))
        for notebook, handed_in in (
            [] if submission.fault() else zip(submission.answered, submission.stored, strict=True)
        ):
            if notebook.work.cells:
                metadata = {"lingrade": stamp, "kernelspec": {"name": notebook.source.kernel, "display_name": "Python"}}
                stored = {
                    "metadata": metadata,
                    "nbformat": 4,
                    "nbformat_minor": 4,
                    "cells": [*_cells(notebook, handed_in, result)],
                }
                write_if_changed(folder / notebook.source.file, json.dumps(stored).encode())
            else:
                (folder / notebook.source.file).unlink(missing_ok=True)

    def keep_only(self, students: Container[str]) -> None:
        for path in self._adopted.course.folder("autograded").glob(f"*/{self._adopted}/*.ipynb"):
            if path.parent.parent.name not in students and _head(path).startswith(_OURS):
                path.unlink()

    def _is_as_nbgrader_left_it(self, student: str) -> bool:
        """Its own copy has every output, so that stays for as long as it is of the same work and the same cells."""
        first, *_, last = History.read(self._adopted, student).gradings * 2
        return first.version == BY_NBGRADER and (first.sha256, first.points) == (last.sha256, last.points)


def _head(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            return file.read(100)
    except FileNotFoundError:
        return b""


def _cells(notebook: Answered, handed_in: list[Any], result: Result) -> Iterator[dict[str, Any]]:
    """nbgrader wants each id once."""
    unplaced = {index: cell for index, cell in enumerate(notebook.source.cells) if cell.grade_id}
    questions = {question: at for at, question in notebook.for_markers.items()}
    for at, cell in enumerate(notebook.work.cells):
        original = None if cell.original is None else unplaced.pop(cell.original, None)
        outputs: list[dict[str, Any]] = []
        if original and original.role == "test":
            outputs = [verdict_of(result.exercises[original.label])]
        for shown in (each for name, last in questions.items() if last == at for each in result.outputs.get(name, ())):
            data = {"image/png": shown.picture} if shown.picture else {"text/plain": shown.text}
            outputs.append({"output_type": "display_data", "data": data, "metadata": {}})
        is_prose = cell.kind != "code" and not cell.is_given
        source = as_markdown(cell.source).replace("] (attachment:", "](attachment:") if is_prose else cell.source
        pasted = None if cell.is_restored or cell.kind == "code" else lookup(handed_in[cell.number - 1], "attachments")
        yield _cell(cell.kind, source, original, outputs) | (
            {"attachments": pasted} if isinstance(pasted, dict) else {}
        )
    for original in unplaced.values():
        yield _cell(original.kind, original.released, original, [])


def _cell(kind: str, source: str, original: SourceCell | None, outputs: list[dict[str, Any]]) -> dict[str, Any]:
    cell: dict[str, Any] = {"cell_type": kind, "source": source, "metadata": {}}
    if original:
        role = original.role
        marks = {"grade": role in {"test", "written"}, "solution": original.is_answer, "task": role == "task"}
        points = {"points": original.points} if marks["grade"] or marks["task"] else {}
        known = {"schema_version": 3, "grade_id": original.grade_id, "locked": not original.is_answer}
        cell["metadata"]["nbgrader"] = known | marks | points
    return cell | {"execution_count": None, "outputs": outputs} if kind == "code" else cell
