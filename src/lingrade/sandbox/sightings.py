"""Running code so that each expression's value is noted: its kind, its shape, and a number that stands for it."""

import ast
import math
import zlib
from collections.abc import Iterator
from types import CodeType, ModuleType
from typing import Any, NamedTuple

import numpy as np

from lingrade.sandbox.tables import is_table

NOTER = "__saw__"
_MOST_MARKS = 3
_WEIGHTS = 1 + np.arange(256) * 0.6180339887 % 1
_PLAIN = (bool, int, float, str, list, tuple, dict, set)
_ARRAYS = {"f": "floats", "i": "ints", "u": "ints", "b": "bools"}


class Sighting(NamedTuple):
    kind: str  # of the first value: a plain type's name, "floats", "ints" or "bools" for an array, or a few others
    shape: tuple[int, ...]
    marks: tuple[float, ...]  # of the first few. A number's is itself, and twice an array has twice its mark
    times: int = 1


def sighting_of(value: Any) -> Sighting:
    if isinstance(value, np.ndarray) and value.ndim and value.dtype.kind in _ARRAYS:
        return Sighting(_ARRAYS[value.dtype.kind], value.shape, (mark_of(value),))
    if isinstance(value, np.generic | np.ndarray) and not value.ndim:
        value = value.item()
    for plain in _PLAIN:
        if isinstance(value, plain):
            if isinstance(value, int | float):
                return Sighting(plain.__name__, (), (float(value) if abs(value) < 1e300 else math.nan,))
            return Sighting(plain.__name__, (len(value),), (_mark_of_items(value),))
    if is_table(value):
        return Sighting("table", tuple(value.shape), (_mark_of_items(value.head().to_numpy().tolist()),))
    kind = "none" if value is None else "module" if isinstance(value, ModuleType) else "other"
    return Sighting("function" if callable(value) else "lazy" if hasattr(value, "__iter__") else kind, (), ())


def mark_of(array: np.ndarray) -> float:
    flat = array.ravel()[: len(_WEIGHTS)]
    return float(flat @ _WEIGHTS[: len(flat)])


def _mark_of_items(items: Any) -> float:
    if isinstance(items, list | tuple) and all(isinstance(item, float | int | np.number) for item in items):
        return mark_of(np.array(items[: len(_WEIGHTS)], float))
    return zlib.crc32(ascii(items[:50] if isinstance(items, list | tuple | str) else items).encode())


def expressions_in(node: ast.AST) -> Iterator[ast.expr]:
    """Those whose values are noted, the inner before the outer."""
    for child in ast.iter_child_nodes(node):
        if not isinstance(child, ast.pattern | ast.arguments | ast.JoinedStr):
            yield from expressions_in(child)
        is_read = isinstance(child, ast.expr) and isinstance(getattr(child, "ctx", ast.Load()), ast.Load)
        if is_read and not isinstance(child, ast.Starred | ast.Slice):
            yield child  # type: ignore[misc]


class Noter(ast.NodeTransformer):
    """Run its `code` with it under the name NOTER."""

    def __init__(self, source: str, file: str) -> None:
        tree = ast.parse(source)
        self._numbers = {node: number for number, node in enumerate(expressions_in(tree))}
        self._seen: list[Sighting | None] = [None] * len(self._numbers)
        self._times = [0] * len(self._numbers)
        self.code: CodeType = compile(ast.fix_missing_locations(self.visit(tree)), file, "exec", dont_inherit=True)

    @property
    def sightings(self) -> list[Sighting | None]:
        """In the order of `expressions_in`. None for one that never gave a value."""
        return [seen and seen._replace(times=times) for seen, times in zip(self._seen, self._times, strict=True)]

    def visit(self, node: ast.AST) -> Any:
        self.generic_visit(node)
        if not isinstance(node, ast.expr) or node not in self._numbers:
            return node
        return ast.copy_location(
            ast.Call(ast.Name(NOTER, ast.Load()), [ast.Constant(self._numbers[node]), node], []), node
        )

    def __call__(self, number: int, value: Any) -> Any:
        self._times[number] += 1
        if self._times[number] <= _MOST_MARKS:
            try:
                new = sighting_of(value)
            except Exception:  # an object of the student's may refuse anything
                new = Sighting("other", (), ())
            old = self._seen[number]
            self._seen[number] = old._replace(marks=old.marks + new.marks) if old else new
        return value
