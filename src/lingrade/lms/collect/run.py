"""Collecting an assignment: read the download, match its senders, then change the course."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path, PurePosixPath

from lingrade.common.text import printable, some
from lingrade.course import Assignment, Course
from lingrade.errors import UserError
from lingrade.lms.collect.filing import file_uploads, keep_extensions, parse_uses, put_right, use_attempts
from lingrade.lms.collect.inbound import read_inbound
from lingrade.lms.collect.layouts import recognise
from lingrade.lms.collect.matching import Matcher, Matching, matches_key, parse_matches
from lingrade.lms.collect.report import Report, general_notes
from lingrade.lms.collect.staging import Staged, refuse_another_assignment, stage
from lingrade.lms.collect.upload import Context, Download, Upload
from lingrade.lms.exchange import find_exchange
from lingrade.lms.roster.match import ids_of
from lingrade.notebooks.submission.archive import DOWNLOAD, ArchiveError, Entry, open_entries
from lingrade.records.attempts import class_attempts
from lingrade.records.course import locked
from lingrade.records.everyone import everyone
from lingrade.records.matches import Matches, save_matches
from lingrade.records.roster import Student, read_roster
from lingrade.records.submitted.filed_work import FiledWork
from lingrade.records.submitted.folders import submission_folders
from lingrade.records.unfinished import Refused, collecting, staging_folder


def collect(
    assignment: Assignment,
    path: Path | None = None,
    worksheet: Path | None = None,
    matches: Sequence[str] = (),
    uses: Sequence[str] = (),
    on_progress: Callable[[int, int], None] = lambda done, total: None,
) -> Report:
    """Without a path, from the exchange; unless all that is asked is to count other attempts."""
    report, chosen = Report("no download was read."), parse_uses(uses)
    with locked(assignment.course):
        if path or worksheet or matches or not chosen:
            known = {value for student in everyone(assignment.course).values() for value in ids_of(student).values()}
            with _opened(
                assignment.course, path, Context(assignment.name, known, assignment.course.config.assignments)
            ) as download:
                uploads = map(_telling_facts, download.uploads)
                with collecting(assignment, download.title, uploads):
                    _take(assignment, download, worksheet, matches, report, on_progress)
        use_attempts(assignment, chosen, report)
        _list_missing(assignment, report)
    return report


def _telling_facts(upload: Upload) -> object:
    return upload.source_id, upload.serial, str(upload.time), sorted((file, entry.size) for file, entry in upload.files)


def _take(
    assignment: Assignment,
    download: Download,
    worksheet: Path | None,
    matches: Sequence[str],
    report: Report,
    on_progress: Callable[[int, int], None],
) -> None:
    roster = read_roster(assignment.course)
    with ExitStack() as stack:
        try:
            if worksheet:
                from lingrade.lms.collect.worksheet import apply_worksheet

                apply_worksheet(download, worksheet)
            staged = stack.enter_context(_staged(assignment, download, on_progress))
            if download.source != "exchange":
                refuse_another_assignment(assignment, download.title, staged)
            matching = _match(assignment, download, staged, roster, matches, report)
        except UserError as error:
            raise Refused(error) from None
        report.notes += general_notes(download, bool(roster), bool(worksheet))
        put_right(assignment, download, staged, matching, roster, report)
        keep_extensions(assignment, download, matching, roster, report)
        file_uploads(assignment, download, staged, matching, report)
    for student, record in class_attempts(assignment).items():
        if record.attempts and record.counted is None and not student.startswith("."):  # after refiling
            work = FiledWork(assignment, student)
            work.keep_what_staff_put()
            work.put_in_submitted()


@contextmanager
def _opened(course: Course, path: Path | None, context: Context) -> Iterator[Download]:
    if not path:
        yield read_inbound(find_exchange(course), context)
        return
    path, submitted = path.resolve(), (course.root / "submitted").resolve()
    if path.is_relative_to(submitted) or submitted.is_relative_to(path):
        raise UserError(f"Collecting writes into submitted/, so it cannot read {path}. Move the files elsewhere.")
    with ExitStack() as stack:
        try:
            entries = _lone_file(path) or stack.enter_context(open_entries(path))
        except ArchiveError as error:
            raise UserError(f"{path}: {error}") from None
        download = recognise(printable(path.name), entries, context)
        if not download.uploads:
            there = some((str(entry.path) for entry in entries), 5) or "no file"
            raise UserError(f"{path} holds no submission of {context.name} that lingrade recognises. It has {there}.")
        yield download


def _lone_file(path: Path) -> list[Entry]:
    if not path.is_file() or path.suffix.lower() == ".zip":
        return []
    entry = Entry(PurePosixPath(printable(path.name)), path.stat().st_size, lambda: path.open("rb"))
    if entry.head(2) == b"PK":
        return []
    if entry.size > DOWNLOAD.file_mb << 20:
        raise ArchiveError(f"It is larger than {DOWNLOAD.file_mb} MB.")
    return [entry]


@contextmanager
def _staged(
    assignment: Assignment, download: Download, on_progress: Callable[[int, int], None]
) -> Iterator[list[Staged]]:
    with staging_folder(assignment.course) as scratch:
        staged = []
        for number, upload in enumerate(download.uploads, 1):
            staged.append(stage(assignment, upload, scratch / str(number)))
            if download.source == "files" and not upload.people:
                upload.source_id = staged[-1].tag
            on_progress(number, len(download.uploads))
        yield staged


def _match(
    assignment: Assignment,
    download: Download,
    staged: Sequence[Staged],
    roster: Mapping[str, Student],
    options: Sequence[str],
    report: Report,
) -> Matching:
    given, matches = parse_matches(options, download, roster), Matches.read(assignment.course)
    key = matches_key(download.source, assignment.name)
    # That `ada.ipynb` is not Ada's holds for this file only.
    pins = {s.upload.source_id: s.tag for s in staged if download.source == "files" and s.upload.source_id in roster}
    remembered = matches.students.get(key, {}) | {pins.get(sender, sender): s for sender, s in given.items()}
    staff = remembered | {sender: remembered[tag] for sender, tag in pins.items() if tag in remembered}
    filed = {
        attempt.source_id: student
        for student, record in class_attempts(assignment).items()
        for attempt in record.attempts
        if attempt.source == download.source and not student.startswith(".")
    }
    matching = Matcher(download, roster, everyone(assignment.course), staff, filed).match()
    # A file that named nobody may come again under a student's name.
    filed_bytes = {each.tag.rpartition(":")[2] for each in staged if each.upload.source_id in matching.students}
    settled = {*matching.people, *matching.students, *filed_bytes}
    waiting = {
        each: label
        for each, label in matches.waiting.get(assignment.name, {}).items()
        if settled.isdisjoint({each, each.rpartition(":")[2]})
    }
    waiting |= {each: f"{label} in {download.title}" for each, label in matching.strangers.items()}
    students = matches.students | ({key: remembered} if given else {})
    save_matches(assignment.course, Matches(students=students, waiting=matches.waiting | {assignment.name: waiting}))

    report.unmatched += matching.unmatched
    report.left_out += download.left_out
    report.choices += matching.choices
    if matching.by_name:
        pairs = some(f"{sender} is {student}" for sender, student in matching.by_name.items())
        report.choices.append(f"Matched by full name, which is unique on the roster: {pairs}.")
    if download.source == "files" and (again := (staff.keys() - given.keys()) & matching.people.keys()):
        report.choices.append(f"By an earlier --match: {some(f'{each} is {staff[each]}' for each in sorted(again))}.")
    return matching


def _list_missing(assignment: Assignment, report: Report) -> None:
    records = class_attempts(assignment)
    settings, present = assignment.settings, set(submission_folders(assignment))
    present |= {student for group in settings.groups if not present.isdisjoint(group) for student in group}
    present |= {p for r in records.values() if (counted := r.get(r.counted)) for p in counted.partners}
    report.missing = [
        student for student in everyone(assignment.course) if student not in {*settings.excused} | present
    ]
