"""The released notebook, as the measure of how much work a file holds."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from lingrade.errors import UserError
from lingrade.intake.cells import Cell, Unreadable, cells_in, load_json, lookup

_DEFINITION = re.compile(r"\s*def\s+(\w+)|(\w+)\s*=")
_NO_WORK = re.compile(r"pass$|\.\.\.$|def .*:$|[\"']")
_MOST_CHARACTERS = 2_000_000  # that are compared; more than the code that is ever run


@dataclass(frozen=True)
class Work:
    answered: frozenset[str]  # the functions that are more than their stubs
    code: tuple[tuple[str, str], ...]  # each line that makes them so, with its function
    lines: frozenset[str]  # of code and text, that the handout does not have

    def exceeds(self, other: "Work") -> bool:
        return self.answered > other.answered or (self.answered == other.answered and self.lines > other.lines)


@dataclass(frozen=True)
class Handout:
    name: str
    cells: tuple[Cell, ...]
    stubs: dict[str, frozenset[str]]  # the lines of each function that students write

    def is_for(self, cells: Sequence[Cell]) -> bool:
        return not self.stubs or any(name in cell.source for cell in cells for name in self.stubs)

    def defined(self, cells: Sequence[Cell]) -> set[str]:
        return {name for name, _ in _definitions(cells) if name in self.stubs}

    def work(self, cells: Sequence[Cell]) -> Work:
        changed = ((f, line) for f, line in _definitions(cells) if f in self.stubs and line not in self.stubs[f])
        code = tuple((f, line) for f, line in changed if not _NO_WORK.match(line))
        return Work(frozenset(name for name, _ in code), code, _lines(cells) - _lines(self.cells))


def load_handout(path: Path) -> Handout:
    try:
        return _parse(path.stem, path.read_bytes())
    except (OSError, Unreadable):
        raise UserError(f"{path} is missing or damaged. Run `lingrade build {path.stem}`.") from None


@lru_cache(maxsize=8)
def _parse(name: str, content: bytes) -> Handout:
    cells = cells_in(notebook := load_json(content))
    answers = [c for c in cells if lookup(notebook["cells"][c.number - 1], "metadata", "nbgrader", "solution")]
    functions = [name for c in answers if c.kind == "code" for name in re.findall(r"(?m)^def (\w+)", c.source)]
    if lookup(notebook, "metadata", "lingrade", "exam"):  # where a number or a letter goes in a variable
        functions += [name for c in answers if c.kind == "code" for name in re.findall(r"\A(\w+) = None", c.source)]
    stubs = {f: frozenset(line for owner, line in _definitions(answers) if owner == f) for f in functions}
    return Handout(name, cells, stubs)


def _within_reason(cells: Sequence[Cell]) -> Iterator[Cell]:
    room = _MOST_CHARACTERS
    for cell in cells:
        if len(cell.source) <= room:
            room -= len(cell.source)
            yield cell


def _definitions(cells: Sequence[Cell]) -> Iterator[tuple[str, str]]:
    """Each line of code, with the name that it helps to define. By layout alone, as the code may not parse."""
    for cell in _within_reason(cells):
        owner, depth = "", 0
        for line in cell.source.split("\n") if cell.kind == "code" else ():
            code = line.strip()
            if not code or code.startswith("#"):
                continue
            indent = len(line) - len(line.lstrip())
            if not owner or (indent <= depth and not code.startswith(")")):
                start = _DEFINITION.match(line)
                owner, depth = start[1] or start[2] if start else "", indent
            yield owner, code


def _lines(cells: Sequence[Cell]) -> frozenset[str]:
    return frozenset(line.rstrip() for cell in _within_reason(cells) for line in cell.source.split("\n")) - {""}
