"""One notebook of a student's, placed against its source: what it answers."""

import hashlib
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import takewhile

from lingrade.common.text import squeezed
from lingrade.course.source import SourceCell, SourceNotebook
from lingrade.notebooks.adopted.placing import Placed
from lingrade.notebooks.adopted.reliance import given_definitions, names_set_in, reliances, statements_of
from lingrade.notebooks.code.plain import without_layout
from lingrade.notebooks.submission.counting import Answers

NO_TASK_CELL = "(No cell was added under this task. The work may be elsewhere in the notebook.)"
TIMESTAMP = "timestamp.txt"
_EMPTY = without_layout("")


@dataclass(frozen=True)
class Work:
    """Without cells where the notebook was not handed in."""

    file: str = ""
    cells: tuple[Placed, ...] = ()
    is_mended: bool = False
    is_renamed: bool = False
    is_damaged: bool = False  # the cells may not be all of it
    rivals: tuple["Work", ...] = ()  # other copies of the notebook, with other answers


class Answered:
    def __init__(self, work: Work, source: SourceNotebook) -> None:
        self.work, self.source = work, source

    def original(self, cell: Placed) -> SourceCell | None:
        return None if cell.original is None else self.source.cells[cell.original]

    def is_students(self, cell: Placed) -> bool:
        """Whether the student wrote any of what runs."""
        original = self.original(cell)
        return not cell.is_given and not (original and original.is_instructors) and bool(cell.source.strip())

    def given_lines(self, cell: Placed) -> list[list[int]]:
        """The first and last line of each function or class in it that is as in the source, but for its layout."""
        if not re.search(r"(?m)^(def|class) ", cell.source) or not (given := given_definitions(self.source)):
            return []
        skipped = dropped_lines(cell.source)
        kept = (each for each in statements_of(cell.source) if without_layout(each.source) in given)
        return [[each.line - skipped, each.line - skipped + each.source.count("\n")] for each in kept]

    def section(self, index: int) -> list[Placed]:
        """What stands in an answer cell, and in the cells that the student added straight after it."""
        cells, found = self.work.cells, []
        for at in (at for at, cell in enumerate(cells) if cell.original == index):
            found += [cells[at], *takewhile(lambda cell: cell.is_added, cells[at + 1 :])]
        return found

    def tested_by(self, test: int) -> list[Placed]:
        """The student's code cells that answer it. Failing their sections, wherever they set its names."""
        reliance = reliances(self.source)[test]
        cells = [cell for index in reliance.answers for cell in self.section(index) if cell.kind == "code"]
        if reliance.names and any(map(self.is_students, cells)):
            return cells
        end = next((cell.number for cell in self.work.cells if cell.original == test), 0)
        own = [cell for cell in self.work.cells if cell.kind == "code" and self.is_students(cell)]
        setting = [cell for cell in own if names_set_in(cell.source) & {"*", *reliance.names, *reliance.unlocked}]
        above = [cell for cell in own if cell.number <= end]
        if setting and not reliance.names:
            return [cell for cell in setting if cell in above][-1:] or setting[-1:]
        return setting or cells or ([] if reliance.answers else above[-1:])  # the course may mark no cell as the answer

    def written(self, index: int) -> list[Placed]:
        """A written answer, or the work for a task. Nothing where the stub stands as it was."""
        original, cells = self.source.cells[index], self.work.cells
        if original.role == "task":
            below = (cells[at + 1 :] for at, cell in enumerate(cells) if cell.original == index)
            return [*filter(self.is_students, takewhile(lambda cell: not self._starts_another(cell), next(below, ())))]
        return [cell for cell in self.section(index) if squeezed(cell.source) not in {"", squeezed(original.released)}]

    @cached_property
    def for_markers(self) -> dict[int, str]:
        """The position of each code cell whose outputs a person looks at, with the name of its question."""
        questions = [(at, cell) for at, cell in enumerate(self.source.cells) if cell.role in {"written", "task"}]
        shown = {id(each): cell.label for at, cell in questions for each in self.written(at) if each.kind == "code"}
        return {at: shown[id(cell)] for at, cell in enumerate(self.work.cells) if id(cell) in shown}

    @cached_property
    def parts(self) -> dict[str, str]:
        """The text of each test's and question's answer; empty where there is none."""
        parts = {}
        for index, cell in enumerate(self.source.cells):
            if cell.role == "test":
                tested = self.tested_by(index)
                parts[cell.label] = joined(tested) if any(map(self.is_students, tested)) else ""
            elif cell.role in {"written", "task"}:
                is_open = cell.role == "task" and self.work.cells
                own = [each if cell.kind == "code" else _as_prose(each) for each in self.written(index)]
                parts[cell.label] = joined(own) or (NO_TASK_CELL if is_open else "")
        return parts

    @property
    def answered_parts(self) -> dict[str, str]:
        return {name: text for name, text in self.parts.items() if text not in {"", NO_TASK_CELL}}

    def _starts_another(self, cell: Placed) -> bool:
        original = self.original(cell)
        return bool(original and original.role in {"task", "written"})


def blank(source: SourceNotebook) -> Work:
    """The handout, as a submission."""
    pairs = zip(solved(source).work.cells, source.cells, strict=True)
    return Work(source.file, tuple(replace(cell, source=its.released, is_given=True) for cell, its in pairs))


def solved(source: SourceNotebook) -> Answered:
    """The source itself, as a submission."""
    cells = (
        Placed(cell.kind, cell.source, index + 1, None if cell.role == "given" else index, cell.role == "given")
        for index, cell in enumerate(source.cells)
    )
    skipping = (replace(cell, is_skipped=its.is_skipped) for cell, its in zip(cells, source.cells, strict=True))
    return Answered(Work(source.file, tuple(skipping)), source)


def _as_prose(cell: Placed) -> Placed:
    return replace(cell, source=f"~~~~python\n{cell.source.rstrip()}\n~~~~") if cell.kind == "code" else cell


def dropped_lines(text: str) -> int:
    """The blank ones at the start of a cell, which IPython leaves out of its line numbers."""
    return text[: len(text) - len(text.lstrip())].count("\n")


def joined(cells: Iterable[Placed]) -> str:
    return "\n\n".join(cell.source.rstrip() for cell in cells).rstrip()


def answers_of(notebooks: Sequence[Answered], files: Mapping[str, bytes]) -> Answers:
    """For telling which of several attempts counts. Any cell or file may bear on a test, and so may the order."""
    parts = {name: text for each in notebooks for name, text in each.answered_parts.items()}
    own = [cell for each in notebooks for cell in each.work.cells if each.is_students(cell)]
    running = (
        cell for each in notebooks for cell in each.work.cells if each.is_students(cell) or cell.original is None
    )
    code = [*filter(_EMPTY.__ne__, (without_layout(cell.source) for cell in running if cell.kind == "code"))]
    digests = tuple(
        sorted(hashlib.sha256(content).hexdigest()[:20] for name, content in files.items() if name != TIMESTAMP)
    )
    # Where a course is answered in files, or in cells that it does not mark, there is work all the same.
    answered = sorted(parts) or ["(other work)"] * bool(own or digests)
    written = {cell.label for each in notebooks for cell in each.source.cells if cell.role != "test"}
    prose = [squeezed(cell.source) for cell in own if cell.kind != "code"]
    return Answers(
        answered=tuple(answered),
        code=_digest([code, digests]),
        text=_digest([prose, [squeezed(text) for name, text in parts.items() if name in written]]),
        each=tuple(_digest(squeezed(parts.get(name, ""))) for name in answered),
        in_place=_digest(code),
        without_files=_digest(code),
        files=digests,
        damaged=any(each.work.is_damaged for each in notebooks),
    )


def _digest(facts: object) -> str:
    return hashlib.sha256(ascii(facts).encode()).hexdigest()[:20]
