"""Writing files so that an interrupted run leaves the old version or the new one, never half."""

import os
from pathlib import Path


def write_if_changed(path: Path, content: bytes, mode: int = 0o666) -> bool:
    if path.is_file() and path.read_bytes() == content:
        return False
    path.parent.mkdir(parents=True, exist_ok=True)
    # Writers hold the course's lock, so a fixed name is safe and a killed run leaves no litter for long.
    partial = path.with_name(f".{path.name}.partial")
    try:
        with open(partial, "wb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
            file.write(content)
        partial.replace(path)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from None
    return True


def files_under(folder: Path) -> list[Path]:
    """In a fixed order, without hidden files and bytecode."""
    return sorted(
        path
        for path in folder.rglob("*")
        if path.is_file()
        and not any(part.startswith(".") or part == "__pycache__" for part in path.relative_to(folder).parts)
    )
