"""Times as an LMS spells them for people: `Monday, 2 March 2026, 9:26 PM`, in the reader's language.

dateparser reads Croatian months as Czech or Polish ones, and asking it in each language in turn is 40 times slower.
"""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from contextlib import suppress
from datetime import datetime
from functools import cache
from itertools import takewhile

from lingrade.errors import UserError
from lingrade.lms.table import Table

_LANGUAGES = "ar bg ca cs da de el es et eu fi fr gl he hr hu id it lt lv nb nl pl pt ro ru sk sl sr sv tr uk"
_LONGEST = 200
_CLOCK = re.compile(r"(?<!\d)(\d{1,2})\s?[:時时시]\s?(\d\d)(?::(\d\d))?")
_MORNING = re.compile(r"(?<![^\W\d])a\.? ?m\b|午前|上午|오전")
_AFTERNOON = re.compile(r"(?<![^\W\d])p\.? ?m\b|午後|下午|오후")


class UnclearTime(Exception):
    def __init__(self, index: int, why: str) -> None:
        super().__init__(why)
        self.index = index


def looks_like_time(text: str) -> bool:
    return len(text) < 80 and bool(_CLOCK.search(text))


def read_times(texts: Sequence[str]) -> list[datetime]:
    """Reads them together, as one 14/03 settles what every 02/03 means. Only ISO 8601 gives a time a zone."""
    with suppress(ValueError):
        if all(map(_CLOCK.search, texts)):  # a date alone would pass for its midnight
            return [datetime.fromisoformat(text) for text in texts]
    texts = [unicodedata.normalize("NFKC", text).casefold() for text in texts]
    failed_at = 0
    for languages in ("en", _LANGUAGES):
        readings = set()
        for months in map(_months, languages.split()):
            for day_first in (True, False):
                times = list(takewhile(bool, (_read(text, months, day_first) for text in texts)))
                if len(times) < len(texts):
                    failed_at = max(failed_at, len(times))
                else:
                    readings.add(tuple(filter(None, times)))
        if len(readings) == 1:
            return list(readings.pop())
        if readings:
            differs = [len(set(times)) > 1 for times in zip(*readings, strict=True)]
            raise UnclearTime(differs.index(True), "could be more than one date")
    raise UnclearTime(failed_at, "is not a date with a year of four digits and a time")


def column_times(table: Table, column: int, remedy: str) -> dict[int, datetime]:
    """By row, for the cells that have a digit. `remedy` ends the message about one that is unclear."""
    rows = {index: row for index, row in enumerate(table.rows) if any(map(str.isdigit, row.cells[column]))}
    try:
        return dict(zip(rows, read_times([row.cells[column] for row in rows.values()]), strict=True))
    except UnclearTime as error:
        row = list(rows.values())[error.index]
        raise UserError(f"{table.name}, line {row.line}: `{row.cells[column]}` {error}{remedy}") from None


@cache
def _months(language: str) -> dict[str, int]:
    from babel import Locale  # slow to import, and most downloads do without

    forms = Locale.parse(language).months
    return {
        name.casefold().removeprefix("de ").removeprefix("d\u2019").rstrip("."): number
        for use in ("format", "stand-alone")
        for width in ("wide", "abbreviated")
        for number, name in forms[use][width].items()
    } | ({"sept": 9} if language == "en" else {})


def _read(text: str, months: Mapping[str, int], day_first: bool) -> datetime | None:
    clock = _CLOCK.search(text)
    if len(text) > _LONGEST or not clock:
        return None
    hour, minute, second = map(int, clock.groups("0"))
    if _AFTERNOON.search(text):
        hour = hour % 12 + 12
    elif _MORNING.search(text):
        hour %= 12
    date = f"{text[: clock.start()]} {text[clock.end() :]}"
    numbers = re.findall(r"\d+", date)
    named = {months[word] for word in re.findall(r"[^\W\d_]+", date) if word in months}
    lengths = "".join({1: "n", 2: "n", 3: "n", 4: "Y"}.get(len(number), "?") for number in numbers)  # Y is the year
    if lengths in ("nY", "Yn") and len(named) == 1:
        day, year = sorted(map(int, numbers))
        month = named.pop()
    elif lengths == "Ynn":
        year, month, day = map(int, numbers)
    elif lengths == "nnY":
        day, month, year = map(int, numbers)
        if not day_first:
            day, month = month, day
    else:
        return None
    try:
        return datetime(year, month, day, hour, minute, second)
    except ValueError:
        return None
