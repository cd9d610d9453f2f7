"""Moodle: `<name>_<participant number>_assignsubmission_<plugin>`, as a folder or before the file's name."""

import re

from lingrade.lms.collect.upload import Context, Listing, Upload, below, named_like, sent_by

_NAME = re.compile(r"(.*?)(?:_(\d+))?_assignsubmission_[a-z0-9]+(?:_(.*))?")


def read(listing: Listing, context: Context) -> list[Upload]:
    uploads: dict[str, Upload] = {}
    for match, path, entry in named_like(_NAME, listing):
        name, number, file = match.groups("")
        sender = number or name  # the default group has no number
        upload = uploads.setdefault(sender, sent_by("moodle", sender, name))
        upload.files.append((f"{file}/{below(path)}", entry))
    return list(uploads.values())
