"""Canvas: `<name>[_LATE]_<user id>_<attachment id>_<file name>`."""

import re
from collections import defaultdict
from math import log1p
from statistics import median
from typing import NamedTuple

from lingrade.lms.collect.upload import Context, Listing, Upload, below, sent_by

_IDS = re.compile(r"(?=_([1-9]\d{0,17})_([1-9]\d{0,17})_(.+))")
_NO_ATTACHMENT = re.compile(r"(.*)_([1-9]\d{0,17})_((?:text|link)\.html)")
_ANONYMOUS = re.compile(r"(LATE_)?anon_([A-Za-z0-9]+)_(?:(\d{1,18})_)?(.+)")


class _Reading(NamedTuple):
    head: str  # the name and the late marker
    user: str
    attachment: int | None
    file: str


def read(listing: Listing, context: Context) -> list[Upload]:
    names = dict.fromkeys(path.parts[0] for path in listing)
    # One student may be called Anon, but then the others are not.
    anonymous = {name: match for name in names if (match := _ANONYMOUS.fullmatch(name))}
    if all(match[2].isdigit() for match in anonymous.values()):
        anonymous = {}
    options = {name: found for name in names if name not in anonymous and (found := _readings(name))}
    plain = [found[0].attachment for found in options.values() if len(found) == 1 and found[0].attachment]
    typical = median(plain) if plain else None
    chosen = {name: min(found, key=lambda r: _oddness(r, context, typical)) for name, found in options.items()}
    if not _consistent(list(chosen.values())):
        return []
    for name, match in anonymous.items():
        chosen[name] = _Reading("_LATE" * bool(match[1]), f"anon_{match[2]}", int(match[3] or 0) or None, match[4])

    marker = "_LATE" if any(reading.head.endswith("_LATE") for reading in chosen.values()) else "_late"
    uploads: dict[str, Upload] = {}
    for path, entry in listing.items():
        if not (reading := chosen.get(path.parts[0])):
            continue
        person = reading.head.removesuffix(marker)
        upload = uploads.setdefault(reading.user, sent_by("canvas", reading.user, person))
        upload.files.append((f"{reading.file}/{below(path)}", entry))
        upload.marked_late = upload.marked_late or person != reading.head
        upload.serial = max(upload.serial or 0, reading.attachment or 0) or None
        if len(options.get(path.parts[0], ())) > 1 and reading.user not in context.known:
            upload.doubts.append(f"`{path.parts[0]}` can be read in two ways; took {reading.user} for the user's id.")
    return list(uploads.values())


def _readings(name: str) -> list[_Reading]:
    """Several where the student's name ends in a number, or the file's starts with one."""
    found = [_Reading(name[: match.start()], match[1], int(match[2]), match[3]) for match in _IDS.finditer(name)]
    if not found and (match := _NO_ATTACHMENT.fullmatch(name)):
        found = [_Reading(match[1], match[2], None, match[3])]
    return [reading for reading in found if reading.head.endswith("_LATE")][:1] or found


def _oddness(reading: _Reading, context: Context, typical: float | None) -> tuple[float, bool, bool]:
    """Attachment ids are handed out in order, so those of one assignment are of a size."""
    distance = round(abs(log1p(reading.attachment or 0) - log1p(typical)) / 2) if typical else 0
    return distance, reading.user not in context.known, len(reading.user) < 3


def _consistent(readings: list[_Reading]) -> bool:
    """`ada_2026_11_hw1.ipynb` beside `bo_2026_11_hw1.ipynb` is a date, not two of Canvas's ids."""
    names = defaultdict(set)
    for reading in readings:
        names[reading.user].add(reading.head.lower().removesuffix("_late"))
    return all(len(found) == 1 for found in names.values())
