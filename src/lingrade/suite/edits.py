"""Making a mistake's code from a base solution's, by replacing pieces of its text."""

import ast
import linecache
import textwrap
import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import pairwise
from typing import Any, NamedTuple


class Edit(NamedTuple):
    old: str
    new: str  # after a line break, it goes on at the indentation of the line edited


def edited(source: str, edits: Iterable[Edit]) -> str:
    """Every old text is looked for in `source` itself, so the order of the edits does not matter."""
    places = []
    for old, new in edits:
        if source.count(old) != 1:
            raise ValueError(f"{old!r} must occur exactly once in the solution, not {source.count(old)} times.")
        places.append((source.index(old), old, new))
    places.sort()
    for (start, old, _), (next_start, next_old, _) in pairwise(places):
        if start + len(old) > next_start:
            raise ValueError(f"{old!r} and {next_old!r} overlap in the solution. Make them one edit.")
    for start, old, new in reversed(places):
        line = source[source.rfind("\n", 0, start) + 1 :]
        indentation = line[: len(line) - len(line.lstrip(" \t"))]
        source = source[:start] + new.replace("\n", f"\n{indentation}") + source[start + len(old) :]
    return source


def without_decorators(source: str) -> str:
    """A function's text from its `def` on, moved to the left margin."""
    source = textwrap.dedent(source)
    return "\n".join(source.split("\n")[ast.parse(source).body[0].lineno - 1 :])


def edited_function(base: Callable[..., Any], source: str, edits: Sequence[Edit]) -> Callable[..., Any]:
    """`source` is the text of `base`. The new function sees the same names, and is called after its edits."""
    source = edited(source, edits)
    filename = f"<{base.__module__}, line {base.__code__.co_firstlineno}, with {dict(edits)}>"
    function = function_from(source, filename, base.__globals__, base.__name__)
    function.__name__ = described(edits)
    return function


def function_from(source: str, filename: str, names: dict[str, Any], name: str) -> Callable[..., Any]:
    # Where tracebacks and `inspect` look for code that is in no file.
    linecache.cache[filename] = (len(source), None, source.splitlines(keepends=True), filename)
    defined: dict[str, Callable[..., Any]] = {}
    with warnings.catch_warnings(action="ignore"):
        exec(compile(source, filename, "exec"), names, defined)
    return defined.get(name) or defined.popitem()[1]


def described(edits: Iterable[Edit]) -> str:
    return "; ".join(f"{old} -> {new}" for old, new in edits).replace("\n", "\\n")


def edited_sources(source: str, solutions: Sequence[str] = ()) -> Iterator[str]:
    """What the edits written out in a module make of the `solutions` and its own bases. Nothing is run."""
    statements = ast.parse(source).body
    bases = [ast.get_source_segment(source, each) or "" for each in statements if _is_base_solution(each)]
    values = (each.value for each in statements if isinstance(each, ast.Expr | ast.Assign))
    calls = [value for value in values if isinstance(value, ast.Call)]
    for whole in (each for call in calls for each in call.args[-1:] if isinstance(each, ast.Constant)):
        with suppress(SyntaxError, ValueError):  # it is code, or else an explanation
            yield ast.unparse(ast.parse(str(whole.value)))
    for table in (argument for call in calls for argument in call.args if isinstance(argument, ast.Dict)):
        for base in (*bases, *solutions):
            with suppress(SyntaxError, TypeError, ValueError):
                edits = [Edit(old, new) for old, new in ast.literal_eval(table).items()]
                yield ast.unparse(ast.parse(edited(base, edits)))


def _is_base_solution(statement: ast.stmt) -> bool:
    decorators = statement.decorator_list if isinstance(statement, ast.FunctionDef) else []
    return any("base_solution(" in ast.unparse(each) for each in decorators)
