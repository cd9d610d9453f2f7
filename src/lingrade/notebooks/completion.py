"""Adding to a homework's master what its author need not write: nbgrader's labels, self-check cells, headings, and the
cells of questions that are answered with a letter or a number. The master's file stays as it is.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from lingrade.course import Assignment
from lingrade.errors import UserError
from lingrade.notebooks.cells import Cell, cells_in
from lingrade.notebooks.code.parse import Broken, announced, parse_cell
from lingrade.notebooks.code.plain import without_layout
from lingrade.notebooks.exam import options
from lingrade.notebooks.exam.paper import Option, Question
from lingrade.notebooks.exam.typed import read_numbers
from lingrade.notebooks.master import Notebook, nbgrader_marks, read_master
from lingrade.notebooks.staff_only import HIDDEN_TESTS, MARK_SCHEME, MARKER_LINE, without, without_comments
from lingrade.notebooks.stubs import heading, kind_in, with_heading

StoredCell = dict[str, Any]
ADDED = "added-by-build-"  # how the id of each added cell starts
_NO_MARKS = {"schema_version": 3, "grade": False, "solution": False, "locked": False, "task": False}


@dataclass(frozen=True)
class Completed:
    notebook: Notebook  # a valid nbgrader source
    code: tuple[Cell, ...]  # with the solutions and without their markers, numbered as in the master's file
    typed: dict[str, Question]  # by name

    def require_released(self, assignment: Assignment, handout: Sequence[Cell]) -> None:
        """The right value of a variable rests on the master's given code, so students must have the same."""
        last = max((cell.number for cell in self.code if "variable" in announced(cell.source).values()), default=0)
        released = {without_layout(cell.source) for cell in handout}
        labels = map(nbgrader_marks, self.notebook["cells"])
        answers = {marks["grade_id"] for marks in labels if marks.get("solution")}
        for cell in (cell for cell in self.code if cell.number < last and cell.grade_id not in answers):
            if without_layout(cell.source) not in released:
                where = f"Cell {cell.number} of {assignment.notebook('source')}"
                raise UserError(f"{where} is not as in release/. Run `lingrade build {assignment.typed}`.")


def typed_label(name: str) -> str:
    """The id of the cell in which a letter or a number is given."""
    return f"{name}_typed"


def completed(assignment: Assignment) -> Completed:
    """Refuses a master that does not match the configuration."""
    return _Completion(assignment).result()


class _Completion:
    def __init__(self, assignment: Assignment) -> None:
        self._assignment, self._path = assignment, assignment.notebook("source")
        self._notebook = read_master(assignment)
        self._stored: list[StoredCell] = self._notebook["cells"]
        self._cells = cells_in(self._notebook)
        self._added: dict[int, list[StoredCell]] = {cell.number: [] for cell in self._cells}  # after each
        self._graded = {marks.get("grade_id") for marks in map(nbgrader_marks, self._stored) if marks.get("grade")}

    def result(self) -> Completed:
        self._place_code()
        self._place_written()
        typed = self._place_typed()
        for part in (part for part in self._assignment.points if part not in self._graded):
            raise UserError(f"{self._path} has no cell for {part!r}, which the settings list. {self._how_to(part)}")
        code = [cell for cell in cells_in(self._notebook) if cell.kind == "code"]
        cells = [each for number, cell in enumerate(self._stored, 1) for each in (cell, *self._added[number])]
        return Completed(self._notebook | {"cells": cells}, tuple(map(self._to_run, code)), typed)

    def _to_run(self, cell: Cell) -> Cell:
        """Its heading takes no line, so that an error's line is that of the master."""
        source = self._cells[cell.number - 1].source
        source = MARKER_LINE.sub("\n", without(source, HIDDEN_TESTS, MARK_SCHEME))
        named = re.findall(r"(?m)^# Graded: .*", cell.source)
        return Cell(cell.number, "code", "\n".join([source, *named]), cell.grade_id)

    def _place_code(self) -> None:
        answers = [cell for cell in self._cells if cell.kind == "code" and self._is_answer(cell)]
        headings: dict[Cell, list[str]] = {cell: [] for cell in answers}
        for name in self._assignment.in_code:
            labelled = [cell for cell in answers if cell.grade_id == f"{name}_answer"]
            setting = [cell for must_set in (True, False) for cell in answers if kind_in(cell.source, name, must_set)]
            for cell in [*(each for each in labelled if each in setting), *setting, *labelled][:1]:
                kind = kind_in(cell.source, name) or "variable"
                headings[cell] += heading(name, kind, self._assignment.exercises[name])
                self._label(cell, f"{name}_answer", solution=True)
                self._add_self_check(cell, name, f"# Hidden tests grade `{name}`.")
        for cell, lines in headings.items():
            self._label(cell, f"answer_in_cell_{cell.number}", solution=True)
            if lines:
                self._stored[cell.number - 1]["source"] = with_heading(cell.source, lines)

    def _is_answer(self, cell: Cell) -> bool:
        marks = nbgrader_marks(self._stored[cell.number - 1])
        is_answer = bool(marks.get("solution") or "BEGIN SOLUTION" in cell.source) and not marks.get("grade")
        for broken in parse_cell(cell.number, cell.source) if is_answer else ():
            if isinstance(broken, Broken) and broken.binds & self._assignment.exercises.keys():
                raise UserError(f"{self._path}, cell {cell.number}, line {broken.line}: {broken.reason}.")
        return is_answer

    def _place_written(self) -> None:
        for cell, stored in zip(self._cells, self._stored, strict=True):
            for name in (
                set(stored.get("metadata", {}).get("tags", ())) & self._assignment.written.keys() - self._graded
            ):
                self._label(cell, name, solution=True, grade=True, points=self._assignment.points[name])
                self._graded.add(name)

    def _place_typed(self) -> dict[str, Question]:
        typed: dict[str, Question] = {}
        for cell in (cell for cell in self._cells if cell.kind == "markdown"):
            text = without_comments(without(cell.source, MARK_SCHEME))
            found = re.search(rf"(?m)^{options.HEADING.pattern}", text)
            exercise = self._assignment.exercises.get(found[1]) if found else None
            where = f"{self._path}, cell {cell.number}"
            if not (found and exercise) or exercise.kind == "code" or found[1] in typed:
                if found and options.TICKED.search(text):
                    raise UserError(
                        f"{where}: this would show students an answer. List `{found[1]}` once, in `exercises`, with "
                        'kind="choice", "select_all" or "number".'
                    )
                continue
            name = found[1]
            statement, given = options.split_options(text[found.end() :])
            if options.TICKED.search(statement + text[: found.start()]) or "Question:" in statement:
                raise UserError(f"{where}: this would show students an answer or another question. Check its layout.")
            statement = f"{text[: found.start()]}\n\n**Question `{name}`.** {statement}".strip()
            if exercise.kind == "number":
                fields = _number(statement, given, f"{where}: `{name}`")
            elif fault := options.fault_of(given, exercise.kind):
                raise UserError(f"{where}: `{name}` {fault}.")
            else:
                fields = options.with_options(statement, given, exercise.kind)
            question = typed[name] = Question(name=name, kind=exercise.kind, source="", **fields)
            self._stored[cell.number - 1]["source"] = question.statement
            self._add(cell, typed_label(name), f"{name} = {question.key}", solution=True)
            self._add_self_check(cell, name, f'assert {name} is not None, "Not yet: give your answer."')
        return typed

    def _how_to(self, part: str) -> str:
        if part in self._assignment.written:
            return 'Give its model answer\'s cell that tag, or that id as a "Manually graded answer".'
        if self._assignment.exercises[part].kind != "code":
            return f"Write it in a Markdown cell that starts `## Question: {part}`."
        return f"Set `{part}` in a cell that has `### BEGIN SOLUTION` and `### END SOLUTION`."

    def _label(self, cell: Cell, grade_id: str, **marks: object) -> None:
        """Unless it has one."""
        stored = self._stored[cell.number - 1]
        if not nbgrader_marks(stored).get("grade_id"):
            stored.setdefault("metadata", {})["nbgrader"] = _NO_MARKS | {"grade_id": grade_id, **marks}

    def _add_self_check(self, after: Cell, name: str, source: str) -> None:
        """Unless the author has written one. nbgrader keeps an exercise's points there."""
        if name not in self._graded:
            self._graded.add(name)
            self._add(after, name, source, grade=True, locked=True, points=self._assignment.points[name])

    def _add(self, after: Cell, grade_id: str, source: str, **marks: object) -> None:
        metadata = {"nbgrader": _NO_MARKS | {"grade_id": grade_id, **marks}}
        cell: StoredCell = {"cell_type": "code", "source": source, "metadata": metadata}
        if self._notebook.get("nbformat_minor", 0) >= 5:
            cell["id"] = f"{ADDED}{after.number}-{len(self._added[after.number])}"
        self._added[after.number].append(cell | {"execution_count": None, "outputs": []})


def _number(statement: str, given: list[Option], where: str) -> dict[str, Any]:
    """The ticked option is the answer, to as many decimals as are wanted. The others are where known slips lead."""
    right = [option for option in given if option.right]
    if len(right) != 1 or not re.fullmatch(r"-?\d+(\.\d+)?(, -?\d+(\.\d+)?)*", right[0].text):
        raise UserError(f"{where} needs its answer as one ticked option, such as `- [x] 0.25` or `- [x] 3, -1`.")
    values = [float(number) for number in right[0].text.split(",")]
    decimals = max(len(number.partition(".")[2]) for number in right[0].text.split(", "))
    slips = {}
    for option in (option for option in given if not option.right):
        slip = read_numbers(option.text, len(values))
        if not (slip and option.why) or options.numbers_agree(slip, values, decimals):
            raise UserError(f"{where}: `{option.text}` must be another number than the answer, with its `> reason`.")
        slips[option.why] = slip
    return options.with_numbers(statement, values, decimals) | {
        "slips": slips,
        "working": right[0].why,
        "is_rounded": True,
    }
