"""Questions that are answered with a letter or a number: how masters write them, and how students are asked."""

import re
from collections.abc import Sequence
from typing import Any

from lingrade.common.text import count, lettered, squeezed
from lingrade.config import QuestionKind
from lingrade.notebooks.exam.paper import Option

HEADING = re.compile(r"\s*#+ *Question: *(\w+)[ \t]*(?:\n|\Z)")
TICKED = re.compile(r"(?im)^\s*([-*+]|\d+\.) *\[x\]")
_OPTION = re.compile(r"^[-*] \[([ xX])\] +(.+(?:\n(?:[ \t]*\n)*(?:[ \t]+\S|>).*)*)\n?", re.MULTILINE)

SELECT_ALL_RULE = (
    "Give the letter of every option that is right, in quotes and with commas between them. You earn the share of the "
    "right options that you give, less the share of the wrong ones that you give, and never below 0."
)


def split_options(text: str) -> tuple[str, list[Option]]:
    """The statement, and its options."""
    return _OPTION.sub("", text).strip(), [_option(mark, rest) for mark, rest in _OPTION.findall(text)]


def _option(mark: str, rest: str) -> Option:
    text, _, why = re.sub(r"\n\s*>", "\0", rest).partition("\0")
    return Option(text=squeezed(text), right=mark != " ", why=squeezed(why.replace("\0", " ")))


def fault_of(options: Sequence[Option], kind: QuestionKind) -> str | None:
    """Why they cannot serve for a choice of this kind, if they cannot."""
    right = sum(option.right for option in options)
    if len({option.text for option in options}) != len(options) or not 2 <= len(options) <= 8:
        return "needs 2 to 8 different options, as `- [x] right` and `- [ ] wrong`"
    if kind == "choice" and right != 1:
        return "needs exactly one right option"
    return None if 0 < right < len(options) else "needs a right and a wrong option"


def with_options(statement: str, options: Sequence[Option], kind: QuestionKind) -> dict[str, Any]:
    """Fields of a `Question`."""
    by_letter = lettered(options)
    listing = "\n".join(f"- **({letter})** {option.text}" for letter, option in by_letter.items())
    how = "Give one letter, in quotes." if kind == "choice" else SELECT_ALL_RULE
    right = [letter for letter, option in by_letter.items() if option.right]
    return {
        "statement": f"{statement}\n\n{listing}\n\n*{how}*",
        "key": f'"{", ".join(right)}"',
        "options": list(options),
        "working": "\n".join(
            f"- **({letter})** is {'right' if option.right else 'wrong'}. {option.why}".rstrip()
            for letter, option in by_letter.items()
        ),
    }


def with_numbers(statement: str, values: list[float], decimals: int) -> dict[str, Any]:
    """Fields of a `Question`."""
    form = f"to {count(decimals, 'decimal place')}, or as a fraction"
    if len(values) == 1:
        how = f"Give one number, {form}." if decimals else "Give a whole number."
    else:
        kind = f"numbers, each {form}" if decimals else "whole numbers"
        how = f"Give {len(values)} {kind}, in that order and with commas between them. All must be right."
    key = numbers_text(values, decimals)
    return {"statement": f"{statement}\n\n*{how}*", "key": key, "values": values, "decimals": decimals}


def numbers_text(values: Sequence[float], decimals: int | None = None) -> str:
    if decimals is None:
        return ", ".join(f"{value + 0.0:.10g}" for value in values)
    return ", ".join(f"{round(value, decimals) + 0.0:.{decimals}f}" for value in values)


def numbers_agree(given: Sequence[float], right: Sequence[float], decimals: int, is_rounded: bool = False) -> bool:
    """Each may be rounded up or down, so that neither cutting off nor rounding on the way costs the question.

    If the key itself `is_rounded`, the true value is not known, and each must round to it.
    """
    unit = 10.0**-decimals
    leeway = 1e-9 if not decimals else unit / 2 + 1e-9 if is_rounded else unit - 1e-9
    return len(given) == len(right) and all(abs(a - b) < leeway for a, b in zip(given, right, strict=True))
