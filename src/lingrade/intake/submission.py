"""What a student's folder holds for an assignment."""

import hashlib
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path, PurePosixPath

from lingrade.archive import ArchiveError
from lingrade.intake.cells import MAX_NOTEBOOK_MB, Cell, Unreadable
from lingrade.intake.choice import choose
from lingrade.intake.handout import load_handout
from lingrade.intake.reading import Reading, read_file
from lingrade.intake.search import Candidate, Found
from lingrade.text import code_list, printable

_MOST_NAMED = 5


@dataclass(frozen=True)
class Submission:
    student: str
    digest: str  # of everything here that can change the score
    handout: Path
    content: bytes = b""  # of the file, as it was handed in. `read().notebook` is its JSON.
    notes: tuple[str, ...] = ()
    flags: tuple[str, ...] = ()  # further notes, which staff should look into
    problem: str | None = None  # why no file was chosen. The chosen one may still be unreadable: see `fault`.
    file: str = ""  # the one that is graded, within the submission's folder; a zip counts as a folder
    documents: tuple[str, ...] = ()  # other files, in which a student might have put written answers
    companions: Mapping[str, bytes] = field(default_factory=dict)  # the modules and data that its code names

    @property
    def sha256(self) -> str:
        return hashlib.sha256(self.content).hexdigest() if self.file else ""

    def read(self) -> Reading:
        if self.problem:
            raise Unreadable(self.problem)
        reading = read_file(self.content, load_handout(self.handout))
        return replace(reading, notes=self.notes + reading.notes, flags=self.flags + reading.flags)

    def cells(self) -> tuple[Cell, ...]:
        return self.read().cells

    def fault(self) -> str | None:
        """Why there is nothing to grade for this assignment, or None if there is. It runs no code."""
        try:
            self.read()
        except Unreadable as error:
            return str(error)
        return None


def read_submission(student: str, folder: Path, handout: Path | None = None) -> Submission:
    """Name the released notebook for a folder that is not a course's submitted/<student>/<name>/.

    Every command calls this for every student, so no file is parsed unless there are several to choose from.
    """
    handout = handout or _handout_for(student, folder)
    try:
        return _read(student, folder, handout)
    except Unreadable as error:
        problem = str(error)
    except OSError as error:
        problem = f"The submission could not be opened: {error.strerror}."
    return Submission(student, _digest(problem), handout, problem=problem)


def _handout_for(student: str, folder: Path) -> Path:
    """The released notebook; for an exam, the student's latest paper."""
    root, file = folder.absolute().parents[2], f"{folder.name}.ipynb"
    papers = (root / ".lingrade" / "papers" / student / folder.name).glob(f"[1-9]*/{file}")
    return max(papers, key=lambda path: path.parent.name.zfill(9), default=root / "release" / folder.name / file)


def _read(student: str, folder: Path, handout: Path) -> Submission:
    if folder.is_symlink():
        raise Unreadable("The submission is a link to another folder.")
    path, notes = _usual_notebook(folder, handout.name)
    usual = Candidate(printable(path.name), path.read_bytes()) if path else None
    found = Found()
    try:
        found.search(folder, PurePosixPath(unicodedata.normalize("NFC", path.name)) if path else None)
    except (ArchiveError, Unreadable) as error:
        cause = f"The submission's folder could not be searched. {error}"
        if not usual:
            raise Unreadable(cause) from None
        found = Found(troubles=[cause])

    distinct: dict[bytes, Candidate] = {}
    for file in filter(None, [usual, *sorted(found.candidates, key=lambda file: file.checkpoint)]):
        distinct.setdefault(file.content, file)
    files, troubles = list(distinct.values()), found.troubles[:_MOST_NAMED]
    if not files:
        there = code_list(found.others[:_MOST_NAMED]) if found.others else "no file"
        causes = troubles or found.mistakes[:_MOST_NAMED] or [f"Expected `{handout.name}`, but found {there}."]
        raise Unreadable(" ".join(causes))
    try:
        chosen, flags = (usual, []) if usual and len(files) == 1 else choose(files, usual, load_handout(handout))
    except Unreadable as error:
        raise Unreadable(" ".join([*troubles, str(error), *found.mistakes[:_MOST_NAMED]])) from None
    if chosen != usual:
        notes = (f"Graded `{chosen.name}`.",)
        flags += ["Only Jupyter's checkpoint could be graded, which may be out of date."] if chosen.checkpoint else []
    digest, documents = _digest(str(notes), chosen.content), tuple(found.documents[:_MOST_NAMED])
    return Submission(
        student, digest, handout, chosen.content, notes, (*flags, *troubles), None, chosen.name, documents
    )


def _usual_notebook(folder: Path, expected: str) -> tuple[Path | None, tuple[str, ...]]:
    """The one with the assignment's name, or the only one. Stored digests cover these notes: do not reword them."""
    found = {
        printable(path.name): path
        for path in sorted(folder.iterdir())
        if path.suffix.lower() == ".ipynb" and not path.name.startswith(".")
    }
    if expected in found:
        others = [name for name in found if name != expected]
        path, notes = found[expected], [f"Graded `{expected}`, not {code_list(others)}."] if others else []
    elif len(found) == 1:
        ((name, path),) = found.items()
        notes = [f"Graded `{name}`, the only notebook handed in."]
    else:
        return None, ()
    # A link could point at the solutions, and a named pipe would block for ever. The search reports these.
    if path.is_symlink() or not path.is_file() or path.stat().st_size > MAX_NOTEBOOK_MB << 20:
        return None, ()
    with path.open("rb") as stream:
        return (None, ()) if stream.read(4) == b"PK\x03\x04" else (path, tuple(notes))


def _digest(remarks: str, content: bytes = b"") -> str:
    digest = hashlib.sha256(content)
    digest.update(remarks.encode())
    return digest.hexdigest()
