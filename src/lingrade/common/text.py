"""Small helpers for the sentences that people read."""

import string
from collections.abc import Iterable, Mapping
from datetime import datetime
from typing import TypeVar

_T = TypeVar("_T")


def printable(text: str, limit: int = 400) -> str:
    """One line of someone else's text, unable to move a terminal's cursor or break an encoder."""
    line = escaped(squeezed(text[: 4 * limit]))
    return line if len(line) <= limit else line[: limit - 3] + "..."


def squeezed(text: str) -> str:
    """With one space for each run of spaces and line breaks."""
    return " ".join(text.split())


def escaped(text: str) -> str:
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)


def sentence(text: str) -> str:
    return text[:1].upper() + text[1:]


def code_list(names: Iterable[str]) -> str:
    """`a`, `b` and `c`"""
    *others, last = (f"`{name}`" for name in names)
    return f"{', '.join(others)} and {last}" if others else last


def some(names: Iterable[str], most: int = 20) -> str:
    """a, b and 3 others"""
    listed = list(names)
    return ", ".join(listed[:most]) + (f" and {count(len(listed) - most, 'other')}" if len(listed) > most else "")


def lettered(options: Iterable[_T]) -> dict[str, _T]:
    return dict(zip(string.ascii_lowercase, options, strict=False))


def count(number: float, noun: str) -> str:
    return f"{number:g} {noun}{'' if number == 1 else 's'}"


def tally(counts: Mapping[str, int]) -> str:
    """3 graded, 1 not graded"""
    return ", ".join(f"{number} {what.replace('_', ' ')}" for what, number in sorted(counts.items()) if number)


def moment(time: datetime) -> str:
    return f"{time:%Y-%m-%d %H:%M %Z}"


def place(cell: int, line: int) -> str:
    return f"cell {cell}, line {line}"
