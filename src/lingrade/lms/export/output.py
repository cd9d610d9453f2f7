"""Where an export goes."""

import io
import zipfile
from pathlib import Path

from lingrade.course import Course
from lingrade.errors import UserError
from lingrade.lms.export.summary import IDENTITY
from lingrade.records.own_files import OwnFiles

# A zip's comment, which is lost when a spreadsheet saves the workbook with someone's changes.
SIGNATURE = b"written by lingrade"


def write_export(course: Course, content: bytes, output: Path | None, default: str, sheet: Path | None = None) -> Path:
    """To `output`, or else to exports/ under the `default` name. Hold the lock."""
    path = output or course.output_folder("exports") / default
    suffix = Path(default).suffix
    if path.suffix.lower() in {".xlsx", ".zip"} - {suffix}:
        raise UserError(f"This export is a {suffix} file, so it cannot be called {path.name}.")
    if any(path.resolve().is_relative_to(course.folder(folder)) for folder in ("source", "release")):
        raise UserError(f"From {path}, the grades would go to all students. Name another file with -o.")
    if sheet and path.exists() and path.samefile(sheet):
        raise UserError(f"{path} is the sheet itself, which is never overwritten. Name another file with -o.")
    with OwnFiles(course) as files:
        if output:
            files.write_named(path, content, resembles=lambda old: _kind(old.read_bytes()) == _kind(content))
        else:
            files.write(path, content)
    return path


def signed(archive: bytes) -> bytes:
    content = io.BytesIO(archive)
    with zipfile.ZipFile(content, "a") as opened:
        opened.comment = SIGNATURE
    return content.getvalue()


def _kind(content: bytes) -> bytes:
    """What exports of one kind have in common. The term's table gains columns with each assignment."""
    if content.endswith(SIGNATURE):
        return SIGNATURE
    header = b"".join(content.splitlines()[:1])
    identity = ",".join(IDENTITY).encode("utf-8-sig")
    return identity if header.startswith(identity) else header
