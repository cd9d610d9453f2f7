"""Which paths a student's code may read: Python, its libraries, and none of the course."""

import re
import sys
import sysconfig
from collections.abc import Iterable, Iterator
from pathlib import Path

_SYSTEM = (
    "/dev/random",
    "/dev/urandom",
    "/dev/zero",
    "/etc/ld.so.cache",
    "/etc/localtime",
    "/sys/devices/system/cpu",
    "/usr/share/fonts",
    "/usr/share/zoneinfo",
)
_PACKAGE_FOLDERS = ("site-packages", "dist-packages")


def import_folders() -> set[Path]:
    """The entries of sys.path that hold libraries. Others may hold anything, such as last year's course."""
    standard = Path(sysconfig.get_path("stdlib")).resolve()
    folders = (Path(entry).resolve() for entry in sys.path)
    return {
        folder
        for folder in folders
        if folder.is_dir()
        and (folder == standard or folder.name in {*_PACKAGE_FOLDERS, "lib-dynload"} or (folder / "numpy").is_dir())
    }


def readable_paths(hidden: Iterable[Path]) -> set[Path]:
    """A library folder inside a hidden one, like a course's own .venv, is readable; the rest of it is not."""
    python = import_folders()
    maps = Path("/proc/self/maps").read_text(errors="replace")
    native = {Path(library).parent for library in re.findall(r" (/.*\.so[.\d]*)$", maps, re.MULTILINE)}
    native = {folder for folder in native if not any(map(folder.is_relative_to, python))}
    private = {path.resolve() for path in hidden}
    # Any Python on the machine may have its own copy of lingrade, and so of the solutions.
    other_installs = {folder / name for folder in python for name in ("lingrade", *_PACKAGE_FOLDERS)}
    other_installs |= {found for folder in native for found in folder.glob("python*")}
    excluded = private | {path for path in other_installs if path.exists()}
    roots = {*python, *native, *(Path(path).resolve() for path in _SYSTEM)} - private
    return {path for root in roots if root.exists() for path in _without(root, excluded)}


def _without(path: Path, excluded: set[Path]) -> Iterator[Path]:
    """Landlock can only allow, so a folder with something to hide is allowed entry by entry."""
    if not any(path in hole.parents for hole in excluded):
        yield path
        return
    for entry in path.iterdir():
        if entry not in excluded and not entry.is_symlink():
            yield from _without(entry, excluded)
