"""Canvas: `<name>[_LATE]_<user id>_<attachment id>_<file name>`."""

import re
from functools import partial
from math import log1p
from statistics import median
from typing import NamedTuple

from lingrade.lms.collect.upload import Context, Listing, Upload, below, named_like, sent_by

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
    anonymous = {match[0]: match for match, _, _ in named_like(_ANONYMOUS, listing)}
    if all(match[2].isdigit() for match in anonymous.values()):
        anonymous = {}
    options = {name: _readings(name) for name in names if name not in anonymous}
    plain = [found[0].attachment for found in options.values() if len(found) == 1 and found[0].attachment]
    typical = median(plain) if plain else None
    oddness = partial(_oddness, context=context, typical=typical)
    chosen = {name: min(found, key=oddness) for name, found in options.items() if found}
    if not _consistent(list(chosen.values())):
        return []
    for name, match in anonymous.items():
        late, user, attachment, file = match.groups()
        chosen[name] = _Reading("_LATE" if late else "", f"anon_{user}", int(attachment or 0) or None, file)

    marker = "_LATE" if any(reading.head.endswith("_LATE") for reading in chosen.values()) else "_late"
    uploads: dict[str, Upload] = {}
    for path, entry in listing.items():
        reading = chosen.get(path.parts[0])
        if not reading:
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
    """The ways to split a name: several where the student's name ends in a number, or the file's starts with one."""
    found = [_Reading(name[: match.start()], match[1], int(match[2]), match[3]) for match in _IDS.finditer(name)]
    typed_in = _NO_ATTACHMENT.fullmatch(name)
    if typed_in and not found:
        return [_Reading(typed_in[1], typed_in[2], None, typed_in[3])]
    return [reading for reading in found if reading.head.endswith("_LATE")][:1] or found


def _oddness(reading: _Reading, context: Context, typical: float | None) -> tuple[float, bool, bool]:
    """Attachment ids are handed out in order, so those of one assignment are of a size."""
    distance = round(abs(log1p(reading.attachment or 0) - log1p(typical)) / 2) if typical else 0
    return distance, reading.user not in context.known, len(reading.user) < 3


def _consistent(readings: list[_Reading]) -> bool:
    """`ada_2026_11_hw1.ipynb` beside `bo_2026_11_hw1.ipynb` is a date, not two of Canvas's ids."""
    senders = {(reading.user, reading.head.lower().removesuffix("_late")) for reading in readings}
    return len(senders) == len({user for user, _ in senders})
