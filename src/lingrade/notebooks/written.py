"""Finding the answers to written questions, with or without the cells' metadata."""

import re
from collections.abc import Iterable, Sequence
from itertools import pairwise, takewhile

from lingrade.common.text import sentence
from lingrade.course import Assignment
from lingrade.notebooks.adopted.parts import questions_in, titles_in
from lingrade.notebooks.cells import PLACEHOLDER, Cell, built_cells
from lingrade.notebooks.code.parse import names_defined

POINTS_TABLE_HEADER = "| Exercise | Marked by | Points |"
_ELSEWHERE = "(Nothing under the question. Elsewhere in the notebook:)"


def title_of(question: str, prompt: str = "") -> str:
    """Its id in words. Where the prompt has those too, they keep its capitals, as in "Choosing C"."""
    words = question.replace("_", " ")
    found = re.search(rf"(?i)\b{re.escape(words)}\b", prompt)
    return sentence(found[0]) if found else words.capitalize()


def title_in_table(question: str, prompt: str = "") -> str:
    return f"| {title_of(question, prompt)} (written) |"


def written_answers(cells: Sequence[Cell], handout: Sequence[Cell], questions: Iterable[str]) -> dict[str, str]:
    """An empty answer scores zero unseen, so any prose that could be the answer counts as one."""
    own = _own(cells, handout)
    found = {question: answer_cells(question, cells, handout) for question in questions}
    claimed = {cell for answer in found.values() for cell in answer}
    elsewhere = _text(cell for cell in own if cell.kind != "code" and cell not in claimed)
    fallback = f"{_ELSEWHERE}\n\n{elsewhere}" if elsewhere else ""
    return {question: _text(answer) or fallback for question, answer in found.items()}


def is_blank(answer: str) -> bool:
    """Whether nothing stands under its question, whatever was found elsewhere."""
    return not answer or answer.startswith(_ELSEWHERE)


def may_be_a_pointer(answer: str) -> bool:
    """Whether it is short enough to say no more than "See the PDF"."""
    return 0 < len(answer) < 80


def answer_cells(question: str, cells: Sequence[Cell], handout: Sequence[Cell]) -> list[Cell]:
    """The cells labelled as the answer, and whatever the student put straight after them or the prompt."""
    own = set(_own(cells, handout))
    asked = {handout[cell.number - 2].source.strip() for cell in handout[1:] if cell.grade_id == question}
    answer = {cell for cell in own if cell.grade_id == question}
    for cell in cells:
        if cell.grade_id == question or cell.source.strip() in asked:
            answer.update(takewhile(own.__contains__, cells[cell.number :]))
    return sorted(answer, key=lambda cell: cell.number)


def _own(cells: Sequence[Cell], handout: Sequence[Cell]) -> list[Cell]:
    """The cells that the student wrote or changed."""
    given = {cell.source.strip() for cell in handout} - {PLACEHOLDER}
    # The table differs in a notebook that was fetched before the points changed.
    return [cell for cell in cells if not (cell.source.strip() in given or cell.source.startswith(POINTS_TABLE_HEADER))]


def _text(cells: Iterable[Cell]) -> str:
    texts = (cell.source.replace(PLACEHOLDER, "").strip() for cell in cells)
    return "\n\n".join(filter(None, texts))


def prompts_of(assignment: Assignment) -> dict[str, str]:
    """The text that comes just before the answer to each exercise or question."""
    if assignment.adopted:
        return {part: text for notebook in assignment.adopted.source for part, text in questions_in(notebook).items()}
    return {
        part: text.source
        for text, cell in pairwise(built_cells(assignment, "release"))
        if text.kind == "markdown" and not text.grade_id
        for part in parts_in(cell).intersection(assignment.points)
    }


def titles_of(assignment: Assignment) -> dict[str, str]:
    """For a homework's written questions, and for the parts whose ids nbgrader made up."""
    if not assignment.adopted:
        prompts = prompts_of(assignment) if assignment.is_built and not assignment.exam else {}
        return {part: title_of(part, prompt) for part, prompt in prompts.items() if part in assignment.written}
    notebooks = assignment.adopted.source
    return {part: title for each in notebooks for part, title in titles_in(each, len(notebooks) > 1).items()}


def written_in_code(assignment: Assignment) -> set[str | None]:
    cells = built_cells(assignment, "release")
    return {cell.grade_id for cell in cells if cell.kind == "code" and cell.grade_id in assignment.written}


def parts_in(cell: Cell) -> set[str]:
    """The names of what the cell may be the answer to."""
    return {cell.grade_id or "", *(names_defined(cell.source) if cell.kind == "code" else ())}
