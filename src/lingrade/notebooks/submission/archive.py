"""Listing and reading a folder or a zip that someone else made. No link is followed and nothing is unpacked to disk."""

import errno
import os
import re
import stat
import unicodedata
import zipfile
import zlib
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO

from lingrade.common.decoding import decode
from lingrade.common.text import printable

_LITTER = {"__macosx", ".ds_store", "thumbs.db", "desktop.ini", ".ipynb_checkpoints", "__pycache__"}
_NOT_A_FILE = "is a link, a folder or a device, not a file"
_ENCRYPTED, _UTF8_NAME = 0x1, 0x800  # flags of a zip's entry
_BYTES_TO_LIST_AN_ENTRY = 500
_LONGEST_NAME = 600
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, ValueError, OverflowError)


class ArchiveError(Exception):
    """The message is a sentence or two that name the cause."""


@dataclass(frozen=True)
class Limits:
    total_mb: int  # unpacked
    file_mb: int  # a larger file is listed, with a problem
    entries: int
    depth: int  # of folders


DOWNLOAD = Limits(total_mb=100_000, file_mb=500, entries=200_000, depth=40)
SUBMISSION = Limits(total_mb=2_000, file_mb=500, entries=50_000, depth=30)


@dataclass(frozen=True)
class Entry:
    path: PurePosixPath  # relative, without "..", and unlike every other entry's even where case is ignored
    size: int
    open: Callable[[], IO[bytes]]  # only where there is no problem; `read` also checks for damage
    problem: str | None = None  # why it cannot be read, to follow its name: "is encrypted"

    @property
    def litter(self) -> bool:
        """Whether a system or an editor left it there."""
        return self.path.name.startswith("._") or any(part.lower() in _LITTER for part in self.path.parts)

    def read(self) -> bytes:
        content = self.head(self.size + 1)
        if len(content) != self.size:
            raise self._error("is damaged: it is not of the size that was listed")
        return content

    def head(self, size: int) -> bytes:
        if self.problem:
            raise self._error(self.problem)
        try:
            with self.open() as stream:
                return stream.read(size)
        except OSError as error:
            raise self._error(f"could not be opened: {error.strerror}") from None
        except _DAMAGE:
            raise self._error("is damaged inside the zip") from None

    def _error(self, problem: str) -> ArchiveError:
        return ArchiveError(f"`{printable(str(self.path))}` {problem}.")


@contextmanager
def open_entries(source: Path | IO[bytes], limits: Limits = DOWNLOAD) -> Iterator[list[Entry]]:
    """The files of a folder or a zip, sorted by path. They can be read until the block ends.

    Litter is listed too, and so is whatever cannot be read: see `Entry.litter` and `Entry.problem`.
    """
    with ExitStack() as stack:
        try:
            if isinstance(source, Path) and source.is_dir():
                found = _in_folder(source)
            elif isinstance(source, Path) and not stat.S_ISREG(source.stat().st_mode):
                raise ArchiveError("It is neither a folder nor a zip.")
            else:
                stream = stack.enter_context(source.open("rb")) if isinstance(source, Path) else source
                found = _in_zip(stack.enter_context(_open_zip(stream, limits)))
            entries = _kept_apart(sorted(_within(limits, found), key=lambda entry: entry.path.parts))
        except OSError as error:
            raise ArchiveError(f"It could not be opened: {error.strerror}.") from None
        yield entries


def _in_folder(root: Path) -> Iterator[Entry]:
    waiting = [root]
    while waiting:
        for path in sorted(waiting.pop().iterdir()):
            status = path.lstat()
            name = _tidy(os.fsencode(path.relative_to(root)).decode("utf-8", "replace"))
            opener = partial(_open_file, path, status)
            if stat.S_ISREG(status.st_mode):
                yield Entry(name, status.st_size, opener)
            elif not stat.S_ISDIR(status.st_mode) or getattr(status, "st_reparse_tag", 0) == 0xA0000003:  # a junction
                yield Entry(name, 0, opener, _NOT_A_FILE)
            elif os.access(path, os.R_OK | os.X_OK):
                waiting.append(path)
            else:
                yield Entry(name, 0, opener, "is a folder that may not be opened")


def _open_file(path: Path, listed: os.stat_result) -> IO[bytes]:
    """In the exchange, its owner may have put a link or a pipe in its place since it was listed."""
    stream = open(path, "rb", opener=lambda name, flags: os.open(name, flags | getattr(os, "O_NONBLOCK", 0)))  # noqa: SIM115
    opened = os.fstat(stream.fileno())
    if not (stat.S_ISREG(opened.st_mode) and os.path.samestat(opened, listed)):
        stream.close()
        raise OSError(errno.ESTALE, "it was replaced meanwhile")
    return stream


def _open_zip(stream: IO[bytes], limits: Limits) -> zipfile.ZipFile:
    try:
        # ZipFile parses the whole list of entries before they can be counted, so look at the list's size first.
        end = zipfile._EndRecData(stream)  # type: ignore[attr-defined]
        if end and end[zipfile._ECD_SIZE] > limits.entries * _BYTES_TO_LIST_AN_ENTRY:  # type: ignore[attr-defined]
            raise ArchiveError(f"It holds more than {limits.entries:,} files.")
        return zipfile.ZipFile(stream)
    except _DAMAGE:
        raise ArchiveError("It is not a zip, or it is damaged or cut short.") from None


def _in_zip(archive: zipfile.ZipFile) -> Iterator[Entry]:
    for info in archive.infolist():
        name = info.filename
        if not info.flag_bits & _UTF8_NAME:  # macOS and others write UTF-8 without saying so
            name = decode(name.encode("cp437"), legacy="cp437")
        if not name.endswith(("/", "\\")):
            yield Entry(_tidy(name), info.file_size, partial(archive.open, info), _zip_problem(info))


def _zip_problem(info: zipfile.ZipInfo) -> str | None:
    if stat.S_ISLNK(info.external_attr >> 16):
        return _NOT_A_FILE
    if info.flag_bits & _ENCRYPTED:
        return "is encrypted. Zip it again without a password"
    # Python inflates the other methods without any bound on memory.
    if info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        return "is compressed by an unusual method. Zip it again with the ordinary one, Deflate"
    return None


def _tidy(name: str) -> PurePosixPath:
    name = re.sub(r"[\x00-\x1f\x7f]", "_", unicodedata.normalize("NFC", name))
    parts = (re.sub(r"^([A-Za-z]:)+", "", part) for part in re.split(r"[/\\]", name))
    # A zip allows names far longer than any disk does, which would stall the patterns that read them.
    kept = (part for part in parts if part.strip(". "))
    short = [part if len(part) <= _LONGEST_NAME else part[: _LONGEST_NAME - 50] + part[-50:] for part in kept]
    return PurePosixPath(*short or ["unnamed"])


def _within(limits: Limits, entries: Iterable[Entry]) -> Iterator[Entry]:
    total = 0
    for number, entry in enumerate(entries, 1):
        if entry.size > limits.file_mb << 20:
            entry = replace(entry, problem=f"is larger than {limits.file_mb:,} MB")
        total += 0 if entry.problem else entry.size
        if number > limits.entries:
            raise ArchiveError(f"It holds more than {limits.entries:,} files.")
        if total > limits.total_mb << 20:
            raise ArchiveError(f"It holds more than {limits.total_mb:,} MB.")
        if len(entry.path.parts) - 1 > limits.depth:
            raise ArchiveError(f"It holds folders more than {limits.depth} deep.")
        yield entry


def _kept_apart(entries: list[Entry]) -> list[Entry]:
    """A zip may hold a name twice, and tidying may make two names one."""
    parents = {entry.path.parent for entry in entries}
    names = FreeNames(taken=(folder for parent in parents for folder in (parent, *parent.parents)))
    return [replace(entry, path=names.claim(entry.path)) for entry in entries]


class FreeNames:
    """Hands out paths that differ even where case is ignored. The second `name.ext` becomes `name (2).ext`."""

    def __init__(self, taken: Iterable[PurePosixPath] = ()) -> None:
        self._taken = {str(path).casefold() for path in taken}
        self._copies: Counter[str] = Counter()

    def claim(self, wanted: PurePosixPath) -> PurePosixPath:
        path, key = wanted, str(wanted).casefold()
        while str(path).casefold() in self._taken:
            self._copies[key] += 1
            path = wanted.with_name(f"{wanted.stem} ({self._copies[key] + 1}){wanted.suffix}")
        self._taken.add(str(path).casefold())
        return path
