"""Running a submission's notebooks in turn, in one folder, as nbgrader does."""

import json
import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path

from lingrade.errors import GraderFault
from lingrade.grading.adopted.stage import Stage
from lingrade.notebooks.adopted.files import COURSE, working_folder
from lingrade.notebooks.adopted.placing import Placed
from lingrade.notebooks.adopted.reliance import reliances
from lingrade.notebooks.adopted.work import Answered
from lingrade.notebooks.submission.archive import ArchiveError, open_entries
from lingrade.sandbox.launch import Launcher
from lingrade.sandbox.process import Process, Stopped
from lingrade.sandbox.replies import Ran
from lingrade.sandbox.settings import MODULES

_START_SECONDS = 60
_MOST_STOPS = 50  # of one notebook's process


@dataclass(frozen=True)
class Outcome:
    ran: Ran = field(default_factory=Ran)
    stop: str = ""  # why it did not finish, to follow "It"
    is_timeout: bool = False
    seconds: float = 0


@dataclass
class Run:
    outcomes: dict[int, Outcome] = field(default_factory=dict)  # by the cell's position among the work's
    modules: list[str] = field(default_factory=list)


class Runner:
    def __init__(self, stage: Stage, launcher: Launcher, student: str, is_rehearsal: bool = False) -> None:
        self._stage, self._launcher, self._is_rehearsal = stage, launcher, is_rehearsal
        self._folder = working_folder(stage.name, student or "student")
        self._files: dict[str, bytes] = {}  # by path from the scratch folder
        self._given: list[str] = []

    def lay_out(self, notebooks: Sequence[Answered], own: Mapping[str, bytes]) -> None:
        stage = self._stage
        given = {name: content for name, content in stage.files.items() if name not in stage.students_files}
        given |= {f"../../../{name}": content for name, content in stage.course_files.items()}
        handed_in = {each.source.file: _as_file(each) for each in notebooks if each.work.cells}
        # A student's file may have the name of a folder of the instructor's, or the reverse.
        folders = {str(folder) for name in (*given, *handed_in) for folder in Path(name).parents}
        own = {n: c for n, c in own.items() if n not in folders and given.keys().isdisjoint(map(str, Path(n).parents))}
        files = {**own, **handed_in, **given}
        self._files = {Path(os.path.normpath(f"{self._folder}/{name}")).as_posix(): files[name] for name in files}
        self._given = list(given)

    def run(self, notebooks: Sequence[Answered]) -> list[Run]:
        last = max((number for number, each in enumerate(notebooks) if _is_graded(each)), default=-1)
        return [self._run(each, number < last) if number <= last else Run() for number, each in enumerate(notebooks)]

    @contextmanager
    def kernel(self) -> Iterator[Process]:
        with closing(Process(self._launcher)) as process:
            try:
                process.provide(self._files)
                (process.scratch / COURSE).mkdir(exist_ok=True)
                for name in sorted(name[2:].removesuffix(MODULES) for name in self._stage.reads if name[:2] == "~/"):
                    _link(process.scratch / name, Path.home() / name)
                details = {"given": self._given, "seed": self._stage.rehearsal.seed, "is_rehearsal": self._is_rehearsal}
                process.request("enter", _START_SECONDS, folder=self._folder, **details)
            except (Stopped, OSError) as error:
                raise GraderFault(f"The notebook's files could not be put in place: {error}") from None
            yield process

    def _run(self, notebook: Answered, leaves_files: bool) -> Run:
        """A cell that ends the process is left out of the next try, so that it costs only what depends on it."""
        stopped: dict[int, Outcome] = {}
        while notebook.work.cells and len(stopped) < _MOST_STOPS:
            run, at = Run(dict(stopped)), 0
            with self.kernel() as process:
                try:
                    for at, cell in enumerate(notebook.work.cells):
                        if at not in stopped and self._runs(notebook, cell):
                            run.outcomes[at] = self._cell(process, notebook, at)
                except Stopped as stop:
                    # A test that has had its time is not given it again.
                    tests = (at for at, cell in enumerate(notebook.work.cells) if _role(notebook, cell) == "test")
                    stopped |= {at: run.outcomes[at] for at in tests if run.outcomes.get(at, Outcome()).is_timeout}
                    stopped[at] = Outcome(stop=str(stop), is_timeout=stop.timed_out)
                    continue
                if self._is_rehearsal:
                    run.modules = process.request("modules", _START_SECONDS).modules
                if leaves_files:
                    self._take_files(process.scratch)
            return run
        return Run(stopped)

    def _runs(self, notebook: Answered, cell: Placed) -> bool:
        original = notebook.original(cell)
        is_skipped = original.is_skipped if original and original.is_instructors else cell.is_skipped
        return cell.kind == "code" and not is_skipped and bool(self._stage.text_of(notebook, cell).strip())

    def _cell(self, process: Process, notebook: Answered, at: int) -> Outcome:
        cell, tests = notebook.work.cells[at], reliances(notebook.source)
        reliance = tests.get(-1 if cell.original is None else cell.original)
        reply = process.request(
            "cell",
            self._stage.seconds,
            key=at,
            source=self._stage.text_of(notebook, cell),
            given_lines=notebook.given_lines(cell) if notebook.is_students(cell) else None,
            keep="value" if reliance else "outputs" * (at in notebook.for_markers),
            tools=reliance.tools if reliance else {},
            guarded=sorted({name for each in tests.values() for name in each.values}),
        )
        if not reply.ran:
            raise Stopped("wrote to the grader's pipe, so its answer could not be read")
        stop = f"was stopped after {self._stage.seconds:g} seconds" if reply.was_interrupted else ""
        return Outcome(reply.ran, stop, reply.was_interrupted, reply.seconds)

    def _take_files(self, scratch: Path) -> None:
        """For the next notebook. No link is followed."""
        with suppress(ArchiveError), open_entries(scratch) as entries:
            self._files = {str(entry.path): entry.read() for entry in entries if not entry.problem}


def _link(path: Path, target: Path) -> None:
    if not any(map(Path.is_symlink, (path, *path.parents))) and not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.symlink_to(target)


def _role(notebook: Answered, cell: Placed) -> str:
    original = notebook.original(cell)
    return original.role if original else ""


def _is_graded(notebook: Answered) -> bool:
    """Whether anything comes of running it."""
    return bool(notebook.for_markers) or any(_role(notebook, cell) == "test" for cell in notebook.work.cells)


def _as_file(notebook: Answered) -> bytes:
    """Another notebook may run it, and a test may read it."""
    cells = []
    for cell in notebook.work.cells:
        original = notebook.original(cell)
        metadata = {"nbgrader": {"grade_id": original.grade_id}} if original else {}
        unrun: dict[str, object] = {"execution_count": None, "outputs": []} if cell.kind == "code" else {}
        cells.append({"cell_type": cell.kind, "metadata": metadata, "source": cell.source, **unrun})
    kernel = {"name": notebook.source.kernel, "display_name": "Python 3", "language": "python"}
    return json.dumps({"cells": cells, "metadata": {"kernelspec": kernel}, "nbformat": 4, "nbformat_minor": 4}).encode()
