"""The autograder's zip: two scripts, and as much of the engine and the course as one assignment's grading needs."""

import io
import json
import pprint
import re
import stat
import zipfile
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from lingrade.common.files import files_under
from lingrade.common.package import PACKAGE
from lingrade.course import CONFIG_FILE, Adopted, Assignment
from lingrade.course.source import stored_notebook
from lingrade.errors import UserError
from lingrade.grading.adopted.rehearsal import rehearsed
from lingrade.lms.gradescope import Visibility
from lingrade.lms.gradescope.pruning import prune
from lingrade.lms.gradescope.requirements import requirements_txt
from lingrade.lms.gradescope.survey import survey
from lingrade.lms.gradescope.terms import TERMS_FILE, Terms
from lingrade.notebooks.adopted.files import is_outside
from lingrade.notebooks.cells import read_cells
from lingrade.notebooks.code.modules import module_text
from lingrade.notebooks.code.parse import parse_cell
from lingrade.notebooks.code.program import Program
from lingrade.notebooks.code.statement import Statement
from lingrade.notebooks.completion import completed
from lingrade.notebooks.master import Notebook, load_master, read_handout
from lingrade.notebooks.material import read_material
from lingrade.records.course import locked
from lingrade.records.digests import NOT_FOR_GRADING
from lingrade.records.labels import CellLabels
from lingrade.records.own_files import OwnFiles
from lingrade.records.rehearsals import Rehearsal, last_rehearsal
from lingrade.records.secret import read_secret
from lingrade.records.suite_files import imported, suite_files, with_imports
from lingrade.sandbox.interpreter import interpreter
from lingrade.suite.seeds import narrowed

_HERE = PACKAGE / "lms" / "gradescope"
_ENGINE_ROOT = PACKAGE.parent
_SCRIPTS = ("setup.sh", "run_autograder")
_ENTRY_POINTS = (_HERE / "__main__.py", PACKAGE / "sandbox" / "zygote.py")
_UNUSED = ("nbgrader", "nbformat", "yaml")  # they write AUTOTEST's tests, which the zip holds ready
# Installed with lingrade, so an answer may use them whether or not the handout does.
_STUDENTS_LIBRARIES = ("IPython", "matplotlib", "numpy", "pandas", "scipy", "sklearn", "tqdm")
_OF_NBGRADER = {"code_stub", "text_stub", "solution_marks", "hidden_marks", "scheme_marks", "timeout", "ignore"}
_OWN_ENVIRONMENT = "../../venv/course"  # from the course, where setup.sh makes it
# Their files reach students, or the next zip.
_UNFIT_FOLDERS = ("release", "source", "solutions", "autograder", "reference")


def write_autograder(assignment: Assignment, visibility: Visibility, output: Path | None) -> Path:
    if assignment.exam:
        raise UserError(f"{assignment} is an exam. Its papers differ, so download its submissions and grade them here.")
    if not assignment.adopted:
        completed(assignment)  # a mismatch with the configuration should stop us now, not on Gradescope
        read_handout(assignment)
    course = assignment.course
    for folder in _UNFIT_FOLDERS:
        if output and output.resolve().is_relative_to(course.folder(folder)):
            raise UserError(f"The zip holds solutions and hidden tests. Write it outside {folder}/.")
    with locked(course), OwnFiles(course) as files:
        content = _zipped(_contents(assignment, visibility))
        if output:
            files.write_named(output, content, _is_autograder, mode=0o600)
        else:
            output = course.output_folder("exports") / f"{assignment}-gradescope.zip"
            files.write(output, content, mode=0o600)
    return output


def _is_autograder(path: Path) -> bool:
    try:
        with zipfile.ZipFile(path) as archive:
            return f"course/{CONFIG_FILE}" in archive.namelist()
    except (zipfile.BadZipFile, OSError):
        return False


def _contents(assignment: Assignment, visibility: Visibility) -> dict[str, bytes]:
    engine = with_imports(_ENGINE_ROOT, _ENTRY_POINTS)
    suite, adopted = suite_files(assignment), assignment.adopted
    course = _adopted_files(adopted, suite) if adopted else _suite_files(assignment, suite) | _material(assignment)
    modules = [
        *(module for path in engine for module in imported(_ENGINE_ROOT, path) if not module.startswith(_UNUSED)),
        *(module for path in suite for module in imported(assignment.course.root, path)),
        *_for_students(assignment),
    ]
    return {
        **{script: _script(script, assignment, visibility) for script in _SCRIPTS},
        "requirements.txt": requirements_txt({module.partition(".")[0] for module in modules}).encode(),
        **{f"engine/{path}": content for path, content in _read(_ENGINE_ROOT, engine).items()},
        **{f"course/{path}": content for path, content in course.items()},
        f"course/{CONFIG_FILE}": _config_file(assignment),
        **(_own_environment(adopted) if adopted and adopted.python else {}),
    }


def _for_students(assignment: Assignment) -> Iterator[str]:
    """The modules that a notebook can be expected to import."""
    exercises = assignment.exercises
    yield from (*_STUDENTS_LIBRARIES, *assignment.course.config.preload)
    if assignment.adopted:
        yield from () if assignment.adopted.python else last_rehearsal(assignment.adopted).imported
        return
    yield from (package for exercise in exercises.values() for package in exercise.allowed)
    master = Program(read_cells(assignment.notebook("source").read_bytes()), (), exercises)
    yield from (module for statement in master.whole() for module in statement.imports)
    for path, content in read_material(assignment).files.items():
        parts = parse_cell(0, module_text(content)) if path.endswith(".py") else ()
        yield from (module for part in parts if isinstance(part, Statement) for module in part.imports)


def _suite_files(assignment: Assignment, suite: set[Path]) -> dict[str, bytes]:
    if assignment.in_code and not any(path.is_relative_to(assignment.folder("autograder")) for path in suite):
        raise UserError(f"{assignment.folder('autograder')} has no tests.")
    course = assignment.course
    secret = read_secret(course)
    found = survey(assignment, secret)
    _refuse_shared_seeds(assignment, found.seed_labels)
    opened = {path.relative_to(course.root).as_posix() for path in suite & found.opened}
    terms = Terms(seeds=narrowed(secret, found.seed_labels), last_deadline=assignment.last_deadline({}))
    try:
        files = prune(_read(course.root, suite), course.config, assignment.name, opened)
    except SyntaxError as error:
        raise UserError(f"{error.filename}, line {error.lineno}: {error.msg}.") from None
    return files | {TERMS_FILE: terms.model_dump_json().encode()}


def _adopted_files(adopted: Adopted, suite: set[Path]) -> dict[str, bytes]:
    """The source, with its header in it, and what came of running it here."""
    stage = rehearsed(adopted).stage
    assert stage
    for name in filter(is_outside, stage.reads):
        raise UserError(f"{adopted} reads {name}, which Gradescope would lack. Put it in {adopted.folder('source')}.")
    files = {**stage.course_files, **{f"source/{adopted}/{name}": content for name, content in stage.files.items()}}
    for path in adopted.source_paths:
        notebook = stored_notebook(adopted.course.root, path, adopted.nbgrader)
        files[f"source/{adopted}/{path.name}"] = _without_outputs(notebook)
    files[Rehearsal.PATH.format(assignment=adopted)] = stage.rehearsal.model_dump_json().encode()
    labels = CellLabels(labels=dict(adopted.course.labels.get(adopted.name, {})))
    files[CellLabels.PATH.format(assignment=adopted)] = labels.model_dump_json().encode()
    return files | _suite_files(adopted, suite)


def _own_environment(adopted: Adopted) -> dict[str, bytes]:
    python = interpreter(adopted.python)
    modules = {"IPython", "matplotlib_inline", *_STUDENTS_LIBRARIES, *last_rehearsal(adopted).imported}
    return {"course-requirements.txt": requirements_txt(modules, python.path).encode()}


def _material(assignment: Assignment) -> dict[str, bytes]:
    material = read_material(assignment)
    files = {f"release/{assignment}/{assignment}.ipynb": assignment.notebook("release").read_bytes()}
    files |= {f"release/{assignment}/{path}": content for path, content in material.files.items()}
    if material.solution or material.typed:
        files[f"source/{assignment}/{assignment}.ipynb"] = _without_outputs(load_master(assignment))
    return files


def _without_outputs(master: Notebook) -> bytes:
    cells = [{key: cell.get(key, {}) for key in ("cell_type", "source", "metadata")} for cell in master["cells"]]
    return json.dumps({"cells": cells}, indent=1).encode()


def _refuse_shared_seeds(assignment: Assignment, labels: Iterable[str]) -> None:
    """A label in `same_calls` has one seed throughout the course."""
    for other in sorted((each for each in assignment.course.assignments if each != assignment), key=str):
        for path in files_under(other.folder("autograder")):
            source = path.read_bytes() if path.suffix == ".py" else b""
            for label in labels:
                if b"same_calls" in source and any(f"{quote}{label}{quote}".encode() in source for quote in "\"'"):
                    raise UserError(
                        f"{assignment} and {other} both draw inputs under the label {label!r}, so the zip would "
                        f"give away those of {other}. Change the label of `same_calls` in {path}."
                    )


def _config_file(assignment: Assignment) -> bytes:
    """Written afresh: the course's own lists other assignments, and students' extensions and groups."""
    config = assignment.course.config
    own = assignment.settings.model_dump(exclude=NOT_FOR_GRADING - {"title"}, exclude_defaults=True)
    settings: dict[str, Any] = {
        "title": config.title,
        "sandbox": "strict" if config.sandbox == "strict" else "auto",
        "preload": config.preload,
        "feedback": assignment.feedback_level,
    }
    if assignment.credit:
        settings["credit"] = assignment.credit.model_dump()
    if adopted := assignment.adopted:
        settings["nbgrader"] = config.nbgrader.model_dump(include=_OF_NBGRADER, exclude_defaults=True)
        settings["nbgrader"]["students_files"] = {adopted.name: tuple(sorted(adopted.students_files))}
        own |= {"python": _OWN_ENVIRONMENT if adopted.python else None, "limits": adopted.settings.limits.model_dump()}
    kind = type(assignment.settings).__name__
    literals = [pprint.pformat(each, width=120, sort_dicts=False) for each in (own, settings)]
    return (
        f"from lingrade.config import Config, {kind}\n\nOWN = {kind}.model_validate(\n{literals[0]}\n)\n"
        f"CONFIG = Config(\nassignments={{{assignment.name!r}: OWN}},\n**{literals[1]}\n)\n"
    ).encode()


def _script(script: str, assignment: Assignment, visibility: Visibility) -> bytes:
    text = (_HERE / script).read_text("utf-8")  # as text, because git on Windows may have changed the line endings
    named = assignment.adopted.python if assignment.adopted else ""
    ours, courses = (".".join(map(str, interpreter(each).version)) for each in ("", named))
    values = {"PYTHON": ours, "COURSE_PYTHON": courses, "NAME": assignment.typed, "VISIBILITY": visibility}
    return re.sub(r"@([A-Z_]+)@", lambda found: values[found[1]], text).encode()


def _read(root: Path, paths: set[Path]) -> dict[str, bytes]:
    return {path.relative_to(root).as_posix(): path.read_bytes() for path in paths}


def _zipped(files: dict[str, bytes]) -> bytes:
    """In a fixed order and with a fixed date, so that the same files give the same bytes."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for path, content in sorted(files.items()):
            entry = zipfile.ZipInfo(path)
            entry.create_system = 3  # Unix, or unzip would ignore the mode
            entry.external_attr = (stat.S_IFREG | (0o755 if path in _SCRIPTS else 0o644)) << 16
            archive.writestr(entry, content, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()
