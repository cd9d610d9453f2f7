"""The attempts are the truth: what was put in submitted/ joins them, and what is missing there comes back."""

import sys
from pathlib import Path

from lingrade.common.text import count, printable, some
from lingrade.course import Assignment
from lingrade.notebooks.submission.archive import SUBMISSION, ArchiveError, open_entries
from lingrade.records.papers import handouts_for
from lingrade.records.submitted.filed_work import FiledWork
from lingrade.records.submitted.folders import read_submission, submission_folders
from lingrade.records.unfinished import refuse_unfinished


def follow_attempts(assignment: Assignment, only_restore: bool = False) -> dict[str, FiledWork]:
    """By student, of everyone with work. The attempt that is `counted` is what their folder holds. Hold the lock."""
    refuse_unfinished(assignment)
    filed, replaced = {}, []
    for student, folder in submission_folders(assignment).items():
        work = filed[student] = FiledWork(assignment, student)
        work.is_read_only = only_restore
        try:
            if work.is_in_step():
                continue
        except PermissionError:  # reading the submission will name the cause
            pass
        if folder == work.submitted and _can_be_kept(folder) and not (only_restore and folder.exists()):
            work.keep_what_staff_put()
            if work.put_in_submitted():
                replaced.append(student)
            if work.record.counted:
                continue
        _take_as_it_is(work, folder)
    if replaced:
        said = f"Put the attempt that counts in submitted/ for {count(len(replaced), 'student')}: {some(replaced, 5)}."
        way = f"To count another: lingrade collect {assignment.typed} --use STUDENT=N"
        print(printable(f"{assignment}: {said} {way}"), file=sys.stderr)
    return filed


def _can_be_kept(folder: Path) -> bool:
    """Whether it can become an attempt: it is no link, is within the limits, and can be read whole."""
    try:
        if folder.is_symlink() or folder.parent.is_symlink():
            return False
        folder.stat()  # from Python 3.14, `exists` hides a refusal
        with open_entries(folder, SUBMISSION) as entries:
            return all(entry.head(0) == b"" for entry in entries)
    except (FileNotFoundError, NotADirectoryError):
        return True
    except (ArchiveError, PermissionError):
        return False


def _take_as_it_is(work: FiledWork, folder: Path) -> None:
    work.is_read_only = True
    record, handouts = work.record, handouts_for(work.assignment, work.student)
    work.read_answers()
    attempt = work.as_attempt({}, folder).model_copy(update={"number": record.last_number + 1})
    attempt.versions = read_submission(work.assignment, work.student, folder).versions(handouts)
    record.attempts.append(attempt)
    record.choose(attempt.number)
    record.counted = attempt.number
