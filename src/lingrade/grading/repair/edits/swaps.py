"""Edits that put one thing in place of another of its kind: an operator, a function, an option, a constant, a name."""

import ast
import builtins
import difflib
from collections.abc import Iterator
from functools import partial

import numpy as np

from lingrade.grading.repair.edits.edit import Edit, replacing
from lingrade.grading.repair.scene import ARRAYS, SCALARS, Scene, variable_in

_SIGNS: dict[type[ast.AST], str] = {
    ast.Add: "+",
    ast.Sub: "-",
    ast.Mult: "*",
    ast.Div: "/",
    ast.FloorDiv: "//",
    ast.Mod: "%",
    ast.Pow: "**",
    ast.MatMult: "@",
    ast.BitXor: "^",
    ast.BitAnd: "&",
    ast.BitOr: "|",
    ast.And: "and",
    ast.Or: "or",
    ast.Lt: "<",
    ast.LtE: "<=",
    ast.Gt: ">",
    ast.GtE: ">=",
    ast.Eq: "==",
    ast.NotEq: "!=",
    ast.In: "in",
    ast.NotIn: "not in",
    ast.Is: "is",
    ast.IsNot: "is not",
}
# Sets whose members learners take for each other, with the cost and the fault.
# Where one comparison is narrower than another, the fault follows from the case in which they differ.
_OPERATORS = [
    ("<,<= >,>=", 1, ""),
    ("<,> <=,>=", 1.8, "{it} compares in the wrong direction"),
    ("==,!= in,not_in <,>= >,<=", 1.9, "{it} is the opposite of the condition that is needed"),
    ("==,is !=,is_not", 1.2, "{it} asks whether two things are one object, not whether they are equal"),
    ("==,<= ==,>= !=,< !=,>", 1.9, ""),
    ("==,< ==,> ==,in !=,not_in", 2.4, "{it} is not the comparison that is needed"),
    ("and,or &,|", 2, "{it} joins its conditions in the wrong way"),
    ("+,-", 1.6, "{it} has the wrong sign"),
    ("/,//", 1.5, "{it} uses the wrong kind of division"),
    ("*,@", 1.6, "{it} uses the wrong kind of product"),
    ("^,**", 1, "{it} does not raise to a power as Python writes one"),
    ("*,/ *,** //,%", 2.4, "{it} has the wrong operator"),
    ("+,*", 3.4, "{it} has the wrong operator"),
]
_CASES = {"<": "its left side is the smaller", "=": "its two sides are equal", ">": "its left side is the larger"}
_FUNCTIONS = [
    ("sum,mean sum,average", 1, "{it} confuses a sum with a mean"),
    (
        "min,max argmin,argmax minimum,maximum amin,amax nsmallest,nlargest idxmin,idxmax",
        1.5,
        "{it} picks the wrong end",
    ),
    ("max,argmax min,argmin sort,argsort max,idxmax", 1.8, "{it} confuses a value with its position"),
    ("max,maximum min,minimum", 1.5, "{it} confuses the largest or smallest entry with a comparison entry by entry"),
    ("std,var mean,median abs,square sqrt,square", 1.8, "{it} is not the measure that is needed"),
    ("log,log2,log10,log1p", 1.2, "{it} is not the right logarithm"),
    ("append,extend append,add remove,pop index,count index,find", 1.8, "{it} calls the wrong method"),
    ("split,array_split", 1.5, "{it} needs parts of equal size"),
    ("any,all zeros,ones zeros,empty floor,ceil,round", 1.9, "{it} calls the wrong function"),
    ("dot,outer,multiply hstack,vstack,column_stack list,tuple,set,sorted", 2.4, "{it} calls the wrong function"),
]
_REDUCES = "sum mean average max min amax amin std var median argmax argmin norm any all prod"
_ALONG = "sort argsort cumsum concatenate append stack"
# The functions that take an option, its values, the cost and the fault.
_OPTIONS = [
    (f"{_REDUCES} {_ALONG}", "axis", ("0", "1", "-1"), 1.5, "{it} works along the wrong axis"),
    (_REDUCES, "keepdims", ("True",), 1.6, "{it} gives a shape that does not line up with the rest"),
    (_REDUCES, "axis=-1, keepdims", ("True",), 1.8, "{it} does not work on each row by itself"),
    ("std var cov", "ddof", ("0", "1"), 1.2, "{it} divides by the wrong count"),
    ("norm", "ord", ("1", "2"), 1.2, "{it} is the wrong norm"),
    ("sort sorted", "reverse", ("True",), 1.2, "{it} sorts in the wrong direction"),
    ("sort_values", "ascending", ("False",), 1.2, "{it} sorts in the wrong direction"),
    ("sort sorted max min", "key", ("lambda item: item[1]", "lambda item: item[0]"), 2, "{it} goes by the wrong key"),
    ("zeros ones zeros_like ones_like array full", "dtype", ("float", "int"), 2.5, "{it} has the wrong type of entry"),
    ("choice", "replace", ("False",), 1.2, "{it} is wrong about whether an item may be drawn twice"),
    ("bincount", "minlength", (), 2, "{it} has the wrong length"),
]


def _neighbours(table: list[tuple[str, float, str]]) -> dict[str, list[tuple[str, float, str]]]:
    found: dict[str, list[tuple[str, float, str]]] = {}
    for sets, cost, fault in table:
        for members in (each.replace("not_", "not ").replace("_not", " not").split(",") for each in sets.split()):
            for one in members:
                found.setdefault(one, []).extend((other, cost, fault) for other in members if other != one)
    return found


_OTHER_OPERATORS, _OTHER_FUNCTIONS = _neighbours(_OPERATORS), _neighbours(_FUNCTIONS)


def swaps(scene: Scene) -> Iterator[Edit]:
    for statement in scene.statements:
        if isinstance(statement, ast.AugAssign):
            yield from _operators(scene, statement, [statement.target, statement.value], [statement.op])
    for node in scene.expressions:
        match node:
            case ast.BinOp():
                yield from _operators(scene, node, [node.left, node.right], [node.op])
            case ast.BoolOp():
                yield from _operators(scene, node, node.values, [node.op] * (len(node.values) - 1))
            case ast.Compare():
                yield from _operators(scene, node, [node.left, *node.comparators], [*node.ops])
            case ast.Call(func=ast.Name(id=name) | ast.Attribute(attr=name)):
                yield from _functions(scene, node, name)
                yield from _options(scene, node, name)
            case ast.Constant():
                yield from _constants(scene, node)
        if scene.is_undefined(node):
            yield from _undefined(scene, node)
        elif variable_in(node):
            yield from _variables(scene, node)
        elif isinstance(node, ast.Attribute) and node.lineno == scene.stop and not scene.kind(node):
            yield from _misspelt(scene, node)


def _operators(scene: Scene, node: ast.expr | ast.stmt, operands: list[ast.expr], ops: list[ast.AST]) -> Iterator[Edit]:
    texts, signs = [scene.code.operand(each) for each in operands], [_SIGNS.get(type(op), "") for op in ops]
    has_arrays = all(scene.kind(each) in ARRAYS for each in operands)
    has_fractions = any(scene.kind(each) in {"float", "floats"} for each in operands)
    for position, sign in enumerate(signs):
        for other, cost, fault in _OTHER_OPERATORS.get(sign, ()):
            if other in {"is", "is not", "^"} or (other == "@" and not has_arrays) or (other == "//" and has_fractions):
                continue
            new = [*signs[:position], other + "=" * isinstance(node, ast.stmt), *signs[position + 1 :], ""]
            text = " ".join(part for pair in zip(texts, new, strict=True) for part in pair)
            text = text if isinstance(node, ast.stmt) else f"({text})"
            edit = replacing(
                scene.code, node, text, cost, fault or _narrower(sign, other), f"`{sign}` becomes `{other}`"
            )
            yield edit._replace(family=fault)


def _narrower(old: str, new: str) -> str:
    before, after = ({*sign.replace("!=", "<>")} for sign in (old, new))
    (case,) = before ^ after
    return f"{{it}} is {case in before} where {_CASES[case]}, and should be {case in after} there"


def _functions(scene: Scene, call: ast.Call, name: str) -> Iterator[Edit]:
    start = scene.code.source(call.func).removesuffix(name)
    for other, cost, fault in _OTHER_FUNCTIONS.get(name, ()):
        new = f"{start or 'np.' * (other not in vars(builtins))}{other}"
        edit = replacing(scene.code, call.func, new, cost, fault, f"`{name}` becomes `{other}`")
        yield edit._replace(quoted=scene.code.source(call))


def _options(scene: Scene, call: ast.Call, name: str) -> Iterator[Edit]:
    code = scene.code
    has_table = any(len(scene.seen(each).shape) > 1 for each in ast.walk(call) if each is not call)
    for functions, option, values, cost, fault in _OPTIONS:
        if name not in functions.split() or (("axis" in option or option == "keepdims") and not has_table):
            continue
        kept: list[ast.expr | ast.keyword] = [*call.args, *(k for k in call.keywords if str(k.arg) not in option)]
        for value in ("", *(values or scene.sizes(call))):
            arguments = ", ".join([*map(code.source, kept), *[f"{option}={value}"] * bool(value)])
            summary = f"`{name}` gets `{option}={value}`" if value else f"`{name}` loses `{option}`"
            yield replacing(code, call, f"{code.source(call.func)}({arguments})", cost, fault, summary)


def _constants(scene: Scene, node: ast.Constant) -> Iterator[Edit]:
    value, parent = node.value, scene.code.parents[node]
    context = parent if isinstance(parent, ast.expr | ast.keyword | ast.Assign | ast.AugAssign | ast.Return) else node

    def becoming(new: object, cost: float, fault: str, summary: str = "") -> Edit:
        edit = replacing(scene.code, node, f"({new})", cost, fault, summary or f"`{value!r}` becomes `{new}`")
        return edit._replace(quoted=scene.code.source(context))

    if isinstance(value, bool):
        yield becoming(not value, 2, "{it} has the opposite truth value")
    elif isinstance(value, int | float) and value < 1e300:
        fault = f"the number {value:g} in {{it}} is not the right one"
        is_tiny = 0 < value < 0.1
        others = [1e-12, value / 100, value * 10] if is_tiny else [value + 1, value - 1, -value, 2 * value, value / 2]
        others = [value * 10, *others[:2]] if value >= 10 else others
        for rank, other in enumerate(each for each in dict.fromkeys(others) if each != value):
            yield becoming(type(value)(other) if other == int(other) else other, 1.7 + 0.3 * rank, fault)
        fixed = f"{{it}} has the fixed number {value:g}, where the input should decide"
        for size in scene.sizes(node):
            edit = becoming(size, 2.1 if value > 1 else 3.2, fixed, "a fixed number becomes a size")
            yield edit._replace(family=f"{value} {size}")
        for name, seen in scene.variables(node).items():
            if seen.kind in SCALARS and (name in scene.parameters or seen.kind == type(value).__name__):
                cost = 3.3 if scene.reads[name] else 1.6
                edit = becoming(name, cost, fixed, "a fixed number becomes a variable")
                yield edit._replace(family=f"{value} {name}")
    if (isinstance(parent, ast.Return) and not isinstance(value, int | float)) or value in ("True", "False"):
        yield becoming(value or 0, 2, "{it} gives the wrong kind of value")


def _variables(scene: Scene, node: ast.expr) -> Iterator[Edit]:
    name, seen, variables = variable_in(node), scene.seen(node), scene.variables(node)
    if name in vars(builtins) and name in variables and scene.roles(node) == {"called"}:
        others = [
            each for each in ast.walk(scene.function_of(node)) if name in (variable_in(each), getattr(each, "arg", 0))
        ]
        splices = [scene.code.replacing(each, f"my_{name}") for each in others if not _is_called(scene, each)]  # type: ignore[arg-type]
        fault = "{it} is called, but a variable of yours has taken that function's name"
        yield Edit(0.5, node.lineno, tuple(splices), fault, name, "a variable gets a name of its own", is_sure=True)
    if seen.kind in {"function", "module"} or not seen.kind:
        return
    is_outside = name not in variables
    fault = (
        "{it} is a variable of the notebook, not of the function" if is_outside else "{it} is the wrong variable there"
    )
    for other, its in variables.items():
        is_like = not its.kind or its.kind == seen.kind or {its.kind, seen.kind} <= SCALARS
        if other != name and (is_like or len(variables) < 8):
            cost = 2.3 + 0.6 * (its.shape != seen.shape) + 1.3 * (not is_like) - (is_outside or not scene.reads[other])
            edit = replacing(scene.code, node, other, cost, fault, "one variable in place of another")
            yield edit._replace(family=f"{name} {other}")


def _is_called(scene: Scene, node: ast.AST) -> bool:
    return getattr(scene.code.parents[node], "func", None) is node


def _undefined(scene: Scene, node: ast.expr) -> Iterator[Edit]:
    name, code = variable_in(node), scene.code
    uses = [each for each in scene.reads[name] if scene.function_of(each) is scene.function_of(node)]
    becoming = partial(Edit, line=node.lineno, quoted=name, is_sure=True)
    if any(variable_in(each) == name for each in ast.walk(scene.function_of(node)) if each not in uses):
        return  # it is set, but too late
    defined = [each.name for each in code.tree.body if isinstance(each, ast.FunctionDef)]
    near = difflib.get_close_matches(name.title(), ["True", "False", "None"], 1)
    near += difflib.get_close_matches(name, [*defined, *sorted(vars(builtins))], 2)
    near += [f"np.{name}"] if name in vars(np) else []
    is_plain = name.title() in near  # any other reading would hide a second fault
    for other in near[:1] if is_plain else dict.fromkeys([*near, *scene.variables(node), *scene.sizes(node)]):
        splices = tuple(code.replacing(each, other) for each in uses)
        summary = f"a name that does not exist becomes {f'`{other}`' if other in near else 'a variable'}"
        yield becoming(0.5 if other in near else 0.6, splices=splices, fault="{it} is not defined", summary=summary)
    if name in {"np", "numpy", "math", "random", "itertools", "collections"}:
        statement = next(each for each in code.around(node) if code.parents[each] is scene.function_of(node))
        assert isinstance(statement, ast.stmt)
        line = "import numpy as np" if name == "np" else f"import {name}"
        splice = code.replacing_lines(statement.lineno, statement.lineno, line, statement.col_offset)
        yield becoming(0.4, splices=(splice,), fault="{it} is never imported", summary=f"`{line}` is added")


def _misspelt(scene: Scene, node: ast.Attribute) -> Iterator[Edit]:
    kind = scene.kind(node.value)
    owner = np.ndarray if kind in ARRAYS else np if variable_in(node.value) == "np" else vars(builtins).get(kind)
    if owner and not hasattr(owner, node.attr):
        for other in difflib.get_close_matches(node.attr, dir(owner), 2):
            new, summary = f"{scene.code.operand(node.value)}.{other}", f"`{node.attr}` becomes `{other}`"
            yield replacing(scene.code, node, new, 0.8, "{it} does not exist", summary)
