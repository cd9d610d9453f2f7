"""Making an adopted assignment's release/, as `nbgrader generate_assignment` does."""

from pathlib import Path

import nbformat

from lingrade.course import Adopted
from lingrade.errors import UserError
from lingrade.grading.adopted.autotest import NO_VALUES
from lingrade.grading.adopted.rehearsal import problems_of, rehearsed
from lingrade.lms.nbgrader_config import read_nbgrader_config
from lingrade.notebooks.adopted.release import generated
from lingrade.notebooks.staff_only import check_markers
from lingrade.records.course import locked
from lingrade.records.gradebook.register import register
from lingrade.records.own_files import OwnFiles


def build_adopted(adopted: Adopted) -> tuple[list[Path], list[str]]:
    """The files that changed, and the source's problems."""
    with locked(adopted.course), OwnFiles(adopted.course) as files:
        setup = rehearsed(adopted)
        assert setup.stage
        wanted = handout_files(adopted, setup.stage.rehearsal.expanded)
        changed = [path for path, content in wanted.items() if files.write(path, content)]
        for path in adopted.folder("release").rglob("*"):
            if path not in wanted and path.is_file() and files.once_wrote(path):
                files.remove(path)
                changed.append(path)
        register(adopted)
    return changed, list(problems_of(setup))


def handout_files(adopted: Adopted, expanded: dict[str, str]) -> dict[Path, bytes]:
    source, release, usual = adopted.folder("source"), adopted.folder("release"), type(adopted.nbgrader)()
    for label in (label for label, text in expanded.items() if NO_VALUES in text):
        raise UserError(
            f"{NO_VALUES}, {label} of {adopted}, since the source fails. See: lingrade check {adopted.typed}"
        )
    if (adopted.nbgrader.solution_marks, adopted.nbgrader.hidden_marks) == (usual.solution_marks, usual.hidden_marks):
        for notebook in adopted.source:
            check_markers(source / notebook.file, (cell.source for cell in notebook.cells))
    files = {release / path.relative_to(source): path.read_bytes() for path in adopted.source_files}
    config = read_nbgrader_config(adopted.course.root).values
    for name, node in generated(adopted, expanded, for_students=True, config=config):
        files[release / f"{name}.ipynb"] = f"{nbformat.writes(node)}\n".encode()
    return files
