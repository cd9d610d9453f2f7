"""Splitting a cell into top-level statements, recovering from syntax errors and IPython syntax."""

import ast
import re
import textwrap
import warnings
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache

from lingrade.common.text import printable
from lingrade.notebooks.code import magics, newer
from lingrade.notebooks.code.statement import Statement, statements_in

MAX_CELL_CHARACTERS = 200_000
TOO_LONG = f"the cell is longer than {MAX_CELL_CHARACTERS} characters"
# Recovery parses some lines repeatedly; this bounds it, in characters parsed per character of the cell.
_RECOVERY_EFFORT = 50

STARTS_STATEMENT = re.compile(r"(?!else\b|elif\b|except\b|finally\b)[^\s#)\]}]")
_UNFINISHED = re.compile(r"never closed|unterminated triple|unexpected EOF")
_ANNOUNCED = re.compile(r"^# Graded: the (\w+) `(\w+)`", re.MULTILINE)
_DEFINES = re.compile(r"^[ \t]*(?:def|class)[ \t]+(\w+)|^(\w+)[ \t]*=", re.MULTILINE)


@dataclass(frozen=True)
class Broken:
    """Lines that cannot run."""

    cell: int
    line: int
    reason: str
    source: str
    first_line: int

    @property
    def binds(self) -> set[str]:
        return names_defined(_ANNOUNCED.sub("", self.source))


def names_defined(text: str) -> set[str]:
    """The names that text seems meant to define, where it cannot be parsed."""
    return {function or variable for function, variable in _DEFINES.findall(text)} | announced(text).keys()


def announced(text: str) -> dict[str, str]:
    """The answers that an answer cell's first lines name, each with its kind: "variable" or "class"."""
    return {name: kind for kind, name in _ANNOUNCED.findall(text)}


def syntax_tree(source: str, mode: str = "exec") -> ast.AST | None:
    """None for whatever Python cannot parse."""
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            return ast.parse(source, mode=mode)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None


@lru_cache(maxsize=512)  # most cells are the handout's, and the same in every submission
def parse_cell(number: int, source: str) -> tuple[Statement | Broken, ...]:
    if len(source) > MAX_CELL_CHARACTERS:
        return (Broken(number, 1, TOO_LONG, source, 1),)
    with warnings.catch_warnings():  # the students' check runs this too, perhaps in Python 3.10
        warnings.simplefilter("ignore")
        source = _dedent(magics.cell_as_python(source))
        try:
            return _parse(source, number, 1)
        except SyntaxError:
            return tuple(_recover(source.split("\n"), number))


def _dedent(source: str) -> str:
    """Jupyter accepts a cell whose first line is indented."""
    indent = re.match(r"(?:[ \t]*\n)*([ \t]*)", source)
    return re.sub(f"(?m)^{indent[1]}", "", source) if indent and indent[1] else source


def _parse(source: str, cell: int, first_line: int) -> tuple[Statement, ...]:
    try:
        return tuple(statements_in(ast.parse(source), source, cell, first_line))
    except (RecursionError, MemoryError):
        raise SyntaxError("the code is nested too deeply") from None
    except ValueError as error:
        raise SyntaxError(str(error)) from None


def _recover(lines: list[str], cell: int) -> Iterator[Statement | Broken]:
    """Takes the shortest run of lines that parses; where none does, gives up one statement and goes on."""
    later = range(1, len(lines))
    starts = [0, *(at for at in later if STARTS_STATEMENT.match(lines[at]) and not lines[at - 1].startswith("@"))]
    bounds = [*starts, len(lines)]
    effort = _RECOVERY_EFFORT * (1000 + sum(map(len, lines)))
    position = 0
    while position < len(starts):
        start = bounds[position]
        errors: list[SyntaxError] = []
        for end in range(position + 1, len(bounds)):
            chunk = "\n".join(lines[start : bounds[end]])
            effort -= len(chunk)
            try:
                yield from _parse_with_magics(chunk, cell, start + 1)
                position, errors = end, []
                break
            except SyntaxError as error:
                errors.append(error)
                if effort < 0 or not _UNFINISHED.search(error.msg):
                    break
        if errors:
            position += 1
            chunk = "\n".join(lines[start : bounds[position]]).rstrip()
            yield Broken(cell, start + (errors[0].lineno or 1), printable(errors[0].msg), chunk, start + 1)


def _parse_with_magics(chunk: str, cell: int, first_line: int) -> tuple[Statement, ...]:
    try:
        return _parse(chunk, cell, first_line)
    except SyntaxError:
        translated = magics.lines_as_python(textwrap.dedent(chunk))
    try:
        return _parse(translated, cell, first_line)
    except SyntaxError as error:
        older = newer.in_older_syntax(translated)
        if older == translated:
            raise
        try:
            return tuple(replace(each, as_written=chunk.rstrip()) for each in _parse(older, cell, first_line))
        except SyntaxError as remaining:
            # Past the newer syntax, the statement may only be unfinished, or have a fault of its own.
            raise remaining if (remaining.lineno or 0) > (error.lineno or 0) else error from None
