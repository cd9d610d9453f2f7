"""Functions that a test passes as arguments. They stay in this process, and the child gets a stub that calls back."""

import hashlib
import importlib
import inspect
import pickle
from collections.abc import Callable
from contextlib import suppress
from types import CellType, FunctionType
from typing import Any

from lingrade.sandbox import codec
from lingrade.sandbox.asking import public_link
from lingrade.sandbox.script import ResultOf, copied

_known: dict[str, Callable[..., Any]] = {}  # by name
_held: list[object] = []


def link_to(value: object) -> codec.Link | None:
    if not callable(value):
        return None
    if link := public_link(value):
        return link
    name = f"callback {hashlib.sha256(_identity(value, 0)).hexdigest()[:20]}"
    if name not in _known:
        _known[name] = _frozen(value, 0)
    return ["callback", name]


def link_if_known(value: object) -> codec.Link | None:
    """For what the reference returns: a function of its own must not come within the child's reach."""
    return next((["callback", name] for name, known in _known.items() if known is value), None) or public_link(value)


def callback(name: str) -> Callable[..., Any] | None:
    return _known.get(name)


def follow(link: codec.Link) -> Any:
    """Also for links that a child sends, so nothing is reached that a test did not give."""
    match link:
        case ["result", int(step)]:
            return ResultOf(step)
        case ["callback", str(name)] if name in _known:
            return _known[name]
        case ["public", "numpy" | "math" as module, str(name)]:
            function = vars(importlib.import_module(module)).get(name)
            if public_link(function):
                return function
    raise codec.Malformed


def _frozen(value: Any, depth: int) -> Any:
    """As it is now. A lambda in a loop would otherwise change with the loop's variable."""
    if inspect.isfunction(value) and value.__closure__ and depth < 10:
        held = (cell.cell_contents for cell in value.__closure__)
        cells = tuple(CellType(each if each is value else _frozen(each, depth + 1)) for each in held)
        frozen = FunctionType(value.__code__, value.__globals__, value.__name__, value.__defaults__, cells)
        frozen.__kwdefaults__ = value.__kwdefaults__
        return frozen
    return copied(value)


def _identity(value: Any, depth: int) -> bytes:
    """The same for the functions that two runs of a test make alike, so that their answers are worked out once."""
    if inspect.isfunction(value) and depth < 10:
        cells = [cell.cell_contents for cell in value.__closure__ or () if cell.cell_contents is not value]
        held = [*cells, *(value.__defaults__ or ()), *(value.__kwdefaults__ or {}).values()]
        code = value.__code__
        place = ascii([value.__module__, value.__qualname__, code.co_code, code.co_names, [*code.co_positions()]])
        return b" ".join([place.encode(), *(_identity(each, depth + 1) for each in held)])
    with suppress(Exception):  # it is only dumped, and never loaded
        return hashlib.sha256(pickle.dumps(value)).digest()
    _held.append(value)  # so that no other object takes its id
    return b"%d" % id(value)
