"""Values as Python that can be pasted, and as text that can be read."""

import math
from collections.abc import Sequence
from datetime import date, timedelta
from typing import Any

import numpy as np

from lingrade.common.text import escaped, printable
from lingrade.sandbox.asking import public_link
from lingrade.sandbox.script import ANSWER, ResultOf, Step
from lingrade.sandbox.tables import is_sparse, is_table
from lingrade.suite.compare import as_numbers, describe
from lingrade.suite.compare.values import comparable

SEED = 0  # of the random generator in an example
_MOST_SHOWN = 40
_NOISE = 1e-13  # far below any tolerance, so showing it as 0 hides no fault


def script_source(name: str, steps: Sequence[Step], arguments: list[Any]) -> str:
    """Code to paste. It assigns none of the notebook's names, which could hide a function's use of one."""
    held = {step.target for step in steps} | {value.step for value in arguments if isinstance(value, ResultOf)}
    statements, values = [], iter(arguments)
    for number, step in enumerate(steps):
        target = name if step.target == ANSWER else _source(ResultOf(step.target))
        source = _step_source(step, target, [_source(next(values)) for _ in step.parameters])
        if number in held:
            statements.append(f"{_source(ResultOf(number))} = {source}")
        elif step.action in {"call", "set"} or number == len(steps) - 1:
            statements.append(source)
    return "\n".join(statements)


def can_be_written(value: Any) -> bool:
    """A test's own function cannot, as its code is hidden."""
    if isinstance(value, list | tuple | dict):
        return all(map(can_be_written, value.values() if isinstance(value, dict) else value))
    return not callable(value) or bool(public_link(value))


def _step_source(step: Step, target: str, values: list[str]) -> str:
    member = f"{target}.{step.member}" if step.member else target
    if step.action != "call":
        subscript = f"{target}[{':'.join(values).replace('None', '')}]"
        return {"get": member, "set": f"{member} = {''.join(values)}"}.get(step.action, subscript)
    first_keyword = len(values) - step.by_keyword
    lines = [
        f"    {value},  # {parameter}" if position < first_keyword else f"    {parameter}={value},"
        for position, (parameter, value) in enumerate(zip(step.parameters, values, strict=True))
    ]
    return "\n".join([f"{member}(", *lines, ")"]) if lines else f"{member}()"


def _table_source(table: Any) -> str:
    def column(values: Any) -> str:
        entries = map(comparable, values.tolist())
        if values.dtype.kind in "fiub" and isinstance(values.dtype, np.dtype):
            return _source(values.tolist())
        listed = _source([str(entry) if isinstance(entry, date | timedelta) else entry for entry in entries])
        return f"pd.array({listed}, dtype={str(values.dtype)!r})"

    index = f"index=pd.Index({column(table.index)}, name={table.index.name!r})"
    if table.index.name is None and table.index.dtype.kind == "i":
        index = f"index={table.index.tolist()}"
    if table.ndim == 1:
        return f"pd.Series({column(table)}, {index}, name={table.name!r})"
    columns = "".join(f"        {name!r}: {column(values)},\n" for name, values in table.items())
    return f"pd.DataFrame({{\n{columns}    }}, {index})"


def _source(value: Any) -> str:
    if isinstance(value, ResultOf):
        return f"example_{value.step + 1}"
    if is_table(value):
        return _table_source(value)
    if is_sparse(value):
        return f"scipy.sparse.{type(value).__name__}({_source(value.toarray())})"
    if link := callable(value) and public_link(value):
        return f"{link[1].replace('numpy', 'np')}.{link[2]}"
    if isinstance(value, np.ndarray) and value.dtype.kind in "OUMm":
        return (
            f"np.array({value.astype(str).tolist()}, dtype={value.dtype.name if value.dtype.kind != 'U' else 'str'!r})"
        )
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
    if is_table(value):
        text = value.to_string(max_rows=12, float_format=lambda number: f"{number:.{digits}g}")
        return "\n".join(line[:100] for line in map(escaped, text.split("\n")[:20]))
    if is_sparse(value) and math.prod(value.shape) <= _MOST_SHOWN:
        return _part(value.toarray(), digits)
    if isinstance(value, np.ndarray) and value.dtype.kind in "OUMm":
        value = value.astype(str).tolist()
    if isinstance(value, tuple):
        items = ", ".join(_part(item, digits) for item in value[:8])
        return f"({items}, ...)" if len(value) > 8 else f"({items}{',' * (len(value) == 1)})"
    if isinstance(value, set):
        return printable(repr(sorted(value, key=repr)), 200)
    array = as_numbers(value)
    if array is None:
        return printable(repr(value), 200) if isinstance(value, str | list | dict | date | None) else describe(value)
    if array.size > _MOST_SHOWN:
        return f"{describe(array)}, starting\n{_part(array.ravel()[:6], digits)}"
    if not array.size and array.ndim > 1:
        return describe(array)
    if array.dtype.kind == "f":
        array = np.where(np.abs(array) < _NOISE, 0.0, array)
    return np.array2string(array, 48, separator=", ", formatter={"float_kind": lambda x: f"{x:.{digits}g}"})
