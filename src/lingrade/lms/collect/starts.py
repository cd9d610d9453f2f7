"""When each student began, from a table such as an LMS's log of quiz attempts."""

import re
from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path

from lingrade.common.text import code_list, printable
from lingrade.config import Config
from lingrade.course import CONFIG_FILE, Course, Exam
from lingrade.errors import UserError
from lingrade.lms.collect.times import UnclearTime, looks_like_time, read_times
from lingrade.lms.roster.columns import find_columns, has_an_id
from lingrade.lms.roster.match import candidates, everyone_with_download_ids
from lingrade.lms.table import Row, Table, read_table, title_key
from lingrade.records.course import locked
from lingrade.records.everyone import everyone
from lingrade.records.papers import Proceedings

_TITLES = ("Start", "Started", "Started on", "Started at", "Start time", "Time started", "Attempt start")
_NOT_STARTED = {"", "-"}
_ZONE = re.compile(r"(.*\d:\d\d(?: ?[APap][Mm])?) (?![AP]M$)([A-Z]{2,5})")
_BOTH_ORDERS = ("13/01/2000 00:00", "01/13/2000 00:00")  # each settles what 02/03 means


@dataclass(frozen=True)
class Recorded:
    starts: dict[str, datetime]  # those that this file gave
    changed: list[str]  # students who had another on record
    unknown: list[str]  # rows that match nobody
    outside: list[str]  # students whose every row is outside their sitting
    lacking: list[str]  # students who still have no start


def record_starts(exam: Exam, path: Path) -> Recorded:
    """Students who are not in the file keep their start, so a make-up's log can follow."""
    config = exam.course.config
    if not config.timezone:
        raise UserError(f'Set the course\'s `timezone` in {CONFIG_FILE} first, such as "Europe/Oslo".')
    table = read_table(path, _is_header, "a column of ids or emails and one called `Start` or `Started on`")
    places = table.columns(*_TITLES)
    if len(places) > 1:
        titles = code_list(table.header.cells[place] for place in places)
        raise UserError(f"{table.name}, line {table.header.line}: {titles} could each be the start. Keep one.")
    with locked(exam.course):
        owners, unknown = _owners(exam.course, table, places[0])
        texts = {row.line: row.cells[places[0]] for row in table.rows if row.line in owners}
        starts = {}
        for student, times in _in_sittings(exam, owners, _times(exam, table, texts, owners)).items():
            make_up = exam.settings.make_ups.get(student)
            if make_up and not make_up.opens and len(set(times.values())) > 1:
                raise UserError(
                    f"{table.name}, line {max(times)}: {student} has several starts. To tell which is the make-up, "
                    f"say in {CONFIG_FILE} when it opens."
                )
            starts[student] = min(times.values())
        if not starts:
            raise UserError(f"{table.name} has no start of a student of this class within their sitting of {exam}.")
        before = Proceedings.read(exam)
        before.model_copy(update={"starts": before.starts | starts}).save(exam)
        lacking = sorted(everyone(exam.course).keys() - {*before.starts, *starts, *exam.excused})
    changed = [each for each in starts if each in before.starts and config.local(before.starts[each]) != starts[each]]
    return Recorded(starts, changed, unknown, sorted({*owners.values()} - starts.keys()), lacking)


def _is_header(cells: list[str]) -> bool:
    return has_an_id(cells) and not set(map(title_key, cells)).isdisjoint(map(title_key, _TITLES))


def _owners(course: Course, table: Table, place: int) -> tuple[dict[int, str], list[str]]:
    """The student of each line that has a start, and the rows that are nobody's."""
    columns = find_columns(table)
    # Each person once, or their several rows would pass for people who share an email.
    rows_of: dict[str, list[Row]] = defaultdict(list)
    for row in columns.student_rows()[0]:
        if row.cells[place] not in _NOT_STARTED:
            rows_of[columns.student(row, columns.id(row, "id")).model_dump_json()].append(row)
    rows = {each[0].line: each for each in rows_of.values()}
    people = {line: columns.student(each[0], columns.id(each[0], "id")) for line, each in rows.items()}
    owners, unknown = dict[int, str](), []
    for line, found in candidates(people, everyone_with_download_ids(course).values()).items():
        if len(found) > 1:
            ids = " or ".join(each.id for each in found)
            raise UserError(f"{table.name}, line {line} could be {ids}. Mend its ids.")
        if found:
            owners |= {row.line: found[0].id for row in rows[line]}
        else:
            person = people[line]
            called = person.name or person.id or person.email or " ".join(person.other_ids.values())
            unknown.append(f"line {line} ({printable(called, 60) or 'no id'})")
    return owners, unknown


def _times(exam: Exam, table: Table, texts: dict[int, str], owners: dict[int, str]) -> dict[int, datetime]:
    """The start in each line, in UTC."""
    config = exam.course.config
    try:
        return _read(config, texts)
    except UnclearTime as error:
        # An exam is over in a day, so no 14/03 comes to explain 02/03. Its sitting may, if only one reading is in it.
        fitting = []
        for example in _BOTH_ORDERS:
            with suppress(UnclearTime):
                times = _read(config, texts, example)
                if _in_sittings(exam, owners, times):
                    fitting.append(times)
        if len(fitting) == 1 and exam.settings.sitting.opens:
            return fitting[0]
        line = list(texts)[min(error.index, len(texts) - 1)]
        problem = f"“{printable(texts[line], 80)}” {error}"
        raise UserError(f"{table.name}, line {line}: {problem}. Write it as 2027-03-02 10:05+01:00.") from None


def _read(config: Config, texts: dict[int, str], *example: str) -> dict[int, datetime]:
    """Each text's time, in UTC. An `example` settles the order of day and month."""
    parts = [zoned.groups() if (zoned := _ZONE.fullmatch(text)) else (text, "") for text in texts.values()]
    times = read_times([*(text for text, _ in parts), *example])
    found = {}
    for index, (line, time, (text, zone)) in enumerate(zip(texts, times, parts, strict=False)):
        if not looks_like_time(text) or not 1990 < time.year < 3000:
            raise UnclearTime(index, "is not a date with a time")
        if not time.tzinfo and re.search(r"\d(Z|:\d\d ?[+-]\d)", text):
            raise UnclearTime(index, "has a time zone, so every time must be in ISO form")
        readings = [time.replace(tzinfo=UTC)] if zone in {"UTC", "GMT"} else [time, time.replace(fold=1)]
        local = [each for each in map(config.local, readings) if zone in {"", "UTC", "GMT", each.tzname()}]
        instants = {each.astimezone(UTC) for each in local}
        if len(instants) != 1:
            why = "is as the clocks change" if instants else "is in neither UTC nor the course's zone"
            raise UnclearTime(index, why)
        found[line] = instants.pop()
    return found


def _in_sittings(exam: Exam, owners: dict[int, str], times: dict[int, datetime]) -> dict[str, dict[int, datetime]]:
    """The times that lie within their student's sitting, by student and then by line."""
    local = exam.course.config.local
    found: dict[str, dict[int, datetime]] = defaultdict(dict)
    for line, time in times.items():
        student = owners[line]
        sitting = exam.sitting_of(student)
        extra = timedelta(minutes=exam.settings.extra_minutes.get(student, 0))
        # Where everyone starts together, a day is allowed for whoever could not.
        closes = sitting.closes or (sitting.opens and sitting.opens + timedelta(days=1))
        is_early = sitting.opens and time < local(sitting.opens)
        if not is_early and not (closes and time - extra > local(closes)):
            found[student][line] = time
    return found
