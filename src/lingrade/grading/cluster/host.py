"""The process that stands for the main one on a cluster's machine: it holds the suite's copy and one warm worker.

Dask's own process could not. It is daemonic, so it may not spawn a worker, and once killed it clears nothing up.
"""

import _thread
import os
import pickle
import shutil
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import closing, suppress
from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath
from queue import SimpleQueue
from typing import Any, BinaryIO, NoReturn, Self, cast

from lingrade import config
from lingrade.course import Course
from lingrade.errors import GraderFault, UserError
from lingrade.grading.job import Setup
from lingrade.grading.pool import run_jobs
from lingrade.records.digests import NOT_FOR_GRADING
from lingrade.records.suite_files import suite_files


@dataclass(frozen=True)
class CourseCopy:
    """All that a machine gets of the course."""

    setup: Setup
    files: dict[str, bytes]

    @classmethod
    def of(cls, setup: Setup) -> Self:
        assignment, course = setup.assignment, setup.assignment.course
        files = {path.relative_to(course.root).as_posix(): path.read_bytes() for path in suite_files(assignment)}
        # The rest names students: their extensions, groups and excuses.
        settings = {key: value for key, value in assignment.settings if key not in NOT_FOR_GRADING}
        bare = config.Config.model_construct(
            title="",
            assignments={assignment.name: config.Assignment.model_construct(title="", **settings)},
            sandbox=course.config.sandbox,
            preload=course.config.preload,
            credit=course.config.credit,
        )
        nowhere = cast(Path, PurePosixPath())  # a Path made on Windows could not be unpickled on Linux
        return cls(replace(setup, assignment=Course(nowhere, bare).assignment(assignment.name)), files)

    def unpack(self, folder: Path) -> Setup:
        for name, content in self.files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(content)
        return replace(self.setup, assignment=self.setup.assignment.moved_to(folder))


def main(folder: Path) -> None:
    """Reads a CourseCopy and then Tasks. Writes the outcome of each Task; or an exception, after which it stops."""
    signal.signal(signal.SIGTERM, _stop)
    with suppress(BrokenPipeError), open(os.dup(1), "wb") as replies:
        os.dup2(2, 1)

        def reply(message: object) -> None:
            pickle.dump(pickle.dumps(message), replies)
            replies.flush()

        try:
            requests = _requests()
            with closing(run_jobs(next(requests).unpack(folder), requests, 1, in_turns=True)) as outcomes:
                for outcome in outcomes:
                    reply(outcome)
        except (UserError, OSError) as error:
            signal.signal(signal.SIGTERM, lambda *_: None)
            reply(GraderFault(str(error)))
        finally:
            shutil.rmtree(folder, ignore_errors=True)


def _requests() -> Iterator[Any]:
    """Read by a thread, which notices the death of dask's process even in the middle of a submission."""
    received: SimpleQueue[bytes] = SimpleQueue()

    def listen(stream: BinaryIO) -> None:
        try:
            with suppress(EOFError, OSError, pickle.UnpicklingError):
                while True:
                    received.put(pickle.load(stream))
        finally:
            _thread.interrupt_main(signal.SIGTERM)
            received.put(b"")

    threading.Thread(target=listen, args=(os.fdopen(os.dup(0), "rb"),), daemon=True).start()
    return map(pickle.loads, iter(received.get, b""))


def _stop(*_: object) -> NoReturn:
    signal.signal(signal.SIGTERM, lambda *_: None)  # a second one must not cut the clearing up short
    sys.exit()


if __name__ == "__main__":
    main(Path(sys.argv[1]))
