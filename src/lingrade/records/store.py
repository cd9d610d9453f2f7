"""The one way to read and save what cannot be worked out again. Damage to such a record is an error."""

import json
import tempfile
from pathlib import Path
from typing import ClassVar, Self

from pydantic import BaseModel

from lingrade.common.files import write_if_changed
from lingrade.course import Assignment, Course
from lingrade.errors import UserError

STATE = ".lingrade"


class Stored(BaseModel, validate_by_name=True, serialize_by_alias=True, defer_build=True):
    """Where a field is stored under another name, that is its alias."""


class Record(Stored):
    """A JSON file. Every field has a default, which is what a missing file reads as.

    Each method takes what the kind's PATH names: the course, an assignment, or an assignment and a student.
    """

    PATH: ClassVar[str]  # within the course

    format: int = 1

    @classmethod
    def path(cls, owner: Course | Assignment, student: str | None = None) -> Path:
        if isinstance(owner, Course):
            return owner.root / cls.PATH.format()
        names = {"assignment": owner.name} | ({} if student is None else {"student": student})
        return owner.course.root / cls.PATH.format(**names)

    @classmethod
    def pattern(cls, assignment: str = "*") -> str:
        return cls.PATH.format(assignment=assignment, student="*")

    @classmethod
    def students_with_one(cls, assignment: Assignment) -> list[str]:
        root, place = assignment.course.root, cls.PATH.split("/").index("{student}")
        return sorted(path.relative_to(root).parts[place] for path in root.glob(cls.pattern(assignment.name)))

    @classmethod
    def read(cls, owner: Course | Assignment, student: str | None = None) -> Self:
        return cls.read_file(cls.path(owner, student), None if isinstance(owner, Course) else owner.present_names)

    @classmethod
    def read_file(cls, path: Path, present_names: dict[str, str] | None = None) -> Self:
        try:
            return cls.model_validate(read_json(path, cls().format), context=present_names)
        except FileNotFoundError:
            return cls()
        except (ValueError, KeyError, TypeError):
            raise UserError(f"{path} is damaged. Restore it from a backup.") from None

    def save(self, owner: Course | Assignment, student: str | None = None) -> None:
        write_if_changed(self.path(owner, student), self.content(), durable=True)

    def content(self) -> bytes:
        # A file's name that the locale cannot decode holds lone surrogates, which only an escape can store.
        text = json.dumps(self.model_dump(mode="json"), indent=1, ensure_ascii=False)
        return text.encode(errors="backslashreplace")


def read_json(path: Path, newest_format: int) -> object:
    stored = json.loads(path.read_bytes())
    if stored["format"] > newest_format:
        raise UserError(f"{path} was written by a newer lingrade (format {stored['format']}). Upgrade.")
    return stored


def ids_on_record(course: Course) -> set[str]:
    """Attempts, results and overrides each have a folder for the student."""
    return {folder.name for folder in (course.root / STATE).glob("*/*")}


def private_folder(course: Course, prefix: str) -> tempfile.TemporaryDirectory[str]:
    return tempfile.TemporaryDirectory(prefix=prefix, dir=course.root / STATE)
