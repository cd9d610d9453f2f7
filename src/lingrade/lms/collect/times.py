"""Times as an LMS spells them for people: `Monday, 2 March 2026, 9:26 PM`, in the reader's language."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from contextlib import suppress
from datetime import datetime
from functools import cache
from itertools import takewhile

from babel import Locale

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
    """Together, because one 14/03 settles what every 02/03 means. Without a zone, unless they are ISO 8601 with one."""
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


@cache
def _months(language: str) -> dict[str, int]:
    forms = Locale.parse(language).months
    return {
        name.casefold().removeprefix("de ").removeprefix("d\u2019").rstrip("."): number
        for use in ("format", "stand-alone")
        for width in ("wide", "abbreviated")
        for number, name in forms[use][width].items()
    } | ({"sept": 9} if language == "en" else {})


def _read(text: str, months: Mapping[str, int], day_first: bool) -> datetime | None:
    if len(text) > _LONGEST or not (clock := _CLOCK.search(text)):
        return None
    hour, minute, second = map(int, clock.groups("0"))
    if (afternoon := bool(_AFTERNOON.search(text))) or _MORNING.search(text):
        hour = hour % 12 + 12 * afternoon
    date = f"{text[: clock.start()]} {text[clock.end() :]}"
    numbers = re.findall(r"\d+", date)
    named = {months[word] for word in re.findall(r"[^\W\d_]+", date) if word in months}
    lengths = "".join("n" if len(number) < 4 else "Y" if len(number) == 4 else "?" for number in numbers)
    if lengths in ("nY", "Yn") and len(named) == 1:
        (day, year), month = sorted(map(int, numbers)), named.pop()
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
