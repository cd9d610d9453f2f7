"""Making release/ and solutions/ from source/."""

import copy
import hashlib
import logging
import os
import re
import shutil
import sys
import tempfile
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

from lingrade.course import Course
from lingrade.errors import UserError
from lingrade.files import files_under, write_if_changed
from lingrade.gradebook.register import register
from lingrade.master import read_master
from lingrade.text import printable

_CELL_SECONDS = 600
_SOLUTION_MARKER = re.compile(r"^.*(BEGIN|END) SOLUTION.*\n?", re.MULTILINE)


def build(course: Course, name: str) -> list[Path]:
    """Returns the files that changed. If any step fails, none has."""
    source = course.notebook("source", name)
    with course.locked(), tempfile.TemporaryDirectory() as temporary:
        master = nbformat.v4.to_notebook(read_master(course, name))
        try:
            nbformat.validate(master)
        except nbformat.ValidationError as error:
            raise UserError(f"{source} is not a valid notebook: {printable(error.message)}") from None
        # On a copy, so that a failure leaves the last good release in place.
        staging = Course(Path(temporary).resolve(), course.config)
        for path in files_under(source.parent):
            write_if_changed(staging.root / path.relative_to(course.root), path.read_bytes())
        nbformat.write(master, staging.notebook("source", name))
        _generate_release(staging, name, source)
        _generate_solutions(staging, course, name, master)

        changed = []
        if nbformat.reads(source.read_text("utf-8-sig"), as_version=4) != master:  # the points were out of date
            write_if_changed(source, staging.notebook("source", name).read_bytes())
            changed.append(source)
        for stage in ("release", "solutions"):
            changed += _mirror(staging.notebook(stage, name).parent, course.notebook(stage, name).parent)
        register(course, name)
        return changed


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


def _generate_solutions(staging: Course, course: Course, name: str, master: NotebookNode) -> None:
    notebook = copy.deepcopy(master)
    for step in (ClearOutput, ClearHiddenTests, ClearMarkScheme):
        notebook, _ = step().preprocess(notebook, {})
    for cell in notebook.cells:
        cell.source = _SOLUTION_MARKER.sub("", cell.source).rstrip("\n")

    path, folder = staging.notebook("solutions", name), staging.notebook("source", name).parent
    shutil.copytree(folder, path.parent)
    digest = hashlib.sha256(b"".join(file.read_bytes() for file in files_under(folder))).hexdigest()
    # Figures differ in their bytes from one machine to the next, so an unchanged source is not run again.
    existing = course.notebook("solutions", name)
    if _is_built_from(existing, digest, notebook):
        shutil.copyfile(existing, path)
        return
    _execute(notebook, folder, course.notebook("source", name))
    notebook.metadata = {**master.metadata, "lingrade": {"source_digest": digest}}
    path.write_bytes(f"{nbformat.writes(nbformat.from_dict(notebook))}\n".encode())


def _is_built_from(path: Path, digest: str, notebook: NotebookNode) -> bool:
    try:
        built = nbformat.read(path, as_version=4)
        same_cells = [cell.source for cell in built.cells] == [cell.source for cell in notebook.cells]
        return bool(same_cells and built.metadata.lingrade.source_digest == digest)
    except (OSError, ValueError, AttributeError, nbformat.ValidationError):
        return False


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


def _mirror(built: Path, target: Path) -> list[Path]:
    wanted = {target / path.relative_to(built): path for path in files_under(built)}
    stale = [path for path in files_under(target) if path not in wanted]
    for path in stale:
        path.unlink()
    return stale + [path for path, new in wanted.items() if write_if_changed(path, new.read_bytes())]
