"""Making release/ and solutions/ from source/."""

import copy
import hashlib
import json
import logging
import os
import re
import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from logging.handlers import BufferingHandler
from pathlib import Path

import nbformat
from jupyter_client.kernelspec import KernelSpec, KernelSpecManager
from jupyter_client.manager import AsyncKernelManager
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError, CellTimeoutError, DeadKernelError
from nbformat import NotebookNode
from nbgrader.converters import GenerateAssignment, NbGraderException
from nbgrader.coursedir import CourseDirectory
from nbgrader.preprocessors import ClearHiddenTests, ClearMarkScheme, ClearOutput
from traitlets.config import Config

from lingrade import validate
from lingrade.course import Course
from lingrade.errors import UserError
from lingrade.files import files_under, write_if_changed
from lingrade.gradebook.register import register
from lingrade.master import nbgrader_marks, read_master
from lingrade.text import printable

_CELL_SECONDS = 600
_VALIDATOR = "validate.py"
_SOLUTION_MARKER = re.compile(r"^.*(BEGIN|END) SOLUTION.*\n?", re.MULTILINE)


def build(course: Course, name: str) -> list[Path]:
    """Returns the files that changed. If any step fails, none has."""
    with course.locked(), _staged(course, name) as staging:
        if not _reuse_solutions(staging, course, name):
            _execute_solutions(staging, course, name)
        files = _differences(staging, course, name)
        for path, new in files.items():
            if new:
                write_if_changed(path, new.read_bytes())
            else:
                path.unlink()
        register(course, name)
        return list(files)


def out_of_date(course: Course, name: str) -> list[Path]:
    """The files that a build would change."""
    with _staged(course, name) as staging:
        _reuse_solutions(staging, course, name)  # otherwise they stay unexecuted here, and so differ
        # A release made by nbgrader, or by an earlier lingrade, is sound without the validator.
        return [path for path in _differences(staging, course, name) if path.exists() or path.name != _VALIDATOR]


@contextmanager
def _staged(course: Course, name: str) -> Iterator[Course]:
    """A build in a temporary folder, so that a failure leaves the last good one in place."""
    source = course.notebook("source", name)
    master = nbformat.v4.to_notebook(read_master(course, name))
    try:
        nbformat.validate(master)
    except nbformat.ValidationError as error:
        raise UserError(f"{source} is not a valid notebook: {printable(error.message)}") from None
    with tempfile.TemporaryDirectory() as temporary:
        staging = Course(Path(temporary).resolve(), course.config)
        for path in files_under(source.parent):
            write_if_changed(staging.root / path.relative_to(course.root), path.read_bytes())
        nbformat.write(master, staging.notebook("source", name))
        _generate_release(staging, name, source)
        _add_validator(staging, name)
        _generate_solutions(staging, name, master)
        if nbformat.reads(source.read_text("utf-8-sig"), as_version=4) == master:  # the points are up to date
            shutil.copyfile(source, staging.notebook("source", name))
        yield staging


def _generate_release(staging: Course, name: str, source: Path) -> None:
    log = logging.Logger("nbgrader", logging.ERROR)
    log.addHandler(handler := BufferingHandler(capacity=1000))
    converter = GenerateAssignment(
        coursedir=CourseDirectory(root=str(staging.root), assignment_id=name),
        config=Config({"SaveCells": {"enabled": False}}),
        no_database=True,
        log=log,
    )
    try:
        converter.start()
    except NbGraderException as error:
        errors = [*(record.getMessage() for record in handler.buffer), str(error)]
        tracebacks = [text for text in errors if text.startswith("Traceback")] or errors
        causes = re.findall(r"^[\w.]*(?:Error|Exception): (.*)", tracebacks[0], re.MULTILINE) or errors
        raise UserError(f"{source}: nbgrader refused it: {printable(causes[0])}") from None


def _add_validator(staging: Course, name: str) -> None:
    """Told about the assignment from the release alone, so it can give nothing away."""
    notebook, assignment = staging.notebook("release", name), staging.assignment(name)
    if (path := notebook.with_name(_VALIDATOR)).exists():  # the instructor's own, from source/
        return
    cells = nbformat.read(notebook, as_version=4).cells
    position = {nbgrader_marks(cell).get("grade_id"): index for index, cell in enumerate(cells)}
    locked = [c for c in cells if c.cell_type == "code" and nbgrader_marks(c).get("locked")]
    handout = {
        "notebook": notebook.name,
        "setup": [cell.source.splitlines(True) for cell in locked if not nbgrader_marks(cell).get("grade")],
        "checks": {part: cells[position[part]].source.splitlines(True) for part in assignment.exercises},
        "questions": {part: validate.fingerprint(cells[position[part] - 1].source) for part in assignment.written},
        "cells": " ".join(validate.fingerprint(c.source) for c in cells if not nbgrader_marks(c).get("solution")),
    }
    blank = "HANDOUT: dict[str, Any] = "
    script = Path(validate.__file__).read_text("utf-8")
    path.write_bytes(script.replace(blank + "{}", blank + json.dumps(handout, indent=4, ensure_ascii=False)).encode())


def _generate_solutions(staging: Course, name: str, master: NotebookNode) -> None:
    notebook = copy.deepcopy(master)
    for step in (ClearOutput, ClearHiddenTests, ClearMarkScheme):
        notebook, _ = step().preprocess(notebook, {})
    for cell in notebook.cells:
        cell.source = _SOLUTION_MARKER.sub("", cell.source).rstrip("\n")
    path, folder = staging.notebook("solutions", name), staging.notebook("source", name).parent
    digest = hashlib.sha256(b"".join(file.read_bytes().replace(b"\r\n", b"\n") for file in files_under(folder)))
    notebook.metadata["lingrade"] = {"source_digest": digest.hexdigest()}
    shutil.copytree(folder, path.parent)
    nbformat.write(notebook, path)


def _reuse_solutions(staging: Course, course: Course, name: str) -> bool:
    """Figures differ in their bytes from one machine to the next, so an unchanged source is not run again."""
    paths = course.notebook("solutions", name), staging.notebook("solutions", name)
    try:
        old, new = (nbformat.read(path, as_version=4) for path in paths)
        same_cells = [cell.source for cell in old.cells] == [cell.source for cell in new.cells]
        if not same_cells or old.metadata.lingrade != new.metadata.lingrade:
            return False
    except (OSError, ValueError, AttributeError, nbformat.ValidationError):
        return False
    shutil.copyfile(*paths)
    return True


def _execute_solutions(staging: Course, course: Course, name: str) -> None:
    path = staging.notebook("solutions", name)
    notebook = nbformat.read(path, as_version=4)
    metadata = copy.deepcopy(notebook.metadata)  # the kernel would add its own version
    with tempfile.TemporaryDirectory() as folder:  # for whatever the notebook writes
        shutil.copytree(path.parent, folder, dirs_exist_ok=True)
        _execute(notebook, Path(folder), course.notebook("source", name))
    notebook.metadata = metadata
    nbformat.write(notebook, path)


class _ThisPython(KernelSpecManager):
    """Whatever kernel the notebook names, use the Python that grades."""

    def get_kernel_spec(self, kernel_name: str) -> KernelSpec:
        command = [sys.executable, "-m", "ipykernel_launcher", "-f", "{connection_file}", "--log-level=ERROR"]
        return KernelSpec(argv=command, language="python")


def _execute(notebook: NotebookNode, folder: Path, source: Path) -> None:
    reached = [0]
    client = NotebookClient(
        notebook,
        km=AsyncKernelManager(kernel_spec_manager=_ThisPython()),
        timeout=_CELL_SECONDS,
        record_timing=False,
        coalesce_streams=True,
        resources={"metadata": {"path": str(folder)}},
        on_cell_start=lambda cell, cell_index: reached.append(cell_index + 1),
    )
    environment = {name: value for name, value in os.environ.items() if name != "MPLBACKEND"}
    try:
        # Notebooks skip their downloads when they see this, so a build is the same with and without a network.
        client.execute(env={**environment, "LINGRADE_OFFLINE": "1"}, cleanup_kc=True)
    except CellExecutionError as error:
        raise UserError(f"{source}, cell {reached[-1]}: {error.ename}: {printable(error.evalue)}") from None
    except (CellTimeoutError, DeadKernelError):
        raise UserError(f"{source}, cell {reached[-1]}: it crashed or ran for over {_CELL_SECONDS} s.") from None


def _differences(staging: Course, course: Course, name: str) -> dict[Path, Path | None]:
    """Each of the course's files that differs, and its new version; None where it should go."""
    files: dict[Path, Path | None] = {}
    for stage in ("source", "release", "solutions"):
        files |= dict.fromkeys(files_under(course.root / stage / name))
        files |= {course.root / new.relative_to(staging.root): new for new in files_under(staging.root / stage / name)}
    return {path: new for path, new in files.items() if not (new and path.is_file() and _same(path, new))}


def _same(old: Path, new: Path) -> bool:
    """Git may have changed line endings."""
    if old.suffix == ".ipynb" or old.name == _VALIDATOR:
        return old.read_bytes().splitlines() == new.read_bytes().splitlines()
    return old.read_bytes() == new.read_bytes()
