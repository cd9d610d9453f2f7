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
    """A call to paste. It assigns no variable, which could overwrite the notebook's or hide a function's use of one."""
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
        return f"({_source(value[0])},)" if len(value) == 1 else f"({', '.join(map(_source, value))})"
    if isinstance(value, dict):
        return f"{{{', '.join(f'{_source(key)}: {_source(item)}' for key, item in value.items())}}}"
    return f'float("{value}")' if isinstance(value, float) and not math.isfinite(value) else repr(value)


def shown(value: Any, digits: int, like: Any) -> str:
    """A result as text, with a line for each part. `like` is the right answer, whose names for the parts are used."""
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
        items = ", ".join(_part(item, digits) for item in value[:8])
        return f"({items}, ...)" if len(value) > 8 else f"({items})"
    if isinstance(value, set):
        return printable(repr(sorted(value, key=repr)), 200)
    array = as_numbers(value)
    if array is None:
        return printable(repr(value), 200) if isinstance(value, str | list | dict | None) else describe(value)
    if array.size > _MOST_SHOWN:
        return f"{describe(array)}, starting\n{_part(array.ravel()[:6], digits)}"
    if not array.size and array.ndim > 1:
        return describe(array)
    if array.dtype.kind == "f":
        array = np.where(np.abs(array) < _NOISE, 0.0, array)
    return np.array2string(array, 48, separator=", ", formatter={"float_kind": lambda x: f"{x:.{digits}g}"})
