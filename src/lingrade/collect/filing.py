"""Filing a download's uploads as students' attempts. Hold the lock."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from datetime import UTC, datetime

from lingrade.attempts import Attempt, Attempts, attempts_folder, read_attempts
from lingrade.collect.dossier import Dossier
from lingrade.collect.matching import Matching
from lingrade.collect.names import student_id, tagged
from lingrade.collect.refiling import move_belongings, refile
from lingrade.collect.report import Report, describe, explain_choice, headline
from lingrade.collect.staging import Staged, answers_nothing
from lingrade.collect.upload import Download
from lingrade.course import Course
from lingrade.errors import UserError
from lingrade.intake import submission_folders
from lingrade.roster import Student
from lingrade.text import some


def read_records(course: Course, name: str) -> dict[str, Attempts]:
    """By student, of everyone who has attempts."""
    folder = attempts_folder(course, name, "_").parents[1]
    students = sorted(path.name for path in folder.iterdir() if (path / name).is_dir()) if folder.is_dir() else []
    return {student: read_attempts(course, name, student) for student in students}


def put_right(
    course: Course,
    name: str,
    download: Download,
    staged: Sequence[Staged],
    matching: Matching,
    roster: Mapping[str, Student],
    report: Report,
) -> None:
    """Refiles what this download's senders handed in before, where it is under another id."""
    senders = {upload.source_id for upload in download.uploads}
    contents = {(each.upload.source_id, *sorted(file.sha256 for file in each.files)) for each in staged}

    def belongs_to(student: str, attempt: Attempt) -> str:
        sender = attempt.source_id
        if attempt.source != download.source or sender not in senders:
            return student
        # Two students may give a file the same name, so only the same bytes are known to be the same student's.
        provisional = student not in roster and student in (student_id(sender), tagged(sender))
        here = (sender, *sorted(file.sha256 for file in attempt.files)) in contents
        if download.source == "files" and not (provisional or here or student.startswith(".")):
            return student
        if sender in matching.students:
            return matching.students[sender][0]
        return tagged(sender) if student in roster or student.startswith(".") else student

    records = read_records(course, name)
    moves = {(old, new) for old, r in records.items() for a in r.attempts if (new := belongs_to(old, a)) != old}
    report.choices += refile(course, name, moves, belongs_to, roster)
    if shown := sorted(f"{old} to {new}" for old, new in moves if not old.startswith(".")):
        report.notes.append(f"Refiled, with their marks: {some(shown)}.")
    left = {old for old, _ in moves} - set(roster)
    for other in course.config.assignments if left else ():
        if other != name and not left.isdisjoint(submission_folders(course, other)):
            report.notes.append(f"{other} still has work under the old ids. Collect its download again too.")

    # A group's other members have no attempts, but may have overrides and pages.
    partners = {partner for record in records.values() for a in record.attempts for partner in a.partners}
    for person, student in matching.people.items():
        old = student_id(person)
        if old != student and old in partners and old not in roster and old not in records:
            move_belongings(course, name, old, student, counts=False, enrolled=False)


def file_uploads(
    course: Course, name: str, download: Download, staged: Sequence[Staged], matching: Matching, report: Report
) -> None:
    by_student = defaultdict(list)
    for each in staged:
        if students := matching.students.get(each.upload.source_id):
            by_student[students[0]].append((each, students[1:]))
    new = unchanged = 0
    for student, uploads in sorted(by_student.items()):
        dossier = Dossier(course, name, student)
        try:
            dossier.keep_what_staff_put()
        except (UserError, PermissionError) as error:
            report.left_out.append(f"{student}: {error}")
            continue
        known, counted_before = len(dossier.record.attempts), dossier.record.counted
        uploads.sort(key=lambda upload: (upload[0].upload.time or datetime.min).replace(tzinfo=None))
        offered = [_file(dossier, download, each, partners, report) for each, partners in uploads]
        dossier.save()
        dossier.settle()
        new += (added := len(dossier.record.attempts) - known)
        unchanged += len(offered) - added

        if choice := explain_choice(course.config, student, dossier.record, offered, counted_before):
            report.choices.append(choice)
        if not any(attempt.notebook for attempt in dossier.record.attempts):
            report.ungradable.append(f"{student}: {uploads[-1][0].fault}")
        elif added:
            report.doubts += _doubts(dossier, download.source)
    report.headline = headline(download, new, unchanged)


def _doubts(dossier: Dossier, source: str) -> Iterator[str]:
    student, record = dossier.student, dossier.record
    senders = {attempt.source_id for attempt in record.attempts if attempt.source == source and not attempt.partners}
    if len(senders) > 1 and source != "files":
        yield f"{student} has attempts from several accounts: {some(sorted(senders))}."
    others = [attempt for attempt in record.attempts if attempt.notebook and attempt.number != record.counted]
    if others and not record.chosen and answers_nothing(dossier.course, dossier.name, dossier.submitted):
        yield f"{student}: the attempt that counts answers no exercise. --use can pick {describe(others[-1])}."


def parse_uses(options: Sequence[str]) -> dict[str, int]:
    matches = {option: re.fullmatch(r"(.+)=(\d{1,9})", option) for option in options}
    if wrong := [option for option, match in matches.items() if not match]:
        raise UserError(f"--use {wrong[0]}: write it as STUDENT=N, where N is the number of an attempt.")
    return {match[1]: int(match[2]) for match in matches.values() if match}


def use_attempts(course: Course, name: str, uses: Mapping[str, int], report: Report) -> None:
    records = read_records(course, name) if uses else {}
    for student, number in uses.items():
        if student not in records or not records[student].get(number):
            there = some(map(describe, records.get(student, Attempts()).attempts), 50) or "none"
            raise UserError(f"--use {student}={number}: there is no such attempt at {name}. {student} has {there}.")
    for student, number in uses.items():
        dossier = Dossier(course, name, student)
        dossier.keep_what_staff_put()
        dossier.record.chosen = number
        dossier.save()
        dossier.settle()
        report.choices = [choice for choice in report.choices if not choice.startswith(f"{student}: attempt")]
        (attempt,) = (each for each in dossier.record.attempts if each.number == number)
        report.notes.append(f"{student}: {describe(attempt)} counts until a newer one comes.")


def _file(dossier: Dossier, download: Download, staged: Staged, partners: list[str], report: Report) -> Attempt:
    upload, student = staged.upload, dossier.student
    report.left_out += [f"{student}: {why}" for why in staged.lost]
    earlier = [a for a in dossier.record.attempts if (a.source, a.source_id) == (download.source, upload.source_id)]
    attempt = dossier.find(download.source, staged)
    if download.source == "moodle" and upload.time and any(a.time == upload.time and a is not attempt for a in earlier):
        report.doubts.append(f"{student}: the worksheet's time is that of other files. Download both again.")
        upload.time = None
        attempt = dossier.find(download.source, staged)
    if earlier and len(upload.people) < 2:  # Moodle names a group only in its worksheet
        partners = [partner for partner in earlier[-1].partners if partner != student]

    if not attempt:
        report.doubts += [f"{student}: {doubt}" for doubt in upload.doubts]
        attempt = Attempt(
            number=0,
            source=download.source,
            download=download.title,
            source_id=upload.source_id,
            files=staged.files,
            notebook=staged.notebook,
            time=upload.time,
            serial=upload.serial,
            marked_late=upload.marked_late,
            partners=partners,
            collected=datetime.now(UTC),
        )
        return dossier.add(attempt, staged.folder)
    if attempt in earlier:
        attempt.time, attempt.partners = attempt.time or upload.time, partners
        # An extension takes Canvas's marker away, and handing in the same file again must not add one.
        attempt.marked_late = attempt.marked_late and upload.marked_late
        attempt.notebook = attempt.notebook or staged.notebook
    return attempt
