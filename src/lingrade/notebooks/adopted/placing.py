"""Telling which of a student's cells is which of the source's, also where ids were copied, stripped or deleted."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from difflib import SequenceMatcher
from functools import lru_cache
from typing import Any

from lingrade.course.source import SKIP_TAG, SourceCell, SourceNotebook
from lingrade.notebooks.cells import Cell, lookup
from lingrade.notebooks.code.parse import names_defined

# How sure it is that two cells are the same one.
_SAME_ID, _SAME_JUPYTER_ID, _SAME_TEXT, _ALIKE, _SAME_PLACE = 100, 50, 20, 5, 1


@dataclass(frozen=True)
class Placed:
    """A cell of the notebook as it is graded."""

    kind: str
    source: str  # the student's text; for a cell that was put back, the handout's
    number: int  # in the student's notebook; for a cell that was put back, of the one above it
    original: int | None = None  # its index in the source, if it is more than given
    is_given: bool = False  # it reads as a cell of the handout
    is_edited: bool = False  # it is one of the handout's plain cells, though the student or the source has changed it
    is_restored: bool = False
    is_guessed: bool = False  # it was put back, perhaps above the answer that it needs
    is_skipped: bool = False

    @property
    def is_added(self) -> bool:
        return self.original is None and not (self.is_given or self.is_edited)


@dataclass(frozen=True)
class Placing:
    cells: tuple[Placed, ...]
    is_mended: bool  # nbgrader could not have gone by the ids


def place(cells: Sequence[Cell], stored: Sequence[Any], source: SourceNotebook) -> Placing:
    """`stored` has the same cells as JSON."""
    copies = defaultdict(list)
    for index, cell in enumerate(cells):
        copies[cell.grade_id].append(index)
    labelled = {index: copies[cell.grade_id] for index, cell in enumerate(source.cells) if cell.grade_id}
    by_id = {found[0]: index for index, found in labelled.items() if len(found) == 1}
    is_mended = len(by_id) < len(labelled)
    needs_aligning = is_mended or any(cell.is_answer and not cell.grade_id for cell in source.cells)
    anchors = _aligned(cells, stored, source, set(by_id.values())) if needs_aligning else {}
    originals = {at: index for at, (index, _) in anchors.items() if source.cells[index].role != "given"} | by_id
    for index, found in labelled.items():
        if source.cells[index].is_answer:  # each copy of an answer is part of it, but for one that was put out of use
            in_use = [at for at in found if cells[at].kind == source.cells[index].kind] or found[-1:]
            originals = {at: its for at, its in originals.items() if at not in found} | dict.fromkeys(in_use, index)
        elif found and index not in originals.values():
            originals[found[-1]] = index

    given, present = given_texts(source), set(originals.values())
    missing = [index for index in labelled if index not in present and not source.cells[index].is_answer]
    texts = {cell.source.strip() for cell in cells}
    changed = [cell for cell in source.cells if cell.role == "given" and cell.released.strip() not in texts]
    tests = {(cell.grade_id, cell.released.strip()) for cell in source.cells if cell.role == "test"}
    placed: list[Placed] = []

    def restore(above: int, number: int, is_guessed: bool) -> None:
        while missing and missing[0] < above:
            index = missing.pop(0)
            cell = Placed(source.cells[index].kind, source.cells[index].released, number, index, is_given=True)
            placed.append(replace(cell, is_restored=True, is_guessed=is_guessed))

    for at, cell in enumerate(cells):
        if at in anchors:  # as late as can be, since an answer may go on in cells of its own
            restore(anchors[at][0], at, is_guessed=anchors[at][1] == _SAME_PLACE)
        tags = lookup(stored[at], "metadata", "tags")
        own = Placed(cell.kind, cell.source, cell.number, originals.get(at), cell.source.strip() in given)
        # A test may change what it tests, so a spare copy must not run too.
        is_spare = own.original is None and (cell.grade_id, cell.source.strip()) in tests
        own = replace(own, is_skipped=is_spare or (isinstance(tags, list) and SKIP_TAG in tags))
        if own.is_added and any(_is_version_of(each, cell, stored[at]) for each in changed):
            own = replace(own, is_edited=True, is_given=cell.kind != "code")
        placed.append(own if own.original is None else replace(own, kind=source.cells[own.original].kind))
    restore(len(source.cells), len(cells), is_guessed=False)
    return Placing(tuple(placed), is_mended)


@lru_cache(maxsize=64)
def given_texts(source: SourceNotebook) -> frozenset[str]:
    return frozenset(cell.released.strip() for cell in source.cells) - {""}


def _is_version_of(original: SourceCell, cell: Cell, stored: Any) -> bool:
    if cell.kind != original.kind:
        return False
    old, new = original.released.split(), cell.source.split()
    is_longer = len(new) > 1.5 * len(old) + 2  # it may hold an answer
    is_alike = SequenceMatcher(None, old, new, autojunk=False).quick_ratio() >= 0.6
    return not is_longer and (is_alike or _has_its_jupyter_id(original, stored))


def _has_its_jupyter_id(original: SourceCell, stored: Any) -> bool:
    return len(original.jupyter_id) >= 8 and lookup(stored, "id") == original.jupyter_id  # a shorter one may be a count


def _aligned(
    cells: Sequence[Cell], stored: Sequence[Any], source: SourceNotebook, found_by_id: set[int]
) -> dict[int, tuple[int, int]]:
    """The best pairing that keeps the order: for a student's cell, the source's index and how sure it is."""
    given, ids = given_texts(source), {cell.grade_id for cell in source.cells} - {""}

    def sureness(at: int, index: int) -> int:
        cell, original = cells[at], source.cells[index]
        is_same_text = cell.source.strip() == original.released.strip()
        if cell.grade_id == original.grade_id:
            return _SAME_ID + is_same_text
        if cell.grade_id in ids or index in found_by_id or cell.kind != original.kind:
            return 0
        if is_same_text:
            return _SAME_TEXT if cell.source.strip() else _SAME_PLACE
        if _has_its_jupyter_id(original, stored[at]):
            return _SAME_JUPYTER_ID
        # The instructor's text takes the place of a cell's, so a likeness is not enough: it may hold an answer.
        if cell.source.strip() in given or not cell.source.strip() or original.is_instructors:
            return 0
        ours, theirs = _features(original.source, original.released), _features(cell.source)
        shared = len(ours & theirs)
        if original.is_answer:
            return _ALIKE + min(shared, _ALIKE) if shared else _SAME_PLACE
        return _ALIKE if 2 * shared >= len(ours) > 0 else 0

    sure = [[sureness(at, index) for index in range(len(source.cells))] for at in range(len(cells))]
    best = [[0] * (len(source.cells) + 1) for _ in range(len(cells) + 1)]
    for at in reversed(range(len(cells))):
        for index in reversed(range(len(source.cells))):
            best[at][index] = max(best[at + 1][index], best[at][index + 1], sure[at][index] + best[at + 1][index + 1])
    pairs, at, index = {}, 0, 0
    while at < len(cells) and index < len(source.cells):
        is_best = sure[at][index] and best[at][index] == sure[at][index] + best[at + 1][index + 1]
        # Of two copies of a test that fit as well, the last counts, as under nbgrader.
        if is_best and not (source.cells[index].is_instructors and best[at][index] == best[at + 1][index]):
            pairs[at], at, index = (index, sure[at][index]), at + 1, index + 1
        elif best[at][index] == best[at + 1][index]:
            at += 1
        else:
            index += 1
    return pairs


@lru_cache(maxsize=4096)
def _features(*texts: str) -> frozenset[str]:
    """Their lines, and the names that they define."""
    lines = (line.strip() for text in texts for line in text.split("\n"))
    return frozenset({*lines, *(name for text in texts for name in names_defined(text))} - {""})
