"""nbgrader's timestamp.txt."""

import re
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from zoneinfo import ZoneInfo

from lingrade.config import Config

# `nbgrader submit` adds these to the work.
TIMESTAMP = "timestamp.txt"
SECRET = "submission_secret.txt"
_FORM = re.compile(r"(\d{4}-\d\d-\d\d[ T]\d\d:\d\d[\d:.]*) ?([+-][\d:]+)? ?([A-Za-z_/]*)")


def read_timestamp(config: Config, folder: Path) -> datetime | None:
    """None without the file. Raises ValueError rather than guess at what it means."""
    path = folder / TIMESTAMP
    try:
        if not path.is_file():
            return None
        with open(path, "rb") as file:
            text = file.read(200).decode("utf-8-sig", "replace")
    except OSError as error:
        raise ValueError(error.strerror) from None
    form = _FORM.fullmatch(text.strip())
    if not form:
        raise ValueError("it is not of the form 2027-03-02 10:00:00 UTC")
    clock, offset, zone = form.groups("")
    time = datetime.fromisoformat(clock + offset)
    if not 1990 < time.year < 3000:
        raise ValueError(f"it has the year {time.year}")
    if time.tzinfo:
        return time
    if zone in {"", "Z", "UTC", "GMT"}:  # nbgrader, too, reads a time without a zone as UTC
        return time.replace(tzinfo=UTC)
    if "/" in zone:
        with suppress(KeyError, OSError):
            return time.replace(tzinfo=ZoneInfo(zone))
    for local in (config.local(time), config.local(time.replace(fold=1))):
        if local.tzname() == zone:
            return local
    raise ValueError(f"{zone} is neither UTC nor the course's time zone")
