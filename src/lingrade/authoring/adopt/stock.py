"""Stock nbgrader, at work in a copy of the course. It runs the notebooks unconfined."""

import json
import math
import os
import re
import shutil
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import nbformat

from lingrade.common.text import printable
from lingrade.config import Nbgrader
from lingrade.course import Adopted
from lingrade.errors import UserError
from lingrade.lms.nbgrader_config import read_nbgrader_config
from lingrade.notebooks.adopted.release import quiet_validator
from lingrade.records.adoption import NBGRADER_CONFIG
from lingrade.records.gradebook.inherited import read_recorded
from lingrade.records.submitted.folders import submission_folders
from lingrade.sandbox.interpreter import interpreter

_STAGES = ("source", "release", "submitted", "autograded")
_SAID = re.compile(
    r"(?m)^\s*[\w.]*?(\w*(?:Error|Exception): .*)|\| ERROR\] (?!Traceback|There was an error p|Please see)(.*)"
)


def run_nbgrader(folder: Path, *arguments: str) -> subprocess.CompletedProcess[str]:
    # It calls `alembic`, which is installed beside it.
    path = os.pathsep.join([os.path.dirname(sys.executable), os.environ.get("PATH", os.defpath)])
    return subprocess.run(
        [sys.executable, "-m", "nbgrader", *arguments],
        cwd=folder,
        env=os.environ | {"JUPYTER_PATH": str(folder / ".jupyter"), "PATH": path},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        errors="replace",
    )


def complaint_in(log: str) -> str:
    return printable(next(("".join(found) for found in _SAID.findall(log)), "It gave no reason."))


class Stock:
    """It generates the assignment from today's source."""

    def __init__(self, adopted: Adopted, root: Path) -> None:
        self._adopted, self._root, self.copy = adopted, root, adopted.moved_to(root)
        self.scores: dict[str, dict[str, float]] = {}  # by student and part
        self.failures: dict[str, str] = {}  # what it said, by student
        shutil.copytree(adopted.folder("source"), self.copy.folder("source"), ignore_dangling_symlinks=True)
        for name in adopted.settings.leave_out:
            (self.copy.folder("source") / f"{name}.ipynb").unlink(missing_ok=True)
        self._configure()
        self._install_kernels()
        self._update("source")
        private = {*map(adopted.course.folder, (*_STAGES, "feedback")), adopted.course.gradebook}
        for path in adopted.course.root.iterdir():  # notebooks may reach these by relative paths
            is_its_own = path.name in {*_STAGES, Nbgrader().gradebook} or (root / path.name).exists()
            if not (is_its_own or path in private):
                (root / path.name).symlink_to(path)
        ran = run_nbgrader(root, "generate_assignment", f"--assignment={adopted.name}")
        if ran.returncode:
            raise UserError(
                f"nbgrader cannot generate {adopted}, so there is nothing to compare. {complaint_in(ran.stderr)}"
            )

    def autograde(self) -> float:
        """Returns the seconds that it took."""
        folders = submission_folders(self._adopted)
        waiting = {student: self.copy.student_folder("submitted", student) for student in folders}
        for student, folder in folders.items():
            if folder.is_dir() and not folder.is_symlink() and not waiting[student].exists():
                shutil.copytree(folder, waiting[student], symlinks=True)
        self._update("submitted")
        start = time.monotonic()
        while waiting:  # one damaged notebook can make it give up on all that follow
            log = run_nbgrader(self._root, "autograde", f"--assignment={self._adopted.name}").stderr
            _, *pieces = re.split(r"Creating/updating student with ID '(.*?)': ", log)
            for student, its_log in zip(pieces[::2], pieces[1::2], strict=True):
                if not self.copy.student_folder("autograded", student).exists():
                    self.failures[student] = complaint_in(its_log)
                    shutil.rmtree(waiting[student])
                waiting.pop(student, None)
            if not pieces or "| ERROR]" not in pieces[-1]:
                break
        seconds = time.monotonic() - start
        for student, graded in read_recorded(self.copy.course)[self.copy.name].submissions.items():
            if student not in self.failures:
                self.scores[student] = {self._adopted.part_in(*cell): score for cell, score in graded.automatic.items()}
        self.failures |= {student: complaint_in(log) for student in waiting if student not in self.scores}
        return seconds

    def _configure(self) -> None:
        adopted, root = self._adopted, self._root
        settings: dict[str, object] = {f"CourseDirectory.{stage}_directory": stage for stage in _STAGES}
        settings |= {
            "CourseDirectory.root": str(root),
            "CourseDirectory.db_url": f"sqlite:///{self.copy.course.gradebook}",
            "CourseDirectory.student_id": "*",
            "NbGrader.logfile": "",
            "Application.log_level": "INFO",
            "Execute.timeout": math.ceil(adopted.cell_seconds),
            "Autograde.create_student": True,
            "GenerateAssignment.create_assignment": True,
        }
        for name in (name for name in ("header", "footer") if getattr(adopted.nbgrader, name)):
            shutil.copy(adopted.course.root / getattr(adopted.nbgrader, name), root / "source" / f"{name}.ipynb")
            settings[f"IncludeHeaderFooter.{name}"] = f"source/{name}.ipynb"
        lines = [f"import sys; sys.path.append({str(adopted.course.root)!r}); sys.dont_write_bytecode = True"]
        lines += [
            read_nbgrader_config(adopted.course.root).sound_code,
            *(f"c.{k} = {v!r}" for k, v in settings.items()),
        ]
        # Such a hook may send the grades somewhere.
        lines += [f"c.{step}.post_convert_hook = lambda **_: None" for step in ("Autograde", "GenerateAssignment")]
        (root / NBGRADER_CONFIG).write_text("\n".join(lines), "utf-8")

    def _update(self, stage: str) -> None:
        """nbgrader refuses metadata of an older schema. It stops at a damaged file, so each is updated by itself."""
        for path in (self._root / stage).rglob("*.ipynb"):
            content = path.read_bytes() if path.is_file() and not path.is_symlink() else b""
            if content.count(b'"nbgrader"') > len(re.findall(rb'"schema_version": ?3', content)):
                with suppress(Exception):
                    notebook = nbformat.reads(content.decode(), as_version=4)
                    path.write_text(nbformat.writes(quiet_validator().upgrade_notebook_metadata(notebook)), "utf-8")

    def _install_kernels(self) -> None:
        """So that both run the notebooks in the same environment."""
        command = [interpreter(self._adopted.python).executable, "-m", "ipykernel_launcher", "-f", "{connection_file}"]
        for name in {"python3", *(notebook.kernel.lower() for notebook in self._adopted.source)}:
            if re.fullmatch(r"\w[\w. \[\]-]*", name):
                folder = self._root / ".jupyter" / "kernels" / name
                folder.mkdir(parents=True)
                (folder / "kernel.json").write_text(json.dumps({"argv": command, "display_name": name}), "utf-8")
