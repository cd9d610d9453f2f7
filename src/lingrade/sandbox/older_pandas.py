"""The commonest things that pandas 2 allowed and pandas 3 refuses or ignores, for an answer that may rest on one."""

import ast
import builtins
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any

_HOOK, _COLUMN = "__as_in_older_pandas__", "__column__"
_ASKS_FOR_OBJECTS = re.compile(r"""\bdtypes? *[!=]= *["']?(O|object)\b""")
_FREQUENCIES = {"M": "ME", "Q": "QE", "Y": "YE", "A": "YE", "H": "h", "T": "min", "S": "s"}


def restore() -> None:
    """The notebook must be `rewritten` too."""
    import pandas as pd

    def positional(get: Callable[..., Any], series: Any, key: Any) -> Any:
        is_position = type(key) is int and series.index.inferred_type in {"string", "datetime64", "period"}
        return series.iloc[key] if is_position else get(series, key)

    def fill(fillna: Callable[..., Any], table: Any, *args: Any, method: str = "", **kwargs: Any) -> Any:
        if not method:
            return fillna(table, *args, **kwargs)
        return getattr(table, {"pad": "ffill", "backfill": "bfill"}.get(method, method))(**kwargs)

    def resample(group: Callable[..., Any], table: Any, rule: Any, *args: Any, **kwargs: Any) -> Any:
        if isinstance(rule, str) and not isinstance(table.index, pd.PeriodIndex):
            rule = re.sub(r"[A-Z]+", lambda found: _FREQUENCIES.get(found[0], found[0]), rule)
        return group(table, rule, *args, **kwargs)

    def drop(without: Callable[..., Any], table: Any, *args: Any, **kwargs: Any) -> Any:
        if "columns" in kwargs or "index" in kwargs:
            kwargs.pop("axis", None)
        return without(table, *args, **kwargs)

    if int(pd.__version__.partition(".")[0]) > 2:
        pd.set_option("future.infer_string", False)  # text has the dtype `object`
        pd.DataFrame.applymap = pd.DataFrame.map
        _wrap(pd.Series, "__getitem__", positional)
        for kind in (pd.Series, pd.DataFrame):
            _wrap(kind, "fillna", fill)
            _wrap(kind, "resample", resample)
            _wrap(kind, "drop", drop)

    @contextmanager
    def column(owner: Any, key: Any, is_attribute: bool) -> Iterator[Any]:
        found = getattr(owner, key) if is_attribute else owner[key]
        yield found
        if isinstance(owner, pd.DataFrame) and isinstance(found, pd.Series) and key in owner.columns:
            owner[key] = found

    setattr(builtins, _HOOK, column)


def _wrap(kind: type, name: str, wrapper: Callable[..., Any]) -> None:
    method = getattr(kind, name)
    setattr(kind, name, lambda *args, **kwargs: wrapper(method, *args, **kwargs))


def may_matter_to(source: str) -> bool:
    """Whether pandas 3 may run this code otherwise, without an error."""
    with suppress(SyntaxError, ValueError, RecursionError):
        return bool(_ASKS_FOR_OBJECTS.search(source)) or _HOOK in ast.dump(rewritten(ast.parse(source)))
    return False


def rewritten(tree: ast.Module) -> ast.Module:
    """A change to a column, as in `df["a"].fillna(0, inplace=True)` or `df.a[3] = 0`, reaches its table."""
    _WriteBack().visit(tree)
    return ast.fix_missing_locations(tree)


class _WriteBack(ast.NodeTransformer):
    def visit(self, node: ast.AST) -> ast.AST:
        user: ast.Attribute | ast.Subscript
        arguments: list[ast.expr]
        match self.generic_visit(node):
            case ast.Expr(value=ast.Call(func=ast.Attribute() as user, keywords=keywords)) if any(
                keyword.arg == "inplace" for keyword in keywords
            ):
                pass
            case ast.Assign(targets=[ast.Subscript() as user]) | ast.AugAssign(target=ast.Subscript() as user):
                if isinstance(user.value, ast.Attribute) and user.value.attr in {"loc", "iloc", "at", "iat"}:
                    user = user.value
            case _:
                return node
        match user.value:
            case ast.Subscript(value=ast.Name() as owner, slice=ast.Constant() | ast.Name() as key):
                arguments = [owner, key, ast.Constant(False)]
            case ast.Attribute(value=ast.Name() as owner, attr=name):
                arguments = [owner, ast.Constant(name), ast.Constant(True)]
            case _:
                return node
        assert isinstance(node, ast.stmt)
        user.value = ast.Name(_COLUMN, ast.Load())
        column = ast.withitem(ast.Call(ast.Name(_HOOK, ast.Load()), arguments, []), ast.Name(_COLUMN, ast.Store()))
        return ast.copy_location(ast.With([column], [node]), node)
