"""Moodle's grading worksheet. Its titles follow the teacher's language, so columns are also told by their cells."""

import re
from dataclasses import replace

from lingrade.common.text import some
from lingrade.config import Config
from lingrade.errors import UserError
from lingrade.lms.collect.times import column_times
from lingrade.lms.table import Row, Table

_IDENTIFIER = re.compile(r"\D+\d+")
_NUMBER = re.compile(r"\d+([.,]\d+)*")
_TIME_OR_NONE = re.compile(r"-|(?=.*\d{4})(?=.*\d\s?[:.h]\s?\d\d).{8,60}")


def as_worksheet(table: Table) -> Table | None:
    """The participants' rows, with the identifier and the name first. None if the table is something else."""
    first = [*table.columns("Identifier"), *table.columns("Full name")] if table.columns("Identifier") else []
    order = list(dict.fromkeys([*first, *range(len(table.header.cells))]))
    header, *rows = (Row(row.line, [row.cells[place] for place in order]) for row in (table.header, *table.rows))
    rows = [row for row in rows if _IDENTIFIER.fullmatch(row.cells[0])]
    found = replace(table, header=header, rows=rows)
    prefixes = {row.cells[0].rstrip("0123456789") for row in rows}
    return found if len(prefixes) == 1 and len(order) > 2 and (first or _times(found)) else None


def participant(row: Row) -> str:
    return re.sub(r"^\D+", "", row.cells[0])


def layout(table: Table, column: str | None) -> tuple[int, str, list[int]]:
    """The grade's column, the maximum, and the columns that go back, of which the last has the grade's time.

    Comments do not: an older one, or an empty cell, would replace what Moodle has.
    """
    titles = table.header.cells
    found = table.columns(column or "Grade")
    if not found and not column:
        found = [place for place in range(1, len(titles) - 1) if _holds_grades(table, place)]
    if len(found) != 1:
        raise UserError(f"{table.name}: name the grade's column with --column, from: {some(titles[1:])}.")
    place = found[0]
    most = next(iter(table.columns("Maximum Grade")), place + 1)
    maximum = "".join(table.rows[0].cells[most : most + 1])
    for row in table.rows:
        if not _NUMBER.fullmatch(maximum) or row.cells[most] != maximum:
            raise UserError(
                f"{table.name}, line {row.line}: `{titles[place]}` is not followed by the maximum grade, one number "
                "for all. The assignment's grade type in Moodle must be Point."
            )
    times = table.columns("Last modified (grade)") or [each for each in _times(table) if each > most]
    if not times:
        raise UserError(f"{table.name} lacks the time of the last grade, which Moodle needs. Download it again.")
    return place, maximum, [0, place, most, *times]


def readable_times(config: Config, table: Table, place: int) -> dict[str, str]:
    """Each time in that column as ISO 8601.

    Moodle skips a row whose grade is newer than its time, and takes a time that is not in English for 1970.
    """
    remedy = ", so Moodle would skip the row. Download the worksheet in English, and use it as Moodle wrote it."
    times = {table.rows[row].cells[place]: time for row, time in column_times(table, place, remedy).items()}
    return {cell: (config.local(time) if config.timezone else time).isoformat() for cell, time in times.items()}


def _holds_grades(table: Table, place: int) -> bool:
    """Whether the column has numbers or nothing, and the next one the same number in every row."""
    maxima = table.values(place + 1)
    return len(maxima) == 1 and all(map(_NUMBER.fullmatch, maxima | (table.values(place) - {"", "-"})))


def _times(table: Table) -> list[int]:
    return [place for place in range(len(table.header.cells)) if all(map(_TIME_OR_NONE.fullmatch, table.values(place)))]
