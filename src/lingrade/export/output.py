"""Writing an export without destroying a file that is not an earlier one."""

import io
import zipfile
from pathlib import Path

from lingrade.course import Course
from lingrade.errors import UserError
from lingrade.files import write_if_changed

# A zip's comment, which is lost when a spreadsheet saves the workbook with someone's changes.
SIGNATURE = b"written by lingrade"


def write_export(course: Course, content: bytes, output: Path | None, default: str, sheet: Path | None) -> Path:
    with course.locked():
        usual = course.root / "exports" / default
        path = output or course.output_folder("exports") / default
        if path.suffix.lower() in {".xlsx", ".zip"} - {usual.suffix}:
            raise UserError(f"This export is a {usual.suffix} file, so it cannot be called {path.name}.")
        if path.exists():
            if sheet and path.samefile(sheet):
                raise UserError(f"{path} is the sheet itself, which is never overwritten. Name another file with -o.")
            if not path.is_file() or not (path.resolve() == usual or _is_earlier_export(path.read_bytes(), content)):
                raise UserError(f"{path} exists and is not an earlier export of this kind, so it was not overwritten.")
        write_if_changed(path, content)
    return path


def signed(archive: bytes) -> bytes:
    with zipfile.ZipFile(content := io.BytesIO(archive), "a") as opened:
        opened.comment = SIGNATURE
    return content.getvalue()


def _is_earlier_export(old: bytes, new: bytes) -> bool:
    if new.endswith(SIGNATURE):
        return not old or old.endswith(SIGNATURE)
    return old.splitlines()[:1] in ([], new.splitlines()[:1])
