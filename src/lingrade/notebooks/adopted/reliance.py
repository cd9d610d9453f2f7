"""What each test cell of a source rests on, as far as its code shows."""

import ast
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

from lingrade.course.source import SourceNotebook
from lingrade.notebooks.code.parse import parse_cell, syntax_tree
from lingrade.notebooks.code.plain import without_layout
from lingrade.notebooks.code.statement import Statement


@dataclass(frozen=True)
class Reliance:
    answers: tuple[int, ...]  # the indexes of the answer cells that it tests
    names: frozenset[str]  # that those cells set for it
    unlocked: frozenset[str]  # failing those, what it tests may be in cells that are not marked as answers
    tools: dict[str, bool]  # functions that are no answer, such as `np.allclose`; with whether one is set beforehand
    values: frozenset[str]  # variables that only the instructor's cells set


def statements_of(source: str) -> list[Statement]:
    return [each for each in parse_cell(0, source) if isinstance(each, Statement)]


def names_set_in(source: str) -> set[str]:
    """Also by lines that cannot run."""
    return {name for part in parse_cell(0, source) for name in part.binds}


@lru_cache(maxsize=64)
def given_definitions(source: SourceNotebook) -> frozenset[str]:
    """The functions and classes outside the answer cells, without their layout."""
    given = (cell.released for cell in source.cells if cell.kind == "code" and not cell.is_answer)
    return frozenset(
        without_layout(each.source) for text in given for each in statements_of(text) if each.kind == "definition"
    )


@lru_cache(maxsize=64)
def reliances(source: SourceNotebook) -> dict[int, Reliance]:
    """By the index of each test cell."""
    names = _Names(source)
    return {index: names.reliance(index) for index, cell in enumerate(source.cells) if cell.role == "test"}


class _Names:
    def __init__(self, source: SourceNotebook) -> None:
        self._cells = source.cells
        self._statements = [statements_of(cell.source) if cell.kind == "code" else [] for cell in source.cells]
        self._setters: dict[str, list[tuple[int, Statement]]] = defaultdict(list)
        self._in_answers: set[str] = set()
        for index, statements in enumerate(self._statements):
            for statement in statements:
                for name in statement.binds | statement.assigns_into:
                    self._setters[name].append((index, statement))
                if source.cells[index].is_answer:
                    self._in_answers |= statement.binds | statement.reads

    def reliance(self, test: int) -> Reliance:
        answers: dict[int, set[str]] = defaultdict(set)
        own = self._statements[test]
        code, waiting = [*own], [(name, test) for name in _taken_in(own)]
        seen, unlocked = set(waiting), set()
        while waiting:
            name, below = waiting.pop()
            for index, statement in self._last_setters(name, below):
                if self._cells[index].is_answer:
                    answers[index].add(name)
                    continue
                if self._cells[index].role == "given":
                    unlocked.add(name)
                code += [statement] * (statement.kind == "definition")
                # A function reads its names when the test calls it.
                reads = {(read, test if statement.kind == "definition" else index) for read in _taken_in([statement])}
                waiting += reads - seen
                seen |= reads
        binds = {name for statement in own for name in statement.binds}
        defined = {name for statement in own if statement.kind == "definition" for name in statement.binds}
        unlocked = set() if answers else unlocked
        read = {name for statement in code for name in _dotted_names(statement)} - defined - unlocked
        dotted = sorted(filter(self._is_tool, read))
        return Reliance(
            answers=tuple(sorted(answers)) or self._answers_above(test),
            names=frozenset().union(*answers.values()),
            unlocked=frozenset(unlocked),
            tools={name: name.partition(".")[0] not in binds and "*" not in binds for name in dotted},
            values=frozenset(filter(self._is_value, {name for each in code for name in each.reads} - binds)),
        )

    def _last_setters(self, name: str, below: int) -> list[tuple[int, Statement]]:
        above = [(index, each) for index, each in self._setters[name] if index < below and each.kind != "import"]
        if any(each.kind == "import" for _, each in self._setters[name]):
            return []
        return [(index, each) for index, each in above if index == above[-1][0]]

    def _answers_above(self, test: int) -> tuple[int, ...]:
        above = [index for index, cell in enumerate(self._cells[:test]) if cell.is_answer and cell.kind == "code"]
        return tuple(above[-1:])

    def _is_tool(self, dotted: str) -> bool:
        name = dotted.partition(".")[0]
        for index, statement in (pair for pair in self._setters[name] if name in pair[1].binds):
            cell = self._cells[index]
            if statement.kind == "import":  # where a solution imports a function, a student may write it
                if cell.is_answer and name == dotted and name not in names_set_in(cell.released):
                    return False
            elif cell.is_answer or statement.kind == "other":
                return False
        return True

    def _is_value(self, name: str) -> bool:
        setters = self._setters[name]
        are_instructors = all(self._cells[index].is_instructors and each.kind == "other" for index, each in setters)
        return bool(setters) and are_instructors and name not in self._in_answers


def _taken_in(statements: list[Statement]) -> set[str]:
    """The names that they read from earlier cells. A loop or a branch is taken to set its own names first."""
    read: set[str] = set()
    bound: set[str] = set()
    for statement in statements:
        read |= statement.reads - bound - (statement.binds if ":\n" in statement.source else set())
        bound |= statement.binds
    return read


def _dotted_names(statement: Statement) -> Iterator[str]:
    """Each global name that it reads, with the attributes that follow."""
    tree = syntax_tree(statement.source)
    waiting = [tree] if tree else []
    while waiting:
        node = base = waiting.pop()
        attributes = []
        while isinstance(base, ast.Attribute):
            attributes.append(base.attr)
            base = base.value
        if not isinstance(base, ast.Name):
            waiting += ast.iter_child_nodes(node)
        elif base.id in statement.reads:
            yield ".".join([base.id, *reversed(attributes)])
