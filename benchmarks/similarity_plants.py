"""Copies that a program makes of real students' code, and the rule for whose work is distinctive.

Nothing here uses lingrade's detector. The code is never run, so an edit may change what it computes.
"""

import ast
import builtins
import keyword
import random
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import cache

from similarity_class import Student, renamed, restructured

KINDS = ["verbatim", "renamed", "reformatted", "renamed and reformatted", "edited too", "half of the exercises"]
_TOKEN = re.compile(r"""#.*|[fr]?("{3}|'{3})[\s\S]*?\1|[fr]?(["'])(?:\\.|.)*?\2|\.?\w+|\S""")
_FIXED = {*keyword.kwlist, *vars(builtins)}
# Distinctive work has this many tokens in answers of which no other has more than this share of the runs.
_LEAST_TOKENS, _MOST_SHARED, _RUN = 50, 0.75, 5
_TWINS_SHARE, _EDITED_SHARE = 0.7, 0.3
_MIRRORED: dict[type[ast.cmpop], ast.cmpop] = {ast.Lt: ast.Gt(), ast.Gt: ast.Lt(), ast.Eq: ast.Eq()}


def copy_of(source: Student, own: Student, kind: str, rng: random.Random) -> tuple[Student, list[str]]:
    """With the exercises that were copied."""
    copied = list(source.answers)
    if kind == "half of the exercises":
        copied = rng.sample(copied, (len(copied) + 1) // 2)
    if kind not in {"verbatim", "reformatted"}:
        source = _with_other_names(source, rng)
    if kind not in {"verbatim", "renamed"}:
        source = _each(source, _without_docstrings)
        if kind == "edited too":
            source = restructured(_each(source, lambda code: _edited(code, rng)), rng)
        source = renamed(source, rng, "{}", share=0)  # for its comments
    if kind == "half of the exercises":
        return replace(own, answers=own.answers | {name: source.answers[name] for name in copied}), copied
    return source, copied


def is_distinctive(answers: dict[str, str], others: Sequence[Student], course: Iterable[str]) -> bool:
    """Whether enough of it is unlike the course's code and every classmate's answer, names and comments aside."""
    tokens, known = 0, [_runs(_shape(code)) for code in course]
    for name, code in answers.items():
        runs = _runs(_shape(code))
        rivals = known + [_runs(_shape(other.answers.get(name, ""))) for other in others]
        if all(len(runs & rival) <= _MOST_SHARED * len(runs) for rival in rivals):
            tokens += len(_shape(code))
    return tokens >= _LEAST_TOKENS


def are_twins(first: Student, second: Student) -> bool:
    """Whether their text is nearly the same, with its names and comments: perhaps one author's, or a real copy."""
    ours, theirs = (_runs(_tokens(text_of(student))) for student in (first, second))
    return len(ours & theirs) >= max(_LEAST_TOKENS, _TWINS_SHARE * len(ours | theirs))


def text_of(student: Student) -> str:
    return "\n\n".join([*student.answers.values(), *student.other_code]) + "\n"


def _tokens(code: str) -> tuple[str, ...]:
    return tuple(token[0] for token in _TOKEN.finditer(code))


@cache
def _shape(code: str) -> tuple[str, ...]:
    tokens = (token for token in _tokens(code) if not token.startswith(("#", '"""', "'''")))
    return tuple("" if t[-1] in "'\"" or (t.isidentifier() and t not in _FIXED) else t for t in tokens)


@cache
def _runs(tokens: tuple[str, ...]) -> frozenset[tuple[str, ...]]:
    return frozenset(tokens[start : start + _RUN] for start in range(len(tokens) - _RUN + 1))


def _each(student: Student, change: Callable[[str], str]) -> Student:
    answers = {name: change(code) for name, code in student.answers.items()}
    return replace(student, answers=answers, other_code=[change(code) for code in student.other_code])


def _with_other_names(student: Student, rng: random.Random) -> Student:
    """For every variable, argument and helper. The layout and the comments stay."""
    own = set()
    for node in ast.walk(ast.parse(text_of(student))):
        match node:
            case ast.Name(id=name, ctx=ast.Store()) | ast.arg(arg=name) | ast.FunctionDef(name=name, col_offset=0):
                own.add(name)
    own -= {"self", *student.answers}
    names = {name: f"v{number}" for name, number in zip(sorted(own), rng.sample(range(10**6), len(own)), strict=True)}

    def rename(token: re.Match[str]) -> str:
        if token[0].startswith(('f"', "f'")):
            return re.sub(r"\{.*?\}", lambda field: _TOKEN.sub(rename, field[0]), token[0])
        return names.get(token[0], token[0])

    return _each(student, lambda code: _TOKEN.sub(rename, code))


def _without_docstrings(code: str) -> str:
    for node in ast.walk(tree := ast.parse(code)):
        if isinstance(node, ast.FunctionDef | ast.ClassDef) and ast.get_docstring(node) is not None:
            node.body = node.body[1:] or [ast.Pass()]
    return ast.unparse(tree)


def _edited(code: str, rng: random.Random) -> str:
    """With some comparisons mirrored, branches swapped, methods reordered and idle lines added."""
    for node in list(ast.walk(tree := ast.parse(code))):
        if rng.random() < _EDITED_SHARE:
            match node:
                case ast.Compare(left=left, ops=[operator], comparators=[right]) if type(operator) in _MIRRORED:
                    node.left, node.ops, node.comparators = right, [_MIRRORED[type(operator)]], [left]
                case ast.If(orelse=[_, *_]):
                    node.test, node.body, node.orelse = ast.UnaryOp(ast.Not(), node.test), node.orelse, node.body
                case ast.ClassDef():
                    rng.shuffle(node.body)
                case ast.FunctionDef() | ast.For() | ast.While():
                    node.body.insert(0, ast.parse(f"idle = {rng.randrange(100)}").body[0])
    return ast.unparse(tree)
