"""Code and prose as sets of small traits, each with the lines where it shows.

A trait is a `hash`, which differs between processes: compare traits for equality, and never order anything by them.
"""

import ast
import builtins
import keyword
import re
import warnings
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import chain, pairwise
from typing import NamedTuple

Traits = dict[int, set[int]]
_Value = tuple[int, int, int]  # how it is computed: its last step, its last two, and its last three

_RUN_OF_WORDS, _RUN_OF_TOKENS = 6, 7
_SHORTEST_LINE = 10  # characters
_WORD = re.compile(r"\w+")
_NAMING = re.compile(r"\s*(?:for )?(\w+(?:, *\w+)*)(?: *=(?!=)| in )")
_TOKEN = re.compile(r"""#.*|"{3}[\s\S]*?"{3}|'{3}[\s\S]*?'{3}|"[^"\n]*"|'[^'\n]*'|\.?\w+|\S""")
_BUILTINS = frozenset(vars(builtins))
_SYNONYMS = {"dot": "MatMult", "matmul": "MatMult", "power": "Pow", "asarray": "array", "absolute": "abs"}
_IN_ANY_ORDER = {"Add", "Mult", "BitAnd", "BitOr", "Dict"}
_NO_VALUE = (ast.expr_context, ast.operator, ast.unaryop, ast.cmpop, ast.boolop)


class CodeTraits(NamedTuple):
    """Names, comments and layout leave no trace in either."""

    steps: Traits  # each operation with what feeds it, whatever the temporaries and the order of lines
    statements: Traits  # each one with its strings, alone and with the one before


@lru_cache(maxsize=1024)
def code_traits(code: str, exercises: frozenset[str]) -> CodeTraits:
    flow = _Flow(exercises)
    try:
        with warnings.catch_warnings(action="ignore"):
            flow.value(ast.parse(code))
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return CodeTraits(token_traits(code), {})
    statements = [(hash(tuple(labels)), line) for line, labels in flow.statements if labels]
    alone = ((trait, [line]) for trait, line in statements)
    in_turn = (
        (hash((first, second)), [line, next_line]) for (first, line), (second, next_line) in pairwise(statements)
    )
    return CodeTraits(flow.traits, _gathered(chain(alone, in_turn)))


def token_traits(code: str) -> Traits:
    """For code that does not parse: runs of tokens within a line, without names, strings and comments."""
    lines: dict[int, list[str]] = {}
    number, position = 1, 0
    for match in _TOKEN.finditer(code):
        number, position = number + code.count("\n", position, match.start()), match.start()
        token = match[0]
        if token[0] not in "#'\"":
            lines.setdefault(number, []).append("" if token.isidentifier() and not keyword.iskeyword(token) else token)
    return _gathered(
        (hash(tuple(tokens[start : start + _RUN_OF_TOKENS])), [number])
        for number, tokens in lines.items()
        for start in range(len(tokens) - _RUN_OF_TOKENS + 1)
        if not tokens[start]  # from each name, which makes about as many traits as parsing would
    )


def line_traits(code: str) -> Traits:
    """One for each line, just as it was typed."""
    lines = ((number, line.strip()) for number, line in enumerate(code.split("\n"), 1))
    return _gathered((hash(("line", line)), [number]) for number, line in lines if len(line) >= _SHORTEST_LINE)


def comment_traits(code: str) -> Traits:
    comments = ((number, line.partition("#")[2]) for number, line in enumerate(code.split("\n"), 1) if "#" in line)
    return _gathered((trait, [number]) for number, comment in comments for trait in prose_traits(comment))


def name_traits(code: str) -> Traits:
    """The names that are given to variables."""
    found = ((number, _NAMING.match(line)) for number, line in enumerate(code.split("\n"), 1))
    names = ((name, number) for number, naming in found if naming for name in _WORD.findall(naming[1]))
    return _gathered((hash(("variable", name)), [number]) for name, number in names if len(name) > 2)


def prose_traits(text: str) -> Traits:
    """One for each run of words, whatever their case, punctuation and line breaks."""
    lines = [_WORD.findall(line) for line in text.casefold().split("\n")]
    words = tuple(word for line in lines for word in line)
    numbers = [number for number, line in enumerate(lines, 1) for _ in line]
    runs = (slice(start, start + _RUN_OF_WORDS) for start in range(len(words) - _RUN_OF_WORDS + 1))
    return _gathered((hash(words[run]), numbers[run]) for run in runs)


def _gathered(found: Iterable[tuple[int, Iterable[int]]]) -> Traits:
    traits: Traits = {}
    for trait, lines in found:
        traits.setdefault(trait, set()).update(lines)
    return traits


def _leaf(label: object) -> _Value:
    return (hash(label),) * 3


class _Flow:
    """Reads code from the top, putting for each variable the value that it was last given."""

    def __init__(self, exercises: frozenset[str]) -> None:
        self.traits: Traits = {}
        self.statements: list[tuple[int, list[str]]] = [(1, [])]  # the line of each, and what it does, in order
        self._exercises = exercises
        self._variables: dict[str, _Value] = {}

    def value(self, node: ast.AST) -> _Value:
        if isinstance(node, ast.stmt):
            self.statements.append((node.lineno, []))
        match node:
            case ast.Name(id=name):
                return self._variables.get(name) or _leaf(name if self._is_fixed(name) else "some name")
            case ast.Expr(value=ast.Constant()):  # a docstring is no step
                pass
            case ast.Constant(value=constant):
                self.statements[-1][1].append(repr(constant))
                return _leaf("some text" if isinstance(constant, str) else repr(constant).removesuffix(".0"))
            case ast.BinOp():
                return self._step(node, type(node.op).__name__, [self.value(node.left), self.value(node.right)])
            case ast.Call():
                return self._call(node)
            case ast.Subscript(value=ast.Attribute(value=array, attr="shape"), slice=ast.Constant(value=0)):
                return self._step(node, "len", [self.value(array)])
            case ast.Attribute():
                return self._step(node, node.attr, [self.value(node.value)])
            case ast.Assign(targets=[ast.Tuple(elts=targets)], value=ast.Tuple(elts=sources)):
                for target, value in zip(targets, [self.value(source) for source in sources], strict=False):
                    self._bind(target, value)
            case ast.Assign(value=source) | ast.AnnAssign(value=ast.expr() as source):
                value = self.value(source)
                for target in node.targets if isinstance(node, ast.Assign) else [node.target]:
                    self._bind(target, value)
            case ast.AugAssign():
                operands = [self.value(node.target), self.value(node.value)]
                self._bind(node.target, self._step(node, type(node.op).__name__, operands))
            case ast.For(target=target, iter=items) | ast.comprehension(target=target, iter=items):
                self._bind(target, self._step(items, "each", [self.value(items)]))
                self._read([*node.body, *node.orelse] if isinstance(node, ast.For) else node.ifs)
            case ast.ListComp() | ast.SetComp() | ast.GeneratorExp() | ast.DictComp() | ast.Lambda():
                return self._step(node, "for all", self._scope(node))
            case ast.FunctionDef():
                self._scope(node)
            case ast.If() | ast.While():
                self._step(node, type(node).__name__, [self.value(node.test)])
                self._read([*node.body, *node.orelse])
            case ast.expr() | ast.Return() | ast.Assert():
                parts = list(ast.iter_child_nodes(node))
                label = "".join(type(part).__name__ for part in [node, *parts] if part is node or _is_operator(part))
                return self._step(node, label, self._read(part for part in parts if not isinstance(part, _NO_VALUE)))
            case _:
                self._read(ast.iter_child_nodes(node))
        return _leaf("a statement")

    def _read(self, nodes: Iterable[ast.AST]) -> list[_Value]:
        return [self.value(node) for node in nodes]

    def _is_fixed(self, name: str) -> bool:
        """Whether a copier could not rename it."""
        return name in self._exercises or name in _BUILTINS

    def _call(self, node: ast.Call) -> _Value:
        """`np.sum(x)`, `x.sum()` and `sum(x)` are the same."""
        operands = self._read([*node.args, *(word.value for word in sorted(node.keywords, key=lambda k: k.arg or ""))])
        match node.func:
            case ast.Attribute(value=owner, attr=name):
                if not self._is_module(owner):
                    operands.insert(0, self.value(owner))
            case ast.Name(id=name) if self._is_fixed(name):
                pass
            case _:
                name = "some function"
        return self._step(node, _SYNONYMS.get(name, name), operands)

    def _is_module(self, node: ast.expr) -> bool:
        while isinstance(node, ast.Attribute):
            node = node.value
        return isinstance(node, ast.Name) and node.id not in self._variables

    def _scope(
        self, node: ast.FunctionDef | ast.Lambda | ast.ListComp | ast.SetComp | ast.GeneratorExp | ast.DictComp
    ) -> list[_Value]:
        outside, self._variables = self._variables, dict(self._variables)
        if isinstance(node, ast.FunctionDef | ast.Lambda):
            for position, argument in enumerate([*node.args.posonlyargs, *node.args.args, *node.args.kwonlyargs]):
                self._variables[argument.arg] = _leaf(f"argument {position}")
            values = self._read(node.body if isinstance(node, ast.FunctionDef) else [node.body])
        else:
            self._read(node.generators)
            values = self._read([node.key, node.value] if isinstance(node, ast.DictComp) else [node.elt])
        self._variables = outside
        return values

    def _bind(self, target: ast.expr, value: _Value) -> None:
        match target:
            case ast.Name():
                self._variables[target.id] = value
            case ast.Tuple() | ast.List():
                for position, part in enumerate(target.elts):
                    self._bind(part, (hash(f"part {position}"), hash((position, value[0])), hash((position, value[1]))))
            case _:
                self._step(target, "store", [self.value(target), value])

    def _step(self, node: ast.expr | ast.stmt, label: str, operands: Sequence[_Value]) -> _Value:
        one, two = [operand[0] for operand in operands], [operand[1] for operand in operands]
        if label in _IN_ANY_ORDER:
            one.sort()
            two.sort()
        value = hash(label), hash((label, *one)), hash((label, *two))
        self.traits.setdefault(value[2], set()).add(node.lineno)
        self.statements[-1][1].append(label)
        return value


def _is_operator(node: ast.AST) -> bool:
    return isinstance(node, ast.unaryop | ast.cmpop | ast.boolop)
