"""What grading needs of an assignment besides its handout and its suite: solutions, keys, data files and modules."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from lingrade.common.files import files_under
from lingrade.course import Assignment, Exam
from lingrade.errors import UserError
from lingrade.notebooks.adopted.files import source_files
from lingrade.notebooks.adopted.moved import moved_in
from lingrade.notebooks.cells import Cell, built_cells
from lingrade.notebooks.code.modules import module_text
from lingrade.notebooks.code.parse import announced
from lingrade.notebooks.completion import completed
from lingrade.notebooks.exam.bank import Bank, read_bank
from lingrade.notebooks.exam.paper import Question
from lingrade.notebooks.mentions import is_imported, is_made_by, is_mentioned
from lingrade.notebooks.staff_only import MARKER_LINE

MAX_FILES, MAX_MB = 2000, 200
VALIDATOR = "validate.py"
_FOR_READING = {".ipynb", ".pdf", ".docx", ".pptx"}  # so that adding the slides outdates no grade


@dataclass(frozen=True)
class Material:
    solution: tuple[Cell, ...] = ()  # the master's code, where grading uses it
    typed: Mapping[str, Question] = field(default_factory=dict)  # a homework's numbers and choices
    files: Mapping[str, bytes] = field(default_factory=dict)  # by path from the notebook
    is_bank: bool = False  # each answer then follows straight on the cover, as a paper has only some


def read_material(assignment: Assignment) -> Material:
    """Of an adopted assignment, for its exercises that have a suite."""
    if assignment.adopted:
        adopted = assignment.adopted
        return Material(moved_in(adopted).solution, files=source_files(adopted)) if adopted.in_code else Material()
    if assignment.exam:
        bank = read_bank(assignment.exam)
        texts = [*_cover(bank), *(f"{entry.statement}\n{entry.answer}" for entry in bank.entries.values())]
        solution = tuple(bank.code) if _uses_master(assignment, bank.code) else ()
        return Material(solution, files=files_named(assignment.exam, texts), is_bank=True)
    return material_for(assignment, built_cells(assignment, "release"), released_files(assignment))


def material_for(homework: Assignment, handout: Iterable[Cell], files: Mapping[str, bytes]) -> Material:
    if not _uses_master(homework, handout):
        return Material(files=files)
    master = completed(homework)
    return Material(master.code, master.typed, files)


def released_files(assignment: Assignment) -> dict[str, bytes]:
    return _read(assignment, assignment.folder("release"))


def require_named_files(exam: Exam, bank: Bank) -> None:
    """Refuses a question whose solution reads a file that its paper would lack."""
    asked = {name for slot in exam.slots.values() if slot.kind == "code" for name in (*slot.pool, *slot.practice)}
    for entry in (entry for name, entry in bank.entries.items() if name in asked):
        shown = files_named(exam, [*_cover(bank), entry.statement, entry.stub, *entry.self_checks])
        for path in files_named(exam, [entry.answer]).keys() - shown.keys():
            where = f"{exam.notebook('source')}, cell {entry.cell}"
            raise UserError(f"{where}: the solution needs {path}. Name it in the question, or no paper will have it.")


def _cover(bank: Bank) -> list[str]:
    return [cell["source"] for cell in bank.cover]


def files_named(exam: Exam, texts: Iterable[str]) -> dict[str, bytes]:
    """An exam releases nothing in advance, so a file beside its master goes only where a text names it."""
    files, text = _read(exam, exam.folder("source")), "\n".join(texts)
    text += "\n".join(["", *(module_text(files[path]) for path in files if is_imported(text, Path(path)))])
    named = {path: files[path] for path in files if is_imported(text, Path(path)) or is_mentioned(text, Path(path))}
    solutions = "\n".join(cell.source for cell in read_bank(exam).code if announced(cell.source)) if named else ""
    named = {path: content for path, content in named.items() if not is_made_by(solutions, Path(path))}
    for path in (path for path, content in named.items() if MARKER_LINE.search(content.decode(errors="replace"))):
        raise UserError(f"{exam.folder('source') / path} holds a solution, but the exam names it. Take that out.")
    return named


def _uses_master(assignment: Assignment, cells: Iterable[Cell]) -> bool:
    """A reference module that holds only functions makes it unnecessary, and then it stays on this machine."""
    has_typed = any(exercise.kind != "code" for exercise in assignment.exercises.values())
    if not assignment.settings.reference or has_typed or any(announced(cell.source) for cell in cells):
        return True
    suite = (path for path in files_under(assignment.folder("autograder")) if path.suffix == ".py")
    return any(re.search(rb"\bsolution\(", path.read_bytes()) for path in suite)


def _read(assignment: Assignment, folder: Path) -> dict[str, bytes]:
    paths = [path for path in files_under(folder) if path.suffix not in _FOR_READING and path != folder / VALIDATOR]
    if len(paths) > MAX_FILES or sum(path.stat().st_size for path in paths) > MAX_MB << 20:
        raise UserError(
            f"{assignment} may have {MAX_FILES} data files and modules, of {MAX_MB} MB in all. {folder} has more."
        )
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}
