"""Stand-ins for packages that are missing here, so that an answer which can do without one is judged."""

import sys
from collections.abc import Collection
from importlib.abc import Loader
from importlib.machinery import ModuleSpec
from types import FunctionType
from typing import Any, NoReturn

_OPERATORS = "add sub mul matmul truediv floordiv mod pow and xor"
_NEEDS_A_VALUE = """
    array bool float int index len iter next contains getitem setitem neg abs round invert eq ne lt le gt ge
"""

uses: list[str] = []  # the first since the request began, by its dotted name


class Absent:
    """Nothing is an instance of it, a call does nothing, and a decorator leaves its function as it is."""

    def __init__(self, name: str) -> None:
        self.__name__, self.__path__, self.__all__ = name, list[str](), list[str]()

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
    uses[:] = uses or [used.__name__]


def _fail(used: Absent, *args: object, **kwargs: object) -> NoReturn:
    _note(used)
    package = used.__name__.partition(".")[0]
    raise ModuleNotFoundError(f"No module named {package!r}", name=package)


for _name in [*_NEEDS_A_VALUE.split(), "mro_entries", *(side + o for o in _OPERATORS.split() for side in ("", "r"))]:
    setattr(Absent, f"__{_name}__", _fail)


def stand_in_for(modules: Collection[str]) -> None:
    class Finder(Loader):
        def find_spec(self, module: str, *_: object) -> ModuleSpec | None:
            is_missing = any(f"{module}.".startswith(f"{name}.") for name in modules)
            return ModuleSpec(module, self, is_package=True) if is_missing else None

        def create_module(self, spec: ModuleSpec) -> Any:
            return Absent(spec.name)

        def exec_module(self, module: object) -> None:
            return None

    sys.meta_path.append(Finder())
