"""Finding the parts of a master, and making a notebook of each."""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from lingrade.common.text import code_list
from lingrade.course import Assignment
from lingrade.errors import UserError
from lingrade.notebooks.cells import Cell, cells_in
from lingrade.notebooks.code.parse import parse_cell
from lingrade.notebooks.code.statement import Statement
from lingrade.notebooks.completion import StoredCell, completed
from lingrade.notebooks.master import Notebook, load_master, nbgrader_marks

CLOSING_TAG = "closing"
_PART = re.compile(r"\s*# Part ([A-Z]): *(\S.*)")
_NUMBERED = re.compile(r"(?m)^(## )(\d+)(?=\. )")
_REFERENCE = re.compile(r"\b[Ee]xercises? \d+((, | and | or | to )\d+)*\b(?!\.\d)")
_NAMES_A_PART = re.compile(r"\b[Pp]arts? [A-Z]\b")


@dataclass(frozen=True)
class Part:
    name: str
    title: str
    graded: list[str]  # its exercises and written questions
    notebook: Notebook
    own: range  # the positions there of the cells that are not shared, but for its opening


@dataclass(frozen=True)
class _Layout:
    """Positions in a list of cells."""

    head: range
    parts: dict[str, range]  # by letter
    closing: range


def parts_of(whole: Assignment) -> list[Part]:
    master = load_master(whole)
    layout, graded = _layout(whole, master), _graded(whole)
    parts = []
    for letter in layout.parts:
        _refuse_borrowed_names(cells_in(master), layout, letter)
        parts.append(_part(whole, layout, letter, graded[letter]))
    return parts


def master_of(part: Part) -> bytes:
    return f"{json.dumps(part.notebook, indent=1, ensure_ascii=False)}\n".encode(errors="backslashreplace")


def cells_to_read(whole: Assignment, part: Part) -> Iterator[str]:
    """Only a person can reword these."""
    its_name = re.compile(rf"\b{re.escape(whole.name)}\b")
    for at, cell in enumerate(cells_in(part.notebook)):
        patterns = [_NAMES_A_PART, its_name, *([] if at in part.own else [_REFERENCE])]
        text = cell.source.partition("\n")[2] if at == 0 else cell.source  # below the new title
        if found := next(filter(None, (pattern.search(text) for pattern in patterns)), None):
            yield f"cell {cell.number} of {part.name} (“{found[0]}”)"


def _layout(whole: Assignment, notebook: Notebook) -> _Layout:
    path, cells = whole.notebook("source"), cells_in(notebook)
    headings = {at: _PART.match(cell.source) for at, cell in enumerate(cells) if cell.kind == "markdown"}
    letters = {at: found[1] for at, found in headings.items() if found}
    if len(letters) < 2:
        raise UserError(
            f"{path} has no parts to split. Start one Markdown cell with `# Part A: Title`, and a later one with "
            "`# Part B: Title`."
        )
    if len(set(letters.values())) < len(letters):
        raise UserError(f"{path} has two parts with the same letter.")
    tags = [cell.get("metadata", {}).get("tags", ()) for cell in notebook["cells"]]
    end = next((at for at, its in enumerate(tags) if CLOSING_TAG in its), len(cells))
    if end <= max(letters):
        raise UserError(f"{path}, cell {end + 1}: the tag `{CLOSING_TAG}` belongs on a cell below the last part.")
    starts = [*letters, end]
    parts = dict(zip(letters.values(), map(range, starts, starts[1:]), strict=True))
    return _Layout(range(starts[0]), parts, range(end, len(cells)))


def _graded(whole: Assignment) -> dict[str, list[str]]:
    """By letter. Only the completed master is sure to have a labelled cell for each."""
    notebook = completed(whole).notebook
    marks = [nbgrader_marks(cell) for cell in notebook["cells"]]
    graded = {
        letter: [marks[at]["grade_id"] for at in cells if marks[at].get("grade")]
        for letter, cells in _layout(whole, notebook).parts.items()
    }
    if shared := [name for name in whole.points if not any(name in its for its in graded.values())]:
        raise UserError(f"{whole} has {code_list(shared)} outside its parts. Move all that earns points into one.")
    for letter, names in graded.items():
        if whole.exercises.keys().isdisjoint(names):
            raise UserError(f"Part {letter} of {whole} has no exercise, and an assignment needs one.")
        for name, question in whole.written.items():
            if name in names and question.figure not in (None, *names):
                raise UserError(f"The figure of `{name}` is `{question.figure}`, which is not in Part {letter}.")
    return graded


def _refuse_borrowed_names(cells: Sequence[Cell], layout: _Layout, letter: str) -> None:
    def statements(*spans: range) -> list[Statement]:
        code = (cells[at] for span in spans for at in span if cells[at].kind == "code")
        return [each for cell in code for each in parse_cell(cell.number, cell.source) if isinstance(each, Statement)]

    def bound(*spans: range) -> set[str]:
        return {name for each in statements(*spans) for name in each.binds}

    owners = {name: other for other, span in layout.parts.items() if other != letter for name in bound(span)}
    known, in_the_end = bound(layout.head), bound(layout.head, layout.parts[letter], layout.closing)
    for each in statements(layout.parts[letter], layout.closing):
        # A function reads when it is called, and a block may set a name before it reads it.
        is_set = in_the_end if each.kind == "definition" else known | each.binds if "\n" in each.source else known
        for name in sorted(each.reads.intersection(owners) - is_set):
            raise UserError(
                f"Part {letter} uses `{name}` in {each.place}, but only Part {owners[name]} defines it. "
                f"Define it above the first part, or in Part {letter} too."
            )
        known |= each.binds


def _part(whole: Assignment, layout: _Layout, letter: str, graded: list[str]) -> Part:
    master = load_master(whole)  # a copy of its own, to change
    stored = master["cells"]
    head, (opening, *own), closing = (
        stored[at.start : at.stop] for at in (layout.head, layout.parts[letter], layout.closing)
    )
    _renumber([opening, *own])
    heading = _PART.match(_text(opening))
    assert heading
    stem = whole.title.partition(":")[0]
    label = f"{stem}{letter}" if stem[-1:].isdigit() else f"{stem}, part {letter}".removeprefix(", ")
    title = f"{label}: {heading[2].strip()}"

    paragraphs = [f"# {title}", _text(opening)[heading.end() :].strip("\n")]
    if head and head[0]["cell_type"] == "markdown" and _text(head[0]).startswith("# "):
        old, *head = head
        paragraphs += [each for each in _text(old).partition("\n")[2].split("\n\n") if not _NAMES_A_PART.search(each)]
        if pictures := old.get("attachments", {}) | opening.get("attachments", {}):
            old["attachments"] = pictures
        opening = old
    _set_text(opening, "\n\n".join(each.strip("\n") for each in paragraphs if each.strip()))
    master["cells"] = [opening, *head, *own, *closing]
    return Part(f"{whole}{letter.lower()}", title, graded, master, range(1 + len(head), 1 + len(head) + len(own)))


def _renumber(cells: Sequence[StoredCell]) -> None:
    """From 1, in headings such as `## 6. Title` and in words such as "exercise 6"."""
    prose = [cell for cell in cells if cell["cell_type"] == "markdown"]
    old = dict.fromkeys(found[2] for cell in prose for found in _NUMBERED.finditer(_text(cell)))
    new = {number: str(place) for place, number in enumerate(old, 1)}

    def renumbered(found: re.Match[str]) -> str:
        return re.sub(r"\d+", lambda number: new.get(number[0], number[0]), found[0])

    for cell in prose:
        _set_text(cell, re.sub(f"{_NUMBERED.pattern}|{_REFERENCE.pattern}", renumbered, _text(cell)))


def _text(cell: StoredCell) -> str:
    return "".join(cell.get("source") or "")


def _set_text(cell: StoredCell, text: str) -> None:
    cell["source"] = text.splitlines(keepends=True)
