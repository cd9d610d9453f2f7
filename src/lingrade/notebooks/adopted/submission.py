"""What a student's folder holds for an adopted assignment: a notebook for each of the source's, and other files."""

import hashlib
import io
import unicodedata
from collections.abc import Iterator, Mapping, Sequence, Set
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path, PurePosixPath
from typing import IO, Any

from lingrade.common.decoding import decode
from lingrade.common.text import code_list, printable
from lingrade.course import Adopted
from lingrade.course.source import SourceNotebook
from lingrade.notebooks.adopted.placing import given_texts, place
from lingrade.notebooks.adopted.work import TIMESTAMP, Answered, Work, answers_of
from lingrade.notebooks.cells import (
    MAX_NOTEBOOK_MB,
    Cell,
    Damaged,
    Unreadable,
    cells_in,
    load_json,
    refuse_other_format,
)
from lingrade.notebooks.code.parse import names_defined
from lingrade.notebooks.submission.archive import SUBMISSION, ArchiveError, Entry, open_entries
from lingrade.notebooks.submission.choice import MOST_NAMED
from lingrade.notebooks.submission.counting import Version
from lingrade.notebooks.submission.folder import Submission
from lingrade.notebooks.submission.reading import Reading
from lingrade.notebooks.submission.repair import merge_sides, whole_cells
from lingrade.notebooks.submission.search import DOCUMENTS, MAX_ZIP_DEPTH, NOT_THE_STUDENTS

MAX_FILES, MAX_MB = 2000, 200
_KINSHIP = 0.3  # the share of the source's ids, texts or names that makes a notebook a copy of it
_MOST_RIVALS = 4  # each is run too
_LEFT_OUT = {".git", ".venv", "venv", "site-packages", "node_modules", "__pycache__", "__MACOSX"}


@dataclass(frozen=True)
class _File:
    name: str
    cells: tuple[Cell, ...]
    stored: list[Any]
    damage: str = ""

    @property
    def is_checkpoint(self) -> bool:
        return ".ipynb_checkpoints/" in self.name or "-checkpoint." in self.name


@dataclass(frozen=True)
class _Choice:
    works: tuple[Work, ...]  # one for each of the source's notebooks
    stored: tuple[list[Any], ...]  # their cells as JSON
    notes: tuple[str, ...]
    flags: tuple[str, ...]


@dataclass(frozen=True)
class AdoptedSubmission(Submission):
    """Its `content` is a digest of every notebook in the folder, since they are parsed only on need."""

    source: tuple[SourceNotebook, ...] = ()
    notebooks: Mapping[str, bytes] = field(default_factory=dict)

    @property
    def works(self) -> tuple[Work, ...]:
        return self._choice.works

    @property
    def stored(self) -> tuple[list[Any], ...]:
        """The cells of each of those, as JSON."""
        return self._choice.stored

    @property
    def answered(self) -> list[Answered]:
        return [Answered(*pair) for pair in zip(self.works, self.source, strict=True)]

    @property
    def files(self) -> dict[str, bytes]:
        """What lies beside the notebooks, by path from there."""
        folders = {work.file[: work.file.rfind("/") + 1] for work in self.works if work.file}
        folders = {folder.removesuffix(".ipynb_checkpoints/") for folder in folders}
        return {
            name.removeprefix(folder): content
            for folder in sorted(folders)
            for name, content in self.companions.items()
            if name.startswith(folder)
        }

    def laid_out(self) -> dict[str, bytes]:
        """Its files as nbgrader would want them, each notebook under the source's name."""
        contents = {printable(name): content for name, content in self.notebooks.items()}
        return self.files | {each.source.file: contents[each.work.file] for each in self.answered if each.work.file}

    def versions(self, handouts: Sequence[Path] = ()) -> list[Version]:
        if self.fault():
            return []
        return [Version(file=self.file, sha256=self.sha256, answers=answers_of(self.answered, self.files))]

    def read(self) -> Reading:
        """Its notebooks one after another, each cell with the name of its part for an id."""
        cells: list[Cell] = []
        stored: list[Any] = []
        for answered, its_json in zip(self.answered, self._choice.stored, strict=True):
            if len(self.source) > 1:
                cells.append(Cell(len(cells) + 1, "markdown", heading_of(answered.source)))
                stored.append({})
            for cell in answered.work.cells:
                original = answered.original(cell)
                cells.append(Cell(len(cells) + 1, cell.kind, cell.source, original.label if original else None))
                stored.append({} if cell.is_restored else its_json[cell.number - 1])
        is_damaged = any(work.is_damaged for work in self.works)
        return Reading(tuple(cells), {"cells": stored}, self._choice.notes, self._choice.flags, partial=is_damaged)

    @cached_property
    def _choice(self) -> _Choice:
        if self.problem:
            raise Unreadable(self.problem)
        return _Chooser(self.source, self.notebooks).choice()


def heading_of(notebook: SourceNotebook) -> str:
    return f"# `{notebook.file}`"


def read_adopted(assignment: Adopted, student: str, folder: Path) -> AdoptedSubmission:
    handout = assignment.notebook("source")
    try:
        if folder.is_symlink():
            raise Unreadable("The submission is a link to another folder.")
        overwritten = {path.relative_to(assignment.folder("source")).as_posix() for path in assignment.source_files}
        # Some tests take points off by the time of handing in.
        is_timed = any("timestamp" in cell.source for notebook in assignment.source for cell in notebook.cells)
        unneeded = NOT_THE_STUDENTS - {TIMESTAMP} if is_timed else NOT_THE_STUDENTS
        found = _Gatherer((overwritten - assignment.students_files) | unneeded).files_in(folder)
    except (Unreadable, ArchiveError) as error:
        return AdoptedSubmission(student, _digest(str(error)), handout, problem=str(error))
    notebooks = {name: found.pop(name) for name in list(found) if ".ipynb" in PurePosixPath(name).name.lower()}
    if not notebooks:
        there = code_list(list(found)[:MOST_NAMED]) if found else "no file of the student's"
        problem = f"Expected {code_list(each.file for each in assignment.source)}, but found {there}."
        return AdoptedSubmission(student, _digest(problem), handout, problem=problem)
    # Opening a notebook in Jupyter makes a checkpoint, which must outdate nothing.
    proper = {name: content for name, content in notebooks.items() if ".ipynb_checkpoints/" not in name} or notebooks
    digest = _digest(ascii([(name, hashlib.sha256(content).hexdigest()) for name, content in proper.items()]))
    documents = [
        name for name in found if PurePosixPath(name).suffix.lower() in DOCUMENTS and found[name] and name != TIMESTAMP
    ]
    documents = [name for name in documents if not any(Path(name).name.encode() in each for each in proper.values())]
    return AdoptedSubmission(
        student,
        digest,
        handout,
        digest.encode(),
        file=printable(", ".join(list(proper)[:MOST_NAMED])),
        documents=tuple(documents[:MOST_NAMED]),
        companions=found,
        source=assignment.source,
        notebooks=notebooks,
    )


def is_copy(content: bytes, source: Sequence[SourceNotebook]) -> bool:
    file = _parsed("", content)
    return any(_kinship(file, notebook) >= _KINSHIP for notebook in source)


class _Gatherer:
    """nbgrader copies the whole folder, and then the source's files over it."""

    def __init__(self, overwritten: set[str]) -> None:
        self._overwritten = overwritten
        self._found: dict[str, bytes] = {}
        self._bytes = 0

    def files_in(self, source: Path | IO[bytes], within: str = "", depth: int = 0) -> dict[str, bytes]:
        with open_entries(source, SUBMISSION) as entries:
            homes = {PurePosixPath(), *(entry.path.parent for entry in entries if entry.path.suffix == ".ipynb")}
            overwritten = {home / name for home in homes for name in self._overwritten}
            wanted = [entry for entry in entries if entry.path not in overwritten and _is_wanted(entry)]
            for entry in wanted:
                self._found[f"{within}{entry.path}"] = self._read(entry)
        # Beside a notebook, a zip is data.
        has_notebook = any(entry.path.suffix.lower() == ".ipynb" and not entry.litter for entry in wanted)
        for name in (f"{within}{entry.path}" for entry in wanted if depth < MAX_ZIP_DEPTH):
            suffix = PurePosixPath(name).suffix.lower()
            if self._found[name].startswith(b"PK\x03\x04") and suffix == (".ipynb" if has_notebook else ".zip"):
                self.files_in(io.BytesIO(self._found.pop(name)), f"{name}/", depth + 1)
        return self._found

    def _read(self, entry: Entry) -> bytes:
        self._bytes += entry.size
        if entry.path.suffix == ".ipynb" and entry.size > MAX_NOTEBOOK_MB << 20:
            raise Unreadable(f"`{printable(str(entry.path))}` is larger than {MAX_NOTEBOOK_MB} MB. Clear its outputs.")
        if self._bytes > MAX_MB << 20 or len(self._found) >= MAX_FILES:
            raise Unreadable(f"The submission holds more than {MAX_FILES} files or {MAX_MB} MB of the student's own.")
        return entry.read()


def _is_wanted(entry: Entry) -> bool:
    is_notebook = entry.path.suffix == ".ipynb"
    if not _LEFT_OUT.isdisjoint(entry.path.parts) or (entry.problem and not is_notebook):  # such as a link to data
        return False
    return not entry.litter or (is_notebook and ".ipynb_checkpoints" in entry.path.parts)


class _Chooser:
    """A file with the notebook's name counts, as under nbgrader, unless it holds no work."""

    def __init__(self, source: tuple[SourceNotebook, ...], notebooks: Mapping[str, bytes]) -> None:
        self._source, self._files = source, []
        self._unread: dict[str, str] = {}
        self._notes: list[str] = []
        self._flags: list[str] = []
        for name, content in notebooks.items():
            try:
                self._files.append(_parsed(printable(name), content))
            except Unreadable as error:
                self._unread[printable(name)] = str(error)

    def choice(self) -> _Choice:
        chosen = [self._best(notebook) for notebook in self._source]
        causes = [f"`{name}`: {cause}" for name, cause in self._unread.items() if ".ipynb_checkpoints/" not in name]
        if not any(chosen):
            others = code_list(file.name for file in self._files[:MOST_NAMED]) if self._files else ""
            unrelated = f"Expected {code_list(each.file for each in self._source)}, but {others} is other work."
            raise Unreadable(" ".join(causes[:MOST_NAMED]) or unrelated)
        works = []
        for notebook, each in zip(self._source, chosen, strict=True):
            works.append(each[0] if each else Work(is_damaged=bool(causes)))
            if not each and any(cell.points for cell in notebook.cells):
                self._flags.append(" ".join([f"`{notebook.file}` was not handed in.", *causes[:MOST_NAMED]]))
        stored = tuple(each[1].stored if each else [] for each in chosen)
        return _Choice(tuple(works), stored, tuple(self._notes), tuple(self._flags))

    def _best(self, notebook: SourceNotebook) -> tuple[Work, _File] | None:
        options = [(self._work(file, notebook), file) for file in self._copies_of(notebook)]
        if not options:
            return None
        compared = options if len(options) > 1 else []
        parts = {file.name: Answered(work, notebook).answered_parts for work, file in compared}

        def merit(option: tuple[Work, _File]) -> tuple[object, ...]:
            work, file = option
            answered = len(parts.get(file.name, ()))
            return bool(answered), not file.is_checkpoint, not work.is_renamed, answered

        work, file = max(options, key=merit)
        others = [(each, other) for each, other in options if other is not file and not other.is_checkpoint]
        rivals = [each for each, other in others if parts[other.name].items() - parts[file.name].items()]
        unread = [f"`{name}`: {cause}" for name, cause in self._unread.items() if _is_named(name, notebook)]
        flags = [*unread, *[f"`{file.name}`: {file.damage}"] * bool(file.damage)]
        flags += ["Jupyter's checkpoint was graded, which may be out of date."] * file.is_checkpoint
        if _kinship(file, notebook) < _KINSHIP:
            flags.append(f"`{file.name}` has little of the handout. Is it another assignment's?")
        is_damaged = bool(flags) or len(rivals) > _MOST_RIVALS
        if rivals:
            flags.append(
                f"Graded `{file.name}`, not {code_list(each.file for each in rivals[:MOST_NAMED])}, with other answers."
            )
        elif work.is_renamed:
            self._notes.append(f"Graded `{file.name}` as `{notebook.file}`.")
        self._flags += flags
        return replace(work, is_damaged=is_damaged, rivals=tuple(rivals[:_MOST_RIVALS])), file

    def _copies_of(self, notebook: SourceNotebook) -> Iterator[_File]:
        for file in self._files:
            named = [each for each in self._source if _is_named(file.name, each)]
            kinship = {each: _kinship(file, each) for each in self._source}
            nearest = max(self._source, key=lambda each: (kinship[each], each in named))
            if named and kinship[named[0]] >= _KINSHIP:
                nearest = named[0]
            if nearest is notebook and kinship[notebook] >= (_KINSHIP if notebook not in named else 0.01):
                yield file

    def _work(self, file: _File, notebook: SourceNotebook) -> Work:
        placing = place(file.cells, file.stored, notebook)
        return Work(file.name, placing.cells, placing.is_mended, is_renamed=not _is_named(file.name, notebook))


def _is_named(name: str, notebook: SourceNotebook) -> bool:
    return unicodedata.normalize("NFC", name) == unicodedata.normalize("NFC", notebook.file)


def _kinship(file: _File, notebook: SourceNotebook) -> float:
    """From 0 to 3. Two of an assignment's notebooks may share their ids, or their text."""
    ids = {cell.grade_id for cell in notebook.cells} - {""}
    names = {name for cell in notebook.cells if cell.is_answer for name in names_defined(cell.source)}
    own_names = {name for cell in file.cells for name in names_defined(cell.source)}
    pairs: list[tuple[Set[str], Set[str | None]]] = [
        (ids, {cell.grade_id for cell in file.cells}),
        (given_texts(notebook), {cell.source.strip() for cell in file.cells}),
        (names, own_names),
    ]
    return sum(len(ours & theirs) / len(ours) for ours, theirs in pairs if ours)


def _parsed(name: str, content: bytes) -> _File:
    refuse_other_format(content[:1000])
    text = decode(content).replace("\r\n", "\n")
    sides = merge_sides(text)
    try:
        notebook = load_json(sides[0] if sides else text)
    except Damaged as damage:
        stored = whole_cells(text)
        if not stored:
            raise
        notebook, fault = {"cells": stored}, f"{damage} Only its whole cells were graded."
    else:
        fault = "It holds git's merge conflict markers, and only the first side was graded." if sides else ""
    cells = cells_in(notebook)
    return _File(name, cells, notebook["cells"][: len(cells)], fault)


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()
