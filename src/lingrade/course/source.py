"""The source notebooks of an nbgrader course, read as `nbgrader generate_assignment` reads them.

Every command needs the points, so this does without nbgrader and nbformat, which take seconds to import.
"""

import json
import math
import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path
from typing import Any, Literal

from lingrade.config import Nbgrader
from lingrade.errors import UserError

# A student's version of a "given" cell or an "answer" runs, and the instructor's of a "locked" cell or a "test".
# A person marks what is "written" in a cell, and a "task", which may be done anywhere.
Role = Literal["given", "locked", "answer", "test", "written", "task"]
Labels = Mapping[str, str]  # by "notebook/id"
SKIP_TAG = "skip-execution"


@dataclass(frozen=True)
class SourceCell:
    kind: str
    role: Role
    source: str  # as the instructor wrote it
    cleared: str  # with stubs for the solutions
    released: str  # and without hidden tests or a mark scheme
    grade_id: str = ""
    label: str = ""  # the id, with the notebook's name where another notebook has that id too
    points: float = 0
    jupyter_id: str = ""
    is_skipped: bool = False

    @property
    def is_instructors(self) -> bool:
        return self.role in {"locked", "test"}

    @property
    def is_part(self) -> bool:
        """Whether it gets a score."""
        return self.role in {"test", "written", "task"}

    @property
    def is_answer(self) -> bool:
        return self.role in {"answer", "written"}


@dataclass(frozen=True, eq=False)  # so that it is a cheap key for what is worked out from it
class SourceNotebook:
    name: str  # without .ipynb
    cells: tuple[SourceCell, ...]  # with the header's and the footer's
    kernel: str
    language: str

    @property
    def file(self) -> str:
        return f"{self.name}.ipynb"


def read_source(root: Path, paths: Sequence[Path], settings: Nbgrader, labels: Labels) -> tuple[SourceNotebook, ...]:
    """One assignment's notebooks, which are parsed again only once a file has changed. `labels` stay as they are."""
    around = [root / name for name in (settings.header, settings.footer) if name]
    for path in (path for path in around if not path.is_file()):
        raise UserError(f"The header or footer {path} is missing.")
    versions = tuple((status.st_mtime_ns, status.st_size) for status in map(Path.stat, [*paths, *around]))
    return _read(root, tuple(paths), settings.model_dump_json(), frozenset(labels.items()), versions)


@lru_cache(maxsize=64)
def _read(
    root: Path, paths: tuple[Path, ...], settings_json: str, known: frozenset[tuple[str, str]], versions: object
) -> tuple[SourceNotebook, ...]:
    settings = Nbgrader.model_validate_json(settings_json)
    notebooks = [_notebook(root, path, settings) for path in paths]
    uses = Counter(cell.grade_id for notebook in notebooks for cell in notebook.cells if cell.grade_id)
    labels = dict(known)

    def labelled(notebook: SourceNotebook, cell: SourceCell) -> SourceCell:
        in_full = f"{notebook.name}/{cell.grade_id}"
        return replace(cell, label=labels.get(in_full) or (in_full if uses[cell.grade_id] > 1 else cell.grade_id))

    return tuple(replace(each, cells=tuple(labelled(each, cell) for cell in each.cells)) for each in notebooks)


def stored_notebook(root: Path, path: Path, settings: Nbgrader) -> dict[str, Any]:
    """Its JSON, with the header and the footer."""
    notebook = _load(path)
    header = _load(root / settings.header)["cells"] if settings.header else []
    footer = _load(root / settings.footer)["cells"] if settings.footer else []
    return notebook | {"cells": [*header, *notebook["cells"], *footer]}


def _load(path: Path) -> dict[str, Any]:
    try:
        notebook: dict[str, Any] = json.loads(path.read_bytes())
        if isinstance(notebook.get("cells"), list):
            return notebook
    except (ValueError, AttributeError, RecursionError):
        pass
    raise UserError(f"{path} is damaged, or is not a notebook of format 4. Save it again from Jupyter.")


def _notebook(root: Path, path: Path, settings: Nbgrader) -> SourceNotebook:
    stored = stored_notebook(root, path, settings)
    above = len(_load(root / settings.header)["cells"]) if settings.header else 0
    cells: list[SourceCell] = []
    for number, each in enumerate(stored["cells"], 1 - above):
        where = f"{path}, cell {number}" if number > 0 else str(root / settings.header)
        try:
            cell = _cell(each, settings)
        except ValueError as error:
            raise UserError(f"{where}: {error}.") from None
        except (TypeError, AttributeError, KeyError):
            raise UserError(f"{where}: the cell is damaged.") from None
        if cell.grade_id and any(cell.grade_id == other.grade_id for other in cells):
            raise UserError(f"{where}: an earlier cell has the id {cell.grade_id!r} too.")
        cells.append(cell)
    metadata = stored.get("metadata") or {}
    kernel, info = metadata.get("kernelspec") or {}, metadata.get("language_info") or {}
    language = kernel.get("language") or info.get("name") or "python"
    return SourceNotebook(path.stem, tuple(cells), str(kernel.get("name", "python3")), str(language))


def _cell(stored: dict[str, Any], settings: Nbgrader) -> SourceCell:
    """Older schemas differ only in what they leave out, and in having the points as text."""
    kind, source = stored["cell_type"], "".join(stored["source"]).replace("\r\n", "\n")
    metadata = stored.get("metadata") or {}
    marks = metadata.get("nbgrader") or {}
    stub = settings.code_stub if kind == "code" else settings.text_stub
    cleared = without_regions(source, settings.solution_marks, stub)
    role: Role = "locked" if marks.get("locked") else "given"
    if marks.get("task") or (marks.get("grade") and not marks.get("solution")):
        role = "test" if kind == "code" else "task"
    elif marks.get("solution"):
        role, cleared = "written" if marks.get("grade") else "answer", stub if cleared == source else cleared
    grade_id = "" if role == "given" else str(marks.get("grade_id") or "")
    if not grade_id and role in {"test", "written", "task"}:
        raise ValueError("the cell is graded, but has no id. Give it one in nbgrader's Create Assignment panel")
    if not grade_id and role == "locked":  # nothing could put it back
        role = "given"
    return SourceCell(
        kind,
        "answer" if role == "given" and cleared != source else role,
        source,
        cleared,
        without_regions(without_regions(cleared, settings.hidden_marks), settings.scheme_marks),
        grade_id,
        points=_points(marks.get("points")) if role in {"test", "written", "task"} else 0,
        jupyter_id=str(stored.get("id") or ""),
        is_skipped=SKIP_TAG in (metadata.get("tags") or ()),
    )


def _points(given: str | float | None) -> float:
    points = float(given or 0)
    if not math.isfinite(points):
        raise ValueError(f"a cell cannot be worth {given} points")
    return max(points, 0)


def without_regions(text: str, marks: tuple[str, str], stub: str = "") -> str:
    kept = []
    for line, is_inside in _lines(text, marks):
        if not is_inside:
            kept.append(line)
        elif stub and marks[0] in line:
            indent = re.sub(r"\S.*", "", line)
            kept += [indent + each for each in stub.split("\n")]
    return "\n".join(kept)


def lines_within(text: str, marks: tuple[str, str]) -> dict[int, str]:
    """By number, from 1."""
    return {number: line for number, (line, is_inside) in enumerate(_lines(text, marks), 1) if is_inside}


def _lines(text: str, marks: tuple[str, str]) -> Iterator[tuple[str, bool]]:
    """Each, with whether it belongs to a region between the marks."""
    begin, end = marks
    is_open = False
    for line in text.split("\n"):
        if begin in line and is_open:
            break
        yield line, is_open or begin in line or end in line
        is_open = begin in line or (is_open and end not in line)
    if is_open:
        raise ValueError(f"`{begin}` has no `{end}`")
