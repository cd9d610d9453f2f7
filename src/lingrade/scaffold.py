"""Starting a course from the template."""

from pathlib import Path

from lingrade.built_files import LISTS
from lingrade.course import CONFIG_FILE
from lingrade.errors import UserError
from lingrade.files import files_under, write_if_changed

_PACKAGE = Path(__file__).resolve().parent
_FOLDERS = ("source", "release", "solutions", "reference", "autograder", LISTS)


def template_root() -> Path:
    """Inside an installed package; in a checkout, the repository itself."""
    packaged = _PACKAGE / "template"
    return packaged if packaged.is_dir() else _PACKAGE.parents[1]


def init_course(folder: Path) -> None:
    if folder.exists() and not folder.is_dir():
        raise UserError(f"{folder} is a file. Name a new or empty folder.")
    # Hidden entries are fine: people make the .git or the .venv first.
    if folder.is_dir() and any(not entry.name.startswith(".") for entry in folder.iterdir()):
        raise UserError(f"{folder} is not empty. Name a new or empty folder.")
    template = template_root()
    for path in [*(file for name in _FOLDERS for file in files_under(template / name)), template / CONFIG_FILE]:
        write_if_changed(folder / path.relative_to(template), path.read_bytes())
    with open(folder / ".gitignore", "ab") as ignored:
        ignored.write(b"\n" * bool(ignored.tell()) + (_PACKAGE / "gitignore.txt").read_bytes())
