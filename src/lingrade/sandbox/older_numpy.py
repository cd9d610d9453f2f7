"""What NumPy 1.24 allowed and later versions refuse, for an answer that failed on such a thing."""

import ast
import builtins
import math
from collections.abc import Callable
from importlib.machinery import SourceFileLoader
from types import BuiltinFunctionType, GeneratorType
from typing import Any

import numpy as np

# Each removed name, and what to write in its place.
RENAMED = {
    **dict.fromkeys(["Inf", "Infinity", "infty", "PINF"], "np.inf"),
    **dict.fromkeys(["NaN", "NAN"], "np.nan"),
    "NINF": "-np.inf",
    "alltrue": "np.all",
    "asfarray": "lambda a, dtype=float: np.asarray(a, dtype)",
    "bool8": "np.bool_",
    "complex_": "np.complex128",
    "cumproduct": "np.cumprod",
    "float_": "np.float64",
    "in1d": "lambda *a, **k: np.isin(*a, **k).ravel()",
    "mat": "np.asmatrix",
    "math": "math",
    "product": "np.prod",
    "round_": "np.round",
    "row_stack": "np.vstack",
    "sometrue": "np.any",
    "trapz": "np.trapezoid",
}
TOO_LONG = "only an array with one entry can stand for a number"
_HOOK = "__as_in_older_numpy__"


def restore(folder: str) -> None:
    """Brings the old names back, and rewrites the modules in this folder. The notebook must be `rewritten` too."""
    for name, replacement in RENAMED.items():
        vars(np).setdefault(name, eval(replacement))
    setattr(builtins, _HOOK, _lenient)
    get_code = SourceFileLoader.get_code

    def get_own_code(loader: SourceFileLoader, module: str) -> Any:
        if not loader.path.startswith(folder):
            return get_code(loader, module)
        return compile(rewritten(ast.parse(loader.get_data(loader.path), loader.path)), loader.path, "exec")

    SourceFileLoader.get_code = get_own_code  # type: ignore[method-assign, assignment]


def rewritten(tree: ast.Module) -> ast.Module:
    """An array's own methods cannot be patched, so whatever may want a number of one passes through `_lenient`."""

    def hooked(node: ast.expr) -> ast.expr:
        return ast.copy_location(ast.Call(ast.Name(_HOOK, ast.Load()), [node], []), node)

    for node in list(ast.walk(tree)):
        match node:
            case ast.Call():
                node.func = hooked(node.func)
            case ast.Subscript(ctx=ast.Store()) | ast.Attribute(attr="ptp", ctx=ast.Load()):
                node.value = hooked(node.value)
            case ast.BinOp(op=ast.Mod(), left=ast.Constant(value=str())):
                node.left = hooked(node.left)
    return ast.fix_missing_locations(tree)


def _lenient(thing: Any) -> Any:
    kind = type(thing)
    if kind is np.ndarray:
        return _Array(thing)
    if kind is str:
        return _Template(thing)
    if thing is float or thing is int or (kind is BuiltinFunctionType and thing.__self__ is math):
        return lambda *args, **kwargs: _with_numbers(thing, *args, **kwargs)
    if thing is np.sum:
        return lambda a, *args, **kwargs: sum(a) if isinstance(a, GeneratorType) else np.sum(a, *args, **kwargs)
    if thing is np.array:
        return lambda *args, copy=True, **kwargs: np.array(*args, copy=copy or None, **kwargs)
    return thing


def _with_numbers(function: Callable[..., Any], *args: Any, **kwargs: Any) -> Any:
    try:
        return function(*args, **kwargs)
    except (TypeError, ValueError):
        if not any(isinstance(value, np.ndarray) for value in args):
            raise
    try:
        return function(*(a.item() if isinstance(a, np.ndarray) and a.size == 1 else a for a in args), **kwargs)
    except (TypeError, ValueError) as error:
        if "0-dimensional" in str(error.__cause__ or error):
            raise TypeError(TOO_LONG) from None
        raise


class _Array:
    def __init__(self, array: np.ndarray) -> None:
        self._array = array

    def __getitem__(self, index: Any) -> Any:
        return self._array[index]

    def __setitem__(self, index: Any, value: Any) -> None:
        _with_numbers(lambda entry: self._array.__setitem__(index, entry), value)

    def ptp(self, *args: Any, **kwargs: Any) -> Any:
        return np.ptp(self._array, *args, **kwargs)


class _Template:
    def __init__(self, text: str) -> None:
        self._text = text

    def __mod__(self, values: Any) -> Any:
        if isinstance(values, dict):
            return self._text % values
        return _with_numbers(lambda *each: self._text % each, *(values if isinstance(values, tuple) else [values]))
