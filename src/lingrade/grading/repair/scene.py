"""Code together with what one run showed of it: which values its expressions had, and which variables are at hand."""

import ast
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any

from lingrade.grading.repair.code import Code
from lingrade.sandbox.replies import Raised
from lingrade.sandbox.sightings import Sighting

ARRAYS = frozenset({"floats", "ints", "bools"})
SCALARS = frozenset({"int", "float"})
_OWN_SCOPES = (ast.Lambda, ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)
_SCOPES = (ast.FunctionDef, *_OWN_SCOPES)
_NOT_WORK = (ast.Raise, ast.Assert, ast.Import, ast.ImportFrom, ast.FunctionDef, ast.ClassDef)
UNSEEN = Sighting("", (), (), 0)
Mark = tuple[tuple[int, ...], str]


class Scene:
    def __init__(
        self,
        code: Code,
        sightings: Sequence[Sighting | None],
        name: str,
        arguments: Sequence[Sighting],
        error: Raised | None = None,
    ) -> None:
        """The `arguments` were given to the function of that `name`."""
        self.code, self.error = code, error
        self.stop = error.line if error else 0
        self._seen: dict[Any, Sighting] = {
            node: seen for node, seen in zip(code.expressions, sightings, strict=False) if seen
        }
        defined = (node for node in code.tree.body if isinstance(node, ast.FunctionDef) and node.name == name)
        self.main = next(defined, None)
        self.parameters = [each.arg for each in self.main.args.args] if self.main else []
        self._arguments = dict(zip(self.parameters, arguments, strict=False))
        self._variables: dict[tuple[ast.AST, int], dict[str, Sighting]] = {}
        self._inside: dict[ast.AST, dict[Mark | None, ast.expr]] = {}
        self._at: dict[ast.AST, dict[str, Sighting]] = {}

    def seen(self, node: ast.AST) -> Sighting:
        return self._seen.get(node, UNSEEN)

    def kind(self, node: ast.AST) -> str:
        """Empty if it gave no value."""
        return self.seen(node).kind

    @cached_property
    def statements(self) -> list[ast.stmt]:
        """Those inside functions that the run reached, or may have."""
        lines = {self.stop, *(node.lineno for node in self._seen)}
        inside = [node for node in ast.walk(self.code.tree) if isinstance(node, ast.stmt) and node.col_offset]
        reached = [node for node in inside if node.lineno in lines or not any(map(_is_expression, ast.walk(node)))]
        is_variable = isinstance(getattr(self.code.tree.body[-1], "value", None), ast.Call)
        ours = self.main.body[-1] if is_variable and self.main else None  # the `return` of `as_function`
        return [node for node in reached if not isinstance(node, _NOT_WORK) and node is not ours]

    @cached_property
    def expressions(self) -> list[ast.expr]:
        """Those of the statements that were reached, but for what is only printed. Also a lambda's, by its line."""
        lines = {node.lineno for node in self.statements if not self.code.source(node).startswith("print(")}
        lines |= {node.lineno for node in self.code.tree.body if isinstance(getattr(node, "value", None), ast.Lambda)}
        return [node for node in self.code.expressions if node.lineno in lines]

    def function_of(self, node: ast.AST) -> ast.AST:
        return next((each for each in self.code.around(node) if isinstance(each, ast.FunctionDef)), self.code.tree)

    def variables(self, node: ast.expr | ast.stmt) -> dict[str, Sighting]:
        """Those that have a value there, each as it was last seen."""
        if node not in self._at:
            around = [each for each in self.code.around(node) if isinstance(each, (ast.Module, *_SCOPES))]
            key = around[0], node.lineno
            if key not in self._variables:
                bound = [name for name, line, scope in self._bindings if scope in around and line <= node.lineno]
                self._variables[key] = {name: self._last_seen(name, node) for name in bound}
            self._at[node] = self._variables[key]
        return self._at[node]

    def sizes(self, node: ast.expr | ast.stmt) -> dict[str, int]:
        """An expression for each different length among the arguments' axes."""
        variables, found = self.variables(node), dict[int, str]()
        for name in (each.arg for each in getattr(getattr(self.function_of(node), "args", None), "args", ())):
            for axis, size in enumerate(variables.get(name, UNSEEN).shape):
                found.setdefault(size, f"{name}.shape[{axis}]" if axis else f"len({name})")
        own = {
            seen.marks: name for name, seen in variables.items() if seen.kind == "int" and name not in self.parameters
        }
        return {own.get((size,), text): size for size, text in found.items()}

    def is_undefined(self, node: ast.AST) -> bool:
        """Whether it is a name at which the run stopped."""
        return bool(
            self.error and isinstance(node, ast.Name) and (node.id, node.lineno) == (self.error.missing, self.stop)
        )

    @cached_property
    def reads(self) -> dict[str, list[ast.expr]]:
        """Where each variable is read."""
        found = defaultdict(list)
        for node in self.code.expressions:
            found[variable_in(node)].append(node)
        return found

    def roles(self, node: ast.expr) -> set[str]:
        """What it is there for. A "value" is all that is assigned, returned or appended, or an item of that."""
        match parent := self.code.parents[node]:
            case ast.Return():
                return {"value", "returned"}
            case ast.Assign() | ast.AugAssign() | ast.Lambda() | ast.ListComp() | ast.GeneratorExp() | ast.DictComp():
                return {"value"}
            case ast.Tuple() | ast.Dict() | ast.List():
                return self.roles(parent) & {"value", "returned", "index"} if _is_expression(parent) else set()
            case ast.For(iter=iterated) | ast.comprehension(iter=iterated) if iterated is node:
                return {"iterated"}
            case ast.IfExp(test=test) if test is not node:
                return self.roles(parent)
            case ast.If() | ast.While() | ast.IfExp() | ast.BoolOp() | ast.comprehension():
                return {"tested"}
            case ast.Slice() | ast.Call(func=ast.Name(id="range")) if getattr(parent, "func", None) is not node:
                return {"index", "bound"}
            case ast.Subscript(slice=index) if index is node:
                return {"index"}
            case ast.Call(func=called) if called is node:
                return {"called"}
            case ast.Call(func=ast.Attribute(attr="append")):
                return {"value"}
            case ast.Compare():
                return {"compared"}
            case ast.Expr():
                return {"dropped"}
        return {"owner"} if isinstance(parent, ast.Attribute | ast.Subscript) else {"operand"}

    def telling_mark(self, node: ast.AST) -> Mark | None:
        """Its first value's, if another value is unlikely to have that by chance."""
        return self._telling.get(node)

    def inside(self, node: ast.AST) -> dict[Mark | None, ast.expr]:
        """It and its parts, by their telling marks."""
        if node not in self._inside:
            parts = {mark: part for child in ast.iter_child_nodes(node) for mark, part in self.inside(child).items()}
            if isinstance(node, ast.expr) and node in self._telling:
                parts[self._telling[node]] = node
            self._inside[node] = parts
        return self._inside[node]

    @cached_property
    def setters(self) -> dict[str, list[ast.stmt]]:
        """The statements that give each variable a value."""
        found = defaultdict(list)
        for node in (node for node in ast.walk(self.code.tree) if set_in(node)):
            found[set_in(node)].append(next(each for each in self.code.around(node) if isinstance(each, ast.stmt)))
        return found

    @cached_property
    def _telling(self) -> dict[ast.AST, Mark]:
        return {node: mark for node, seen in self._seen.items() if _is_telling(seen) and (mark := first_mark(seen))}

    @cached_property
    def marks(self) -> set[Mark]:
        return {mark for seen in self._seen.values() if (mark := first_mark(seen))}

    @cached_property
    def _bindings(self) -> list[tuple[str, int, ast.AST]]:
        """Each name, the first line that can read it, and its scope."""
        return list(self._bound_in(self.code.tree, self.code.tree))

    def _bound_in(self, node: ast.AST, scope: ast.AST) -> Iterator[tuple[str, int, ast.AST]]:
        for child in ast.iter_child_nodes(node):
            if isinstance(child, ast.arg):
                yield child.arg, 0, scope
            elif isinstance(child, ast.expr) and (name := set_in(child)):
                is_attribute = isinstance(child, ast.Attribute)
                line = 0 if is_attribute or isinstance(scope, _OWN_SCOPES) else child.lineno + 1
                yield name, line, self.code.tree if is_attribute else scope
            yield from self._bound_in(child, child if isinstance(child, _SCOPES) else scope)

    def _last_seen(self, name: str, at: ast.expr | ast.stmt) -> Sighting:
        function = self.function_of(at)
        own = [each for each in self._values[name] if "." in name or self.function_of(each) is function]
        above = [each for each in own if each.lineno < at.lineno + (variable_in(each) == name)]
        if above:
            return self.seen(max(above, key=lambda each: (each.lineno, variable_in(each) != name)))
        if function is self.main and name in self._arguments:
            return self._arguments[name]
        return self.seen(own[0]) if own else UNSEEN

    @cached_property
    def _values(self) -> dict[str, list[ast.expr]]:
        """The expressions that showed each variable's value."""
        found = defaultdict(list)
        for node in self._seen:
            found[variable_in(node)].append(node)
            for target in getattr(self.code.parents[node], "targets", ()):
                found[variable_in(target)].append(node)
        return found


def variable_in(node: ast.AST) -> str:
    """Its name, if it is a variable or an attribute of `self`."""
    match node:
        case ast.Name(id=name):
            return name
        case ast.Attribute(value=ast.Name(id="self"), attr=name):
            return f"self.{name}"
    return ""


def set_in(node: ast.AST) -> str:
    """Likewise, where it is given a value."""
    return variable_in(node) if isinstance(getattr(node, "ctx", None), ast.Store) else ""


def first_mark(seen: Sighting, factor: float = 1) -> Mark | None:
    """Equal for values that are equal up to rounding."""
    return (seen.shape, f"{seen.marks[0] * factor:.6e}") if seen.marks and seen.marks[0] == seen.marks[0] else None


def _is_telling(seen: Sighting) -> bool:
    return bool(
        seen.marks and seen.marks[0] and (seen.marks[0] % 0.5 or seen.shape) and seen.kind not in {"str", "bools"}
    )


def _is_expression(node: ast.AST) -> bool:
    return isinstance(node, ast.expr) and not isinstance(getattr(node, "ctx", None), ast.Store | ast.Del)
