"""A source notebook as `nbgrader generate_assignment` records it, and as it hands it out. Slow to import."""

import logging
from collections.abc import Iterator, Mapping

import nbformat
from nbformat import NotebookNode
from nbgrader.nbgraderformat import MetadataValidator
from nbgrader.preprocessors import ClearOutput, ComputeChecksums, LockCells
from traitlets.config import Config

from lingrade.course import Adopted
from lingrade.course.source import stored_notebook, without_regions

QUIET = logging.Logger("quiet", logging.CRITICAL)


def generated(
    adopted: Adopted, expanded: Mapping[str, str], for_students: bool, config: Config | None = None
) -> Iterator[tuple[str, NotebookNode]]:
    """Each notebook, by name. `expanded` has the text of the AUTOTEST cells."""
    settings = adopted.nbgrader
    for path, source in zip(adopted.source_paths, adopted.source, strict=True):
        notebook = nbformat.v4.to_notebook(stored_notebook(adopted.course.root, path, settings))
        quiet_validator().upgrade_notebook_metadata(notebook)
        notebook.metadata.pop("celltoolbar", None)
        for cell, original in zip(notebook.cells, source.cells, strict=True):
            if not original.grade_id and any(map(cell.metadata.get("nbgrader", {}).get, ("locked", "solution"))):
                del cell.metadata["nbgrader"]  # nbgrader would refuse it
            cell.source = expanded.get(original.label, original.cleared)
            for marks in (settings.hidden_marks, settings.scheme_marks) if for_students else ():
                cell.source = without_regions(cell.source, marks)
        for step in (LockCells, ClearOutput, ComputeChecksums):
            notebook, _ = step(config=config or Config(), log=QUIET).preprocess(notebook, {})
        yield source.name, notebook


def quiet_validator() -> MetadataValidator:
    validator = MetadataValidator()
    validator.log = QUIET
    return validator
