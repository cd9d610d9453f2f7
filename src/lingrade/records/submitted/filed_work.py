"""One student's attempts at one assignment, and their folder in submitted/. Hold the lock.

Files are in place before the record names them, and folders appear and vanish by renaming, so a kill loses nothing.
"""

import os
import shutil
import sys
from datetime import UTC, datetime
from pathlib import Path, PurePosixPath

from lingrade.common.files import flush_folder, write_if_changed
from lingrade.course import Assignment
from lingrade.errors import UserError
from lingrade.notebooks.adopted.submission import AdoptedSubmission
from lingrade.notebooks.cells import built_cells
from lingrade.notebooks.submission.folder import Submission
from lingrade.records.attempts import BY_HAND, Attempt, Attempts, File, attempts_folder
from lingrade.records.papers import handouts_for
from lingrade.records.submitted.contents import contents, discard, is_litter, looks_copied, names_in
from lingrade.records.submitted.folders import read_submission
from lingrade.records.submitted.order import arrival, copies_of, should_count
from lingrade.records.suite_files import digest_of
from lingrade.records.timestamp import SECRET, TIMESTAMP, read_timestamp

_CLOCK = "%Y-%m-%d %H:%M:%S.%f"
_WAY_OF_COMPARING = 2  # raise it when `answers_in` changes


class FiledWork:
    def __init__(self, assignment: Assignment, student: str) -> None:
        self.assignment, self.student = assignment, student
        self.record = Attempts.read(assignment, student)
        self.folder = attempts_folder(assignment, student)
        self.submitted = assignment.student_folder("submitted", student)
        self.is_read_only = False
        if self.record.chosen is not None and self.record.chosen_among is None:
            self.record.choose(self.record.chosen)

    def save(self) -> None:
        if not self.is_read_only:
            self.record.save(self.assignment, self.student)

    def files_of(self, attempt: Attempt) -> Path:
        return self.folder / str(attempt.number)

    def add(self, attempt: Attempt, files: Path) -> Attempt:
        """Moves the folder in, and numbers the attempt. Does not save."""
        attempt = attempt.model_copy(update={"number": self.record.last_number + 1})
        while self.files_of(attempt).exists() and contents(self.files_of(attempt)) != contents(files):
            attempt.number += 1  # whatever is there is in no record, but may be someone's work
        if self.files_of(attempt).exists():
            shutil.rmtree(files)
        else:
            self.folder.mkdir(parents=True, exist_ok=True)
            flush_folder(files)
            files.rename(self.files_of(attempt))
        self.record.attempts.append(attempt)
        return attempt

    def add_copy(self, attempt: Attempt, files: Path) -> Attempt:
        copy = self.folder / ".copy"
        discard(copy)
        shutil.copytree(files, copy, symlinks=True)
        return self.add(attempt, copy)

    def should_count(self) -> Attempt | None:
        attempts = self.record.attempts
        if len(attempts) > 1 or any([file.sha256 for file in _but_time(a)] != [a.notebook] for a in attempts):
            self.read_answers()
        return should_count(self.assignment.course.config, self.record)

    def read_answers(self) -> None:
        """Fills in each attempt's `versions`."""
        handouts = handouts_for(self.assignment, self.student)
        root, facts = self.assignment.course.root, [_WAY_OF_COMPARING, sys.version_info[:2]]
        if self.assignment.adopted:
            digest = digest_of([facts, built_cells(self.assignment, "source")], root, [])
        else:
            digest = digest_of(facts, root, filter(Path.is_file, handouts))
        unread = [a for a in self.record.attempts if a.versions is None or self.record.compared_with != digest]
        for attempt in unread:
            submission = read_submission(self.assignment, self.student, self._intact(attempt))
            attempt.versions = submission.versions(handouts)
            attempt.notebook = submission.sha256 if attempt.versions else ""
        if unread:
            self.record.compared_with = digest
            self.save()

    def same_work(self) -> set[str]:
        """The hashes of the files that hold the answers that count."""
        counted = self.record.get(self.record.counted)
        return {copy.notebook for copy in copies_of(counted, [self.record])} if counted else set()

    def is_in_step(self) -> bool:
        """Whether submitted/ holds the attempt that counts. It is quick, and so may say no when it does."""
        attempt = self.record.get(self.record.counted)
        if not attempt or attempt is not self.should_count():
            return False
        placed, stamp = [name for name in _placed(attempt) if not is_litter(name)], self._stamp(attempt)
        if set(names_in(self.submitted)) != ({*placed, TIMESTAMP} if stamp else {*placed}):
            return False
        if stamp and (self.submitted / TIMESTAMP).read_bytes() != stamp:
            return False
        return all(looks_copied(self.files_of(attempt) / name, self.submitted / name) for name in placed)

    def keep_what_staff_put(self) -> None:
        """Makes an attempt of the folder in submitted/, unless it was made from one."""
        if self.submitted.is_symlink() or self.submitted.parent.is_symlink():
            raise UserError(f"{self.submitted} is a link. Put a folder in its place.")
        found, counted = contents(self.submitted), self.record.get(self.record.counted)
        if not found or any(each and self._holds(each, found) for each in (counted, self.should_count())):
            return
        if counted and self._holds(counted, found, in_part=True) and len(counted.versions or ()) < 2:
            return  # files were lost; but to delete one of several that may be the work is to choose
        if SECRET in found and any(self._holds(attempt, found) for attempt in self.record.attempts):
            return
        attempt = self.add_copy(self.as_attempt(found), self.submitted)
        for earlier in self.record.attempts:
            if earlier.source == BY_HAND and _but_time(earlier) == _but_time(attempt):  # they corrected timestamp.txt
                earlier.time, earlier.needs_time = attempt.time or earlier.time, attempt.needs_time
        if SECRET not in found:  # which `nbgrader collect` puts there, choosing nothing
            self.record.choose(attempt.number)
        self.record.counted = attempt.number
        self.save()

    def as_attempt(self, found: dict[str, str], folder: Path | None = None) -> Attempt:
        """The record of what staff put in submitted/, not yet numbered."""
        folder, counted = folder or self.submitted, self.record.get(self.record.counted)
        submission = read_submission(self.assignment, self.student, folder)
        attempt = Attempt(
            number=0,
            source=BY_HAND,
            files=[File(name=name, sha256=sha256) for name, sha256 in found.items()],
            notebook="" if submission.handout.is_file() and submission.fault() else submission.sha256,
            partners=counted.partners if counted else [],
            collected=datetime.now(UTC),
        )
        try:
            attempt.time = read_timestamp(self.assignment.course.config, folder)
        except ValueError:
            attempt.needs_time = True
        return attempt

    def choose(self, number: int, file: str = "") -> None:
        """Call `keep_what_staff_put` first. Of an attempt with several files that may be the work, name one."""
        attempt = self.record.get(number)
        if attempt and file:
            for rival in read_submission(self.assignment, self.student, self._intact(attempt)).rivals:
                if rival.file == file:
                    number = self._add_alone(rival, self.files_of(attempt)).number
        self.record.choose(number)
        self.save()
        self.put_in_submitted()

    def combine(self, attempts: list[Attempt]) -> None:
        """Counts a new attempt with the newest copy of each notebook and file. It came when the last of these did."""
        attempts = sorted(attempts, key=lambda a: (arrival(self.assignment.course.config, a), a.number))
        together = self.folder / ".copy"
        discard(together)
        for attempt in attempts:
            submission = read_submission(self.assignment, self.student, self._intact(attempt))
            assert isinstance(submission, AdoptedSubmission)
            for name, content in submission.laid_out().items():
                write_if_changed(together / name, content)
        times = attempts[-1].model_dump(include={"time", "serial", "marked_late", "needs_time", "arrived_by"})
        self.choose(self.add(self.as_attempt(contents(together), together).model_copy(update=times), together).number)

    def put_in_submitted(self) -> bool:
        """Puts the attempt that counts into submitted/, and says if it had to. Call `keep_what_staff_put` first."""
        attempt, fresh = self.should_count(), self.submitted.with_name(f".{self.assignment}.new")
        discard(fresh)
        is_there = bool(attempt and self.submitted.is_dir() and self._holds(attempt, contents(self.submitted)))
        if attempt and not is_there:
            source = self._intact(attempt)
            fresh.mkdir(parents=True)
            for name in _placed(attempt):
                (fresh / name).parent.mkdir(parents=True, exist_ok=True)
                shutil.copy2(source / name, fresh / name, follow_symlinks=False)
            flush_folder(fresh)
            discard(self.submitted)
            fresh.rename(self.submitted)
        elif not attempt and self.record.counted:
            discard(self.submitted)
        if attempt and self._stamp(attempt):
            write_if_changed(self.submitted / TIMESTAMP, self._stamp(attempt), durable=True)
        self.record.counted = attempt.number if attempt else None
        if self.record.attempts:
            self.save()
        return bool(attempt) and not is_there

    def is_lost(self, attempt: Attempt) -> bool:
        return not all(os.path.lexists(self.files_of(attempt) / file.name) for file in attempt.files)

    def _add_alone(self, rival: Submission, source: Path) -> Attempt:
        """A new attempt with just this one of the notebooks in `source`, and the files that go with it."""
        alone = self.folder / ".copy"
        discard(alone)
        for name, content in {PurePosixPath(rival.file).name: rival.content, **rival.companions}.items():
            write_if_changed(alone / name, content)
        for name in rival.documents:
            if (source / name).is_file():
                shutil.copy2(source / name, alone)
        return self.add(self.as_attempt(contents(alone), alone), alone)

    def _intact(self, attempt: Attempt) -> Path:
        """A folder that holds all of its files."""
        if not self.is_lost(attempt):
            return self.files_of(attempt)
        if self._holds(attempt, contents(self.submitted)):
            return self.submitted
        raise UserError(
            f"Files of {self.files_of(attempt)} are missing. Restore them from a backup, collect their download again, "
            "or give the attempt up with `lingrade accept-loss`."
        )

    def _stamp(self, attempt: Attempt) -> bytes:
        """What goes in timestamp.txt."""
        if not attempt.time or attempt.source == BY_HAND:
            return b""
        zone = "UTC" if attempt.time.tzinfo else f"{self.assignment.course.config.local(attempt.time):%z}"
        return f"{_clock(attempt.time)} {zone}".encode()

    def _holds(self, attempt: Attempt, found: dict[str, str], in_part: bool = False) -> bool:
        """Whether what was `found` in submitted/ is this attempt."""
        if attempt.time and attempt.source != BY_HAND and TIMESTAMP in found:
            with open(self.submitted / TIMESTAMP, "rb") as file:
                if file.read(100).startswith(_clock(attempt.time).encode()):
                    found = {name: sha256 for name, sha256 in found.items() if name != TIMESTAMP}
        placed = {name: sha256 for name, sha256 in _placed(attempt).items() if not is_litter(name)}
        return found.items() <= placed.items() if in_part else found == placed


def _placed(attempt: Attempt) -> dict[str, str]:
    """A student's own timestamp.txt would pass for the time of handing in."""
    barred = {BY_HAND: (), "exchange": (TIMESTAMP,)}.get(attempt.source, (TIMESTAMP, SECRET))
    return {file.name: file.sha256 for file in attempt.files if file.name.split("/")[0].casefold() not in barred}


def _but_time(attempt: Attempt) -> list[File]:
    return [file for file in attempt.files if file.name != TIMESTAMP]


def _clock(time: datetime) -> str:
    return (time.astimezone(UTC) if time.tzinfo else time).strftime(_CLOCK)
