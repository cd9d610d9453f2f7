"""Finding where the rules apply."""

import ast
import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import cache
from itertools import product

from lingrade.grading.repair.edits.edit import Edit, replacing
from lingrade.grading.repair.edits.rules import RULES, Rule
from lingrade.grading.repair.scene import ARRAYS, SCALARS, Scene, variable_in

_Bound = dict[str, ast.AST | str]
_ITEMS = frozenset({"list", "tuple", "str", "set", "dict"})
_CHANGEABLE = frozenset({"list", "dict", "set", *ARRAYS})
_REMOVES_OR_ADDS = {"remove", "pop", "append", "insert", "extend", "discard", "add", "clear", "reverse", "sort"}
_CHOICE = re.compile(r"\b(?:OWNER|SIZE|SEQUENCE|WHOLE|SCALAR|NAME|LIKE|LITERAL)\b")
_OTHER_ARGUMENTS = re.compile(r"(, )?\.\.\.")


def _of(*kinds: str) -> Callable[[Scene, ast.AST], bool]:
    return lambda scene, node: scene.kind(node) in kinds


def _is_method(scene: Scene, node: ast.AST) -> bool:
    is_of_data = isinstance(node, ast.Attribute) and scene.kind(node.value) in _ITEMS | ARRAYS | {"table"}
    return is_of_data and scene.kind(node) == "function" and not isinstance(scene.code.parents[node], ast.keyword)


def _is_in_place(scene: Scene, node: ast.AST) -> bool:
    is_method = isinstance(node, ast.Call) and _is_method(scene, node.func)
    return is_method and scene.kind(node) == "none" and not re.search(r"\.(get|pop|setdefault)\(", ast.unparse(node))


def _is_unused(scene: Scene, node: ast.AST) -> bool:
    is_worked_out = isinstance(node, ast.Call | ast.BinOp | ast.Subscript | ast.Name | ast.Compare)
    return is_worked_out and scene.kind(node) not in {"", "none"} and ".pop(" not in ast.unparse(node)


def _is_changing(scene: Scene, node: ast.AST) -> bool:
    """Whether the loop over it adds to it or removes from it."""
    attributes = (each for each in ast.walk(scene.code.parents[node]) if isinstance(each, ast.Attribute))
    return any(
        each.attr in _REMOVES_OR_ADDS and variable_in(each.value) == variable_in(node) != "" for each in attributes
    )


def _is_shared(scene: Scene, node: ast.AST) -> bool:
    parent = scene.code.parents[node]
    is_kept = isinstance(parent, ast.Assign) or getattr(getattr(parent, "func", None), "attr", "") == "append"
    return is_kept and bool(variable_in(node)) and scene.kind(node) in _CHANGEABLE


def _is_literal(node: ast.AST) -> bool:
    return isinstance(node, ast.Constant | ast.List | ast.Tuple) and not getattr(node, "elts", ())


KINDS: dict[str, Callable[[Scene, ast.AST], bool]] = {
    **dict.fromkeys("ABC", lambda scene, node: not isinstance(node, ast.Slice | ast.Starred)),
    "Int": lambda scene, node: scene.kind(node) == "int" and not isinstance(node, ast.Constant),
    "Position": lambda scene, node: scene.kind(node) == "int" and isinstance(node, ast.Name | ast.Call),
    "Integers": _of("ints"),
    "Float": _of("float"),
    "Real": lambda scene, node: scene.kind(node) in {"float", "floats", "table"} and not isinstance(node, ast.Constant),
    "Number": _of(*SCALARS, *ARRAYS, "table"),
    "Bool": lambda scene, node: scene.kind(node) == "bool" and not isinstance(node, ast.Constant),
    "Zero": lambda scene, node: scene.kind(node) in SCALARS and 0 in scene.seen(node).marks,
    "Array": _of(*ARRAYS),
    "Vector": lambda scene, node: scene.kind(node) in ARRAYS and len(scene.seen(node).shape) == 1,
    "Matrix": lambda scene, node: len(scene.seen(node).shape) == 2,
    "Thin": lambda scene, node: scene.kind(node) in ARRAYS and 1 in scene.seen(node).shape,
    "List": _of("list"),
    "Items": lambda scene, node: scene.kind(node) in _ITEMS | {"ints"} and not _is_literal(node),
    "Lazy": _of("lazy", "set"),
    "Function": _of("function"),
    "Method": _is_method,
    "InPlace": _is_in_place,
    "Unused": _is_unused,
    "Changing": _is_changing,
    "Shared": _is_shared,
    "Var": lambda scene, node: isinstance(node, ast.Name | ast.Attribute | ast.Subscript),
    "Unread": lambda scene, node: isinstance(node, ast.Name) and not scene.reads[node.id],
    "Constant": lambda scene, node: isinstance(node, ast.Constant) and type(node.value) in (int, float),
    "Literal": lambda scene, node: _is_literal(node),
    "Empty": lambda scene, node: _is_literal(node) and getattr(node, "value", None) in (None, ""),
}


def by_rules(scene: Scene) -> Iterator[Edit]:
    code, rules = scene.code, _by_type()
    nodes: list[ast.expr | ast.stmt] = [*scene.expressions, *scene.statements]
    for node in nodes:
        roles = _roles(scene, node)
        matched = node.value if isinstance(node, ast.Expr) else node
        for rule, pattern, at in (*rules[type(matched)], *rules[None]):
            bound: _Bound = {}
            if (at & roles if at else "statement" not in roles) and _match(pattern, matched, scene, bound):
                for new in rule.new.split("; "):
                    for text, saving in _filled(new, bound, scene, node):
                        text = text if "statement" in roles else f"({text})"
                        summary = _summary(rule.old, new)
                        yield replacing(code, node, text, rule.cost - saving, rule.fault, summary, is_sure=rule.is_sure)


def _roles(scene: Scene, node: ast.expr | ast.stmt) -> set[str]:
    if isinstance(node, ast.stmt):
        return {"statement"}
    parent = scene.code.parents[node]
    is_added = isinstance(getattr(parent, "op", None), ast.Add) and parent.lineno == scene.stop  # type: ignore[attr-defined]
    return scene.roles(node) | ({"added"} if is_added else set())


@cache
def _by_type() -> dict[type | None, list[tuple[Rule, ast.AST, set[str]]]]:
    """Under None are those that may match any node."""
    found: dict[type | None, list[tuple[Rule, ast.AST, set[str]]]] = defaultdict(list)
    for rule in RULES:
        (statement,) = ast.parse(rule.old).body
        pattern = statement.value if isinstance(statement, ast.Expr) else statement
        found[None if isinstance(pattern, ast.Name) else type(pattern)].append((rule, pattern, set(rule.at.split())))
    return found


def _match(pattern: object, node: object, scene: Scene, bound: _Bound) -> bool:
    if isinstance(pattern, ast.Name) and pattern.id in KINDS:
        bound[pattern.id] = node  # type: ignore[assignment]
        return isinstance(node, ast.expr) and KINDS[pattern.id](scene, node)
    if pattern == "anything":
        bound["anything"] = str(node)
        return True
    if type(pattern) is not type(node):
        return False
    if isinstance(pattern, list) and isinstance(node, list):
        return len(pattern) == len(node) and all(
            _match(*each, scene, bound) for each in zip(pattern, node, strict=True)
        )
    if not isinstance(pattern, ast.AST):
        return pattern == node
    if isinstance(pattern, ast.Call) and isinstance(node, ast.Call) and _is_open(pattern):
        named = len(pattern.args) - 1
        others: list[ast.expr | ast.keyword] = [*node.args[named:], *node.keywords]
        bound["..."] = "".join(f", {scene.code.source(each)}" for each in others)
        return _match([pattern.func, *pattern.args[:-1]], [node.func, *node.args[:named]], scene, bound)
    fields = (field for field in pattern._fields if field not in {"ctx", "kind", "type_comment"})
    return all(_match(getattr(pattern, field), getattr(node, field), scene, bound) for field in fields)


def _is_open(call: ast.Call) -> bool:
    return bool(call.args) and getattr(call.args[-1], "value", None) is ...


def _filled(new: str, bound: _Bound, scene: Scene, node: ast.expr | ast.stmt) -> Iterator[tuple[str, float]]:
    """Each with what it saves in cost: a variable that nothing reads is likely to be the one that is missing."""
    texts = {
        name: scene.code.operand(each) if isinstance(each, ast.expr) else str(each) for name, each in bound.items()
    }
    open_names = _CHOICE.findall(new)
    for chosen in product(*(choices(name, scene, node) for name in open_names)):
        known = texts | dict(zip(open_names, chosen, strict=True))
        text = re.sub(r", \.\.\.|\w+", lambda word: known.get(word[0].lstrip(", "), word[0]), new)  # noqa: B023
        yield text, 1.2 * any(each in scene.variables(node) and not scene.reads[each] for each in chosen)


def choices(name: str, scene: Scene, node: ast.expr | ast.stmt) -> list[str]:
    variables = scene.variables(node)

    def having(kinds: frozenset[str] | set[str], only_given: bool = False) -> list[str]:
        return [n for n, seen in variables.items() if seen.kind in kinds and (n in scene.parameters or not only_given)]

    match name:
        case "OWNER":  # the variable that it works on
            named = [each for each in ast.walk(getattr(node, "value", node)) if variable_in(each) in variables]
            return [variable_in(min(named, key=lambda each: each.col_offset))] if named else []  # type: ignore[attr-defined]
        case "SIZE":
            return list(scene.sizes(node))
        case "SEQUENCE":
            return having({"list", "tuple", "str", "ints", "floats"})
        case "WHOLE":
            return having({"int"}, only_given=True)
        case "SCALAR":
            return having(SCALARS, only_given=True)
        case "LIKE":
            return [n for n, seen in variables.items() if seen[:2] == scene.seen(node)[:2] and seen.kind]
        case "NAME":
            return list(variables)
    return ["0", "True", "False", "[]", *scene.sizes(node)]


def _summary(old: str, new: str) -> str:
    """As in "`a / b` becomes `b / a`"."""
    plain = (re.sub(r"\b[A-Z]\w*", lambda word: word[0].lower(), each).replace("\n", "; ") for each in (old, new))
    return "`{}` becomes `{}`".format(*plain)
