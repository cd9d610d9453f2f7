"""Gradescope: folders `submission_<id>`, and submission_metadata.yml, which says whose they are."""

import re
from contextlib import suppress
from pathlib import PurePosixPath

import yaml
from dateutil import parser

from lingrade.lms.collect.upload import Context, Listing, Person, Upload, below
from lingrade.notebooks.submission.archive import ArchiveError

METADATA = "submission_metadata.yml"

_FOLDER = re.compile(r"submission_(\d{1,18})")
# Every value stays text, so that an id keeps its leading zeros.
_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)


def read(listing: Listing, context: Context) -> list[Upload]:
    uploads: dict[str, Upload] = {}
    for path, entry in listing.items():
        if (match := _FOLDER.fullmatch(path.parts[0])) and below(path):
            upload = uploads.setdefault(match[0], Upload(match[0], [], serial=int(match[1])))
            upload.files.append((below(path), entry))
    text = ""
    if metadata := listing.get(PurePosixPath(METADATA)):
        with suppress(ArchiveError):
            text = metadata.read().decode("utf-8-sig", "replace")
    # One submission at a time: the file can be huge, and damage should cost only the one it is in.
    for section in re.finditer(
        r"""^["']?(submission_\d+)["']?:.*\n(?:(?:[ \t\r].*|\.\.\.\s*?)?(?:\n|\Z))*""", text, re.M
    ):
        if section[1] in uploads:
            with suppress(yaml.YAMLError, LookupError, TypeError, AttributeError, ValueError, OverflowError):
                _describe(uploads[section[1]], section[0])
    return list(uploads.values())


def _describe(upload: Upload, section: str) -> None:
    (details,) = yaml.load(re.sub(r"(?m)^\.\.\.\s*$", "", section), _LOADER).values()
    details = {key.lstrip(":"): value for key, value in details.items()}
    people = []
    for submitter in details["submitters"]:
        facts = {key.lstrip(":"): value for key, value in submitter.items() if value not in ("", "~", "null")}
        ids = {kind: facts[key].strip() for kind, key in (("number", "sid"), ("email", "email")) if key in facts}
        people.append(Person(next(iter(ids.values()), None) or facts["name"], facts.get("name", ""), ids))
    upload.people = people
    upload.source_id = "+".join(sorted(person.id for person in people)) or upload.source_id
    upload.time = parser.parse(details["created_at"])
