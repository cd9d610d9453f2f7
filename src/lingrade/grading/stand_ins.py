"""A *stand-in* is the reference's version of an earlier exercise, put in place of the student's for a later one.

So one bug costs only once. For a function, a method or a model, the child holds a stub that asks for each value, and
the reference runs here, in the worker. A variable's value is simply sent. A test's own functions are asked for too.
"""

import builtins
import inspect
import json
import time
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from typing import Any

import numpy as np

from lingrade.config import Limits
from lingrade.sandbox import codec
from lingrade.sandbox.process import Stopped
from lingrade.sandbox.script import Version, copied
from lingrade.suite import callbacks
from lingrade.suite.bounds import OutOfTime, bounded
from lingrade.suite.compare import has_objects
from lingrade.suite.oracle import Oracle

MOST_CALLBACKS = 50_000  # in one call
_MAX_ARGUMENT_BYTES = 1 << 20
_ROOM_PER_BYTE_OF_DATA = 8  # an argument may also be a table that was read from the assignment's files
# A library's other methods may write files, or give its objects away.
_OF_A_MODEL = ("predict", "predict_proba", "predict_log_proba", "decision_function", "score", "transform")


class StandIns:
    """The student chooses the arguments, so the reference runs under the student's limits."""

    def __init__(self, oracles: Mapping[str, Oracle], limits: Limits, names: Iterable[str], data: Version) -> None:
        """A name is an exercise's, or that of a class and one of its methods, as in "Stack.pop"."""
        self.names = list(names)
        self.used: set[str] = set()
        self.data = data
        self._oracles, self._limits = oracles, limits
        self._seconds_left = limits.exercise_seconds
        self._callbacks_left = MOST_CALLBACKS
        self._models: dict[str, Any] = {}
        files = (content for oracle in [*oracles.values()][:1] for content in oracle.reference.material.files.values())
        self._extra_room = _ROOM_PER_BYTE_OF_DATA * sum(map(len, files))
        self.room = codec.MAX_VALUE_BYTES + self._extra_room
        self.stubs = {stub: name for name in self.names for stub in self._stubs_of(name)}

    def follow(self, link: codec.Link) -> Any:
        return callbacks.follow(link)

    def begin_call(self, data: Version) -> None:
        self.data, self._callbacks_left = data, MOST_CALLBACKS

    def swap(self, name: str, others: set[str]) -> dict[str, Any]:
        """What the child needs to put it in place while the notebook runs, with these `others` of a variable's cell."""
        oracle, values = self._oracles[name], {}
        if oracle.kind == "variable":
            values = oracle.reference.after_its_cell(name, others, self.data)
            values[name] = oracle.reference.answer(name, self.data)
        stubs = self._stubs_of(name)
        return {
            "values": {"dict": [[key, *sent] for key, value in values.items() if (sent := self._sent(key, value))]},
            "functions": [stub for stub in stubs if "." not in stub],
            "methods": [stub for stub in stubs if "." in stub],
            "room": self.room,
        }

    def __call__(self, name: str, arguments: Any) -> dict[str, Any]:
        function = callbacks.callback(name) or self._reference(name)
        is_callback = function is callbacks.callback(name)
        self._callbacks_left -= is_callback
        if self._callbacks_left < 0:
            raise Stopped(f"was stopped after calling the function that it is given {MOST_CALLBACKS:,} times", True)
        start = time.thread_time()
        try:
            if len(json.dumps(codec.encode(arguments, self.room))) > _MAX_ARGUMENT_BYTES + self._extra_room:
                return {}
            args, kwargs = arguments
            with bounded(min(self._seconds_left, self._limits.call_seconds), self._limits.memory_mb):
                value = function(*args, **kwargs)
            return {"value": codec.encode(value, self.room, callbacks.link_if_known)}
        except OutOfTime:
            what = "the function that it is given" if is_callback else f"`{name}`"
            raise Stopped(f"was stopped because its calls to {what} took too long", timed_out=True) from None
        except Exception as error:  # without the message, which may quote the reference
            kind = type(error).__name__
            if is_callback and kind in vars(builtins):
                return {"raised": kind, "message": "the function that was passed in fails on what it is called with"}
            return {}
        finally:
            self._seconds_left -= time.thread_time() - start

    def _stubs_of(self, name: str) -> list[str]:
        oracle = self._oracles.get(name)
        if not oracle or oracle.kind == "function":
            return [name]
        return [f"{name}.{method}" for method in _own_methods(oracle.right)] if oracle.kind == "class" else []

    def _reference(self, stub: str) -> Callable[..., Any]:
        owner, _, method = stub.partition(".")
        if stub in self.stubs:
            self.used.add(self.stubs[stub])
            right = self._oracles[owner].reference.answer(owner, self.data)
            return partial(_on_state, right, method) if method else right
        if owner in self._models and method in _methods_of(self._models[owner]):
            return lambda *args, **kwargs: getattr(copied(self._models[owner]), method)(*args, **kwargs)
        raise codec.Malformed

    def _sent(self, name: str, value: Any) -> list[Any]:
        """Its encoding in a list, which is empty if it has none. A model goes as a stub, with what it has learnt."""
        sent = codec.encode([value], codec.MAX_TRUSTED_BYTES)
        if '{"opaque":' not in json.dumps(sent):
            return list(sent)
        if not _methods_of(value):
            return []
        self._models[name] = value
        learnt = {key: item for key, item in vars(value).items() if key.endswith("_") and not key.startswith("_")}
        plain = {key: item for key, item in learnt.items() if isinstance(item, np.ndarray | np.number | int | float)}
        return [{"link": ["object", name, _methods_of(value), codec.encode(plain, codec.MAX_TRUSTED_BYTES)]}]


def _own_methods(kind: type) -> list[str]:
    """Those that the course's code defines, other than private ones."""
    return [
        name
        for name, member in vars(kind).items()
        if inspect.isfunction(member) and (not name.startswith("_") or name in {"__init__", "__len__", "__call__"})
    ]


def _methods_of(model: object) -> list[str]:
    return [method for method in _OF_A_MODEL if hasattr(model, method)]


def _on_state(kind: type, method: str, state: dict[str, Any], /, *args: Any, **kwargs: Any) -> Any:
    """Calls the right method on an object with the student's attributes. Returns those too, as it leaves them."""
    instance: Any = object.__new__(kind)
    vars(instance).update({name: value for name, value in state.items() if name not in vars(kind)})
    value = getattr(instance, method)(*args, **kwargs)
    changed = {name: item for name, item in vars(instance).items() if not has_objects(item)}
    return (None, True, changed) if value is instance else (value, False, changed)
