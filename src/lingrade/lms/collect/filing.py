"""Filing a download's uploads as students' attempts. Hold the lock."""

import re
import shutil
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from datetime import UTC, datetime

from lingrade.common.text import some
from lingrade.course import Assignment
from lingrade.errors import UserError
from lingrade.lms.collect.directory import Directory
from lingrade.lms.collect.matching import Matching
from lingrade.lms.collect.names import student_id, tagged
from lingrade.lms.collect.refiling import refile
from lingrade.lms.collect.report import Report, describe, explain_choice, headline
from lingrade.lms.collect.staging import Staged
from lingrade.lms.collect.upload import Download
from lingrade.records.attempts import NONE, Attempt, Attempts, class_attempts
from lingrade.records.everyone import everyone
from lingrade.records.extensions import Extension, Extensions
from lingrade.records.moving import move_belongings
from lingrade.records.roster import Student
from lingrade.records.submitted.contents import discard
from lingrade.records.submitted.filed_work import FiledWork
from lingrade.records.submitted.folders import submission_folders


def put_right(
    assignment: Assignment,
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

    records = class_attempts(assignment)
    moves = {(old, new) for old, r in records.items() for a in r.attempts if (new := belongs_to(old, a)) != old}
    report.choices += refile(assignment, moves, belongs_to, roster)
    if shown := sorted(f"{old} to {new}" for old, new in moves if not old.startswith(".")):
        report.notes.append(f"Refiled, with their marks: {some(shown)}.")
    left = {old for old, _ in moves} - set(roster)
    for other in assignment.course.assignments if left else ():
        if other != assignment and not left.isdisjoint(submission_folders(other)):
            report.notes.append(f"{other} still has work under the old ids. Collect its download again too.")

    # A group's other members have no attempts, but may have overrides and pages.
    partners = {partner for record in records.values() for a in record.attempts for partner in a.partners}
    for person, student in matching.people.items():
        old = student_id(person)
        if old != student and old in partners and old not in roster and old not in records:
            move_belongings(assignment, old, student, counts=False, enrolled=False)


def file_uploads(
    assignment: Assignment, download: Download, staged: Sequence[Staged], matching: Matching, report: Report
) -> None:
    by_student = defaultdict(list)
    for each in staged:
        if students := matching.students.get(each.upload.source_id):
            by_student[students[0]].append((each, students[1:]))
    new = unchanged = 0
    for student, uploads in sorted(by_student.items()):
        work = FiledWork(assignment, student)
        for each, _ in uploads:
            if (same := _find(work, download.source, each)) and work.is_lost(same) and not each.lost:
                discard(work.files_of(same))
                shutil.copytree(each.folder, work.files_of(same))
        try:
            work.keep_what_staff_put()
        except (UserError, PermissionError) as error:
            report.left_out.append(f"{student}: {error}")
            continue
        known = len(work.record.attempts)
        uploads.sort(key=lambda upload: (upload[0].upload.time or datetime.min).replace(tzinfo=None))
        offered = [_file(work, download, each, partners, report) for each, partners in uploads]
        work.save()
        work.put_in_submitted()
        new += (added := len(work.record.attempts) - known)
        unchanged += len(offered) - added

        if choice := explain_choice(assignment, student, work.record, offered):
            report.choices.append(choice)
        if not any(attempt.notebook or attempt.versions for attempt in work.record.attempts):
            report.ungradable.append(f"{student}: {uploads[-1][0].fault}")
        elif added:
            report.doubts += _doubts(work, download.source)
    report.headline = headline(download, new, unchanged)


def _doubts(work: FiledWork, source: str) -> Iterator[str]:
    student, record = work.student, work.record
    senders = {attempt.source_id for attempt in record.attempts if attempt.source == source and not attempt.partners}
    if len(senders) > 1 and source != "files":
        yield f"{student} has attempts from several accounts: {some(sorted(senders))}."


def keep_extensions(
    assignment: Assignment, download: Download, matching: Matching, roster: Mapping[str, Student], report: Report
) -> None:
    """An older worksheet takes none back."""
    directory = Directory(roster, [person for person, _ in download.extensions])
    granted = Extensions.read(assignment).granted
    for person, until in download.extensions:
        fitting = directory.by_id(person) or directory.by_name(person)
        student = matching.people.get(person.id) or (min(fitting) if len(fitting) == 1 else "")
        known = granted.get(person.id)
        if student and not (
            known and assignment.course.config.local(until) <= assignment.course.config.local(known.until)
        ):
            granted[person.id] = Extension(student=student, until=until)
            report.notes.append(f"{student} has an extension in the worksheet, until {until:%Y-%m-%d %H:%M}.")
    for person_id, extension in granted.items() if download.source == "moodle" else ():
        extension.student = matching.people.get(person_id, extension.student)  # they may have been refiled
    if granted:
        Extensions(granted=granted).save(assignment)


def parse_uses(options: Sequence[str]) -> dict[str, int]:
    matches = {option: re.fullmatch(r"(.+)=(\d{1,9}|none)", option) for option in options}
    if wrong := [option for option, match in matches.items() if not match]:
        raise UserError(f"--use {wrong[0]}: write it as STUDENT=N, where N is the number of an attempt, or none.")
    return {match[1]: NONE if match[2] == "none" else int(match[2]) for match in matches.values() if match}


def use_attempts(assignment: Assignment, uses: Mapping[str, int], report: Report) -> None:
    filed = {student: FiledWork(assignment, student) for student in uses if student in everyone(assignment.course)}
    for work in filed.values():
        work.keep_what_staff_put()
    for student, number in uses.items():
        record = filed[student].record if student in filed else Attempts()
        if not (record.attempts if number == NONE else record.get(number)):
            there = some(map(describe, record.attempts), 50) or "none"
            raise UserError(
                f"--use {student}={number}: there is no such attempt at {assignment}. {student} has {there}."
            )
    for student, number in uses.items():
        filed[student].choose(number)
        report.choices = [choice for choice in report.choices if not choice.startswith(f"{student}: ")]
        attempt = filed[student].record.get(number)
        report.notes.append(
            f"{student}: {describe(attempt) if attempt else 'no attempt'} counts until a newer one comes."
        )


def _find(work: FiledWork, source: str, staged: Staged) -> Attempt | None:
    """The attempt that this upload is, if it was collected before."""
    upload, files = staged.upload, {(file.name, file.sha256) for file in staged.files}
    same = [
        attempt
        for attempt in work.record.attempts
        if (source == "files" or (attempt.source, attempt.serial) == (source, upload.serial))
        and (files == (known := {(f.name, f.sha256) for f in attempt.files}) or (staged.lost and files <= known))
    ]
    if upload.time:
        same = [each for each in same if each.time == upload.time] or [each for each in same if not each.time]
    return same[-1] if same else None


def _file(work: FiledWork, download: Download, staged: Staged, partners: list[str], report: Report) -> Attempt:
    upload, student = staged.upload, work.student
    report.left_out += [f"{student}: {why}" for why in staged.lost]
    earlier = [a for a in work.record.attempts if (a.source, a.source_id) == (download.source, upload.source_id)]
    attempt = _find(work, download.source, staged)
    if download.source == "moodle" and upload.time and any(a.time == upload.time and a is not attempt for a in earlier):
        report.doubts.append(f"{student}: the worksheet's time is that of other files. Download both again.")
        upload.time = None
        attempt = _find(work, download.source, staged)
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
            needs_time=True,
            arrived_by=upload.arrived_by,
            draft=upload.draft,
        )
        return work.add(attempt, staged.folder)
    if attempt in earlier:
        attempt.time, attempt.partners = attempt.time or upload.time, partners
        # An extension takes Canvas's marker away, and handing in the same file again must not add one.
        attempt.marked_late = attempt.marked_late and upload.marked_late
        # Likewise, a draft may be submitted later, and an older worksheet must not undo that.
        attempt.draft = min((each for each in (attempt.draft, upload.draft) if each is not None), default=None)
    return attempt
