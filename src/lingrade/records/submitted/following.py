"""The attempts are the truth: what was put in submitted/ joins them, and what is missing there comes back."""

import sys
from pathlib import Path

from lingrade.common.text import count, printable, some
from lingrade.course import Course
from lingrade.notebooks.submission.archive import SUBMISSION, ArchiveError, open_entries
from lingrade.notebooks.submission.folder import handouts_for, read_submission
from lingrade.records.submitted.filed_work import Dossier
from lingrade.records.submitted.folders import submission_folders
from lingrade.records.unfinished import refuse_unfinished


def follow_attempts(course: Course, name: str, only_restore: bool = False) -> dict[str, Dossier]:
    """By student, of everyone with work. The attempt that is `counted` is what their folder holds. Hold the lock."""
    refuse_unfinished(course, name)
    dossiers, replaced = {}, []
    for student, folder in submission_folders(course, name).items():
        dossier = dossiers[student] = Dossier(course, name, student)
        dossier.is_read_only = only_restore
        try:
            if dossier.is_in_step():
                continue
        except PermissionError:  # reading the submission will name the cause
            pass
        if folder == dossier.submitted and _can_be_kept(folder) and not (only_restore and folder.exists()):
            dossier.keep_what_staff_put()
            replaced += [student] * dossier.settle()
            if dossier.record.counted:
                continue
        _take_as_it_is(dossier, folder)
    if replaced:
        said = f"Put the attempt that counts in submitted/ for {count(len(replaced), 'student')}: {some(replaced, 5)}."
        way = f"To count another: lingrade collect {name} --use STUDENT=N"
        print(printable(f"{name}: {said} {way}"), file=sys.stderr)
    return dossiers


def _can_be_kept(folder: Path) -> bool:
    """Not a link, nor a folder that is past the limits or cannot be read whole."""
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


def _take_as_it_is(dossier: Dossier, folder: Path) -> None:
    dossier.is_read_only = True
    record, handouts = dossier.record, handouts_for(dossier.course.root, dossier.name, dossier.student)
    dossier.read_answers()
    attempt = dossier.as_attempt({}, folder).model_copy(update={"number": record.last_number + 1})
    attempt.versions = read_submission(dossier.student, folder).versions(handouts)
    record.attempts.append(attempt)
    record.choose(attempt.number)
    record.counted = attempt.number
