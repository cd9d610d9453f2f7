"""Looking through a submission's folder, and the zips in it, for files that may be the work."""

import io
import os
import re
from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath
from typing import IO

from lingrade.common.decoding import decode
from lingrade.common.text import printable
from lingrade.notebooks.cells import MAX_NOTEBOOK_MB, Unreadable, other_format
from lingrade.notebooks.submission.archive import SUBMISSION, ArchiveError, Entry, open_entries
from lingrade.notebooks.submission.reading import MAX_SCRIPT_MB

MAX_ZIP_DEPTH = 3
MAX_CANDIDATES = 200
MAX_READ_MB = 400  # of candidates and of zips within zips, together
MAX_COMPANIONS, MAX_COMPANIONS_MB = 200, 20  # modules and data files, together

_HEAD = 4096
NOT_THE_STUDENTS = {"timestamp.txt", "submission_secret.txt"}  # nbgrader's exchange adds them
_VALIDATOR = b'"""Checks your notebook before you hand it in'
_LIBRARIES = {"site-packages", "node_modules"}
# Not worth opening, and there may be thousands. Several are zips inside.
_DATA = {".csv", ".jpeg", ".jpg", ".npy", ".npz", ".png", ".pptx", ".pt", ".tsv", ".xlsx"}
_PICTURES = {".heic", ".jpeg", ".jpg", ".png", ".tif", ".tiff", ".webp"}
DOCUMENTS = {".doc", ".docx", ".md", ".odt", ".pages", ".pdf", ".pptx", ".rtf", ".tex", ".txt", *_PICTURES}
_NEVER_READ = {".doc", ".docx", ".html", ".ipynb", ".odt", ".pages", ".pdf", ".pptx", ".zip"}  # by an answer
_NOTEBOOK = re.compile(r'\s*[{<].*?"(cells|cell_type|nbformat|kernelspec)"\s*:', re.DOTALL)
_PYTHON = re.compile(r"^(def \w+\(|import \w|from [\w.]+ import )|^# ?(In\[|%%|-\*- coding|!/usr)", re.MULTILINE)


@dataclass(frozen=True)
class Candidate:
    name: str  # within the submission's folder; a zip counts as a folder
    content: bytes

    @property
    def checkpoint(self) -> bool:
        return ".ipynb_checkpoints/" in self.name or "-checkpoint." in self.name


@dataclass
class Found:
    candidates: list[Candidate] = field(default_factory=list)
    troubles: list[str] = field(default_factory=list)  # why something that may be the work could not be read
    wrong_kinds: list[str] = field(default_factory=list)  # what some of the other files are
    others: list[str] = field(default_factory=list)  # their names
    documents: dict[str, int] = field(default_factory=dict)  # the size of each of those that may hold prose
    loose: dict[str, bytes] = field(default_factory=dict)  # files that a notebook might read, as far as there is room
    _entries: int = 0
    _bytes: int = 0

    def documents_beside(self, handout: Path, companions: Collection[str]) -> tuple[str, ...]:
        """The documents that may hold answers: not what the code reads or writes, nor what came with the handout."""

        def is_own(name: str, size: int) -> bool:
            released = handout.with_name(PurePosixPath(name).name)
            is_released = os.path.isfile(released) and released.stat().st_size == size
            return not is_released and not any(f"/{name}".endswith(f"/{data}") for data in companions)

        return tuple(name for name, size in self.documents.items() if is_own(name, size))

    def search(self, source: Path | IO[bytes], but: PurePosixPath | None, within: tuple[str, ...] = ()) -> None:
        with open_entries(source, SUBMISSION) as entries:
            self._entries += len(entries)
            if self._entries > SUBMISSION.entries:
                raise Unreadable(f"The submission holds more than {SUBMISSION.entries:,} files.")
            wanted = [entry for entry in entries if entry.path != but and not _is_ignored(entry)]
            for entry in wanted:
                self._look_at(entry, within)
            for entry in sorted(wanted, key=lambda entry: (entry.path.suffix != ".py", entry.size))[:MAX_COMPANIONS]:
                self._keep_loose(entry, within)

    def _keep_loose(self, entry: Entry, within: tuple[str, ...]) -> None:
        room = (MAX_COMPANIONS_MB << 20) - sum(map(len, self.loose.values()))
        if entry.size <= room and entry.path.suffix.lower() not in _NEVER_READ and len(self.loose) < MAX_COMPANIONS:
            with suppress(ArchiveError):  # noted when it was looked at
                content = entry.read()
                if not content.startswith(_VALIDATOR):
                    self.loose[printable("/".join([*within, str(entry.path)]))] = content

    def _look_at(self, entry: Entry, within: tuple[str, ...]) -> None:
        name = printable("/".join([*within, str(entry.path)]))
        suffix = entry.path.suffix.lower()
        try:
            head = b"" if suffix in _DATA else entry.head(_HEAD)
            kind = other_format(head)
            if head.startswith(b"PK\x03\x04") and not kind and suffix not in DOCUMENTS:
                self._open_zip(entry, name, within)
            elif suffix == ".ipynb" or (not kind and _may_be_work(entry, decode(head))):
                self._keep(entry, name)
            elif not head.startswith(_VALIDATOR):
                self.others.append(name)
                if suffix in DOCUMENTS and entry.size and entry.path.name != "requirements.txt":
                    self.documents[name] = entry.size
                if kind or not entry.size:
                    self.wrong_kinds.append(f"`{name}` is {kind}, not a notebook." if kind else f"`{name}` is empty.")
        except ArchiveError as error:
            self.troubles.append(f"In `{printable('/'.join(within))}`, {error}" if within else str(error))

    def _open_zip(self, entry: Entry, name: str, within: tuple[str, ...]) -> None:
        if len(within) == MAX_ZIP_DEPTH:
            self.troubles.append(f"`{name}` was not opened: zips are nested more than {MAX_ZIP_DEPTH} deep.")
            return
        # A zip is read back to front, which is slow within another.
        with io.BytesIO(self._read(entry)) if within else entry.open() as stream:
            try:
                self.search(stream, None, (*within, str(entry.path)))
            except ArchiveError as error:
                self.troubles.append(f"`{name}` could not be opened as a zip. {error}")

    def _keep(self, entry: Entry, name: str) -> None:
        if entry.size > MAX_NOTEBOOK_MB << 20:
            self.troubles.append(f"`{name}` is larger than {MAX_NOTEBOOK_MB} MB. Clear its outputs.")
        elif len(self.candidates) == MAX_CANDIDATES:
            raise Unreadable(f"The submission holds more than {MAX_CANDIDATES} notebooks and scripts.")
        else:
            self.candidates.append(Candidate(name, self._read(entry)))

    def _read(self, entry: Entry) -> bytes:
        self._bytes += entry.size
        if self._bytes > MAX_READ_MB << 20:
            raise Unreadable(f"The submission holds more than {MAX_READ_MB} MB of notebooks and zips.")
        return entry.read()


def _is_ignored(entry: Entry) -> bool:
    parts = [part for part in entry.path.parts if part != ".ipynb_checkpoints"]
    hidden = any(part.startswith(".") or part in _LIBRARIES for part in parts)
    return hidden or entry.path.name in NOT_THE_STUDENTS or (entry.litter and len(parts) == len(entry.path.parts))


def _may_be_work(entry: Entry, head: str) -> bool:
    if _NOTEBOOK.match(head):
        return True
    if entry.size > MAX_SCRIPT_MB << 20 or head.startswith(_VALIDATOR.decode()) or not head:
        return False
    # Other text with Python in it, such as a Markdown export, would lose its written answers.
    suffix = entry.path.suffix.lower()
    return ".py" in entry.path.name.lower() or (suffix in ("", ".txt") and bool(_PYTHON.search(head)))
