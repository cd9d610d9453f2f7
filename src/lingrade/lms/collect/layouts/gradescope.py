"""Gradescope: folders `submission_<id>`, and submission_metadata.yml, which says whose they are."""

import re
from contextlib import suppress
from pathlib import PurePosixPath

import yaml
from dateutil import parser

from lingrade.lms.collect.upload import Context, Listing, Person, Upload, below, named_like
from lingrade.notebooks.submission.archive import ArchiveError

METADATA = "submission_metadata.yml"

_FOLDER = re.compile(r"submission_(\d{1,18})")
_SECTION = re.compile(r"""^["']?(submission_\d+)["']?:.*\n(?:(?:[ \t\r].*|\.\.\.\s*?)?(?:\n|\Z))*""", re.MULTILINE)
# Every value stays text, so that an id keeps its leading zeros.
_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)


def read(listing: Listing, context: Context) -> list[Upload]:
    uploads: dict[str, Upload] = {}
    for match, path, entry in named_like(_FOLDER, listing):
        if below(path):
            upload = uploads.setdefault(match[0], Upload(match[0], [], serial=int(match[1])))
            upload.files.append((below(path), entry))
    text = ""
    with suppress(KeyError, ArchiveError):  # Gradescope writes UTF-8, so a bad byte must not change how all is read
        text = listing[PurePosixPath(METADATA)].read().decode("utf-8-sig", "replace")
    # One upload at a time: the file can be huge, and damage should cost only the one it is in.
    for section in _SECTION.finditer(text):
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
