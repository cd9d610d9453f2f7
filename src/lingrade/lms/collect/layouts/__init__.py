"""Telling which system made a download. Each module here reads one system's names.

To add a system, copy moodle.py, the shortest, and list its `read` in `_SYSTEMS`. `read` gets every file of the download
and returns an `Upload` for each sender whose files it recognises; `Person.ids` has the kinds of id that it may give.
Put a sample in tests/lms/test_downloads.py. Only in these cases is there more to do:

its files have no times         say what happens in ../summary.py, `_NO_TIMES`
its name has inner capitals     spell it in ../summary.py, `_SOURCES`
it has user numbers of its own  add their kind to ../directory.py, `_INTERNAL`
it adds files such as an index  add their names to `_PAPERWORK`
"""

from collections.abc import Sequence

from lingrade.lms.collect.layouts import blackboard, brightspace, canvas, gradescope, moodle, plain
from lingrade.lms.collect.upload import Context, Download, Listing, Upload, below, is_kept, sent_by
from lingrade.notebooks.submission.archive import Entry

# The key is stored with each attempt. They are tried in turn; Canvas is last, since its form is the loosest.
_SYSTEMS = {
    "moodle": moodle.read,
    "blackboard": blackboard.read,
    "brightspace": brightspace.read,
    "gradescope": gradescope.read,
    "canvas": canvas.read,
}
_PAPERWORK = {"index.html", gradescope.METADATA}


def recognise(title: str, entries: Sequence[Entry], context: Context) -> Download:
    listing: Listing = {entry.path: entry for entry in entries if is_kept(entry)}
    beside: list[str] = []
    while not (download := _from_a_system(title, listing, context)):
        wrapper = _wrapper(listing, context)
        if not wrapper:
            download = _plain(title, listing, context)
            break
        beside += {path.parts[0] for path in listing} - {wrapper}
        listing = _inside(wrapper, listing)
    unused = {path.parts[0] for path in listing} - _used(listing, download.uploads)
    download.left_out = [
        f"`{name}` is in no student's submission."
        for name in sorted({*beside, *unused} - _PAPERWORK)
        if not name.startswith(".") and not blackboard.is_receipt(name)
    ]
    return download


def _from_a_system(title: str, listing: Listing, context: Context) -> Download | None:
    """As read by the first system that recognises at least half of the folders, notebooks and zips."""
    candidates = _candidates(listing)
    for source, read in _SYSTEMS.items():
        uploads = read(listing, context)
        used = _used(listing, uploads)
        if used and len(used) >= len(candidates - used):
            return Download(source, title, uploads)
    return None


def _wrapper(listing: Listing, context: Context) -> str | None:
    """The folder that holds everything, unless it is one student's."""
    candidates = _candidates(listing)
    folder = candidates.pop() if len(candidates) == 1 else ""
    inside = _inside(folder, listing)
    if not inside:
        return None
    student = plain.student_in(folder, context)
    if _from_a_system("", inside, context) or not student:
        return folder
    return folder if student.casefold() not in context.known and plain.holds_a_class(inside, context) else None


def _plain(title: str, listing: Listing, context: Context) -> Download:
    uploads = plain.read(listing, context)
    student = plain.student_in(title.removesuffix(".zip"), context)
    # One student's own folder or zip. Its name may as well be "Desktop", so only a known id counts.
    if student.casefold() in context.known and not plain.holds_a_class(listing, context):
        uploads = [sent_by("any", student)]
        uploads[0].files = [(str(path), entry) for path, entry in listing.items()]
    return Download("files", title, uploads)


def _candidates(listing: Listing) -> set[str]:
    tops = {path.parts[0] for path in listing if below(path) or plain.may_be_work(path.name)}
    return {top for top in tops if not top.startswith(".")}


def _used(listing: Listing, uploads: Sequence[Upload]) -> set[str]:
    """The top folders and files that went into some upload."""
    used = {entry.path for upload in uploads for _, entry in upload.files}
    return {path.parts[0] for path, entry in listing.items() if entry.path in used}


def _inside(folder: str, listing: Listing) -> Listing:
    return {path.relative_to(folder): listing[path] for path in listing if path.parts[0] == folder and below(path)}
