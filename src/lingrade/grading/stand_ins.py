"""A *stand-in* is the reference's version of an earlier exercise, put in place of the student's for a later one.

So one bug costs only once. For a function or a method, the child holds a stub that asks for each value, and
the reference runs here, in the worker. A variable's value is simply sent. A test's own functions are asked for too.
"""

import builtins
import inspect
import operator
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from typing import Any

from lingrade.config import Limits
from lingrade.sandbox import codec
from lingrade.sandbox.figures import end_figures
from lingrade.sandbox.parcels import Parcels, packed
from lingrade.sandbox.process import Stopped
from lingrade.sandbox.randomness import Randomness, seeded
from lingrade.sandbox.script import Version
from lingrade.suite import callbacks
from lingrade.suite.bounds import OutOfTime, bounded
from lingrade.suite.compare import has_objects
from lingrade.suite.oracle import Oracle

MOST_CALLBACKS = 50_000  # in one call
_MAX_ARGUMENT_BYTES = 1 << 20
_ROOM_PER_BYTE_OF_DATA = 8  # an argument may also be a table that was read from the assignment's files


class StandIns:
    """The student chooses the arguments, so the reference runs under the student's limits."""

    def __init__(self, oracles: Mapping[str, Oracle], limits: Limits, names: Iterable[str], data: Version) -> None:
        """A name is an exercise's, or that of a class and one of its methods, as in "Stack.pop"."""
        self.names = list(names)
        self.used: set[str] = set()
        self.unlike: set[str] = set()  # those that could not do here all that they would do in the notebook
        self.data = data
        self.times_asked = 0
        self._randomness = Randomness(seeded(0))
        self._oracles, self._limits = oracles, limits
        self._seconds_left = limits.exercise_seconds
        self._callbacks_left = MOST_CALLBACKS
        self._rights: dict[tuple[str, Version], Any] = {}
        files = (content for oracle in [*oracles.values()][:1] for content in oracle.reference.material.files.values())
        self._extra_room = _ROOM_PER_BYTE_OF_DATA * sum(map(len, files))
        self.room = codec.MAX_VALUE_BYTES + self._extra_room
        self.stubs = {stub: name for name in self.names for stub in self._stubs_of(name)}
        self._classes = {stub.partition(".")[0] for stub in self.stubs if "." in stub}

    def begin_call(self, data: Version) -> None:
        self.data, self._callbacks_left = data, MOST_CALLBACKS

    @contextmanager
    def serving(self) -> Iterator[None]:
        """Around a request to the child. What stand-ins draw, numbers or figures, is not the notebook's."""
        if not self.stubs:
            yield
            return
        try:
            with self._randomness.entered():
                yield
        finally:
            if end_figures() or self._randomness.was_used:
                self.unlike.update(self.used)

    def swap(self, name: str, others: set[str]) -> dict[str, Any]:
        """What the child needs to put it in place while the notebook runs, with these `others` of a variable's cell."""
        oracle, stubs = self._oracles[name], self._stubs_of(name)
        values = oracle.reference.parcels(name, others, self.data) if oracle.kind == "variable" else {}
        return {
            "values": values,
            "aliases": dict.fromkeys(sorted(others - values.keys()), name),
            "functions": [stub for stub in stubs if "." not in stub],
            "methods": [stub for stub in stubs if "." in stub],
            "room": self.room,
        }

    def draws(self) -> dict[str, Parcels]:
        """As in `Reference`."""
        return next(iter(self._oracles.values())).reference.draws(self.data)

    def __call__(self, name: str, encoded: Any, size: int) -> dict[str, Any]:
        callback = callbacks.callback(name)
        function, is_callback = callback or self._reference(name), callback is not None
        self._callbacks_left -= is_callback
        self.times_asked += 1
        if self._callbacks_left < 0:
            raise Stopped(f"was stopped after calling the function that it is given {MOST_CALLBACKS:,} times", True)
        if size > _MAX_ARGUMENT_BYTES + self._extra_room:
            return {}
        start, arguments = time.thread_time(), codec.decode(encoded, self.room, self._follow)
        try:
            args, kwargs = arguments
            if not is_callback and has_objects(arguments) and "." not in name:
                self.unlike.add(name)
            with bounded(min(self._seconds_left, self._limits.call_seconds), self._limits.memory_mb):
                value = function(*args, **kwargs)
            answer = {"value": codec.encode_as_it_is(value, self.room, partial(self._link_to, self.stubs.get(name)))}
            if value is None or any(value is argument for argument in args):  # as when it works in place
                given, _ = codec.decode(encoded, self.room, self._follow)
                now = zip(*(codec.encode_as_it_is([*each], self.room) for each in (given, args)), strict=True)
                answer["changed"] = [[place, new] for place, (old, new) in enumerate(now) if new != old]
            return answer
        except OutOfTime:
            what = "the function that it is given" if is_callback else f"`{name}`"
            raise Stopped(f"was stopped because its calls to {what} took too long", timed_out=True) from None
        except Exception as error:  # without the message, which may quote the reference
            kind = type(error).__name__
            if not is_callback and has_objects(arguments):
                self.unlike.add(self.stubs[name])
            if is_callback and kind in vars(builtins):
                return {"raised": kind, "message": "the function that was passed in fails on what it is called with"}
            return {}
        finally:
            self._seconds_left -= time.thread_time() - start

    def _follow(self, link: codec.Link) -> Any:
        match link:
            case ["instance", str(name), state] if name in self._classes:
                return _with_state(self._right(name), codec.decode(state, self.room))
        return callbacks.follow(link)

    def _stubs_of(self, name: str) -> list[str]:
        oracle = self._oracles.get(name)
        if not oracle or oracle.kind == "function":
            return [name]
        return [f"{name}.{method}" for method in _own_methods(oracle.right)] if oracle.kind == "class" else []

    def _reference(self, stub: str) -> Callable[..., Any]:
        owner, _, method = stub.partition(".")
        if stub not in self.stubs:
            raise codec.Malformed
        self.used.add(self.stubs[stub])
        return partial(_on_state, self._right(owner), method) if method else partial(self._right(owner))

    def _link_to(self, stand_in: str | None, value: object) -> codec.Link | None:
        """For what is no plain data. A library's object, such as a fitted model, can go as it is."""
        if type(value).__name__ in self._classes:
            return ["instance", type(value).__name__, codec.encode_as_it_is(vars(value), self.room)]
        link = callbacks.link_if_known(value)
        if link or not stand_in:
            return link
        is_own = callable(value) or type(value).__module__.partition(".")[0] == "reference"
        if not is_own and (parcels := packed({"": value}, {})):
            return ["parcel", parcels]
        self.unlike.add(stand_in)
        return None

    def _right(self, name: str) -> Any:
        if (name, self.data) not in self._rights:
            reference = self._oracles[name].reference
            self._rights[name, self.data] = reference.anew(name, self.data)
            if reference.reads_a_generator(name, self.data):
                self.unlike.add(name)
        return self._rights[name, self.data]


def _own_methods(kind: type) -> list[str]:
    """Those that the course's code defines, other than private ones."""

    def is_public(name: str) -> bool:
        is_operator = name.endswith("__") and (hasattr(operator, name) or hasattr(operator, f"__{name[3:]}"))
        return is_operator or name in {"__init__", "__len__", "__str__"} or not name.startswith("_")

    return [name for name, member in vars(kind).items() if inspect.isfunction(member) and is_public(name)]


def _with_state(kind: type, state: dict[str, Any]) -> Any:
    instance: Any = object.__new__(kind)
    vars(instance).update({name: value for name, value in state.items() if name not in vars(kind)})
    return instance


def _on_state(kind: type, method: str, state: dict[str, Any], /, *args: Any, **kwargs: Any) -> Any:
    """Calls the right method on an object with the student's attributes. Returns those too, as it leaves them."""
    instance = _with_state(kind, state)
    value = getattr(instance, method)(*args, **kwargs)
    changed = {name: item for name, item in vars(instance).items() if not has_objects(item)}
    return (None, True, changed) if value is instance else (value, False, changed)
