"""Moodle's grading worksheet. Its titles follow the teacher's language, so columns are also told by their cells."""

import re

from lingrade.errors import UserError
from lingrade.table import Row, Table
from lingrade.text import some

_IDENTIFIER = re.compile(r"(\D+)(\d+)")
_NUMBER = re.compile(r"\d+([.,]\d+)*")
_TIME_OR_NONE = re.compile(r"-|(?=.*\d{4})(?=.*\d\s?[:.h]\s?\d\d).{8,60}")


def is_worksheet(table: Table) -> bool:
    matches = [_IDENTIFIER.fullmatch(row.cells[0]) for row in table.rows]
    if not all(matches) or len({match[1] for match in matches if match}) != 1:
        return False
    return bool(table.columns("Identifier") or _times(table))


def participant(row: Row) -> str:
    return re.sub(r"^\D+", "", row.cells[0])


def layout(table: Table, column: str | None) -> tuple[int, str, list[int]]:
    """The grade's column, the maximum, and the columns that go back.

    Comments do not: an older one, or an empty cell, would replace what Moodle has.
    """
    titles = table.header.cells
    found = table.columns(column or "Grade")
    if not found and not column:
        found = [place for place in range(1, len(titles) - 1) if _holds_grades(table, place)]
    if len(found) != 1:
        raise UserError(f"{table.name}: name the grade's column with --column, from: {some(titles[1:])}.")
    place = found[0]
    if not _holds_grades(table, place):
        raise UserError(
            f"{table.name}: `{titles[place]}` is not a column of points with the maximum grade after it. "
            "The assignment's grade type in Moodle must be Point."
        )
    times = table.columns("Last modified (grade)") or [each for each in _times(table) if each > place + 1]
    if not times:
        raise UserError(f"{table.name} lacks the time of the last grade, which Moodle needs. Download it again.")
    return place, table.rows[0].cells[place + 1], [0, place, place + 1, *times]


def _holds_grades(table: Table, place: int) -> bool:
    """Numbers or nothing, and then the same number in every row."""
    maxima = {"".join(row.cells[place + 1 : place + 2]) for row in table.rows}
    grades = {row.cells[place] for row in table.rows} - {"", "-"}
    return len(maxima) == 1 and "" not in maxima and all(map(_NUMBER.fullmatch, maxima | grades))


def _times(table: Table) -> list[int]:
    places = range(len(table.header.cells))
    return [place for place in places if all(_TIME_OR_NONE.fullmatch(row.cells[place]) for row in table.rows)]
