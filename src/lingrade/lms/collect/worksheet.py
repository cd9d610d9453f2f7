"""Moodle's grading worksheet, which says who each participant is and when they handed in.

Its headers are in the language of whoever downloaded it, so a column without its English title is found by its cells.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Callable
from contextlib import suppress
from datetime import datetime
from pathlib import Path

from lingrade.errors import UserError
from lingrade.lms.collect.times import UnclearTime, column_times, looks_like_time, read_times
from lingrade.lms.collect.upload import Download, Person
from lingrade.lms.table import Table, read_table, title_key

_IDENTIFIER = re.compile(r"\D*?(\d+)")
# In each language, "Draft (not submitted)" is the one status with brackets, and an extension ends in its date.
_DRAFT = re.compile(r"(?i)^draft|[(\uff08].*[)\uff09]")
_BEFORE_DATE = re.compile(r"^\D*[:\uff1a]")
_DASH = re.compile(r"\s[-\u2013\u2014]\s")  # between a status's parts; a spreadsheet may lengthen it
_TIME_TITLE = "Last modified (submission)"
_REMEDY = ". Use the worksheet as Moodle wrote it, or write the times like 2027-03-02 21:26."


def apply_worksheet(download: Download, path: Path) -> None:
    if download.source != "moodle":
        raise UserError(f"--worksheet is for Moodle's downloads, and {download.title} is not one.")
    table = read_table(path)
    identifiers = table.columns("Identifier") or _columns(table, lambda cell: re.fullmatch(r"\D+\d+", cell))
    numbers = [_IDENTIFIER.fullmatch(row.cells[identifiers[0]]) for row in table.rows] if identifiers else []
    people = _people(table, {row: number[1] for row, number in enumerate(numbers) if number}, identifiers)
    column = _time_column(table, download)
    times = {} if column is None else column_times(table, column, _REMEDY)
    statuses = _statuses(table)
    download.extensions = [(people[row], time) for row, time in _extensions(table, statuses, times) if row in people]
    by_number = {person.id: [row] for row, person in people.items()}
    groups = _groups(table, people, download)

    unknown = []
    for upload in download.uploads:
        # A group's number may also be some participant's, so its name is tried first.
        rows = groups.get(title_key(upload.people[0].name)) or by_number.get(upload.source_id)
        if not rows:
            unknown.append(upload)
            upload.doubts.append(f"{table.name} has no row for it.")
            continue
        for row in rows:
            people[row].name = people[row].name or upload.people[0].name
        upload.people = sorted((people[row] for row in rows), key=lambda person: int(person.id))
        upload.time = max((times[row] for row in rows if row in times), default=None)
        said = [_DASH.split(cell)[0] for row in rows for cell in statuses[row]]
        upload.draft = any(_DRAFT.search(each) and not looks_like_time(each) for each in said) if said else None
    if len(unknown) == len(download.uploads):
        raise UserError(
            f"{table.name} has none of the participants in {download.title}. Their numbers differ between assignments: "
            'use "Download grading worksheet" in this assignment.'
        )


def _columns(table: Table, test: Callable[[str], object]) -> list[int]:
    """The columns in which most filled cells pass the test."""
    columns = zip(*(row.cells for row in table.rows), strict=True)
    filled = [[cell for cell in cells if cell not in ("", "-")] for cells in columns]
    return [index for index, cells in enumerate(filled) if 2 * sum(bool(test(cell)) for cell in cells) > len(cells)]


def _is_only_a_time(cell: str) -> bool:
    """Not a status with an extension."""
    return looks_like_time(cell) and not _DASH.search(cell)


def _people(table: Table, numbers: dict[int, str], identifiers: list[int]) -> dict[int, Person]:
    """The person in each row that has a participant's number."""
    columns = {
        "email": _columns(table, lambda cell: re.fullmatch(r"[^\s@]+@[^\s@]+", cell)),
        "number": table.columns("ID number"),
        "username": table.columns("Username"),
    }
    # The name follows the identifier, unless marking is blind: then the status does, which repeats.
    names = table.columns("Full name")
    following = identifiers[0] + 1 if identifiers else len(table.header.cells)
    if following < len(table.header.cells) and 2 * len(table.values(following)) > len(numbers):
        names.append(following)
    people = {}
    for row, number in numbers.items():
        cells = table.rows[row].cells
        ids = {kind: cells[found[0]] for kind, found in columns.items() if found and cells[found[0]]}
        people[row] = Person(number, cells[names[0]] if names else "", {"moodle": number, **ids})
    return people


def _groups(table: Table, people: dict[int, Person], download: Download) -> dict[str, list[int]]:
    """The rows of each group that the download is named after."""
    names = {title_key(person.name) for person in people.values()}
    wanted = {title_key(upload.people[0].name) for upload in download.uploads} - names - {""}
    found = [set(map(title_key, table.values(column))) & wanted for column in range(len(table.header.cells))]
    groups = defaultdict(list)
    best = max(found, key=len)
    if 2 * len(best) > len(download.uploads):
        for row in people:
            groups[title_key(table.rows[row].cells[found.index(best)])].append(row)
    return groups


def _statuses(table: Table) -> list[list[str]]:
    """Each row's cells that may be its status. Only the identifier, the name and other ids come before it."""
    columns = table.columns("Status")
    if not columns and not table.columns("Identifier"):
        is_blind = not _columns(table, lambda cell: "@" in cell)
        for column in range(1 if is_blind else 2, len(table.header.cells)):
            if any(re.fullmatch(r"\d+[.,]\d+", cell) for cell in table.values(column)):  # a grade
                break
            if all(table.values(column)):
                columns.append(column)
    return [[row.cells[column] for column in columns] for row in table.rows]


def _extensions(table: Table, statuses: list[list[str]], times: dict[int, datetime]) -> list[tuple[int, datetime]]:
    """Each extension with its row. A deadline that was overridden for some is in a column of its own."""
    texts = [
        (row, _BEFORE_DATE.sub("", part).strip())
        for row, cells in enumerate(statuses)
        for cell in cells
        for part in _DASH.split(cell)[1:]
        if looks_like_time(_BEFORE_DATE.sub("", part))
    ]
    for column in table.columns("Due date"):
        ((usual, _),) = Counter(row.cells[column] for row in table.rows).most_common(1)
        own = ((number, row.cells[column]) for number, row in enumerate(table.rows))
        texts += [(row, text) for row, text in own if text != usual and looks_like_time(text)]
    # The times of handing in are written alike, and may settle the order of day and month.
    alike = [cell for row in times for cell in table.rows[row].cells if _is_only_a_time(cell)]
    for others in (alike, []):
        with suppress(UnclearTime):
            return list(zip((row for row, _ in texts), read_times([*(t for _, t in texts), *others]), strict=False))
    row, text = texts[0]
    raise UserError(
        f"{table.name}, line {table.rows[row].line}: the extension `{text}`, or another, is not a clear date. "
        "Write them like 2027-03-02 21:26."
    )


def _time_column(table: Table, download: Download) -> int | None:
    if table.columns(_TIME_TITLE):
        return table.columns(_TIME_TITLE)[0]
    dated = _columns(table, _is_only_a_time)
    if table.columns("Last modified (grade)") or not dated:
        return None
    # Overridden deadlines stand before the maximum grade, and the time of grading after that of the submission.
    numeric = _columns(table, lambda cell: re.fullmatch(r"\d+([.,]\d+)?", cell))
    maximum = [column for column in numeric if column < dated[-1] and len(table.values(column)) == 1]
    if not maximum and len(dated) > 1:
        raise UserError(f"{table.name} has several columns of times. Give the submission's the title `{_TIME_TITLE}`.")
    column = min(column for column in dated if column > max(maximum, default=-1))
    download.notes.append(f"Times are from the column `{table.header.cells[column]}` of {table.name}.")
    return column
