"""A course on disk: where its files are, its secret and its lock."""

import secrets
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from filelock import FileLock, Timeout

from lingrade.common.files import write_if_changed
from lingrade.config import Assignment, Config
from lingrade.course.config_file import load_config
from lingrade.errors import UserError
from lingrade.records.extensions import with_extensions
from lingrade.records.inventory import refuse_losses, take_inventory

CONFIG_FILE = "grading_config.py"


@dataclass(frozen=True)
class Course:
    root: Path
    config: Config

    @classmethod
    def open(cls, folder: Path) -> Self:
        root = folder.resolve()
        if not (root / CONFIG_FILE).is_file():
            raise UserError(
                f"{root} is not a course: it has no {CONFIG_FILE}. "
                "Name the course with --course DIR, or make one with `lingrade init DIR`."
            )
        return cls(root, with_extensions(load_config(root / CONFIG_FILE), root / ".lingrade"))

    def assignment(self, name: str) -> Assignment:
        if name not in self.config.assignments:
            known = ", ".join(self.config.assignments)
            raise UserError(f"There is no assignment {name!r} in {self.root / CONFIG_FILE}. It has: {known}.")
        return self.config.assignments[name]

    def names(self, name: str | None) -> list[str]:
        """The one assignment asked for, or all of them."""
        if name is None:
            return list(self.config.assignments)
        self.assignment(name)
        return [name]

    def notebook(self, stage: str, name: str) -> Path:
        """In source/, release/ or solutions/."""
        return self.root / stage / name / f"{name}.ipynb"

    def student_folder(self, stage: str, student: str, name: str) -> Path:
        """In submitted/, autograded/ or feedback/."""
        return self.root / stage / student / name

    @property
    def state(self) -> Path:
        return self.root / ".lingrade"

    @property
    def gradebook(self) -> Path:
        return self.root / "gradebook.db"

    def output_folder(self, name: str) -> Path:
        """A folder for files about students, which git ignores even in a course whose .gitignore does not list it."""
        write_if_changed(self.root / name / ".gitignore", b"*\n")
        return self.root / name

    def secret(self) -> str:
        """Made on first use. Hold the lock."""
        path = self.state / "secret"
        if not path.exists():
            self.draw_secret()
        secret = path.read_text("utf-8-sig", errors="replace").strip()
        if not secret:
            raise UserError(f"{path} is empty. Restore it, or run `lingrade secret --new` to grade on new inputs.")
        return secret

    def draw_secret(self) -> None:
        write_if_changed(self.state / "secret", f"{secrets.token_hex(32)}\n".encode(), mode=0o600, durable=True)

    @contextmanager
    def locked(self, despite_losses: bool = False) -> Iterator[None]:
        """One command at a time, and only on a course that is whole. The system frees the lock when its holder dies."""
        self.state.mkdir(exist_ok=True)
        lock = FileLock(self.state / "lock")
        try:
            lock.acquire(timeout=0)
        except Timeout:
            print("Another lingrade command is using this course; waiting for it.", file=sys.stderr)
            lock.acquire()
        try:
            if not despite_losses:
                refuse_losses(self.root)
            yield
            if not despite_losses:
                take_inventory(self.root)
        finally:
            lock.release()
