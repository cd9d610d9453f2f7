"""Brightspace: `<user id>-<folder id> - <name> - <time>`, as a folder or before the file's name."""

import re

from lingrade.lms.collect.times import UnclearTime, read_times
from lingrade.lms.collect.upload import Context, Listing, Upload, below, named_like, sent_by

_WITHIN = r"(?:(?! ?- ).)"  # any character up to the next dash
_NAME = re.compile(rf"(\d+)-\d+ - (.+?) ?- ({_WITHIN}*\d{{4}}(?! ?- )\D{{1,5}}\d{_WITHIN}*)(?: - (.+))?")
_CLOCK = re.compile(r"(?<=\s)(\d{1,2})[:_.h]?(\d\d)(?=\D*$)")


def read(listing: Listing, context: Context) -> list[Upload]:
    uploads: dict[tuple[str, str], Upload] = {}
    for match, path, entry in named_like(_NAME, listing):
        user, sender, stamp, file = match.groups("")
        if (user, stamp) not in uploads:
            uploads[user, stamp] = _upload(user, sender, stamp, context)
        uploads[user, stamp].files.append((f"{file}/{below(path)}", entry))
    return list(uploads.values())


def _upload(user: str, sender: str, stamp: str, context: Context) -> Upload:
    upload = sent_by("brightspace", user, sender)
    # Some sites put a username first. A first name may be someone else's username, but it has a capital.
    first, _, rest = sender.partition(" ")
    if rest.startswith("- ") or (" " in rest and not first.istitle() and first.casefold() in context.known):
        upload.people[0].name = rest.removeprefix("- ")
        upload.people[0].ids["username"] = first
    try:
        (upload.time,) = read_times([_CLOCK.sub(r"\1:\2", stamp)])
    except UnclearTime:
        upload.doubts.append(f"The time `{stamp}` is unclear, so the attempt has none.")
    return upload
