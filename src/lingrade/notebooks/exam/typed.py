"""Reading numbers and letters as people type them. Nothing here runs a student's code."""

import ast
import math
import operator
import re
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from lingrade.common.text import lettered
from lingrade.notebooks.code.parse import syntax_tree

_LONGEST = 300
_OPERATORS: dict[type, Callable[[float, float], float]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.Pow: math.pow,
}
_FUNCTIONS: dict[str, Callable[[float], float]] = {"sqrt": math.sqrt, "abs": abs, "exp": math.exp, "log": math.log}
_SIGNS = str.maketrans({"\u2212": "-", "\u2013": "-", "\u2044": "/", "\u00d7": "*", "\u00f7": "/", "^": "**", ";": ","})
_QUOTES = "\"'`\u201c\u201d\u2018\u2019"
_LABEL = re.compile(r"(?:^|(?<=[,;(\[\s]))([A-Za-z][\w^]*) *[=\u2248] *")


def labelled_parts(text: str) -> dict[str, str]:
    """The text of each number in `b = -1, w = 3`, by its label. Empty unless there are several, and all have one."""
    before, *rest = _LABEL.split(re.sub(f"[{_QUOTES}$]", "", unicodedata.normalize("NFKC", text[: _LONGEST + 1])))
    if len(text) > _LONGEST or before.strip("([ ") or len(set(rest[::2])) != len(rest) / 2 or len(rest) < 4:
        return {}
    if before.strip():
        rest[-1] = rest[-1].rstrip()[:-1]  # the closing bracket
    return {label: re.sub(r"[,;\s]*(\band)?\s*$", "", part) for label, part in zip(rest[::2], rest[1::2], strict=True)}


def in_order_asked(labels: Iterable[str], statement: str) -> list[str] | None:
    """The labels in the order in which the question last mentions them. None if it does not mention them all."""
    words = _words(re.sub(r"[_^{}]", "", statement[-_LONGEST * 3 :]))
    places = {word: place for place, word in enumerate(words)}
    keys = {label: re.sub(r"[_^]", "", label).casefold() for label in labels}
    return sorted(keys, key=lambda label: places[keys[label]]) if places.keys() >= set(keys.values()) else None


def read_numbers(text: str, wanted: int) -> list[float] | None:
    """None if it cannot be read. `wanted` is how many were asked for, which tells a decimal comma from a list."""
    if len(text) > _LONGEST or re.search(r"\d\s*[\u00bc-\u00be\u2150-\u215e]|[\u00b2\u00b3]", text):  # as in 1½
        return None
    text = re.sub(f"[{_QUOTES}$]", "", unicodedata.normalize("NFKC", text)).strip()
    pieces = re.split(r",? +", text.strip("()[] "))
    if 1 < wanted == len(pieces) and all(re.fullmatch(r"\D?\d+(,\d+)?", piece) for piece in pieces):
        text = ";".join(pieces)  # as in 0,5, 1,5
    if ";" in text or (wanted == 1 and re.fullmatch(r"\D?\d+,\d+ ?%?", text)):
        if re.fullmatch(r"\D?[1-9]\d{0,2},\d{3}", text):  # a thousand, or one?
            return None
        text = text.replace(",", ".")
    text = re.sub(r"^[~\u2248] *", "", _LABEL.sub("", text)).translate(_SIGNS)
    text = re.sub(r"\u221a *([\d.]+)", r"sqrt(\1)", re.sub(r"([\d.]+) *%", r"(\1/100)", text)).replace("\u221a", "sqrt")
    text = re.sub(r"(?<![\w.])0+(?=\d)", "", text)
    if wanted > 1 and "," not in text and len(text.strip("()[] ").split()) == wanted:
        text = ",".join(text.strip("()[] ").split())
    try:
        numbers = _numbers(syntax_tree(text.strip(), "eval"))
    except (ValueError, ArithmeticError, RecursionError):
        return None
    # Too many may be decimal commas, or the working.
    return numbers if 0 < len(numbers) <= wanted and all(map(math.isfinite, numbers)) else None


def _numbers(node: ast.AST | None) -> list[float]:
    match node:
        case ast.Expression(body=body):
            return _numbers(body)
        case ast.Tuple(elts=items) | ast.List(elts=items):
            return [number for item in items for number in _numbers(item)]
        case ast.Call(func=ast.Attribute(attr="array"), args=[items], keywords=[]):
            return _numbers(items)
    return [_number(node)]


def _number(node: ast.AST | None) -> float:
    match node:
        case ast.Constant(value=int(value) | float(value)) if not isinstance(value, bool):
            return float(value)
        case ast.UnaryOp(op=ast.USub() | ast.UAdd() as sign, operand=operand):
            return -_number(operand) if isinstance(sign, ast.USub) else _number(operand)
        case ast.BinOp(left=left, op=op, right=right) if type(op) in _OPERATORS:
            return _OPERATORS[type(op)](_number(left), _number(right))
        case ast.Call(func=ast.Name(id=name) | ast.Attribute(attr=name), args=[one], keywords=[]) if name in _FUNCTIONS:
            return _FUNCTIONS[name](_number(one))
    raise ValueError


def read_letters(text: str, options: Sequence[str]) -> set[str] | None:
    """The letters of the options chosen, or None if the text cannot be read."""
    by_letter = lettered(map(_words, options))
    words = _words(text)
    for letter, option in by_letter.items():
        # An option may be a number, but a number alone may as well be an option's position.
        if words == [letter, *option] or (words == option and len("".join(option)) > 1):
            return {letter}
    letters = "".join(word for word in words if word not in {"and", "option", "options", "answer"})
    return set(letters) if letters and set(letters) <= by_letter.keys() and len(set(letters)) == len(letters) else None


def _words(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", unicodedata.normalize("NFKC", text[: 3 * _LONGEST]).casefold())


def as_typed(value: Any) -> str:
    """A value that the student's code worked out, as they would have typed it."""
    if hasattr(value, "tolist"):
        value = value.tolist()
    return repr(sorted(value, key=repr) if isinstance(value, set) else value)[: _LONGEST + 1]
