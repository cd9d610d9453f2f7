"""What commands need of each submission, remembered so that a folder that has not changed is not read again.

The file is in the user's cache, since it goes by this machine's inodes and times. It holds only digests, and losing it
costs only time.
"""

import os
import stat
import time
from contextlib import suppress
from functools import cached_property
from pathlib import Path

import platformdirs
from pydantic import BaseModel

from lingrade.common.files import write_if_changed
from lingrade.course import Assignment
from lingrade.notebooks.past import past_of
from lingrade.notebooks.submission.folder import Submission, WorkDigests
from lingrade.records.digests import engine_digest
from lingrade.records.papers import handouts_for
from lingrade.records.submitted.folders import read_submission
from lingrade.records.suite_files import digest_of

# A file's times are this coarse on some disks, so a younger one could change again and keep them.
SETTLED_SECONDS = 2
_MOST_FILES = 2000  # in a folder that is worth looking over


class Summary(BaseModel):
    digests: WorkDigests
    sha256: str
    has_documents: bool


class _Remembered(BaseModel):
    by_state: dict[str, Summary] = {}


class Summaries:
    """Hold the lock."""

    def __init__(self, assignment: Assignment) -> None:
        self._assignment, self._root = assignment, assignment.course.root
        name = digest_of([str(self._root), assignment.name], self._root, [])
        self._path = platformdirs.user_cache_path("lingrade") / "submissions" / f"{name}.json"
        self._earlier, self._now = _Remembered(), _Remembered()
        with suppress(OSError, ValueError):
            self._earlier = _Remembered.model_validate_json(self._path.read_bytes())

    def of(self, student: str, folder: Path) -> Summary:
        state = self._state(student, folder)
        if state and state in self._earlier.by_state:
            return self._now.by_state.setdefault(state, self._earlier.by_state[state])
        return self._read(student, folder, state)[1]

    def read(self, student: str, folder: Path) -> tuple[Submission, Summary]:
        return self._read(student, folder, self._state(student, folder))

    def save(self) -> None:
        """Forgets those that were not asked for."""
        if self._now != self._earlier:
            with suppress(OSError):
                write_if_changed(self._path, self._now.model_dump_json().encode(), mode=0o600)

    def _read(self, student: str, folder: Path, state: str | None) -> tuple[Submission, Summary]:
        """The `state` is from before, so that a change during the reading shows next time."""
        found = read_submission(self._assignment, student, folder)
        summary = Summary(digests=found.digests, sha256=found.sha256, has_documents=bool(found.documents))
        if state and not (found.problem or found.disputed):  # the cause may pass, as with a network disk
            self._now.by_state[state] = summary
        return found, summary

    def _state(self, student: str, folder: Path) -> str | None:
        """A digest that changes with anything that reading the folder depends on. None if that cannot be told."""
        handouts = [] if self._assignment.adopted else handouts_for(self._assignment, student)
        waiting = [folder, *map(Path.resolve, handouts)]  # unlike a student's files, these are read through links
        settled = time.time() - SETTLED_SECONDS
        files: list[tuple[str, int, int, int, int]] = []
        try:
            while waiting:
                status = os.lstat(path := waiting.pop())
                if max(status.st_mtime, status.st_ctime) > settled or len(files) > _MOST_FILES:
                    return None
                # Unlike the time of modification, no tool can put back that of the last change.
                files.append((str(path), status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns))
                if stat.S_ISDIR(status.st_mode):
                    waiting += path.iterdir()
        except OSError:
            return None
        return digest_of([self._way_of_reading, sorted(files)], self._root, [])

    @cached_property
    def _way_of_reading(self) -> str:
        facts: list[object] = [engine_digest(self._assignment.course.config.sandbox), repr(past_of(self._assignment))]
        if adopted := self._assignment.adopted:
            facts += [list(map(str, adopted.source_files)), sorted(adopted.students_files)]
            facts += [(notebook.file, [cell.source for cell in notebook.cells]) for notebook in adopted.source]
        return digest_of(facts, self._root, [])
