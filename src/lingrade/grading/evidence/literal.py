"""Values as Python that can be pasted, and as text that can be read."""

import math
from collections.abc import Iterable
from typing import Any

import numpy as np

from lingrade.common.text import printable
from lingrade.suite.compare import as_numbers, describe

SEED = 0  # of the random generator in an example
_MOST_SHOWN = 40
_NOISE = 1e-13  # far below any tolerance, so showing it as 0 hides no fault


def call_source(name: str, parameters: Iterable[str], arguments: list[Any]) -> str:
    """Assigns no variable: that could overwrite the notebook's own, or hide a function's use of one."""
    lines = [f"    {_source(value)},  # {parameter}" for parameter, value in zip(parameters, arguments, strict=False)]
    return "\n".join([f"{name}(", *lines, ")"])


def _source(value: Any) -> str:
    if isinstance(value, np.random.Generator):
        return f"np.random.default_rng({SEED})"
    if isinstance(value, np.ndarray):
        usual = value.dtype in (np.float64, np.int64, np.bool_) and value.size
        dtype = "" if usual else f", dtype=np.{value.dtype.name}"
        if not value.size:
            return f"np.empty({value.shape}{dtype})"
        rows = f",\n{' ' * 14}" if value.ndim > 1 else ", "
        content = f"[{rows.join(map(_source, value.tolist()))}]" if value.ndim else _source(value.item())
        return f"np.array({content}{dtype})"
    if isinstance(value, list):
        return f"[{', '.join(map(_source, value))}]"
    if isinstance(value, tuple):
        return f"({', '.join(map(_source, value))}{',' * (len(value) == 1)})"
    if isinstance(value, dict):
        return f"{{{', '.join(f'{_source(key)}: {_source(item)}' for key, item in value.items())}}}"
    return f'float("{value}")' if isinstance(value, float) and not math.isfinite(value) else repr(value)


def shown(value: Any, digits: int = 4, like: Any = None) -> str:
    """With a line for each part of the result. `like` is the right answer, whose names for the parts are used."""
    if isinstance(value, dict) and value:
        parts = [(printable(repr(key), 30) + ": ", item) for key, item in value.items()]
    elif isinstance(value, tuple | list) and hasattr(like, "_fields") and len(value) == len(like):
        parts = [(f"{field} = ", item) for field, item in zip(like._fields, value, strict=True)]
    else:
        parts = [("", value)]
    lines = [label + _part(item, digits).replace("\n", "\n" + " " * len(label)) for label, item in parts[:12]]
    return "\n".join(lines)


def _part(value: Any, digits: int) -> str:
    if isinstance(value, tuple):
        return f"({', '.join(_part(item, digits) for item in value[:8])}{', ...' * (len(value) > 8)})"
    array = as_numbers(value)
    if array is None:
        plain = value is None or isinstance(value, str | set | list | dict)
        return (
            printable(repr(sorted(value, key=repr) if isinstance(value, set) else value), 200)
            if plain
            else describe(value)
        )
    if array.size > _MOST_SHOWN or (not array.size and array.ndim > 1):
        return f"{describe(array)}" + (f", starting\n{_part(array.ravel()[:6], digits)}" if array.size else "")
    if array.dtype.kind == "f":
        array = np.where(np.abs(array) < _NOISE, 0.0, array)
    return np.array2string(array, 48, separator=", ", formatter={"float_kind": lambda x: f"{x:.{digits}g}"})
