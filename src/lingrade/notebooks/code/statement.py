"""One top-level statement, and the global names that it touches."""

import ast
import re
import symtable
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from lingrade.common.text import place

Kind = Literal["import", "definition", "stub", "other"]
_SCOPES = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef, ast.Lambda)
_BUILT_AT_ONCE = (ast.ListComp, ast.SetComp, ast.DictComp)
_MAY_DIFFER = re.compile(r"\bfor\b|->|\w *: *[\w(]")  # spares most statements a walk
_CHANGED_IN_A_BODY = re.compile(r"^[ \t]+(\w+)[.\[]", re.MULTILINE)
_SHOWS = re.compile(r"(print|display)\(|(plt|sns|px)\.")
# Any import may rest on these.
_PREPARES_IMPORTS = re.compile(r"open\('[^']*\.py', '[wa]'|.*\bsys\.path\b", re.DOTALL)


@dataclass(frozen=True)
class Statement:
    cell: int
    line: int
    source: str
    kind: Kind
    binds: frozenset[str]  # "*" for a star import, and for what imports rest on
    reads: frozenset[str]  # now, or later from inside a function that it defines
    assigns_into: frozenset[str]  # x in `x.a = 1` and `x[0] = 1`
    may_change: frozenset[str]  # x in `x.append(1)` and `fill(x)`
    changes_when_called: frozenset[str]  # the global variables that a function which it defines may change
    imports: tuple[str, ...]
    arguments: tuple[str, ...]  # of a function
    ignored_arguments: tuple[str, ...]  # never read, or overwritten first
    as_written: str = ""  # where `source` is a translation from newer syntax

    @property
    def place(self) -> str:
        return place(self.cell, self.line)

    @property
    def is_placeholder(self) -> bool:
        """What is left of a variable's stub."""
        return self.source.startswith("raise NotImplementedError")

    @property
    def only_shows(self) -> bool:
        """Whether it prints or draws, and so leaves what it is given as it is."""
        return bool(_SHOWS.match(self.source))


def statements_in(tree: ast.Module, source: str, cell: int, first_line: int) -> Iterator[Statement]:
    lines = source.encode().split(b"\n")  # the parser counts columns in bytes
    for node in tree.body:
        if isinstance(node, ast.Import | ast.ImportFrom) and len(node.names) > 1:
            # One at a time, so that a missing package does not take NumPy with it.
            for alias in list(node.names):
                node.names = [alias]
                yield _statement(node, ast.unparse(node), cell, first_line + node.lineno - 1)
            continue
        start = min(part.lineno for part in [node, *getattr(node, "decorator_list", [])])
        segment = lines[start - 1 : node.end_lineno]
        segment[-1] = segment[-1][: node.end_col_offset]
        segment[0] = segment[0][node.col_offset :]
        yield _statement(node, b"\n".join(segment).decode(), cell, first_line + start - 1)


def _statement(node: ast.stmt, source: str, cell: int, line: int) -> Statement:
    symbols = _global_symbols(node, source)
    binds = {symbol.get_name() for symbol in symbols if symbol.is_assigned() or symbol.is_imported()}
    outside_functions = list(_walk_outside_functions(node))
    kind = _kind(node)
    is_star = any(isinstance(part, ast.alias) and part.name == "*" for part in outside_functions)
    if is_star or (kind == "other" and _PREPARES_IMPORTS.match(source)):
        binds.add("*")
    for part in outside_functions:
        if isinstance(part, ast.Return):
            raise SyntaxError("'return' outside function", ("<cell>", part.lineno, 1, None))
    reads = frozenset(symbol.get_name() for symbol in symbols if symbol.is_referenced())
    stores = (part for part in outside_functions if isinstance(part, ast.Attribute | ast.Subscript))
    expressions = (part.value for part in outside_functions if isinstance(part, ast.Expr))
    alone = [each for each in expressions if isinstance(each, ast.Call) and not _prints(each)]
    calls = alone + [part for part in outside_functions if isinstance(part, ast.Call) and _changes_its_object(part)]
    receivers = _roots(call.func for call in calls if isinstance(call.func, ast.Attribute))
    changed_inside = {symbol.get_name() for symbol in symbols if symbol.is_declared_global() and symbol.is_assigned()}
    changed_inside |= reads.intersection(_CHANGED_IN_A_BODY.findall(source)) - binds
    positional = [*node.args.posonlyargs, *node.args.args] if isinstance(node, ast.FunctionDef) else []
    arguments = tuple(argument.arg for argument in positional)
    return Statement(
        cell,
        line,
        source,
        kind=kind,
        binds=frozenset(binds),
        reads=reads,
        assigns_into=_roots(target for target in stores if isinstance(target.ctx, ast.Store)),
        may_change=receivers | {name.id for call in alone for name in call.args[:1] if isinstance(name, ast.Name)},
        changes_when_called=frozenset(changed_inside if kind == "definition" else ()),
        imports=tuple(_imports(node)) if "import" in source else (),
        arguments=arguments,
        ignored_arguments=tuple(_ignored_arguments(node, list(arguments))) if isinstance(node, ast.FunctionDef) else (),
    )


def _prints(call: ast.Call) -> bool:
    return isinstance(call.func, ast.Name) and call.func.id in {"print", "display"}


def _changes_its_object(call: ast.Call) -> bool:
    """Also where its result is used, as in `scaled = scaler.fit_transform(X)`."""
    return isinstance(call.func, ast.Attribute) and call.func.attr.startswith(("fit", "partial_fit", "pop"))


def _global_symbols(node: ast.stmt, source: str) -> list[symtable.Symbol]:
    """The same under every version of Python, whose tables differ on comprehensions and annotations."""
    try:
        module = symtable.symtable(source, "<cell>", "exec")
    except SyntaxError as error:
        error.lineno = node.lineno + (error.lineno or 1) - 1
        raise
    if _MAY_DIFFER.search(source) and any(map(_differs_by_version, ast.walk(node))):
        module = symtable.symtable(ast.unparse(_Uniform().visit(ast.parse(source))), "<cell>", "exec")
    return [each for table in _tables(module) for each in table.get_symbols() if table is module or each.is_global()]


def _differs_by_version(node: ast.AST) -> bool:
    return isinstance(node, _BUILT_AT_ONCE) or bool(getattr(node, "annotation", getattr(node, "returns", None)))


class _Uniform(ast.NodeTransformer):
    """Only a generator has a scope of its own in every version. Annotations are never evaluated in grading."""

    def visit(self, node: ast.AST) -> ast.AST:
        match self.generic_visit(node):
            case ast.ListComp(elt=item, generators=loops) | ast.SetComp(elt=item, generators=loops):
                return ast.GeneratorExp(item, loops)
            case ast.DictComp(key=key, value=value, generators=loops):
                return ast.GeneratorExp(ast.Tuple([key, value]), loops)
            case ast.AnnAssign(target=target, value=assigned):
                return ast.Assign([target], assigned, lineno=0) if assigned else ast.Pass()
            case ast.arg() as argument:
                argument.annotation = None
            case ast.FunctionDef() | ast.AsyncFunctionDef() as function:
                function.returns = None
        return node


def _ignored_arguments(function: ast.FunctionDef, unread: list[str]) -> Iterator[str]:
    for node in function.body:
        if not unread:
            return
        targets = node.targets if isinstance(node, ast.Assign) else []
        overwritten = [target.id for target in targets if isinstance(target, ast.Name)]
        searched = node.value if isinstance(node, ast.Assign) and len(overwritten) == len(node.targets) else node
        mentioned = {part.id for part in ast.walk(searched) if isinstance(part, ast.Name)}
        if mentioned & {"locals", "vars", "eval"}:
            return
        unread = [name for name in unread if name not in mentioned]
        yield from (name for name in unread if name in overwritten)
        unread = [name for name in unread if name not in overwritten]
    yield from unread


def _kind(node: ast.stmt) -> Kind:
    match node:
        case ast.Import() | ast.ImportFrom():
            return "import"
        case ast.FunctionDef() if all(map(_is_placeholder, node.body)):
            return "stub"
        case ast.FunctionDef() | ast.ClassDef() | ast.Assign(value=ast.Lambda()):
            return "definition"
    return "other"


def _is_placeholder(node: ast.stmt) -> bool:
    match node:
        case ast.Pass() | ast.Expr(value=ast.Constant()):
            return True
        case ast.Raise(exc=ast.Name(id=name) | ast.Call(func=ast.Name(id=name))):
            return name == "NotImplementedError"
    return False


def _tables(table: symtable.SymbolTable) -> Iterator[symtable.SymbolTable]:
    yield table
    for child in table.get_children():
        yield from _tables(child)


def _walk_outside_functions(node: ast.AST) -> Iterator[ast.AST]:
    waiting = [node]
    while waiting:
        node = waiting.pop()
        yield node
        if not isinstance(node, _SCOPES):
            waiting.extend(ast.iter_child_nodes(node))


def _roots(expressions: Iterator[ast.expr]) -> frozenset[str]:
    roots = set()
    for expression in expressions:
        while isinstance(expression, ast.Attribute | ast.Subscript):
            expression = expression.value
        if isinstance(expression, ast.Name):
            roots.add(expression.id)
    return frozenset(roots)


def _imports(node: ast.stmt) -> Iterator[str]:
    """Everything that may be a module: in `from a import b`, both a and a.b."""
    for part in ast.walk(node):
        if isinstance(part, ast.Import):
            yield from (alias.name for alias in part.names)
        elif isinstance(part, ast.ImportFrom) and part.module and not part.level:
            yield part.module
            yield from (f"{part.module}.{alias.name}" for alias in part.names if alias.name != "*")
