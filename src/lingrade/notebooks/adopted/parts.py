"""What goes with each test cell, written answer and task of a source: its title, its question and its comments."""

import re

from lingrade.common.text import code_list
from lingrade.course.source import SourceNotebook
from lingrade.notebooks.adopted.reliance import reliances

_MADE_UP_ID = re.compile(r"cell-[0-9a-f]{8,}")
_MOST_NAMES = 2


def titles_in(source: SourceNotebook, with_name: bool) -> dict[str, str]:
    """For those whose ids say nothing."""
    titles, tests = {}, reliances(source)
    for index, cell in enumerate(source.cells):
        if cell.is_part and _MADE_UP_ID.fullmatch(cell.grade_id):
            names = sorted(tests[index].names) if index in tests else []
            place = f"{source.name}, cell {index + 1}" if with_name else f"Cell {index + 1}"
            titles[cell.label] = f"{place}: {code_list(names)}" if 0 < len(names) <= _MOST_NAMES else place
    return titles


def commented_cells(source: SourceNotebook) -> dict[str, list[str]]:
    """For each part, the cells whose comments in nbgrader are its own. An answer goes with the first test of it."""
    parts = [index for index, cell in enumerate(source.cells) if cell.is_part]
    cells = {index: [source.cells[index].label] * (source.cells[index].role != "test") for index in parts}
    for index, cell in enumerate(source.cells):
        if cell.role == "answer" and cell.label and parts:
            tests = [test for test, reliance in reliances(source).items() if index in reliance.answers]
            cells[[*tests, *(part for part in parts if part > index), parts[-1]][0]].append(cell.label)
    return {source.cells[index].label: labels for index, labels in cells.items()}


def questions_in(source: SourceNotebook) -> dict[str, str]:
    """For each part, the nearest prose above its answer. A task is its own question."""
    questions, tests = {}, reliances(source)
    for index, cell in enumerate(source.cells):
        if cell.is_part:
            answer = next(iter(tests[index].answers), index) if index in tests else index + (cell.role == "task")
            prose = (each for each in reversed(source.cells[:answer]) if each.kind == "markdown" and not each.is_answer)
            questions[cell.label] = next((each.released for each in prose), "")
    return {part: text for part, text in questions.items() if text}
