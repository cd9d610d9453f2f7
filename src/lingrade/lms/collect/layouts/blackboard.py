"""Blackboard: `<assignment>_<username>_attempt_<time>_<file name>`, and a receipt for each attempt."""

import re
from collections import defaultdict
from contextlib import suppress
from datetime import datetime
from itertools import takewhile

from lingrade.common.decoding import decode
from lingrade.lms.collect.upload import Context, Listing, Upload, below, named_like, sent_by
from lingrade.notebooks.submission.archive import ArchiveError, Entry

# The word "attempt" may be translated.
_NAME = re.compile(r"(.+?_.+?)_[^\W\d_]+_(\d{4}(?:-\d\d){5})(?:_(.+)|\.txt)")
_SENDER = re.compile(r"\s*+[^:\n]+:(.*) \(([^()\n]+)\)\s")
_FILE = re.compile(r"^[ \t]++[^:\n]+: (.+)\n[ \t]++[^:\n]+: (.+)$", re.MULTILINE)
_RECEIPT_BYTES = 1_000_000


def read(listing: Listing, context: Context) -> list[Upload]:
    files = defaultdict(list)
    receipts: dict[tuple[str, str], Entry] = {}
    for match, path, entry in named_like(_NAME, listing):
        head, stamp, name = match.groups()
        if name:
            files[head, stamp].append((path, name, entry))
        else:
            receipts[head, stamp] = entry
    keys = sorted({*files, *receipts})
    # The assignment's title is no longer than what all the names start with.
    columns = zip(*(head.split("_")[:-1] for head, _ in keys), strict=False)
    shared = len(list(takewhile(lambda pieces: len(set(pieces)) == 1, columns))) or 1

    uploads = []
    for head, stamp in keys:
        receipt = _text(receipts[head, stamp]) if (head, stamp) in receipts else ""
        usernames = [head.split("_", pieces)[-1] for pieces in range(1, shared + 1)]
        sender = _SENDER.match(receipt)
        if sender and head.endswith(f"_{sender[2]}"):
            upload = sent_by("username", sender[2], sender[1].lstrip())
        else:
            known = [username for username in usernames if username.casefold() in context.known]
            upload = sent_by("username", known[0] if known else usernames[-1], sender[1].lstrip() if sender else "")
            if not known and len(usernames) > 1:
                upload.doubts.append(f"`{head}` can be read in two ways; took {upload.source_id} for the username.")
        # Blackboard may mangle a file's name; the receipt has the student's.
        originals = {stored.strip(): original.strip() for original, stored in _FILE.findall(receipt)}
        for path, name, entry in files[head, stamp]:
            upload.files.append((f"{originals.get(path.parts[0], name)}/{below(path)}", entry))
        upload.files = upload.files or [("receipt.txt", receipts[head, stamp])]
        with suppress(ValueError):
            upload.time = datetime.strptime(stamp, "%Y-%m-%d-%H-%M-%S")
        uploads.append(upload)
    return uploads


def is_receipt(name: str) -> bool:
    match = _NAME.fullmatch(name)
    return bool(match and not match[3])


def _text(receipt: Entry) -> str:
    try:
        return decode(receipt.head(_RECEIPT_BYTES)).replace("\r\n", "\n")
    except ArchiveError:
        return ""
