"""One student's attempts at one assignment, and their folder in submitted/. Hold the lock.

Files are in place before the record names them, and folders appear and vanish by renaming, so a kill loses nothing.
"""

import hashlib
import shutil
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path

from lingrade.attempts import Attempt, File, attempts_folder, read_attempts, save_attempts
from lingrade.collect.order import BY_HAND, latest, should_count
from lingrade.collect.staging import Staged, examine
from lingrade.course import Course
from lingrade.errors import UserError
from lingrade.exchange import SECRET, TIMESTAMP
from lingrade.files import flush_folder, write_if_changed
from lingrade.timestamp import read_timestamp

_CLOCK = "%Y-%m-%d %H:%M:%S.%f"
_LITTER = {".ipynb_checkpoints", "__pycache__", ".DS_Store", "Thumbs.db"}  # from merely looking at the files


class Dossier:
    def __init__(self, course: Course, name: str, student: str) -> None:
        self.course, self.name, self.student = course, name, student
        self.record = read_attempts(course, name, student)
        self.folder = attempts_folder(course, name, student)
        self.submitted = course.student_folder("submitted", student, name)

    def save(self) -> None:
        save_attempts(self.course, self.name, self.student, self.record)

    def files_of(self, attempt: Attempt) -> Path:
        return self.folder / str(attempt.number)

    def add(self, attempt: Attempt, files: Path) -> Attempt:
        """Moves the folder in, and numbers the attempt. Does not save."""
        attempt = attempt.model_copy(update={"number": max((a.number for a in self.record.attempts), default=0) + 1})
        while self.files_of(attempt).exists() and _contents(self.files_of(attempt)) != _contents(files):
            attempt.number += 1  # whatever is there is in no record, but may be someone's work
        if self.files_of(attempt).exists():
            shutil.rmtree(files)
        else:
            self.folder.mkdir(parents=True, exist_ok=True)
            flush_folder(files)
            files.rename(self.files_of(attempt))
        self.record.attempts.append(attempt)
        if attempt.notebook and latest(self.course.config, self.record.attempts) is attempt:
            self.record.chosen = None
        return attempt

    def add_copy(self, attempt: Attempt, files: Path) -> Attempt:
        copy = self.folder / ".copy"
        discard(copy)
        shutil.copytree(files, copy, symlinks=True)
        return self.add(attempt, copy)

    def find(self, source: str, staged: Staged) -> Attempt | None:
        """The attempt that this upload is, if it was collected before."""
        upload, files = staged.upload, _by_name(staged.files)
        same = [
            attempt
            for attempt in self.record.attempts
            if (source == "files" or (attempt.source, attempt.serial) == (source, upload.serial))
            and (files == (known := _by_name(attempt.files)) or (staged.lost and files.items() <= known.items()))
        ]
        if upload.time:
            same = [each for each in same if each.time == upload.time] or [each for each in same if not each.time]
        return same[-1] if same else None

    def keep_what_staff_put(self) -> Attempt | None:
        """Makes an attempt of the folder in submitted/, unless it was made from one."""
        if self.submitted.is_symlink() or self.submitted.parent.is_symlink():
            raise UserError(f"{self.submitted} is a link. Put a folder in its place.")
        if not (found := _contents(self.submitted)):
            return None
        expected = (self.record.get(self.record.counted), should_count(self.course.config, self.record))
        if any(attempt and self._holds(attempt, found) for attempt in expected):
            return None
        attempt = Attempt(
            number=0,
            source=BY_HAND,
            files=[File(name=name, sha256=sha256) for name, sha256 in found.items()],
            notebook=examine(self.course, self.name, self.submitted)[0],
            partners=expected[0].partners if expected[0] else [],
            collected=datetime.now(UTC),
        )
        with suppress(ValueError):
            attempt.time = read_timestamp(self.course.config, self.submitted)
        attempt = self.add_copy(attempt, self.submitted)
        self.record.counted, self.record.chosen = attempt.number, attempt.number if attempt.notebook else None
        self.save()
        return attempt

    def settle(self) -> None:
        """Puts the attempt that counts into submitted/. Call `keep_what_staff_put` first."""
        if not (attempt := should_count(self.course.config, self.record)):
            return
        fresh = self.submitted.with_name(f".{self.name}.new")
        discard(fresh)
        if not (self.submitted.is_dir() and self._holds(attempt, _contents(self.submitted))):
            fresh.mkdir(parents=True)
            for name in _placed(attempt):
                (fresh / name).parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(self.files_of(attempt) / name, fresh / name, follow_symlinks=False)
            flush_folder(fresh)
            discard(self.submitted)
            fresh.rename(self.submitted)
        if attempt.time and attempt.source != BY_HAND:
            local = self.course.config.local(attempt.time)
            zone = "UTC" if attempt.time.tzinfo else f"{local:%z}"
            write_if_changed(self.submitted / TIMESTAMP, f"{_clock(attempt.time)} {zone}".encode(), durable=True)
        self.record.counted = attempt.number
        self.save()

    def _holds(self, attempt: Attempt, found: dict[str, str]) -> bool:
        if attempt.time and attempt.source != BY_HAND and TIMESTAMP in found:
            with open(self.submitted / TIMESTAMP, "rb") as file:
                if file.read(100).startswith(_clock(attempt.time).encode()):
                    found = {name: sha256 for name, sha256 in found.items() if name != TIMESTAMP}
        return found == {name: sha256 for name, sha256 in _placed(attempt).items() if not _is_litter(name)}


def discard(folder: Path) -> None:
    """All at once, since half a folder would pass for someone's work."""
    doomed = folder.with_name(f".{folder.name}.old")
    shutil.rmtree(doomed, ignore_errors=True)
    if folder.exists():
        folder.rename(doomed)
        shutil.rmtree(doomed, ignore_errors=True)


def _placed(attempt: Attempt) -> dict[str, str]:
    """A student's own timestamp.txt would pass for the time of handing in."""
    barred = {BY_HAND: (), "exchange": (TIMESTAMP,)}.get(attempt.source, (TIMESTAMP, SECRET))
    return {name: sha for name, sha in _by_name(attempt.files).items() if name.split("/")[0].casefold() not in barred}


def _by_name(files: list[File]) -> dict[str, str]:
    return {file.name: file.sha256 for file in files}


def _clock(time: datetime) -> str:
    return (time.astimezone(UTC) if time.tzinfo else time).strftime(_CLOCK)


def _is_litter(name: str) -> bool:
    return not _LITTER.isdisjoint(name.split("/"))


def _contents(folder: Path) -> dict[str, str]:
    """Each file's hash. A link has none."""
    found = {}
    for path in sorted(folder.rglob("*")):
        if _is_litter(name := path.relative_to(folder).as_posix()):
            continue
        if path.is_symlink():
            found[name] = ""
        elif path.is_file():
            with open(path, "rb") as file:
                found[name] = hashlib.file_digest(file, "sha256").hexdigest()
    return found
