"""Stubs in the child for code that stays with the grader: earlier exercises put right, and a test's functions."""

import builtins
import contextlib
import importlib
import inspect
from collections import deque
from collections.abc import Callable
from typing import Any

import numpy as np

from lingrade.sandbox import codec
from lingrade.sandbox.parcels import unpacked
from lingrade.sandbox.script import ResultOf
from lingrade.sandbox.tables import is_table

Function = Callable[..., Any]
# Sends a name and encoded arguments, and returns the grader's reply.
Exchange = Callable[[str, Any], dict[str, Any]]


class Stubs:
    def __init__(self, exchange: Exchange, look_up: Callable[[str], Any]) -> None:
        """`look_up` gives what a name means in the notebook."""
        self.room = codec.MAX_VALUE_BYTES  # for the arguments of one call
        self._exchange, self._look_up = exchange, look_up

    def follow(self, link: codec.Link) -> Any:
        match link:
            case ["result", step]:
                return ResultOf(step)
            case ["public", module, name]:
                return getattr(importlib.import_module(module), name)
            case ["instance", name, state]:
                instance = object.__new__(self._look_up(name))
                vars(instance).update(codec.decode(state, codec.MAX_TRUSTED_BYTES))
                return instance
            case ["parcel", parcels]:
                return unpacked(parcels, self._look_up).get("")
        return self.function(link[1], link=link)

    def function(self, name: str, own: Function | None = None, link: codec.Link | None = None) -> Function:
        """`own` is the student's version."""

        def stub(*args: Any, **kwargs: Any) -> Any:
            return self._ask(name, *_by_position(own, args, kwargs))

        vars(stub)["link"] = link
        return stub

    def method(self, name: str, own: Function | None) -> Function:
        """The object's attributes go along, and come back as the right method leaves them."""

        def stub(instance: Any, /, *args: Any, **kwargs: Any) -> Any:
            (_, *rest), kwargs = _by_position(own, (instance, *args), kwargs)
            value, is_self, state = self._ask(name, (vars(instance), *rest), kwargs)
            vars(instance).update(state)
            return instance if is_self else value

        return stub

    def _ask(self, name: str, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
        owner, is_method, _ = name.partition(".")

        def link(value: object) -> codec.Link | None:
            if is_method and type(value) is self._look_up(owner):
                return ["instance", owner, codec.encode_as_it_is(vars(value), self.room)]
            return _link_of(value)

        answer = self._exchange(name, codec.encode_as_it_is([args, kwargs], self.room, link))
        if "value" not in answer:
            kind = vars(builtins).get(answer.get("raised", ""), ValueError)
            raise kind(answer.get("message") or f"a right {name} does not accept these arguments")
        for place, changed in answer.get("changed", ()):
            _become(args[place], codec.decode(changed, codec.MAX_TRUSTED_BYTES))
        return codec.decode(answer["value"], codec.MAX_TRUSTED_BYTES, self.follow)


def _become(argument: Any, changed: Any) -> None:
    if isinstance(argument, np.ndarray):
        argument[...] = changed
    elif isinstance(argument, dict | set):
        argument.clear()
        argument.update(changed)
    elif isinstance(argument, list | deque) or is_table(argument):
        type(argument).__init__(argument, changed)


def _link_of(value: object) -> codec.Link | None:
    """A function that the test gave may be passed on to an earlier exercise."""
    return (getattr(value, "link", None) or public_link(value)) if callable(value) else None


def public_link(function: object) -> codec.Link | None:
    """NumPy's and `math`'s own functions of numbers are the same on both sides, and need no stub."""
    name = getattr(function, "__name__", None)
    if isinstance(name, str):
        for module in ("numpy", "math"):
            found = vars(importlib.import_module(module)).get(name)
            if found is function and (module == "math" or type(found).__name__ == "ufunc"):
                return ["public", module, name]
    return None


def _by_position(
    own: Function | None, args: tuple[Any, ...], kwargs: dict[str, Any]
) -> tuple[tuple[Any, ...], dict[str, Any]]:
    """The student may have renamed the parameters."""
    if own and kwargs:
        with contextlib.suppress(TypeError, ValueError):
            bound = inspect.signature(own).bind(*args, **kwargs)
            return bound.args, bound.kwargs
    return args, kwargs
