"""An exam's master notebook: a cover, and then every question that any pool can draw."""

import hashlib
import json
import re
from dataclasses import dataclass, field, replace
from typing import Any

from lingrade import config
from lingrade.config import Exercise, QuestionKind
from lingrade.course import Assignment, Exam
from lingrade.errors import UserError
from lingrade.notebooks import stubs
from lingrade.notebooks.cells import Cell, cells_in, lookup
from lingrade.notebooks.code.parse import names_defined
from lingrade.notebooks.exam.options import HEADING, TICKED, fault_of, split_options
from lingrade.notebooks.exam.paper import Option
from lingrade.notebooks.master import load_master
from lingrade.notebooks.staff_only import HIDDEN_TESTS, MARK_SCHEME, MARKER_LINE, without, without_comments
from lingrade.notebooks.stubs import kind_in, with_heading

BANK_POINTS = 1000  # what each function is graded out of, before that is scaled to its slot

_SOLUTION = re.compile(r"^([ \t]*)[^\n]*BEGIN SOLUTION.*?END SOLUTION[^\n]*", re.MULTILINE | re.DOTALL)


@dataclass
class Entry:
    """One question, as its author wrote it."""

    name: str
    cell: int
    text: str
    statement: str
    options: list[Option]
    answer: str = ""  # the solution or model answer
    stub: str = ""
    self_checks: list[str] = field(default_factory=list)

    @property
    def digest(self) -> str:
        statement, options = split_options(self.text)
        shown = [statement, sorted(option.text for option in options), self.stub]
        return hashlib.sha256(json.dumps(shown).encode()).hexdigest()

    def fault_as(self, kind: QuestionKind) -> str | None:
        """Why it cannot serve as a question of this kind, if it cannot."""
        if kind in {"choice", "select_all"}:
            if fault := fault_of(self.options, kind):
                return fault
        elif self.options:
            return "has options"
        if kind in {"code", "bug"} and self.name not in names_defined(self.stub):
            return f"needs an answer cell that defines `{self.name}`, with the answer between solution markers"
        if kind == "written" and (self.stub or not self.answer):
            return "needs a Markdown answer cell with the model answer"
        if kind in {"number", "choice", "select_all"} and (self.answer or self.self_checks):
            return "must be a single Markdown cell"
        return None


@dataclass(frozen=True)
class Bank:
    cover: list[dict[str, Any]]  # the cells above the first question
    entries: dict[str, Entry]
    kernelspec: dict[str, Any]
    code: list[Cell]  # of the cover and the answers

    @property
    def in_code(self) -> list[str]:
        """The questions that ask for code, even if no pool lists them now: someone may have been dealt one."""
        return [name for name, entry in self.entries.items() if entry.stub]


def read_bank(exam: Exam) -> Bank:
    path = exam.notebook("source")
    notebook = load_master(exam)
    bank = Bank([], {}, lookup(notebook, "metadata", "kernelspec") or {}, [])
    entry = None
    for cell, stored in zip(cells_in(notebook), notebook["cells"], strict=True):
        where = f"{path}, cell {cell.number}"
        is_answer = lookup(stored, "metadata", "nbgrader", "solution")
        shown = without(cell.source, HIDDEN_TESTS, MARK_SCHEME).strip()
        heading = HEADING.match(shown)
        if heading and cell.kind == "markdown":
            if heading[1] in bank.entries:
                raise UserError(f"{where}: there is already a question `{heading[1]}`.")
            text = shown[heading.end() :]
            entry = bank.entries[heading[1]] = Entry(
                heading[1], cell.number, text, *split_options(without_comments(text))
            )
            shown = text if MARKER_LINE.search(text) else entry.statement
        elif not shown:
            continue
        elif entry and (is_answer or _SOLUTION.search(shown)) and not entry.answer:
            if cell.kind == "code":
                question = exam.settings.questions.get(entry.name, config.Question())
                shown = with_heading(
                    shown, stubs.heading(entry.name, kind_in(shown, entry.name) or "function", question)
                )
                bank.code.append(Cell(cell.number, "code", MARKER_LINE.sub("\n", shown)))
            entry.answer = MARKER_LINE.sub("", shown if cell.kind == "code" else cell.source).strip()
            entry.stub = shown = _stub(shown, where) if cell.kind == "code" else ""
        elif is_answer or (entry and (cell.kind != "code" or not entry.stub)):
            raise UserError(
                f"{where}: a question is a cell that starts `## Question: name`, its answer, and self-checks."
            )
        elif entry:
            entry.self_checks.append(shown)
        else:
            kept = {key: value for key, value in stored.get("metadata", {}).items() if key == "jupyter"}
            source = without_comments(shown) if cell.kind == "markdown" else shown
            bank.code.extend([replace(cell, source=shown)] * (cell.kind == "code"))
            bank.cover.append({"cell_type": cell.kind, "source": source, "metadata": kept})
        if MARKER_LINE.search(shown) or TICKED.search(shown) or re.search(r"(?im)^#+ *Question:", shown):
            raise UserError(f"{where}: this would show students an answer or another question. Check its layout.")
    _check_pools(exam, bank, str(path))
    return bank


def as_assignment(exam: Exam, bank: Bank) -> Assignment:
    """The exam as its suite sees it: with an exercise for each question in code."""
    questions = exam.settings.questions
    exercises = {name: Exercise(points=BANK_POINTS, **dict(questions.get(name, ()))) for name in bank.in_code}
    for slot in (slot for slot in exam.slots.values() if slot.kind == "bug"):  # the bug may be such an idiom, or a slip
        for name in (*slot.pool, *slot.practice):
            exercises[name] = exercises[name].model_copy(update={"older_pandas": False, "credit": False})
    keys = ("title", "reference", "forbidden", "limits", "credit", "formerly")
    shared = {key: getattr(exam.settings, key) for key in keys}
    return exam.with_settings(config.Assignment.model_construct(exercises=exercises, **shared))


def _stub(source: str, where: str) -> str:
    stub, found = _SOLUTION.subn(r"\1# YOUR CODE HERE\n\1raise NotImplementedError()", source)
    if not found:
        raise UserError(f"{where}: put the answer between `### BEGIN SOLUTION` and `### END SOLUTION`.")
    return stub


def _check_pools(exam: Exam, bank: Bank, path: str) -> None:
    for slot_name, slot in exam.slots.items():
        for name in (*slot.pool, *slot.practice):
            if name not in bank.entries:
                raise UserError(f"{path} has no `## Question: {name}`, which the settings list in {slot_name}.")
            fault = bank.entries[name].fault_as(slot.kind)
            if fault:
                raise UserError(f"{path}, cell {bank.entries[name].cell}: `{name}`, of kind {slot.kind}, {fault}.")
