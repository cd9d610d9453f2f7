"""Making release/ and solutions/ from source/."""

import copy
import hashlib
import logging
import re
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from logging.handlers import BufferingHandler
from pathlib import Path

import nbformat
from nbformat import NotebookNode
from nbgrader.converters import GenerateAssignment, NbGraderException
from nbgrader.coursedir import CourseDirectory
from nbgrader.preprocessors import ClearOutput, ComputeChecksums
from traitlets.config import Config

from lingrade.authoring.build.built_files import BuiltFiles
from lingrade.authoring.build.checker.handout import HomeworkCheck, Released
from lingrade.authoring.build.kernel import run_solutions
from lingrade.authoring.build.side_files import files_to_hold_back
from lingrade.common.files import files_under, write_if_changed
from lingrade.common.text import printable
from lingrade.course import Assignment
from lingrade.errors import UserError
from lingrade.notebooks import staff_only
from lingrade.notebooks.completion import Completed, completed, typed_label
from lingrade.notebooks.master import nbgrader_marks, read_master
from lingrade.notebooks.material import VALIDATOR, released_files
from lingrade.records.course import locked
from lingrade.records.gradebook.register import register

_WRITES = "writes"  # in the solutions' metadata: the files beside the master that running it made


@dataclass(frozen=True)
class Built:
    changed: list[Path]
    held_back: list[Path]  # of source/, and not released
    theirs: list[Path]  # people's own files in release/
    no_cases: str  # why the students' check has none, if it could get none


@dataclass(frozen=True)
class _Staged:
    copy: Assignment  # in the temporary folder
    master: bytes | None  # with the configured points, if it had others
    held_back: list[Path]
    source_has_changed: bool
    no_cases: str


def build(assignment: Assignment) -> Built:
    """If any step fails, no file has changed."""
    source = assignment.notebook("source")
    with locked(assignment.course):
        as_read = source.is_file() and source.read_bytes()
        with _staged(assignment, may_run=True) as staged:
            files = _built_files(staged.copy, assignment)
        if source.read_bytes() != as_read:
            raise UserError(f"{source} was saved during the build, so nothing was changed. Build again.")
        changed = []
        if staged.master:
            changed.append(source)
            write_if_changed(source.resolve(), staged.master, source.stat().st_mode)
        changed += files.update(source_has_changed=staged.source_has_changed)
        register(assignment)
    theirs = [path for path in files.theirs() if path.is_relative_to(assignment.folder("release"))]
    return Built(changed, staged.held_back, theirs, staged.no_cases)


def out_of_date(assignment: Assignment) -> list[Path]:
    """The files that a build would change."""
    with _staged(assignment, may_run=False) as staged:  # solutions that have not run differ
        changes = _built_files(staged.copy, assignment).changes(source_has_changed=staged.source_has_changed)
    # An instructor may choose not to hand out the script.
    changes = [path for path in changes if path.exists() or path.name != VALIDATOR]
    return [assignment.notebook("source"), *changes] if staged.master else changes


@contextmanager
def _staged(assignment: Assignment, may_run: bool) -> Iterator[_Staged]:
    """A build in a temporary folder, so that a failure leaves the last good one in place."""
    source = assignment.notebook("source")
    as_written = nbformat.v4.to_notebook(read_master(assignment))
    whole = completed(assignment)
    master = nbformat.v4.to_notebook(whole.notebook)
    try:
        nbformat.validate(master)
    except nbformat.ValidationError as error:
        raise UserError(f"{source} is not a valid notebook: {printable(error.message)}") from None
    staff_only.check_markers(source, (cell.source for cell in as_written.cells))
    with tempfile.TemporaryDirectory() as temporary:
        staging = assignment.moved_to(Path(temporary).resolve())
        for path in files_under(source.parent):
            write_if_changed(staging.folder("source") / path.relative_to(source.parent), path.read_bytes())
        nbformat.write(as_written, staging.notebook("source"))
        has_its_points = nbformat.reads(source.read_text("utf-8-sig"), as_version=4) == as_written
        new_master = None if has_its_points else staging.notebook("source").read_bytes()
        nbformat.write(master, staging.notebook("source"))
        _generate_solutions(staging, master)
        held_back = files_to_hold_back(source, master)
        is_reused = _reuse_solutions(staging, assignment)
        if may_run and not is_reused:
            _execute_solutions(staging, assignment, master)
        written = nbformat.read(staging.notebook("solutions"), as_version=4).metadata.lingrade.get(_WRITES, ())
        held_back = sorted({*held_back, *(source.parent / name for name in written)})
        # nbgrader releases all that is in its source/.
        for path in held_back:
            (staging.folder("source") / path.relative_to(source.parent)).unlink()
        for folder in {(staging.folder("source") / name).parent for name in written}:
            if not files_under(folder):  # an empty one would not be released
                (folder / "about.txt").write_bytes(b"The notebook saves files in this folder.\n")
        for path in staging.folder("source").glob("*.ipynb"):
            _drop_mark_schemes(path, source.with_name(path.name))
        _generate_release(staging, source)
        no_cases = _add_check(staging, assignment, whole, may_run)
        yield _Staged(staging, new_master, held_back, not is_reused, no_cases)


def _drop_mark_schemes(path: Path, origin: Path) -> None:
    try:
        notebook = nbformat.reads(path.read_text("utf-8-sig"), as_version=4)
    except (ValueError, AttributeError, nbformat.ValidationError):
        raise UserError(f"{origin} is not a valid notebook.") from None
    staff_only.check_markers(origin, (cell.source for cell in notebook.cells))
    staff_only.drop_mark_schemes(notebook)
    nbformat.write(notebook, path)


def _generate_release(staging: Assignment, source: Path) -> None:
    log, handler = logging.Logger("nbgrader", logging.ERROR), BufferingHandler(capacity=1000)
    log.addHandler(handler)
    converter = GenerateAssignment(
        coursedir=CourseDirectory(root=str(staging.course.root), assignment_id=staging.name),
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
    for path in staging.folder("release").glob("*.ipynb"):
        notebook = nbformat.read(path, as_version=4)
        staff_only.drop_traces(notebook)
        blanks = {typed_label(name): f"{name} = None" for name in staging.exercises.keys() - staging.in_code}
        for cell in notebook.cells:
            cell.source = blanks.get(nbgrader_marks(cell).get("grade_id", ""), cell.source)
        ComputeChecksums().preprocess(notebook, {})
        nbformat.write(notebook, path)


def _add_check(staging: Assignment, assignment: Assignment, master: Completed, may_run: bool) -> str:
    """Returns why it has no cases, if it could get none."""
    if not (may_run or Released(assignment).packed):  # `nbgrader generate_assignment` makes a sound release without
        return ""
    path, validator = staging.notebook("release"), staging.folder("release") / VALIDATOR
    check = HomeworkCheck(assignment, master, nbformat.read(path, as_version=4), released_files(staging), may_run)
    notebook, _ = ComputeChecksums().preprocess(nbformat.from_dict(check.notebook()), {})  # of the folded cells
    nbformat.write(notebook, path)
    if not validator.exists():  # or it is the instructor's own, from source/
        validator.write_bytes(check.validator())
    return check.recorded.fault


def _generate_solutions(staging: Assignment, master: NotebookNode) -> None:
    notebook = copy.deepcopy(master)
    staff_only.drop_mark_schemes(notebook)
    notebook, _ = ClearOutput().preprocess(notebook, {})
    for cell in notebook.cells:
        shown = staff_only.without(cell.source, staff_only.HIDDEN_TESTS)
        cell.source = staff_only.MARKER_LINE.sub("", shown).rstrip("\n")
    staff_only.drop_unused_pictures(notebook)
    path, folder = staging.notebook("solutions"), staging.folder("source")
    digest = hashlib.sha256(b"".join(file.read_bytes().replace(b"\r\n", b"\n") for file in files_under(folder)))
    notebook.metadata["lingrade"] = {"source_digest": digest.hexdigest()}
    if len(files_under(folder)) > 1:
        notebook.metadata["lingrade"][_WRITES] = []
    shutil.copytree(folder, path.parent)
    nbformat.write(notebook, path)


def _reuse_solutions(staging: Assignment, assignment: Assignment) -> bool:
    """Figures differ in their bytes from one machine to the next, so an unchanged source is not run again."""
    paths = assignment.notebook("solutions"), staging.notebook("solutions")
    try:
        old, new = (nbformat.read(path, as_version=4) for path in paths)
        same_cells = [cell.source for cell in old.cells] == [cell.source for cell in new.cells]
        if not same_cells or old.metadata.lingrade | {_WRITES: []} != new.metadata.lingrade | {_WRITES: []}:
            return False
        if _WRITES in new.metadata.lingrade and _WRITES not in old.metadata.lingrade:
            return False
    except (OSError, ValueError, AttributeError, TypeError, nbformat.ValidationError):
        return False
    shutil.copyfile(*paths)
    return True


def _execute_solutions(staging: Assignment, assignment: Assignment, master: NotebookNode) -> None:
    path = staging.notebook("solutions")
    notebook = nbformat.read(path, as_version=4)
    answers = (index for index, cell in enumerate(master.cells) if nbgrader_marks(cell).get("solution"))
    written = run_solutions(notebook, path.parent, assignment.notebook("source"), next(answers, 0))
    if written:
        notebook.metadata.lingrade[_WRITES] = written
    nbformat.write(notebook, path)


def _built_files(staging: Assignment, assignment: Assignment) -> BuiltFiles:
    made = {stage: staging.folder(stage) for stage in ("release", "solutions")}
    wanted = {
        assignment.folder(stage) / path.relative_to(folder): path.read_bytes()
        for stage, folder in made.items()
        for path in files_under(folder)
    }
    return BuiltFiles(assignment, wanted)
