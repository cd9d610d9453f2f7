"""The one folder that a student's code may write to."""

import os
import uuid
from pathlib import Path

_ENTRY_BYTES = 32 << 10  # what each entry counts for at least, so that many empty files also fill it


def room_for(path: str, size: int) -> int:
    """The most that a file and its folders can count for."""
    return size + _ENTRY_BYTES * (1 + path.count("/"))


def write(folder: Path, path: str, content: bytes) -> None:
    """Leaves the file open to change, also where the code runs as another user."""
    file = folder / path
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_bytes(content)
    file.chmod(0o777 if content.startswith((b"#!", b"\x7fELF")) else 0o666)
    for inner in Path(path).parents[:-1]:
        (folder / inner).chmod(0o777)


def is_over(folder: Path, limit: int) -> bool:
    used = 0
    waiting = [str(folder)]
    while waiting:
        try:
            with os.scandir(waiting.pop()) as entries:
                for entry in entries:
                    used += max(entry.stat(follow_symlinks=False).st_size, _ENTRY_BYTES)
                    if used > limit:
                        return True
                    if entry.is_dir(follow_symlinks=False):
                        waiting.append(entry.path)
        except (FileNotFoundError, NotADirectoryError):
            continue  # removed while we looked
        except OSError:
            return True  # made unreadable or too deep to measure
    return False


def empty(folder: Path) -> None:
    """Unlike shutil.rmtree, copes with any depth and with folders made unreadable."""
    while entries := list(folder.iterdir()):
        for entry in entries:
            if entry.is_symlink() or not entry.is_dir():
                entry.unlink()
                continue
            entry.chmod(0o700)
            for inner in list(entry.iterdir()):
                if inner.is_dir() and not inner.is_symlink():
                    inner.chmod(0o700)
                inner.rename(folder / uuid.uuid4().hex)
            entry.rmdir()


def remove(folder: Path) -> None:
    if folder.is_dir():
        empty(folder)
        folder.rmdir()
