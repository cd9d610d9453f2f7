"""What a test holds in place of an object of the student's, which stays in the sandbox."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from lingrade.sandbox.codec import Link, Opaque
from lingrade.sandbox.script import Step

if TYPE_CHECKING:
    from lingrade.suite.check import Check


class Proxy:
    """Its attributes, methods and items are the object's. Each gives plain data, or another proxy."""

    _check: "Check"
    _type_name: str
    _step: int  # whose result it is,
    _path: tuple[Any, ...]  # or holds it under these keys
    _signature: Any

    def __init__(self, check: "Check", value: Opaque, step: int, path: tuple[Any, ...] = (), signature: Any = None):
        vars(self).update(_check=check, _type_name=value.type_name, _step=step, _path=path, _signature=signature)

    def _target(self) -> int:
        while self._path:
            key, *rest = self._path
            vars(self).update(_step=self._check._note(Step("item", self._step, "", ("key",)), [key]), _path=(*rest,))
        return self._step

    def _link(self) -> Link:
        return ["result", self._target()]

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__"):  # NumPy and pytest ask for many
            raise AttributeError(name)
        member = self._check.of(self, name)
        if not member._is_method():
            return member.call()
        member._require()  # or `hasattr` would speak of the reference's object
        return member.call

    def __setattr__(self, name: str, value: Any) -> None:
        self._check._judged_by_test(Step("set", self._target(), name, (name,)), [value])

    def __getitem__(self, key: Any) -> Any:
        if isinstance(key, slice):
            step = Step("slice", self._target(), "", ("start", "stop", "step"))
            return self._check._judged_by_test(step, [key.start, key.stop, key.step])
        return self._check._judged_by_test(Step("item", self._target(), "", ("key",)), [key])

    def __call__(self, /, *args: Any, **kwargs: Any) -> Any:
        return self._check.of(self).call(*args, **kwargs)

    def __len__(self) -> int:
        return int(self._check.of(self, "__len__").call())

    def __iter__(self) -> Iterator[Any]:
        return (self[index] for index in range(len(self)))

    def __bool__(self) -> bool:
        return True

    def __repr__(self) -> str:
        return f"<{self._type_name}>"


def type_name(value: object) -> str:
    """The name of its class, as in "Pipeline"; also for a proxy."""
    return value._type_name if isinstance(value, Proxy) else type(value).__name__


def with_proxies(value: Any, check: "Check", step: int, path: tuple[Any, ...] = ()) -> Any:
    """A step's result, with a proxy for each object in it."""
    if isinstance(value, dict):
        return {key: with_proxies(item, check, step, (*path, key)) for key, item in value.items()}
    if isinstance(value, list | tuple):
        items = [with_proxies(item, check, step, (*path, index)) for index, item in enumerate(value)]
        return getattr(value, "_make", type(value))(items)
    return Proxy(check, value, step, path) if isinstance(value, Opaque) else value
