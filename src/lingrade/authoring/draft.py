"""Filling in a released notebook, as a student would."""

import ast
import json
import textwrap
from typing import Any, Self

from lingrade.course import Assignment
from lingrade.errors import UserError
from lingrade.notebooks.cells import read_cells
from lingrade.notebooks.code.parse import names_defined
from lingrade.notebooks.master import Notebook, nbgrader_marks
from lingrade.suite.catalogue import Variant


class Draft:
    """Starts as the handout."""

    def __init__(self, assignment: Assignment, built: tuple[bytes, bytes] | None = None) -> None:
        """`built` is the handout and the solutions, where they are not the course's files."""
        handout, self._solutions = built or (assignment.notebook(s).read_bytes() for s in ("release", "solutions"))
        self.notebook: Notebook = json.loads(handout)
        self.answer_cells = {
            exercise: cell
            for cell in self.notebook["cells"]
            if nbgrader_marks(cell).get("solution")
            for exercise in names_defined("".join(cell["source"])) & assignment.exercises.keys()
        }

    def content(self) -> bytes:
        return json.dumps(self.notebook, indent=1).encode()

    def solved(self) -> Self:
        solutions = {cell.grade_id: cell.source for cell in read_cells(self._solutions)}
        for cell in self.answer_cells.values():
            cell["source"] = solutions[nbgrader_marks(cell)["grade_id"]]
        return self

    def code(self, exercise: str) -> str:
        return "".join(self.answer_cells[exercise]["source"])

    def answer(self, exercise: str, code: str) -> Self:
        self.answer_cells[exercise]["source"] = textwrap.dedent(code).strip("\n")
        return self

    def use(self, variant: Variant) -> Self:
        if variant.exercise not in self.answer_cells:
            raise UserError(f"No answer cell of the handout defines `{variant.exercise}`. Is its stub missing?")
        return self.answer(variant.exercise, ast.unparse(variant.definition()))

    def begin_with(self, exercise: str, code: str) -> Self:
        """Puts lines at the start of the function's body."""
        header, _, body = self.code(exercise).partition(":\n")
        lines = textwrap.indent(textwrap.dedent(code).strip("\n"), "    ")
        return self.answer(exercise, f"{header}:\n{lines}\n{body}")

    def add_cell(self, code: str, position: int | None = None) -> Self:
        cells = self.notebook["cells"]
        cell: dict[str, Any] = {"cell_type": "code", "id": f"added-{len(cells)}", "metadata": {}, "outputs": []}
        cell |= {"execution_count": None, "source": textwrap.dedent(code).strip("\n")}
        cells.insert(len(cells) if position is None else position, cell)
        return self

    def write(self, question: str, text: str) -> Self:
        for cell in self.notebook["cells"]:
            if nbgrader_marks(cell).get("grade_id") == question:
                cell["source"] = text
        return self
