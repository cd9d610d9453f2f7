"""The reference with one small thing changed, as a notebook that can be graded."""

import ast
import copy
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from lingrade.authoring.draft import Draft
from lingrade.course import Assignment
from lingrade.errors import UserError
from lingrade.notebooks.cells import Cell, read_cells
from lingrade.notebooks.code.parse import announced, syntax_tree
from lingrade.notebooks.master import nbgrader_marks

_OPERATORS: dict[type[ast.AST], tuple[type[ast.AST], ...]] = {
    ast.Add: (ast.Sub,),
    ast.Sub: (ast.Add,),
    ast.Mult: (ast.Div,),
    ast.Div: (ast.Mult,),
    ast.FloorDiv: (ast.Mult,),
    ast.Mod: (ast.FloorDiv,),
    ast.Pow: (ast.Mult,),
    ast.MatMult: (ast.Mult,),
    ast.BitAnd: (ast.BitOr,),
    ast.BitOr: (ast.BitAnd,),
    ast.And: (ast.Or,),
    ast.Or: (ast.And,),
    ast.Lt: (ast.LtE, ast.Gt),
    ast.LtE: (ast.Lt, ast.GtE),
    ast.Gt: (ast.GtE, ast.Lt),
    ast.GtE: (ast.Gt, ast.LtE),
    ast.Eq: (ast.NotEq,),
    ast.NotEq: (ast.Eq,),
    ast.In: (ast.NotIn,),
    ast.NotIn: (ast.In,),
}
_DEFINITIONS = (ast.FunctionDef, ast.ClassDef)
_PAIRS = {"min": "max", "argmin": "argmax", "minimum": "maximum", "zeros": "ones", "std": "var", "any": "all"}
_FUNCTIONS = {**_PAIRS, **{second: first for first, second in _PAIRS.items()}}
_METHODS = {**_FUNCTIONS, "sum": "mean", "mean": "sum"}  # there is no built-in mean


@dataclass(frozen=True)
class Mutant:
    exercise: str
    change: str  # "before -> after"; it stays the same when other lines move
    cells: tuple[Cell, ...]


class Source:
    """Right answers as top-level statements, each in a cell."""

    def __init__(self, exercises: list[str], cells: dict[Cell, list[ast.stmt]]) -> None:
        self._exercises, self._cells = exercises, cells

    def cells(self, changed: dict[ast.stmt, str]) -> tuple[Cell, ...]:
        """With other source for the statements that are `changed`."""
        return tuple(
            replace(cell, source="\n".join(changed.get(node) or ast.unparse(node) for node in nodes))
            if changed.keys() & nodes
            else cell
            for cell, nodes in self._cells.items()
        )

    def mutants(self) -> Iterator[Mutant]:
        """Those of each exercise, and of each helper under the first exercise that uses it."""
        nodes = [node for nodes in self._cells.values() for node in nodes]
        unclaimed: dict[str, ast.stmt] = {node.name: node for node in nodes if isinstance(node, _DEFINITIONS)}
        answers = {
            name: [unclaimed.pop(name)] if name in unclaimed else self._setting(name) for name in self._exercises
        }
        for exercise, statements in answers.items():
            seen = Counter[str]()
            for statement in statements:
                used = (node.id for node in ast.walk(statement) if isinstance(node, ast.Name))
                statements.extend(unclaimed.pop(name) for name in used if name in unclaimed)
                for change, source in mutations(statement):
                    seen[change] += 1
                    label = change if seen[change] == 1 else f"{change} ({seen[change]})"
                    yield Mutant(exercise, label, self.cells({statement: source}))

    def _setting(self, variable: str) -> list[ast.stmt]:
        """The statements that set or change it."""

        def sets(node: ast.AST) -> bool:
            root = node
            while isinstance(root, ast.Attribute | ast.Subscript):
                root = root.value
            return isinstance(getattr(node, "ctx", None), ast.Store) and getattr(root, "id", "") == variable

        cells = [
            nodes for cell, nodes in self._cells.items() if variable in announced(cell.source)
        ] or self._cells.values()
        return [node for nodes in cells for node in nodes if any(map(sets, ast.walk(node)))]


class MasterSource(Source):
    """The solved handout. Only its answer cells are changed."""

    def __init__(self, assignment: Assignment, built: tuple[bytes, bytes]) -> None:
        draft = Draft(assignment, built).solved()
        labels = {nbgrader_marks(draft.answer_cells[name])["grade_id"] for name in assignment.in_code}
        trees = {cell: cell.grade_id in labels and syntax_tree(cell.source) for cell in read_cells(draft.content())}
        super().__init__(assignment.in_code, {cell: getattr(tree, "body", []) for cell, tree in trees.items()})


class ReferenceSource(Source):
    """The assignment's reference module, with the course's modules that it imports written out in place."""

    def __init__(self, assignment: Assignment) -> None:
        self._folder = assignment.course.root / "reference"
        self._included: set[Path] = set()
        nodes = enumerate(self._read(assignment.settings.reference or ""), 1)
        super().__init__(
            assignment.in_code, {Cell(number, "code", ast.unparse(node)): [node] for number, node in nodes}
        )

    def _read(self, module: str) -> Iterator[ast.stmt]:
        path = self._folder / f"{module}.py"
        if path in self._included:
            return
        self._included.add(path)
        try:
            tree = ast.parse(path.read_bytes())
        except SyntaxError as error:
            raise UserError(f"{path}, line {error.lineno}: {error.msg}.") from None
        for node in tree.body:
            match node:
                case ast.ImportFrom(module=str(name)) if node.level or name.startswith("reference."):
                    yield from self._read(name.removeprefix("reference."))
                    renamed = (f"{alias.asname} = {alias.name}" for alias in node.names if alias.asname)
                    yield from ast.parse("\n".join(renamed)).body
                case _:
                    yield node


def mutations(statement: ast.stmt) -> Iterator[tuple[str, str]]:
    """Each change in words, and the statement's source with it."""
    inside = statement.body if isinstance(statement, _DEFINITIONS) else list(ast.iter_child_nodes(statement))
    for parent, node in _edges(inside, statement):
        # A bare "2 -> 3" would not say which 2.
        shown = parent if _is_atom(node) else node
        before = _first_line(shown)
        for replacement in _replacements(node):
            _replace(parent, node, replacement)
            yield f"{before} -> {_first_line(parent if shown is parent else replacement)}", ast.unparse(statement)
            _replace(parent, replacement, node)


def _edges(nodes: list[ast.stmt] | list[ast.AST], parent: ast.AST) -> Iterator[tuple[ast.AST, ast.AST]]:
    for node in list(nodes):
        if isinstance(node, ast.Raise | ast.Assert | ast.arguments) or node is getattr(parent, "annotation", None):
            continue
        yield parent, node
        if not _is_atom(node):
            yield from _edges(list(ast.iter_child_nodes(node)), node)


def _is_atom(node: ast.AST) -> bool:
    """A constant, with its sign."""
    return isinstance(node.operand if isinstance(node, ast.UnaryOp) else node, ast.Constant)


def _replacements(node: ast.AST) -> Iterator[ast.AST]:
    def changed(original: ast.AST, **fields: object) -> ast.AST:
        duplicate = copy.copy(original)
        vars(duplicate).update(fields)
        return duplicate

    if _is_atom(node):
        value = ast.literal_eval(node)
        if isinstance(value, bool):
            yield ast.Constant(not value)
        elif isinstance(value, int | float):
            new = 2 * value if isinstance(value, float) and value else value + 1
            yield ast.parse(repr(new), mode="eval").body
        return
    match node:
        case ast.BinOp(op=op) | ast.AugAssign(op=op) | ast.BoolOp(op=op):
            yield from (changed(node, op=other()) for other in _OPERATORS.get(type(op), ()))
        case ast.Compare(ops=ops):
            for i, comparison in enumerate(ops):
                for other in _OPERATORS.get(type(comparison), ()):
                    yield changed(node, ops=[*ops[:i], other(), *ops[i + 1 :]])
        case ast.UnaryOp(operand=inner) | ast.Attribute(attr="T", value=inner):
            yield inner
        case ast.Call(func=ast.Name(id="abs") | ast.Attribute(attr="abs" | "sqrt"), args=[inner]):
            yield inner
        case ast.Call(func=function, keywords=keywords):
            if isinstance(function, ast.Attribute) and function.attr in _METHODS:
                yield changed(node, func=changed(function, attr=_METHODS[function.attr]))
            if isinstance(function, ast.Name) and function.id in _FUNCTIONS:
                yield changed(node, func=changed(function, id=_FUNCTIONS[function.id]))
            for axis in (keyword for keyword in keywords if keyword.arg == "axis"):
                yield changed(node, keywords=[keyword for keyword in keywords if keyword is not axis])
                if isinstance(axis.value, ast.Constant) and axis.value.value:  # 0 and -1 change as constants do
                    first = changed(axis, value=ast.Constant(0))
                    yield changed(node, keywords=[first if keyword is axis else keyword for keyword in keywords])


def _replace(parent: ast.AST, old: ast.AST, new: ast.AST) -> None:
    for name, value in ast.iter_fields(parent):
        if value is old:
            setattr(parent, name, new)
        elif isinstance(value, list):
            value[:] = [new if item is old else item for item in value]


def _first_line(node: ast.AST) -> str:
    return ast.unparse(node).strip().partition("\n")[0]
