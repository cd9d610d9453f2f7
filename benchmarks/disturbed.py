"""Running one command with a fault, and reading everything that a course holds. For faults.py; Linux only."""

import json
import multiprocessing
import os
import re
import resource
import signal
import sqlite3
import sys
import tempfile
import threading
import time
from collections.abc import Sequence
from contextlib import closing, suppress
from dataclasses import dataclass
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any

import psutil

from lingrade import cli
from lingrade.records.gradebook import database

# Commands are forked from a process that has done the imports, which would be most of their time and write nothing.
_FORKS = multiprocessing.get_context("forkserver")
_FORKS.set_forkserver_preload(
    [
        f"lingrade.{name}"
        for name in (
            "cli.terminal",
            "lms.collect.run",
            "grading.run",
            "grading.pool",
            "records.gradebook.register",
            "reports.feedback.write",
        )
    ]
)
_WRITES = {"os.rename", "os.remove", "os.mkdir", "os.rmdir", "sqlite3.connect"}
_WROTE, _KILLED = "<write>", "<kill>"
_TIMES = {"time", "collected"}
_ROWS = """
    SELECT student_id, timestamp, cell.name, auto_score, manual_score, extra_credit, needs_manual_grade,
        manual_comment, digest, changed_since_marked
    FROM submitted_assignment submission
    JOIN submitted_notebook notebook ON notebook.assignment_id = submission.id
    JOIN base_cell cell
    LEFT JOIN grade ON (grade.notebook_id, grade.cell_id) = (notebook.id, cell.id)
    LEFT JOIN comment ON (comment.notebook_id, comment.cell_id) = (notebook.id, cell.id)
    LEFT JOIN lingrade_answer answer ON (answer.notebook_id, answer.cell_id) = (notebook.id, cell.id)
"""


@dataclass(frozen=True)
class Fault:
    victim: str = ""  # of SIGKILL: "main", "group" or "worker"
    write: int = 0  # the clock starts at this write to the course; 0 is the start of the command
    delay: float = 0
    file_bytes: int | None = None  # RLIMIT_FSIZE
    patience: int | None = None  # seconds that the command waits for the gradebook, if not as usual


@dataclass(frozen=True)
class Outcome:
    code: int | None
    said: str
    seconds: float
    writes: int
    landed: bool


def run(folder: Path, arguments: Sequence[str], fault: Fault | None = None) -> Outcome:
    """On folder/course, with folder/tmp for temporary files."""
    ours, theirs = _FORKS.Pipe(duplex=False)
    process = _FORKS.Process(target=_command, args=(folder, arguments, fault or Fault(), theirs))
    process.start()
    start, output = time.monotonic(), b""
    theirs.close()
    with ours:
        while ours.poll(120) and (more := os.read(ours.fileno(), 1 << 16)):
            output += more
    process.join(10)
    code, said = process.exitcode, output.decode()
    process.kill()
    landed = _KILLED in said if fault and fault.victim == "worker" else code == -signal.SIGKILL
    return Outcome(code, said.replace(_WROTE, ""), time.monotonic() - start, said.count(_WROTE), landed)


def _command(folder: Path, arguments: Sequence[str], fault: Fault, output: Connection) -> None:
    os.setsid()
    os.chdir(folder / "course")
    for stream in (1, 2):
        os.dup2(output.fileno(), stream)
    tempfile.tempdir = os.environ["TMPDIR"] = str(folder / "tmp")
    if fault.file_bytes is not None:
        sys.dont_write_bytecode = True  # or Python would keep half a file of it
        resource.setrlimit(resource.RLIMIT_FSIZE, (fault.file_bytes, resource.RLIM_INFINITY))
    database.WAIT_SECONDS = fault.patience or database.WAIT_SECONDS
    writes = 0

    def strike_if_due() -> None:
        if fault.victim and writes == fault.write:
            threading.Thread(target=_kill, args=(fault,), daemon=True).start() if fault.delay else _kill(fault)

    def on_event(event: str, details: tuple[Any, ...]) -> None:
        nonlocal writes
        if event in _WRITES or (event == "open" and details[2] & os.O_CREAT):
            writes += 1
            os.write(2, _WROTE.encode())
            strike_if_due()

    sys.addaudithook(on_event)
    strike_if_due()
    sys.argv[1:] = arguments
    cli.main()


def _kill(fault: Fault) -> None:
    time.sleep(fault.delay)
    if fault.victim == "worker":
        with suppress(psutil.Error):
            for worker in psutil.Process().children()[:1]:
                worker.kill()
                os.write(2, _KILLED.encode())
    else:
        (os.killpg if fault.victim == "group" else os.kill)(os.getpid(), signal.SIGKILL)


def left_behind(folder: Path) -> list[str]:
    """Processes and scratch folders that are still there after ten seconds."""
    for _ in range(100):
        running = [p for p in psutil.process_iter(["cwd"]) if (p.info["cwd"] or "").startswith(f"{folder}/")]
        if not (left := [*map(str, running), *map(str, (folder / "tmp").iterdir())]):
            break
        time.sleep(0.1)
    return left


def contents(folder: Path) -> dict[str, object]:
    """Every file, the gradebook's rows and the export, without times and random ids."""
    course, found = folder / "course", dict[str, object]()
    for path in course.rglob("*"):
        name = path.relative_to(course).as_posix()
        if name == "gradebook.db":
            with closing(sqlite3.connect(path)) as connection:
                found[name] = sorted(map(repr, [*connection.execute(_ROWS), *connection.execute("PRAGMA quick_check")]))
        elif re.fullmatch(r"\.lingrade/.*\.json", name):
            found[name] = json.loads(path.read_bytes(), object_hook=_timeless)
        elif path.is_file() and "__pycache__" not in name and name != ".lingrade/lock":
            found[name] = path.read_bytes()
    return found | {"the export": run(folder, ["export", "-o", "-"]).said.replace(str(folder), "")}


def _timeless(record: dict[str, Any]) -> dict[str, Any]:
    if "gradings" in record:  # a history rightly says that a run could not grade
        record["gradings"] = [each for each in record["gradings"] if each["status"] != "not_graded"]
    return {key: value for key, value in record.items() if key not in _TIMES}
