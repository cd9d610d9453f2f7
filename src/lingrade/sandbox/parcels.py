"""The reference's variables on their way into the sandbox, as they are: a fitted pipeline stays one.

They are pickled, which is safe in this direction only. The grader never loads what a child has sent.
"""

import inspect
import io
import pickle
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any

from lingrade.sandbox import figures

Parcels = dict[str, bytes]  # by the variable's name


def packed(values: Mapping[str, Any], own: Mapping[str, Any]) -> Parcels:
    """Without those that cannot go. The functions and classes among the course's `own` names go only as names."""
    names = {id(value): name for name, value in own.items() if _is_defined_in(value, own)}

    class Pickler(pickle.Pickler):
        def persistent_id(self, value: Any) -> str | None:
            return names.get(id(value))

    parcels = {}
    for name, value in values.items():
        with suppress(Exception), io.BytesIO() as stream:
            if not figures.figure_in(value):
                Pickler(stream).dump(value)
                parcels[name] = stream.getvalue()
    return parcels


def unpacked(parcels: Parcels, look_up: Callable[[str], Any]) -> dict[str, Any]:
    """In the child, where each of those names stands for the student's function or class."""

    class Unpickler(pickle.Unpickler):
        def persistent_load(self, name: str) -> Any:
            return look_up(name)

    values = {}
    for name, parcel in parcels.items():
        with suppress(Exception):  # it needs a class that the student lacks
            values[name] = Unpickler(io.BytesIO(parcel)).load()
    return values


def _is_defined_in(value: Any, names: Mapping[str, Any]) -> bool:
    return (inspect.isfunction(value) or isinstance(value, type)) and value.__module__ == names.get("__name__")
