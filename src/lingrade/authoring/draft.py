"""Filling in a released notebook, as a student would."""

import json
import textwrap
from typing import Any, Self

from lingrade.course import Assignment
from lingrade.errors import UserError
from lingrade.notebooks.cells import read_cells
from lingrade.notebooks.dressing import packed_in
from lingrade.notebooks.master import Notebook, nbgrader_marks
from lingrade.notebooks.stubs import answer_cell
from lingrade.suite.catalogue import Variant


class Draft:
    """Starts as the handout."""

    def __init__(self, assignment: Assignment, built: tuple[bytes, bytes] | None = None) -> None:
        """`built` is the handout and the solutions, where they are not the course's files."""
        handout, self._solutions = built or (assignment.notebook(s).read_bytes() for s in ("release", "solutions"))
        self.notebook: Notebook = json.loads(handout)
        cells = read_cells(handout)
        answers = [cell for cell in cells if nbgrader_marks(self.notebook["cells"][cell.number - 1]).get("solution")]
        self.answer_cells = {
            exercise: self.notebook["cells"][cell.number - 1]
            for exercise in assignment.exercises
            if (cell := answer_cell(exercise, answers))
        }
        self._in_code = [cell for cell in answers if cell.kind == "code" and cell.grade_id not in assignment.written]

    def content(self) -> bytes:
        return json.dumps(self.notebook, indent=1).encode()

    def solved(self) -> Self:
        solutions = {cell.grade_id: cell.source for cell in read_cells(self._solutions)}
        for cell in self._in_code:
            self.write(cell.grade_id or "", solutions[cell.grade_id])
        return self

    def code(self, exercise: str) -> str:
        return "".join(self.answer_cells[exercise]["source"])

    def answer(self, exercise: str, code: str) -> Self:
        self.answer_cells[exercise]["source"] = textwrap.dedent(code).strip("\n")
        return self

    def use(self, variant: Variant) -> Self:
        if variant.exercise not in self.answer_cells:
            raise UserError(f"No answer cell of the handout defines `{variant.exercise}`. Is its stub missing?")
        label = nbgrader_marks(self.answer_cells[variant.exercise])["grade_id"]
        solution = next(cell.source for cell in read_cells(self._solutions) if cell.grade_id == label)
        return self.answer(variant.exercise, variant.code(solution))

    def begin_with(self, exercise: str, code: str) -> Self:
        """Puts lines at the start of the function's body."""
        header, _, body = self.code(exercise).partition(":\n")
        lines = textwrap.indent(textwrap.dedent(code).strip("\n"), "    ")
        return self.answer(exercise, f"{header}:\n{lines}\n{body}")

    def add_cell(self, code: str, position: int | None = None) -> Self:
        """Without a `position`, at the end but above the check."""
        cells = self.notebook["cells"]
        cell: dict[str, Any] = {"cell_type": "code", "id": f"added-{len(cells)}", "metadata": {}, "outputs": []}
        cell |= {"execution_count": None, "source": textwrap.dedent(code).strip("\n")}
        cells.insert(len(cells) - self._has_check() if position is None else position, cell)
        return self

    def _has_check(self) -> bool:
        return any(packed_in("".join(cell["source"])) for cell in self.notebook["cells"][-1:])

    def write(self, question: str, text: str) -> Self:
        for cell in self.notebook["cells"]:
            if nbgrader_marks(cell).get("grade_id") == question:
                cell["source"] = text
        return self
