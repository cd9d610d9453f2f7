"""Which of the files beside a master go to students. Data and modules do; copies of the master and notes do not."""

import re
from pathlib import Path
from typing import Any

from lingrade.common.files import files_under
from lingrade.common.text import squeezed
from lingrade.errors import UserError
from lingrade.notebooks import staff_only
from lingrade.notebooks.code.modules import module_text
from lingrade.notebooks.master import nbgrader_marks
from lingrade.notebooks.mentions import is_imported, is_mentioned
from lingrade.notebooks.staff_only import HIDDEN_TESTS, KINDS, MARK_SCHEME, regions, without, without_comments

_SHORTEST_SECRET = 40  # a shorter piece of code may be in a module by chance
_BACKUP = re.compile(r"(~|#|\.(bak|orig|old|rej|swp|tmp))$", re.IGNORECASE)
_TELLING_NAME = re.compile(r"solution|answer|rubric|marking|mark.?scheme|^hidden[/\\]", re.IGNORECASE)
_EXPORTS = {".py", ".md", ".qmd", ".rmd", ".html", ".pdf", ".tex", ".zip"}


def files_to_hold_back(path: Path, master: Any) -> list[Path]:
    """`path` is the master's. Refuses a file that students need and must not see."""
    shown, for_staff, secrets = "", "", []
    for cell in master.cells:
        is_code = cell.cell_type == "code"
        hidden = regions(cell.source, *KINDS)
        if nbgrader_marks(cell).get("solution") and "BEGIN SOLUTION" not in cell.source:
            hidden.append(cell.source)
        else:
            text = without(cell.source, *KINDS)
            shown += f"{text if is_code else without_comments(text)}\n"
        # What a solution's code reads, a student's will read too.
        for_staff += "\n".join(["", *(regions(cell.source, HIDDEN_TESTS, MARK_SCHEME) if is_code else hidden)])
        secrets += [text for text in map(squeezed, hidden) if len(text) >= _SHORTEST_SECRET]

    files = {file: file.relative_to(path.parent) for file in files_under(path.parent) if file != path}
    shown += "\n".join(module_text(file.read_bytes()) for file, name in files.items() if is_imported(shown, name))
    held_back = []
    for file, name in files.items():
        # A handout may well say to hand in hw1.pdf, and does not mean the master's.
        is_needed = is_imported(shown, name) or (is_mentioned(shown, name) and not _is_export(name, path.stem))
        if not is_needed and (_is_stray(name, path.stem) or is_mentioned(for_staff, Path(name.name))):
            held_back.append(file)
        elif file.suffix != ".ipynb" and _gives_away(file, secrets):  # a notebook is cleared as the master is
            if is_needed:
                raise UserError(f"{file} holds a solution or a hidden test, but the handout needs it. Take that out.")
            held_back.append(file)
    return held_back


def _is_export(file: Path, name: str) -> bool:
    return file.stem == name and file.suffix.lower() in _EXPORTS


def _is_stray(file: Path, name: str) -> bool:
    """Whether its name shows it to be a copy of the master, a backup or a note for staff."""
    is_like_master = re.search(rf"(?i)(?<![a-z\d]){re.escape(name)}(?!\d)", file.name)
    is_copy = ".ipynb" in file.name or (is_like_master and file.suffix.lower() in _EXPORTS)
    return bool(is_copy or _BACKUP.search(file.name) or _TELLING_NAME.search(str(file)))


def _gives_away(file: Path, secrets: list[str]) -> bool:
    # The file may be of any kind, with text in only a part. Without its zero bytes, UTF-16 is searched too.
    text = squeezed(file.read_bytes().replace(b"\0", b"").decode("utf-8", "replace"))
    return bool(staff_only.MARKER_LINE.search(text)) or any(secret in text for secret in secrets)
