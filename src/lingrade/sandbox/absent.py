"""Dummies for packages that are missing here, so that an answer which can do without one is judged."""

import sys
from collections.abc import Collection
from importlib.abc import Loader
from importlib.machinery import ModuleSpec
from types import FunctionType
from typing import Any, NoReturn

# The special methods with which a dummy fails, since no value of its own could be right.
_NEEDS_A_VALUE = """
    array bool float int index len iter next contains getitem setitem neg abs round invert eq ne lt le gt ge
    add sub mul matmul truediv floordiv mod pow and xor radd rsub rmul rmatmul rtruediv rfloordiv rmod rpow rand rxor
    mro_entries
"""

uses: list[str] = []  # the dotted name of the first dummy that was used since the request began


class Absent:
    """Nothing is an instance of it, a call does nothing, and a decorator leaves its function as it is."""

    def __init__(self, name: str) -> None:
        self.__name__ = name
        self.__path__: list[str] = []
        self.__all__: list[str] = []

    def __getattr__(self, name: str) -> "Absent":
        if name.startswith("__"):
            raise AttributeError(name)
        return Absent(f"{self.__name__}.{name}")

    def __call__(self, *args: object, **kwargs: object) -> object:
        _note(self)
        return args[0] if len(args) == 1 and isinstance(args[0], FunctionType) else self

    def __instancecheck__(self, value: object) -> bool:
        return False

    def __or__(self, other: object) -> object:
        return other  # as in isinstance(x, np.ndarray | pd.Series)

    __ror__ = __or__

    def __enter__(self) -> "Absent":
        return self

    def __exit__(self, *_: object) -> None:
        return None


def _note(used: Absent) -> None:
    if not uses:
        uses.append(used.__name__)


def _fail(used: Absent, *args: object, **kwargs: object) -> NoReturn:
    _note(used)
    package = used.__name__.partition(".")[0]
    raise ModuleNotFoundError(f"No module named {package!r}", name=package)


for _name in _NEEDS_A_VALUE.split():
    setattr(Absent, f"__{_name}__", _fail)


def install_dummies(modules: Collection[str]) -> None:
    class Finder(Loader):
        def find_spec(self, module: str, *_: object) -> ModuleSpec | None:
            is_missing = any(f"{module}.".startswith(f"{name}.") for name in modules)
            return ModuleSpec(module, self, is_package=True) if is_missing else None

        def create_module(self, spec: ModuleSpec) -> Any:
            return Absent(spec.name)

        def exec_module(self, module: object) -> None:
            return None

    sys.meta_path.append(Finder())
