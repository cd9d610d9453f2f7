"""Which paths a student's code may read: Python, its libraries, and none of the course."""

import mimetypes
import os
import re
import sys
import sysconfig
import zoneinfo
from collections.abc import Iterable, Iterator
from pathlib import Path

_SYSTEM = (
    "/dev/random",
    "/dev/urandom",
    "/dev/zero",
    "/etc/ld.so.cache",
    "/etc/localtime",
    "/sys/devices/system/cpu",
    "/usr/lib/locale",
    "/usr/share/fonts",
    "/usr/share/zoneinfo",
    *zoneinfo.TZPATH,  # conda has its own
    *mimetypes.knownfiles,  # one that exists and cannot be read is an error, as in `import openpyxl`
)
_PROGRAMS = ("/bin", "/lib", "/lib64", "/usr/bin", "/usr/include", "/usr/lib", "/usr/lib64", "/usr/libexec")
_PROGRAMS_DATA = ("/etc/fonts", "/usr/local/bin", "/usr/share/misc", "/usr/share/terminfo")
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


def readable_paths(hidden: Iterable[Path], granted: Iterable[Path] = (), with_programs: bool = False) -> set[Path]:
    """A library folder inside a hidden one, like a course's own .venv, is readable; the rest of it is not."""
    python = import_folders()
    python |= {store for folder in python for store in _stores(folder)}
    maps = Path("/proc/self/maps").read_text(errors="replace")
    native = {Path(library).parent for library in re.findall(r" (/.*\.so[.\d]*)$", maps, re.MULTILINE)}
    native = {folder for folder in native if not any(map(folder.is_relative_to, python))}
    if with_programs:
        own = (Path(prefix, name) for prefix in (sys.prefix, sys.base_prefix) for name in ("bin", "pyvenv.cfg"))
        native |= {path.resolve() for path in (*map(Path, _PROGRAMS + _PROGRAMS_DATA), *own)}
    private = {path.resolve() for path in hidden}
    # Any Python on the machine may have its own copy of lingrade, and so of the solutions.
    other_installs = {folder / name for folder in python for name in ("lingrade", *_PACKAGE_FOLDERS)}
    other_installs |= {found for folder in native for found in folder.glob("python*") if found.is_dir()}
    excluded = private | {path for path in other_installs if path.exists()}
    # Python's own shared libraries and time zones may be links into a store as well.
    shared = {library.resolve() for library in Path(sys.base_prefix, "lib").glob("*.so*") if library.is_file()}
    zones = {Path(folder, "zone.tab").resolve().parent for folder in zoneinfo.TZPATH}
    system = {*zones, *(Path(path).resolve() for path in _SYSTEM)}
    roots = {*python, *native, *(library for library in shared if library.parent not in native), *system} - private
    roots |= {path.resolve() for path in granted}
    above = {folder for path in excluded for folder in path.parents}
    return {path for root in roots if os.path.exists(root) for path in _without(root, excluded, above)}


def _stores(folder: Path) -> Iterator[Path]:
    """Where the libraries really lie, if they were installed as links, as uv, conda, Nix and Spack can do.

    Landlock judges a file by where it lies. Not every link is followed, since one may lead to a course.
    """
    if (folder / "os.py").is_symlink():
        yield (folder / "os.py").resolve().parent
    for entry in folder.iterdir():
        if entry.suffix == ".dist-info" and (entry.is_symlink() or (entry / "METADATA").is_symlink()):
            real = (entry / "METADATA").resolve().parent
            if real.name == entry.name:
                yield real.parent
        elif entry.is_symlink() and entry.resolve().parent.name in _PACKAGE_FOLDERS:
            yield entry.resolve().parent


def _without(path: Path, excluded: set[Path], above: set[Path]) -> Iterator[Path]:
    """Landlock can only allow, so a folder `above` something to hide is allowed entry by entry."""
    if path not in above:
        yield path
        return
    for entry in path.iterdir():
        if entry not in excluded and not entry.is_symlink():
            yield from _without(entry, excluded, above)
