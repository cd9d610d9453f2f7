"""Telling a part that was added after the student got the handout from one that they deleted or skipped."""

import re
from collections.abc import Iterable, Sequence

from lingrade.notebooks.cells import Cell
from lingrade.notebooks.code.parse import names_defined
from lingrade.notebooks.written import POINTS_TABLE_HEADER, title_in_table


def added_since(cells: Sequence[Cell], handout: Sequence[Cell], parts: Iterable[str]) -> set[str]:
    """Those of these exercises and written questions that the student's copy of the handout never had."""
    return {part for part in parts if _is_new(part, cells, handout)}


def _is_new(part: str, cells: Sequence[Cell], handout: Sequence[Cell]) -> bool:
    own_cells = [cell for cell in handout if cell.grade_id and part in {cell.grade_id, *names_defined(cell.source)}]
    labels = {cell.grade_id for cell in own_cells}
    prompt = handout[own_cells[0].number - 2].source.strip() if own_cells else None
    definition = re.compile(rf"\bdef +{part}\b")
    if any(
        cell.grade_id in labels or cell.source.strip() == prompt or definition.search(cell.source) for cell in cells
    ):
        return False
    tables = [cell.source for cell in cells if POINTS_TABLE_HEADER in cell.source]
    if tables:
        return not any(f"| `{part}` |" in table or title_in_table(part).lower() in table.lower() for table in tables)
    if any(re.search(rf"\b{part}\b", cell.source) for cell in cells if cell.kind == "code"):
        return False
    # A file with only the answers lacks every statement, so the lack of one says nothing.
    prose = {cell.source.strip() for cell in handout if cell.kind == "markdown"}
    return 2 * len(prose.intersection(cell.source.strip() for cell in cells)) > len(prose)
