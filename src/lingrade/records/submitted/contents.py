"""Comparing and removing the folders that hold attempts."""

import hashlib
import os
import shutil
from collections.abc import Iterator
from pathlib import Path

_LITTER = {".ipynb_checkpoints", "__pycache__", ".DS_Store", "Thumbs.db"}  # from merely looking at the files


def contents(folder: Path) -> dict[str, str]:
    """Each file's hash. A link has none."""
    found = {}
    for name in names_in(folder):
        if (folder / name).is_symlink():
            found[name] = ""
        elif (folder / name).is_file():
            with open(folder / name, "rb") as file:
                found[name] = hashlib.file_digest(file, "sha256").hexdigest()
    return found


def names_in(folder: Path, within: str = "") -> Iterator[str]:
    """The paths of its files, in order, without litter."""
    entries = list(os.scandir(folder)) if folder.is_dir() else []
    for entry in sorted((each for each in entries if each.name not in _LITTER), key=lambda each: each.name):
        if entry.is_dir(follow_symlinks=False):
            yield from names_in(Path(entry), f"{within}{entry.name}/")
        else:
            yield within + entry.name


def is_litter(name: str) -> bool:
    return not _LITTER.isdisjoint(name.split("/"))


def looks_copied(original: Path, copy: Path) -> bool:
    """By size and time alone."""
    try:
        one, other = original.lstat(), copy.lstat()
    except FileNotFoundError:
        return False
    return (one.st_size, one.st_mtime_ns) == (other.st_size, other.st_mtime_ns)


def discard(folder: Path) -> None:
    """All at once, since half a folder would pass for someone's work."""
    doomed = folder.with_name(f".{folder.name}.old")
    shutil.rmtree(doomed, ignore_errors=True)
    if folder.exists():
        folder.rename(doomed)
        shutil.rmtree(doomed, ignore_errors=True)
